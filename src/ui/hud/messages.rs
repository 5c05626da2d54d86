//! What mods say: messages that stay long enough to be read, and then go.

use super::{MOST_ROWS, plain};
use crate::ui::{INSET, theme};
use egui::{Context, Label, Margin, Rect, Ui};
use std::collections::VecDeque;
use std::time::Duration;

/// How many show at once, and how many more can wait for their turn. Past that, those that have waited longest are dropped.
const MOST_SHOWN: usize = 3;
const MOST_WAITING: usize = 8;

/// A message stays for so many seconds, and one more for so many characters.
const LEAST_SECONDS: f64 = 3.0;
const CHARACTERS_A_SECOND: f64 = 15.0;
/// While others wait, it has only this share of its time.
const HURRY: f64 = 0.5;
/// The seconds in which it fades away.
const FADE: f64 = 0.4;

/// The widest that they get, in points.
const WIDTH: f32 = 560.0;

#[derive(Default)]
pub struct Messages {
    /// The oldest first, with the time at which each appeared.
    shown: Vec<(String, f64)>,
    waiting: VecDeque<String>,
}

impl Messages {
    pub fn say(&mut self, text: String) {
        if !text.trim().is_empty() && !self.waiting.contains(&text) {
            self.waiting.push_back(text);
            self.waiting.drain(..self.waiting.len().saturating_sub(MOST_WAITING));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.shown.is_empty()
    }

    /// Lets their time pass. Call it on each pass, whether they are shown or not.
    pub fn advance(&mut self, context: &Context) {
        let now = context.input(|input| input.time);
        // One that is said again stays where it is, and begins its time anew.
        for (text, since) in &mut self.shown {
            if let Some(index) = self.waiting.iter().position(|waiting| waiting == text) {
                self.waiting.remove(index);
                *since = now;
            }
        }
        let share = self.share();
        self.shown.retain(|(text, since)| now < since + seconds(text) * share);
        while self.shown.len() < MOST_SHOWN
            && let Some(text) = self.waiting.pop_front()
        {
            self.shown.push((text, now));
        }
        let fade = if context.global_style().animation_time > 0.0 { FADE } else { 0.0 };
        for (text, since) in &self.shown {
            let left = since + seconds(text) * self.share() - fade - now;
            context.request_repaint_after(Duration::from_secs_f64(left.max(0.0)));
        }
    }

    /// How much of its time each message gets.
    fn share(&self) -> f64 {
        if self.shown.len() + self.waiting.len() > MOST_SHOWN { HURRY } else { 1.0 }
    }

    /// Where they stand: near the top and in the middle, or beside the `column` of widgets if that is in the way.
    pub fn room(free: Rect, column: Option<Rect>) -> Rect {
        let top = free.top() + INSET + 0.12 * free.height();
        let leftmost = column.filter(|column| column.bottom() > top).map_or(free.left(), |it| it.right()) + INSET;
        let width = (free.right() - INSET - leftmost).clamp(1.0, WIDTH);
        let left = leftmost.max(free.center().x - width / 2.0);
        Rect::from_x_y_ranges(left..=left + width, top..=free.bottom())
    }

    /// They wrap at `width` points.
    pub fn show(&self, ui: &mut Ui, width: f32) {
        let now = ui.input(|input| input.time);
        let frame = theme::chip().corner_radius(10).inner_margin(Margin::symmetric(16, 9));
        for (text, since) in &self.shown {
            let left = since + seconds(text) * self.share() - now;
            let text = ui.painter().layout_job(plain(text, 19.0, theme::TEXT, width - 32.0, MOST_ROWS));
            let size = text.size() + frame.total_margin().sum();
            ui.horizontal(|ui| {
                if ui.style().animation_time > 0.0 {
                    ui.set_opacity((left / FADE).clamp(0.0, 1.0) as f32);
                }
                ui.set_width(width);
                ui.add_space(((width - size.x) / 2.0).max(0.0));
                frame.show(ui, |ui| ui.add(Label::new(text)));
            });
        }
    }
}

fn seconds(text: &str) -> f64 {
    LEAST_SECONDS + text.chars().count() as f64 / CHARACTERS_A_SECOND
}

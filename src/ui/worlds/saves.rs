//! The list of saves. Only the rows in view are laid out.

use super::dialogs::Dialog;
use super::pictures::Pictures;
use super::{count, named, primary, sentence};
use crate::live::{Launch, ListedSave};
use crate::save::Listing;
use crate::source::harmless;
use crate::ui::{Command, theme};
use egui::{Align, Button, Label, Layout, RichText, Stroke, StrokeKind, Ui, UiBuilder, Vec2, vec2};

const PICTURE: Vec2 = vec2(128.0, 72.0);
const PADDING: f32 = 7.0;

/// Returns the dialog that the player asked for, if any.
pub fn show(
    ui: &mut Ui,
    saves: &[ListedSave],
    filter: &str,
    pictures: &mut Pictures,
    commands: &mut Vec<Command>,
) -> Option<Dialog> {
    let filter = filter.trim().to_lowercase();
    let is_match =
        |Listing { name, .. }: &Listing, about: String| format!("{name} {about}").to_lowercase().contains(&filter);
    let mut shown =
        saves.iter().filter(|save| filter.is_empty() || is_match(&save.listing, world(&save.listing))).peekable();
    if shown.peek().is_none() {
        ui.weak(if saves.is_empty() { "There are no saves yet." } else { "No save has that name, mod or seed." });
    }
    let mut dialog = None;
    for save in shown {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), PICTURE.y + 2.0 * PADDING));
        if ui.is_rect_visible(rect) {
            let stroke = if save.is_current { Stroke::new(1.0, theme::CHOSEN) } else { Stroke::NONE };
            ui.painter().rect(rect, 9, theme::WELL, stroke, StrokeKind::Inside);
            let inside = UiBuilder::new().id_salt(&save.listing.path).max_rect(rect.shrink(PADDING));
            let ui = &mut ui.new_child(inside.layout(Layout::left_to_right(Align::Center)));
            pictures.show(ui, &save.listing, save.is_current, PICTURE, commands);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add_space(4.0);
                dialog = buttons(ui, save, commands).or(dialog.take());
                ui.with_layout(Layout::top_down(Align::Min), |ui| describe(ui, &save.listing, save.is_current));
            });
        }
    }
    dialog
}

/// A save's name, and two lines about it.
pub fn describe(ui: &mut Ui, save: &Listing, is_current: bool) {
    let line = |ui: &mut Ui, text: &str, size, color| {
        ui.add(Label::new(RichText::new(harmless(text)).size(size).color(color)).truncate())
    };
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.add_space(6.0);
    line(ui, &save.name, 18.0, theme::TEXT).on_hover_text(harmless(&save.path.to_string_lossy()));
    match &save.summary {
        Ok(summary) => {
            line(ui, &world(save), 13.0, theme::FAINT);
            let (when, color) = match (is_current, save.in_play) {
                (true, _) => ("playing now".into(), theme::ACCENT),
                (false, true) => ("open in another Loam".into(), theme::WARNING),
                (false, false) => (age(save), theme::FAINT),
            };
            line(ui, &format!("{}  ·  {when}", count(summary.edits, "edit")), 13.0, color);
        }
        Err(fault) => {
            line(ui, &sentence(&format!("it {fault}")), 13.0, theme::ERROR);
            line(ui, &age(save), 13.0, theme::FAINT);
        }
    }
}

fn buttons(ui: &mut Ui, save: &ListedSave, commands: &mut Vec<Command>) -> Option<Dialog> {
    let Listing { path, name, in_play, summary, .. } = &save.listing;
    let unreadable = summary.is_err().then_some("It cannot be read.");
    let elsewhere = (*in_play && !save.is_current).then_some("Close it in the other Loam first.");
    let here = save.is_current.then_some("You are playing it. Open another world first.");
    let add = |ui: &mut Ui, button: Button, obstacle: Option<&str>| {
        ui.add_enabled(obstacle.is_none(), button).on_disabled_hover_text(obstacle.unwrap_or_default())
    };
    let mut dialog = None;
    let more = ui.menu_button("More", |ui| {
        if add(ui, Button::new("Rename"), unreadable.or(elsewhere)).clicked() {
            dialog = Some(Dialog::rename(save));
        }
        if add(ui, Button::new("Change mods"), unreadable.or(elsewhere)).clicked() {
            dialog = Some(Dialog::mods(save));
        }
        if add(ui, Button::new("Make a copy"), unreadable).clicked() {
            commands.push(Command::CopySave(path.clone()));
        }
        ui.separator();
        if add(ui, Button::new("Delete"), here.or(elsewhere)).clicked() {
            dialog = Some(Dialog::Delete(save.listing.clone()));
        }
    });
    named(more.response, || format!("More for {name}"));
    if !save.is_current
        && named(add(ui, primary("Play"), unreadable.or(elsewhere)), || format!("Play {name}")).clicked()
    {
        commands.push(Command::Open(Launch::of_save(path.clone())));
    }
    dialog
}

/// Its mods and its seed.
fn world(save: &Listing) -> String {
    let Ok(summary) = &save.summary else { return String::new() };
    let names: Vec<_> = summary.mods.iter().map(|saved| saved.name.as_str()).collect();
    format!("{}  ·  seed {}", names.join(", "), summary.seed)
}

fn age(save: &Listing) -> String {
    let seconds = save.played.elapsed().unwrap_or_default().as_secs();
    let unit = [(86_400, "day"), (3600, "hour"), (60, "minute")].into_iter().find(|&(length, _)| seconds >= length);
    unit.map_or("just now".into(), |(length, name)| format!("{} ago", count(seconds / length, name)))
}

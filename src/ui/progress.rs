//! How far a world has got with opening.

use super::theme;
use crate::live::Status;
use egui::{ProgressBar, RichText, Ui};
use std::time::Duration;

/// The time between frames while there is no land to ask for them.
const REFRESH: Duration = Duration::from_millis(400);

const BAR_WIDTH: f32 = 220.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum LoadingStage {
    #[default]
    Mods,
    Start,
    NearLand,
    FarLand,
    Done,
}

#[derive(Default)]
pub struct Progress {
    pub stage: LoadingStage,
    /// The most pieces that the view has lacked, and how many it lacks now.
    most_wanted: usize,
    wanted: usize,
}

impl Progress {
    /// Takes in how things stand, and says whether the stage has changed. `backlog` counts the pieces still to come.
    pub fn follow(&mut self, status: &Status, has_arrived: bool, backlog: usize) -> bool {
        let stage = match status {
            Status { settled_in: Some(_), .. } => LoadingStage::Done,
            Status { terrain: None, .. } => LoadingStage::Mods,
            _ if !has_arrived => LoadingStage::Start,
            Status { near_ready_in: None, .. } => LoadingStage::NearLand,
            _ => LoadingStage::FarLand,
        };
        self.wanted = backlog;
        self.most_wanted = if stage < LoadingStage::NearLand { 0 } else { self.most_wanted.max(backlog) };
        std::mem::replace(&mut self.stage, stage) != stage
    }

    /// The share of the view's pieces that are built, from 0 to 1.
    pub fn built(&self) -> f32 {
        self.most_wanted.saturating_sub(self.wanted) as f32 / self.most_wanted.max(1) as f32
    }

    /// For the middle of a window that has no land yet.
    pub(super) fn show_card(&self, ui: &mut Ui) {
        theme::card().show(ui, |ui| {
            ui.set_width(BAR_WIDTH);
            for (stage, text) in [
                (LoadingStage::Mods, "Loading the mods"),
                (LoadingStage::Start, "Finding the start"),
                (LoadingStage::NearLand, "Building the land"),
            ] {
                ui.label(match stage.cmp(&self.stage) {
                    std::cmp::Ordering::Less => RichText::new(text).color(theme::ACCENT),
                    std::cmp::Ordering::Equal => RichText::new(format!("{text}…")),
                    std::cmp::Ordering::Greater => RichText::new(text).color(theme::FAINT.gamma_multiply(0.6)),
                });
            }
            self.bar(ui);
        });
        if self.stage == LoadingStage::NearLand {
            ui.ctx().request_repaint_after(REFRESH);
        }
    }

    /// For the edge of a window in which play has begun. New land brings its own frames.
    pub(super) fn show_chip(&self, ui: &mut Ui) {
        theme::chip().show(ui, |ui| {
            ui.set_width(BAR_WIDTH);
            ui.small("Building the far land…");
            self.bar(ui);
        });
    }

    fn bar(&self, ui: &mut Ui) {
        ui.add(ProgressBar::new(self.built()).desired_height(5.0).fill(theme::ACCENT));
    }
}

//! Taking in what other threads have done.

use super::{DirtyFlags, Game};
use crate::app::io_thread::{IoResult, IoTask};
use crate::live::Change;
use crate::stream::Update;
use crate::ui::Mode;
use anyhow::Result;

impl Game {
    pub(super) fn take_io_result(&mut self, done: IoResult, dirty: &mut DirtyFlags) {
        dirty.panels = true;
        match done {
            IoResult::Note(text) => self.panels.toasts.tell(&text),
            IoResult::Warning(text) => self.panels.toasts.warn(&text),
            IoResult::Saves(saves) => self.panels.menu.worlds.saves = saves,
            IoResult::Opened(opened) => match *opened {
                (_, Err(report)) => self.panels.toasts.warn(&report.message),
                (options, Ok(live)) => {
                    self.io.add(IoTask::Close(Box::new(std::mem::replace(&mut self.live, live))));
                    self.options = options;
                    self.avatar = None;
                    self.panels.mode = Mode::Pointing;
                    dirty.cleared = true;
                }
            },
        }
    }

    /// Applies a change to the game. One of the land is returned instead, for the renderer.
    pub(super) fn take_change(&mut self, change: Change, dirty: &mut DirtyFlags) -> Result<Option<Update>> {
        match change {
            Change::Scene(update) => return Ok(Some(update)),
            Change::Loaded | Change::Failed(_) => {
                (self.play.on_load)(self.live.status());
                dirty.panels = true;
                dirty.rebuilding = Some(self.live.status().error.is_none());
            }
            Change::Arrived(arrival) => self.arrive(arrival)?,
            Change::Ran { log, error } => {
                (self.play.on_call)(&log, error.as_ref());
                dirty.panels |= !log.is_empty() || error.is_some();
                self.panels.console.answer(&log, error.as_ref());
                if self.panels.mode != Mode::Console {
                    log.iter().rev().take(2).rev().for_each(|line| self.panels.toasts.tell(&line.text));
                    error.iter().for_each(|report| self.panels.toasts.report(report));
                }
            }
            Change::Teleported(feet) => self.avatar.iter_mut().for_each(|avatar| avatar.teleport(feet)),
            Change::NearReady => dirty.rebuilding = Some(false),
            Change::Trouble(text) => {
                dirty.panels = true;
                self.warned = false;
                if self.live.status().trouble.is_none() {
                    self.panels.toasts.warn(&text);
                }
            }
            Change::FellBack(reason) => {
                dirty.panels = true;
                self.panels.toasts.warn(&reason);
            }
            Change::Edited | Change::Settled(_) => {}
        }
        Ok(None)
    }
}

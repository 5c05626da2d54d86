//! Taking in what other threads have done.

use super::{DirtyFlags, Game};
use crate::app::io_thread::IoResult;
use crate::live::{Change, Launch, SaveUse};
use crate::lua::LogLine;
use crate::region::places::Note;
use crate::stream::Update;
use crate::ui::Mode;
use anyhow::Result;

impl Game {
    pub(super) fn take_io_result(&mut self, done: IoResult, dirty: &mut DirtyFlags) {
        dirty.panels = true;
        match done {
            IoResult::Note(text) => self.panels.toasts.tell(&text),
            IoResult::Warning(text) => self.panels.toasts.warn(&text),
            IoResult::Library(library) => self.panels.menu.worlds.library = Some(library),
            IoResult::Picture(path, pixels) => self.panels.menu.worlds.take_picture(&path, pixels),
            IoResult::Offer(offer) => self.take_offer(*offer),
            IoResult::Managed(outcome) => {
                match outcome {
                    Ok(note) => self.panels.toasts.tell(&note),
                    Err(error) => self.panels.toasts.warn(&error.to_string()),
                }
                self.read_library();
            }
            IoResult::Created(folder) => {
                self.panels.toasts.tell(&format!("Made {}. Edit it in the studio", folder.display()));
                self.open(Launch { mods: vec![folder], save: SaveUse::Usual, ..Launch::default() }, false);
            }
            IoResult::Opened(opening, live) => self.enter(*opening, *live, dirty),
            // Another world has opened since this one was asked for, as after a double click.
            IoResult::AlreadyOpen(opening) | IoResult::NotOpened(opening, _)
                if opening.current.as_deref() != self.live.save_path() =>
            {
                self.open(opening.options.launch, false);
            }
            IoResult::AlreadyOpen(opening) => self.stay(opening.options.launch),
            IoResult::NotOpened(_, reason) => self.panels.toasts.warn(&reason),
        }
    }

    /// Applies a change to the game. One of the land is returned instead, for the renderer.
    pub(super) fn take_change(&mut self, change: Change, dirty: &mut DirtyFlags) -> Result<Option<Update>> {
        match change {
            Change::Scene(update) => return Ok(Some(update)),
            Change::Loaded | Change::Failed(_) => {
                if self.live.status().error.is_none() {
                    self.sky.jump_to(&self.live.status().moment);
                }
                (self.play.on_load)(self.live.status());
                dirty.panels = true;
                dirty.rebuilding = Some(self.live.status().error.is_none());
            }
            Change::Arrived(arrival) => {
                for note in &self.live.request().notes {
                    self.panels.toasts.warn(&format!("See the menu: {}", note.message));
                }
                self.arrive(arrival)?;
            }
            Change::Previewed { log, error: None } if log.is_empty() => {}
            Change::Ran { log, error } | Change::Previewed { log, error } | Change::Handled { log, error } => {
                (self.play.on_call)(&log, error.as_ref());
                dirty.panels |= !log.is_empty() || error.is_some();
                self.panels.console.answer(&log, error.as_ref());
                if self.panels.mode != Mode::Console {
                    log.iter().rev().take(2).rev().for_each(|line| self.panels.toasts.tell(&line.text));
                    error.iter().for_each(|report| self.panels.toasts.report(report));
                }
            }
            Change::Planned(Note::Fault(fault)) => {
                (self.play.on_call)(&[], Some(&fault));
                dirty.panels = true;
                self.panels.toasts.report(&fault);
            }
            Change::Planned(Note::Printed(text)) => (self.play.on_call)(&[LogLine { place: None, text }], None),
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
            Change::Moment => {
                let moment = &self.live.status().moment;
                dirty.panels |= std::mem::replace(&mut self.widgets, moment.widgets.clone()) != moment.widgets;
            }
            Change::Said(text) => {
                dirty.panels = true;
                self.panels.messages.say(text);
            }
            Change::Edited | Change::Settled(_) => {}
        }
        Ok(None)
    }
}

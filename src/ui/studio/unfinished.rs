//! The line that is being typed. Half a line is seldom good Lua, so its errors wait until it is finished.
//!
//! The text is still loaded at each pause, and the world follows it if it is good. Only the showing of errors waits.

use super::code;
use super::files::Document;
use crate::live::Status;
use crate::source::{Place, Report};
use egui::Context;
use std::time::Duration;

/// How many seconds typing must pause before the world follows it.
const PAUSE: f64 = 0.6;
/// After how many seconds with no key the user has stopped typing. Also the longest wait for a finished line's load.
const STOPPED: f64 = 4.0;

#[derive(Default)]
pub struct UnfinishedLine {
    state: State,
    /// The front document's id and revision on the last frame.
    seen: (u64, u64),
    /// The error on show.
    error: Option<Report>,
}

#[derive(Default)]
enum State {
    #[default]
    Idle,
    Typing(Typing),
    /// The line is finished, but the last load may still be of a half-typed text.
    Loading {
        document: u64,
        since: f64,
    },
}

struct Typing {
    document: u64,
    line: u32,
    /// The time of the last key, in seconds.
    key_at: f64,
    /// The text when Enter began this line, in which the lines above are finished. There is none on the first line.
    text_at_enter: Option<String>,
}

impl UnfinishedLine {
    /// Follows the document in front, after this frame's keys. `is_completing` is whether a word is being chosen.
    pub fn follow(&mut self, context: &Context, front: Option<&Document>, has_keys: bool, is_completing: bool) {
        let now = context.input(|input| input.time);
        let Some(document) = front else {
            self.state = State::Idle;
            return;
        };
        let (id, revision) = std::mem::replace(&mut self.seen, (document.id(), document.revision()));
        let is_typed = id == document.id() && revision != document.revision() && document.is_typing();
        let line = code::line_at(document.text(), document.selection[1]);
        match &mut self.state {
            State::Typing(typing) if is_typed => {
                if line > typing.line {
                    typing.text_at_enter = Some(document.text().into());
                }
                typing.line = line;
                typing.key_at = now;
            }
            _ if is_typed => {
                self.state = State::Typing(Typing { document: id, line, key_at: now, text_at_enter: None })
            }
            State::Typing(typing) => {
                let has_left = !has_keys || typing.document != document.id() || typing.line != line;
                let has_stopped = now >= typing.key_at + STOPPED && !is_completing;
                // A save, an undo and a drag each end the document's run of typing.
                if has_left || has_stopped || !document.is_typing() {
                    self.state = State::Loading { document: typing.document, since: now };
                    context.request_repaint();
                }
            }
            State::Loading { since, .. } if now >= *since + STOPPED => {
                self.state = State::Idle;
                context.request_repaint();
            }
            State::Loading { .. } | State::Idle => {}
        }
        if let State::Typing(typing) = &self.state {
            wake_at(context, typing.key_at + if now < typing.key_at + PAUSE { PAUSE } else { STOPPED });
        }
    }

    /// Whether the world should not follow the text just now, because more keys are likely to come.
    pub fn holds_loads(&self, context: &Context, document: &Document, is_completing: bool) -> bool {
        let State::Typing(typing) = &self.state else { return false };
        let is_paused = context.input(|input| input.time) >= typing.key_at + PAUSE;
        (is_completing || !is_paused) && typing.text_at_enter.as_deref() != Some(document.text())
    }

    /// Decides which error to show. While a new one is held back, the one that was on show stays.
    pub fn judge(&mut self, context: &Context, status: &Status, open: &[Document]) {
        let find = |id: u64| open.iter().find(|document| document.id() == id);
        let is_due = |error: &Report| match &self.state {
            State::Idle => true,
            State::Typing(typing) => find(typing.document).is_none_or(|typed| typing.is_innocent(error, typed, status)),
            State::Loading { document, since } => {
                let is_loaded = find(*document)
                    .is_none_or(|typed| loaded_text(status, typed).is_none_or(|text| text == typed.text()));
                if !is_loaded {
                    wake_at(context, since + STOPPED);
                }
                is_loaded
            }
        };
        if status.error.as_ref().is_none_or(is_due) {
            self.error.clone_from(&status.error);
        }
        if self.error.as_ref().and_then(|error| error.place.as_ref()).is_some_and(|place| self.covers(place, open)) {
            self.error = None;
        }
    }

    pub fn error(&self) -> Option<&Report> {
        self.error.as_ref()
    }

    /// Whether a place is on the line that is being typed.
    pub fn covers(&self, place: &Place, open: &[Document]) -> bool {
        let State::Typing(typing) = &self.state else { return false };
        open.iter().any(|document| document.id() == typing.document && document.line_of(place) == Some(typing.line))
    }
}

impl Typing {
    /// Whether an error is surely no fault of this line.
    ///
    /// Half a line can cause an error anywhere: at the next statement, at the end of the file, or in another file that
    /// uses a name. So the error must be from the text as it was before this line had anything in it. Even then, a block
    /// or a bracket that is still open is reported further down, and a call with keys yet to come at its first line.
    fn is_innocent(&self, error: &Report, document: &Document, status: &Status) -> bool {
        let text = document.text();
        let is_from_enter =
            self.text_at_enter.is_some() && self.text_at_enter.as_deref() == loaded_text(status, document);
        is_from_enter
            && error.place.as_ref().and_then(|place| document.line_of(place)).is_none_or(|line| {
                let span = code::line_span(text, line);
                let mut openers = code::openers(text, document.tokens(), document.selection[1]);
                line < self.line && !openers.any(|opener| span.contains(&opener.span.start))
            })
    }
}

/// A document's text in the last load that read it.
fn loaded_text<'a>(status: &'a Status, document: &Document) -> Option<&'a str> {
    status.sources.iter().find(|source| source.name == document.name).map(|source| source.text.as_str())
}

/// Asks for a frame at a time, unless that is past. A software adapter draws none unasked.
fn wake_at(context: &Context, time: f64) {
    if let Ok(wait) = Duration::try_from_secs_f64(time - context.input(|input| input.time)) {
        context.request_repaint_after(wait);
    }
}

//! One open file: its text, its undo history, and how it stands to the disk.

use crate::source::{Place, SourceFile};
use crate::ui::studio::code::{self, Splice, Token};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How many steps can be undone.
const STEPS: usize = 1000;

static NEXT_ID: AtomicU64 = AtomicU64::new(1);

/// How an edit joins the one before it in the history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UndoGroup {
    /// It is a step of its own.
    Single,
    /// A word is one step.
    Typing,
    /// All is one step until [`Document::end_step`].
    Gesture,
}

pub struct Document {
    /// Its [`SourceFile`]'s name.
    pub name: String,
    /// A file that is built in has none, and cannot be edited.
    pub path: Option<PathBuf>,
    /// The selection's anchor and its caret, as byte offsets.
    pub selection: [usize; 2],
    /// What another program wrote while there were unsaved edits, until the user chooses.
    pub conflict: Option<String>,
    /// Why the last save failed.
    pub failure: Option<String>,
    /// Whether its file has gone from the disk.
    pub is_missing: bool,
    id: u64,
    text: String,
    tokens: Vec<Token>,
    /// What the disk is known to hold.
    saved: String,
    /// The undo stack and the redo stack, with one splice for each step.
    history: [Vec<Splice>; 2],
    /// The group of the last step, while further edits may still merge into it.
    growing: Option<UndoGroup>,
    /// How many times the text has changed.
    revision: u64,
}

impl Document {
    pub fn new(source: &SourceFile) -> Self {
        let name = source.name.clone();
        let path = source.path.clone();
        let text = source.text.clone();

        let tokens = code::tokens(&text);
        let saved = text.clone();
        Self {
            name,
            path,
            selection: [0; 2],
            conflict: None,
            failure: None,
            is_missing: false,
            id: NEXT_ID.fetch_add(1, Relaxed),
            text,
            tokens,
            saved,
            history: Default::default(),
            growing: None,
            revision: 0,
        }
    }

    /// What tells it from every other document of this run, whatever it is called.
    pub fn id(&self) -> u64 {
        self.id
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    pub fn saved(&self) -> &str {
        &self.saved
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_edited(&self) -> bool {
        self.text != self.saved
    }

    pub fn is_lua(&self) -> bool {
        self.name.to_ascii_lowercase().ends_with(".lua")
    }

    pub fn is_typing(&self) -> bool {
        self.growing == Some(UndoGroup::Typing)
    }

    pub fn selected(&self) -> Range<usize> {
        let [fixed, moving] = self.selection;
        fixed.min(moving)..fixed.max(moving)
    }

    /// The line that a place of a load is on now, if it is in this file. The text may have changed since that load.
    pub fn line_of(&self, place: &Place) -> Option<u32> {
        (place.file.name == self.name).then(|| {
            if place.file.text == self.text {
                return place.line;
            }
            let start = code::line_span(&place.file.text, place.line).start;
            code::line_at(&self.text, Splice::between(&place.file.text, &self.text).carry(start))
        })
    }

    /// Makes an edit, and carries the selection along.
    pub fn edit(&mut self, splice: &Splice, group: UndoGroup) {
        if self.path.is_none() || self.text[splice.span.clone()] == splice.text {
            return;
        }
        let goes_on = |last: &Splice| match group {
            UndoGroup::Single => false,
            UndoGroup::Typing => last.span.end == splice.span.end && !splice.text.starts_with(char::is_whitespace),
            UndoGroup::Gesture => true,
        };
        let grows = self.growing.replace(group) == Some(group);
        let mut before = self.text.clone();
        if let Some(last) = self.history[0].pop_if(|last| grows && goes_on(last)) {
            last.apply(&mut before);
        }
        let undo = self.splice(splice);
        let [undos, redos] = &mut self.history;
        undos.push(if grows && group != UndoGroup::Single { Splice::between(&self.text, &before) } else { undo });
        undos.drain(..undos.len().saturating_sub(STEPS));
        redos.clear();
    }

    /// Makes an edit that follows from the last one, as a part of the same step.
    pub fn amend(&mut self, splice: &Splice) {
        let mut before = self.text.clone();
        self.history[0].pop().map(|last| last.apply(&mut before));
        self.splice(splice);
        self.history[0].push(Splice::between(&self.text, &before));
    }

    pub fn end_step(&mut self) {
        self.growing = None;
    }

    /// Undoes a step, or redoes one.
    pub fn step_history(&mut self, forwards: bool) {
        if let Some(splice) = self.history[usize::from(forwards)].pop() {
            let back = self.splice(&splice);
            self.history[usize::from(!forwards)].push(back);
            self.selection = [splice.end(); 2];
            self.growing = None;
        }
    }

    /// Takes note of what the disk holds. With no edits to lose, the text follows it.
    pub fn saw(&mut self, disk: String) {
        self.conflict = None;
        self.is_missing = false;
        if disk != self.saved && disk != self.text && self.is_edited() {
            self.conflict = Some(disk);
        } else if disk != self.saved {
            self.edit(&Splice::between(&self.text, &disk), UndoGroup::Single);
            self.saved = disk;
        }
    }

    pub fn wrote(&mut self, text: String) {
        self.saved = text;
        self.is_missing = false;
        self.failure = None;
    }

    /// Resolves a conflict, or with none and `keep_mine` false, reverts to the last save. Taking the disk's text can be
    /// undone.
    pub fn choose(&mut self, keep_mine: bool) {
        self.saved = self.conflict.take().unwrap_or_else(|| self.saved.clone());
        if !keep_mine {
            self.edit(&Splice::between(&self.text, &self.saved), UndoGroup::Single);
            self.failure = None;
        }
    }

    fn splice(&mut self, splice: &Splice) -> Splice {
        let undo = splice.apply(&mut self.text);
        self.selection = self.selection.map(|at| splice.carry(at));
        self.tokens = code::tokens(&self.text);
        self.revision += 1;
        undo
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(text: &str) -> SourceFile {
        SourceFile { name: "a.lua".into(), path: Some("a.lua".into()), text: text.into() }
    }

    #[test]
    fn words_and_gestures_are_undone_whole() {
        let mut document = Document::new(&source(""));
        for (at, letter) in "size = 1".char_indices() {
            document.edit(&Splice { span: at..at, text: letter.into() }, UndoGroup::Typing);
        }
        for number in ["5", "15", "7"] {
            document.edit(&Splice { span: 7..document.text.len(), text: number.into() }, UndoGroup::Gesture);
        }
        let mut step_history = |forwards| {
            document.step_history(forwards);
            document.text.clone()
        };
        assert_eq!([false; 5].map(&mut step_history), ["size = 1", "size =", "size", "", ""]);
        assert_eq!([true; 5].map(&mut step_history), ["size", "size =", "size = 1", "size = 7", "size = 7"]);
    }

    #[test]
    fn a_place_follows_its_line_through_edits_above_it() {
        let place = Place { file: source("a\nb\nc\n").into(), line: 3 };
        let mut document = Document::new(&place.file);
        document.edit(&Splice { span: 1..1, text: "\nx\ny".into() }, UndoGroup::Single);
        assert_eq!(document.line_of(&place), Some(5));
    }
}

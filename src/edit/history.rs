//! Steps to undo and redo, kept apart for each shape that the world has had.

use super::{Edit, EditError, Edits};
use crate::grid::Space;

/// All that a player has done to a world. It is cheap to clone, so a tool works on a copy that can be thrown away.
#[derive(Clone, Debug, Default)]
pub struct History {
    current: Edits,
    /// The edits made while the world had another shape or radius. They return with it.
    dormant: Vec<Edits>,
    /// Whether the next edit joins the newest step.
    in_step: bool,
}

impl FromIterator<Edits> for History {
    /// A flat world's history, from the edits of each shape.
    fn from_iter<T: IntoIterator<Item = Edits>>(shapes: T) -> Self {
        let (mut flat, dormant): (Vec<_>, _) = shapes.into_iter().partition(|edits| edits.space == Space::Flat);
        Self { current: flat.pop().unwrap_or_default(), dormant, in_step: false }
    }
}

impl History {
    /// The edits in force on the world's present shape.
    pub fn edits(&self) -> &Edits {
        &self.current
    }

    /// The edits of every shape, the present one included.
    pub fn shapes(&self) -> impl Iterator<Item = &Edits> {
        self.dormant.iter().chain([&self.current])
    }

    /// Tells it the world's shape. Call it after every load.
    pub fn set_space(&mut self, space: Space) {
        if space != self.current.space {
            let known = self.dormant.iter().position(|edits| edits.space == space);
            let next = known.map_or_else(|| Edits::new(space), |index| self.dormant.swap_remove(index));
            // A shape may never return, so its caches go.
            let (memory, stamps) = Default::default();
            let previous = Edits { memory, stamps, ..std::mem::replace(&mut self.current, next) };
            self.dormant.extend(previous.journal.get(0).is_some().then_some(previous));
            self.in_step = false;
        }
    }

    /// Makes the edits from now to the next call one step. A step with no edits leaves no trace.
    pub fn begin_step(&mut self) {
        self.in_step = false;
    }

    /// Adds an edit to the step, and forgets what could be redone.
    pub fn push(&mut self, edit: Edit) -> Result<(), EditError> {
        self.current.push(edit, !self.in_step)?;
        self.in_step = true;
        Ok(())
    }

    /// Takes back the newest step, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        let journal = &self.current.journal;
        let start = (0..journal.len).rfind(|&number| journal.get(number).is_some_and(|entry| entry.begins_step));
        self.go_to(start)
    }

    /// Brings back the step that was last undone, and says whether there was one.
    pub fn redo(&mut self) -> bool {
        let journal = &self.current.journal;
        let end = (journal.len + 1..).find(|&number| journal.get(number).is_none_or(|entry| entry.begins_step));
        self.go_to(end.filter(|_| journal.get(journal.len).is_some()))
    }

    fn go_to(&mut self, len: Option<usize>) -> bool {
        self.in_step = false;
        self.current.journal.len = len.unwrap_or(self.current.journal.len);
        len.is_some()
    }
}

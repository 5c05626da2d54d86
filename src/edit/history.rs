//! Steps to undo and redo, kept apart for each shape that the world has had.

use super::journal::Role;
use super::{Edit, EditError, Edits};
use crate::grid::Space;
use std::sync::Arc;

/// The edits that one undo takes back, in their order.
pub type Step = Arc<[Edit]>;

/// All that has been done to a world. It is cheap to clone, so a tool works on a copy that can be thrown away.
#[derive(Clone, Debug, Default)]
pub struct History {
    current: Timeline,
    /// The edits made while the world had another shape or radius. They return with it.
    dormant: Vec<Timeline>,
    /// Whether the next edit joins the newest step.
    in_step: bool,
}

/// The history of one shape.
#[derive(Clone, Debug, Default)]
struct Timeline {
    edits: Edits,
    /// The last is the next to redo.
    undone: Arc<Vec<Step>>,
}

impl From<Edits> for Timeline {
    fn from(edits: Edits) -> Self {
        Self { edits, undone: Arc::default() }
    }
}

impl FromIterator<Edits> for History {
    /// A flat world's history, from the edits of each shape.
    fn from_iter<T: IntoIterator<Item = Edits>>(shapes: T) -> Self {
        let (mut flat, dormant): (Vec<_>, _) =
            shapes.into_iter().map(Timeline::from).partition(|shape| shape.edits.space == Space::Flat);
        Self { current: flat.pop().unwrap_or_default(), dormant, in_step: false }
    }
}

impl History {
    /// The edits in force on the world's present shape.
    pub fn edits(&self) -> &Edits {
        &self.current.edits
    }

    /// The edits of every shape, the present one included.
    pub fn shapes(&self) -> impl Iterator<Item = &Edits> {
        self.dormant.iter().chain([&self.current]).map(|shape| &shape.edits)
    }

    /// Tells it the world's shape. Call it after every load.
    pub fn set_space(&mut self, space: Space) {
        if space != self.edits().space {
            let known = self.dormant.iter().position(|shape| shape.edits.space == space);
            let next = known.map_or_else(|| Edits::new(space).into(), |index| self.dormant.swap_remove(index));
            let mut previous = std::mem::replace(&mut self.current, next);
            // A shape may never return, so its caches go.
            (previous.edits.memory, previous.edits.stamps) = Default::default();
            self.dormant.extend(previous.edits.journal.get(0).is_some().then_some(previous));
            self.in_step = false;
        }
    }

    /// Makes the edits from now to the next call one step. A step with no edits leaves no trace.
    pub fn begin_step(&mut self) {
        self.in_step = false;
    }

    /// Adds an edit to the step, and forgets what could be redone.
    pub fn push(&mut self, edit: Edit) -> Result<(), EditError> {
        self.current.edits.push(edit, if self.in_step { Role::JoinsStep } else { Role::BeginsStep })?;
        self.in_step = true;
        if !self.current.undone.is_empty() {
            self.current.undone = Arc::default();
        }
        Ok(())
    }

    /// Adds an edit that is not the player's. No undo takes it back, and what could be redone still can.
    pub fn push_lasting(&mut self, edit: Edit) -> Result<(), EditError> {
        self.in_step = false;
        self.current.edits.push(edit, Role::Lasting)
    }

    /// Takes back the newest step, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.undo_step().is_some()
    }

    /// Brings back the step that was last undone, and says whether there was one.
    pub fn redo(&mut self) -> bool {
        self.redo_step().is_some()
    }

    /// As [`Self::undo`], and gives the step.
    pub fn undo_step(&mut self) -> Option<Step> {
        self.in_step = false;
        let Timeline { edits, undone } = &mut self.current;
        let begins = |&number: &usize| edits.journal.get(number).is_some_and(|entry| entry.role == Role::BeginsStep);
        let start = (0..edits.len()).rfind(begins)?;
        let since = |is_lasting: bool| {
            let entries = edits.journal.since(start).filter(move |entry| (entry.role == Role::Lasting) == is_lasting);
            entries.map(|entry| entry.edit.clone())
        };
        let step: Step = since(false).collect();
        let lasting: Vec<_> = since(true).collect();
        edits.journal.len = start;
        for edit in lasting {
            edits.push(edit, Role::Lasting).expect("there was room for it with the step");
        }
        Arc::make_mut(undone).push(step.clone());
        Some(step)
    }

    /// As [`Self::redo`], and gives the step. It comes after any lasting edits that were made meanwhile.
    pub fn redo_step(&mut self) -> Option<Step> {
        self.in_step = false;
        let Timeline { edits, undone } = &mut self.current;
        let step = undone.last()?.clone();
        let start = edits.len();
        let roles = [Role::BeginsStep].into_iter().chain(std::iter::repeat(Role::JoinsStep));
        if step.iter().zip(roles).any(|(edit, role)| edits.push(edit.clone(), role).is_err()) {
            // Lasting edits have taken the room that it had.
            edits.journal.len = start;
            return None;
        }
        Arc::make_mut(undone).pop()
    }
}

//! The keys `before` and `after`, which move a definition within its kind.

use super::Reference;
use crate::blueprint::schema::{Constraint, keys};

keys! {
    /// Within a kind, definitions apply in the order defined, unless one of these keys moves them:
    pub struct OrderKeys as "loam.Ordered" {
        /// Moves it just before another definition of its kind.
        before: Option<Reference> = sibling().optional(),
        /// Moves it just after one.
        after: Option<Reference> = sibling().optional(),
    }
    constraints [Constraint::AtMostOne(&["before", "after"])];
}

#[derive(Clone, Debug)]
pub enum Anchor {
    Before(Reference),
    After(Reference),
}

impl OrderKeys {
    pub fn anchor(self) -> Option<Anchor> {
        self.before.map(Anchor::Before).or(self.after.map(Anchor::After))
    }
}

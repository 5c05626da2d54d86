use super::*;
use crate::grid::Space;

/// A node of a [`Graph`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Field(u32);

/// Fields, with equal subexpressions shared and constants folded. Nothing here recurses, so chains may be long.
#[derive(Clone, Debug)]
pub struct Graph {
    space: Space,
}

impl Graph {
    pub fn new(space: Space) -> Self {
        Self { space }
    }
    pub fn space(&self) -> Space {
        self.space
    }
    /// Whether warps and the like have copied so many nodes that the graph has stopped growing. Its newer fields are
    /// then meaningless: check after each definition, and report it.
    pub fn is_full(&self) -> bool {
        todo!()
    }
    /// Marks the nodes made from now on, so that their cost can be charged to a line of Lua.
    pub fn set_tag(&mut self, _tag: u32) {
        todo!()
    }
    pub fn tag(&self, _field: Field) -> u32 {
        todo!()
    }
    /// Whether the field is the same at every altitude.
    pub fn is_surface(&self, _field: Field) -> bool {
        todo!()
    }
    pub fn as_constant(&self, _field: Field) -> Option<f32> {
        todo!()
    }
    /// Bounds that hold everywhere.
    pub fn range(&self, _field: Field) -> Interval {
        todo!()
    }
    /// A hash of the field's formula, the same in any graph and on any run.
    pub fn fingerprint(&self, _field: Field) -> u128 {
        todo!()
    }
}

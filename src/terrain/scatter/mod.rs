//! The objects that stand in a terrain.

use super::{Object, Terrain};
use crate::grid::Aabb;
use glam::DVec3;

#[allow(unused_variables)]
impl Terrain {
    /// The objects whose origins lie within `radius` metres of a position, nearest first, edits included.
    pub fn objects(&self, at: DVec3, radius: f64) -> Vec<Object> {
        Vec::new()
    }

    /// The objects whose origins lie in `area`, its least sides included and its greatest not.
    pub fn objects_in(&self, area: &Aabb) -> Vec<Object> {
        Vec::new()
    }

    /// The solid objects that may reach into `area`.
    pub fn solid_objects(&self, area: &Aabb) -> Vec<Object> {
        Vec::new()
    }
}

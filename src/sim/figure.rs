//! Creatures as they are drawn.

use crate::blueprint::Model;
use glam::{DVec3, Quat};
use std::sync::Arc;

/// A creature's model in its pose at one moment.
#[derive(Clone, Debug)]
pub struct Figure {
    /// The creature's.
    pub id: u64,
    pub model: Arc<Model>,
    /// Where the model's origin is.
    pub at: DVec3,
    /// From the model's axes to the world's.
    pub rotation: Quat,
    pub size: f32,
    /// The distance at which it has shrunk away, in metres.
    pub view: f32,
    /// Without one, the model is at rest.
    pub playing: Option<Playing>,
    /// The clip before that one, and its weight in the pose, which falls from 1 to 0.
    pub fading: Option<(Playing, f32)>,
}

/// A point in one of a model's clips.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playing {
    /// An index into [`Model::clips`].
    pub clip: usize,
    /// Since the clip began. Past its length it repeats.
    pub seconds: f32,
}

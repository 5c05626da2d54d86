//! A model's animations.

use super::Model;

/// One animation.
#[derive(Clone, Debug)]
pub struct Clip {
    pub name: String,
    /// Its length, above 0.
    pub seconds: f32,
    /// The metres a second that a model of size 1 covers if its feet do not slide, where that is known.
    pub pace: Option<f32>,
}

/// What a creature is doing, as far as that chooses its clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    Idle,
    Graze,
    /// It has noticed the player.
    Alert,
    Walk,
    Run,
    Swim,
    Fly,
}

#[allow(unused_variables)]
impl Model {
    pub fn clips(&self) -> &[Clip] {
        &[]
    }

    /// The index of the clip with this name, in any case.
    pub fn clip_named(&self, name: &str) -> Option<usize> {
        None
    }

    /// The index of the clip that suits a gait best, if any does.
    pub fn clip_for(&self, gait: Gait) -> Option<usize> {
        None
    }

    /// The way that it faces, in its own axes.
    pub fn forward(&self) -> glam::Vec3 {
        glam::Vec3::NEG_Z
    }
}

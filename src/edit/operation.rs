//! The things that a player can do to a world.

use super::{BlurGrid, Brush, index::Reach};
use crate::grid::{Aabb, Space, WORLD_EDGE, is_in_world};
use glam::DVec3;
use std::sync::Arc;

/// One change. Materials and models go by their full names, so that edits outlive the mods that define them.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Dig(Brush),
    /// With no material, the new ground has whatever the place would have had.
    Build(Brush, Option<Arc<str>>),
    Paint(Brush, Arc<str>),
    /// Fills the brush up to the altitude of its centre, and empties it above.
    Flatten(Brush, Option<Arc<str>>),
    Smooth(Brush, BlurGrid),
    /// Puts down an object with this id.
    Place(u64, Placement),
    /// Takes away the object with this id, which stood at this position.
    Remove(u64, DVec3),
    /// Changes nothing here. It holds what else its step did, so that this can be undone with the step.
    Memo(Arc<[u8]>),
}

/// An object that a player put down.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    pub model: Arc<str>,
    pub at: DVec3,
    /// A scale factor.
    pub size: f32,
    /// In degrees.
    pub yaw: f32,
    pub solid: bool,
    /// The full name of the material whose colour it takes.
    pub material: Option<Arc<str>>,
}

impl Placement {
    /// Fails unless an edit can hold it.
    pub fn check(&self) -> Result<(), EditError> {
        position(self.at)?;
        if !(self.size > 0.0 && f64::from(self.size) <= Brush::LARGEST) {
            return Err(EditError::Size(self.size));
        }
        if self.yaw.is_finite() { Ok(()) } else { Err(EditError::Yaw) }
    }
}

/// Why an edit was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum EditError {
    #[error("the position {0} is not finite")]
    NotFinite(DVec3),
    #[error("the position is too far out: edits reach {WORLD_EDGE} m from the origin")]
    TooFar,
    #[error("a brush's {key} must be over 0 and at most {} m, not {metres}", Brush::LARGEST)]
    Length { key: &'static str, metres: f64 },
    #[error("a capsule's ends must be at most {most} m apart, not {0}", most = 2.0 * Brush::LARGEST)]
    Span(f64),
    #[error("an object's size must be over 0 and at most {most}, not {0}", most = Brush::LARGEST)]
    Size(f32),
    #[error("the yaw is not finite")]
    Yaw,
    #[error("the world already has {} edits, which is the limit", super::Edits::MOST)]
    TooMany,
    #[error("the world's edits already use {} materials, which is the limit", super::Edits::MOST_MATERIALS)]
    TooManyMaterials,
}

pub(super) fn position(at: DVec3) -> Result<DVec3, EditError> {
    if !at.is_finite() {
        Err(EditError::NotFinite(at))
    } else if !is_in_world(at) {
        Err(EditError::TooFar)
    } else {
        Ok(at)
    }
}

impl Edit {
    /// Rounds off the ground in a brush. `densities` answers for the world as it is now.
    pub fn smooth(brush: Brush, space: Space, densities: impl FnOnce(&[DVec3]) -> Vec<f32>) -> Self {
        Self::Smooth(brush, BlurGrid::blurred(&brush, space, densities))
    }

    pub fn place(id: u64, placement: Placement) -> Result<Self, EditError> {
        placement.check().map(|()| Self::Place(id, placement))
    }

    pub fn remove(id: u64, at: DVec3) -> Result<Self, EditError> {
        Ok(Self::Remove(id, position(at)?))
    }

    /// Its brush, if it changes the ground.
    pub fn brush(&self) -> Option<&Brush> {
        match self {
            Self::Dig(brush) | Self::Build(brush, _) | Self::Paint(brush, _) => Some(brush),
            Self::Flatten(brush, _) | Self::Smooth(brush, _) => Some(brush),
            Self::Place(..) | Self::Remove(..) | Self::Memo(_) => None,
        }
    }

    pub fn material(&self) -> Option<&Arc<str>> {
        match self {
            Self::Build(_, material) | Self::Flatten(_, material) => material.as_ref(),
            Self::Paint(_, material) => Some(material),
            _ => None,
        }
    }

    /// A box outside which it changes nothing.
    pub(super) fn reach(&self, space: Space) -> Reach {
        let Aabb { min, max } = match self {
            Self::Dig(brush) | Self::Build(brush, _) | Self::Paint(brush, _) => brush.bounds(space),
            Self::Flatten(brush, _) | Self::Smooth(brush, _) => brush.bounds(space),
            Self::Place(_, placement) => Aabb::around(placement.at, DVec3::ZERO),
            // A scattered object rises and sinks with later terrain, and keeps its id.
            Self::Remove(_, at) => Aabb::around(*at, space.up(*at).abs() * 64.0),
            Self::Memo(_) => return Reach::EMPTY,
        };
        Reach::covering(min, max)
    }
}

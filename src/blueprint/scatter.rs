//! Rules that place models.

use super::{MaterialId, ModelId};
use crate::field::{Field, Interval};
use crate::grid::PoissonDisk;
use crate::source::Place;
use std::sync::Arc;

/// A `loam.scatter`, with its names resolved.
#[derive(Clone, Debug)]
pub struct Scatter {
    /// The full name, `mod:name`.
    pub name: Arc<str>,
    pub place: Option<Place>,
    /// At least one.
    pub models: Vec<ModelId>,
    pub distribution: Distribution,
    /// The key `where`: the share of places taken.
    pub share: Option<Field>,
    /// The materials that it may stand on; any, if empty.
    pub on: Vec<MaterialId>,
    pub slope: Option<Interval>,
    pub altitude: Option<Interval>,
    /// Indices into the blueprint's biomes; anywhere, if empty.
    pub biomes: Vec<usize>,
    pub surface: Facing,
    /// The depth of water that it may stand in; only dry ground, if none.
    pub water: Option<Interval>,
    /// Each path is here too, with 0 metres unless the rule names it.
    pub avoid: Vec<Avoid>,
    /// The least and greatest scale factor, above 0.
    pub size: [f32; 2],
    /// From 0, upright, to 1, along the ground's normal.
    pub align: f32,
    /// Metres into the ground.
    pub sink: f32,
    pub sway: f32,
    pub solid: bool,
    /// The draw distance in metres; by default it follows from the models' size.
    pub view: Option<f32>,
}

/// The places that a rule chooses from.
#[derive(Clone, Copy, Debug)]
pub enum Distribution {
    /// Places of the rule's own, this many metres apart: at least [`Scatter::MIN_SPACING`].
    Spacing(f64),
    /// The places of a `loam.sites`: those candidates at which `mask`, a surface field, is at least 0.5.
    Sites { disk: PoissonDisk, mask: Option<Field> },
}

/// The key `surface`: the side of the ground that objects hold on to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Facing {
    /// The topmost ground.
    Top,
    /// Slopes up to 45°, in caves too.
    Floors,
    Walls,
    /// Slopes from 135°. Objects hang upside down.
    Ceilings,
}

/// Something that a rule's objects keep away from, seen from above.
#[derive(Clone, Debug)]
pub enum Avoid {
    /// A river or path. `edge` is the distance to its centre line less half its width.
    Ring { name: Arc<str>, edge: Field, metres: f32 },
    /// The objects of an earlier rule, by its index in the blueprint.
    Scatter { rule: usize, metres: f32 },
}

impl Scatter {
    pub const MIN_SPACING: f64 = 0.1;
    /// How far a rule can keep from another's objects, in multiples of that one's spacing.
    pub const MAX_AVOID_SPACINGS: f64 = 64.0;

    /// A rule with every other key at its default.
    pub fn new(name: &str, models: Vec<ModelId>, distribution: Distribution) -> Self {
        Self {
            name: name.into(),
            place: None,
            models,
            distribution,
            share: None,
            on: Vec::new(),
            slope: None,
            altitude: None,
            biomes: Vec::new(),
            surface: Facing::Top,
            water: None,
            avoid: Vec::new(),
            size: [1.0, 1.0],
            align: 0.0,
            sink: 0.0,
            sway: 0.0,
            solid: false,
            view: None,
        }
    }
}

//! The list of a world's definitions, for tools that explain it.

use super::{Kind, Lint};
use crate::field::Field;
use crate::source::Place;

/// One definition, as it stands after all overrides.
#[derive(Clone, Debug)]
pub struct Definition {
    pub kind: Kind,
    /// The full name, `mod:name`.
    pub name: String,
    pub place: Place,
    /// The lines that overrode it, in order.
    pub overrides: Vec<Place>,
    pub muted: bool,
    /// The warnings that mods have silenced for it.
    pub silenced: Vec<Lint>,
    pub effect: Effect,
    /// For a paint, the masks of 0 or 1 that a place must meet, each with the key that asks for it. The one with no key
    /// keeps it off fills, beds and paths.
    pub tests: Vec<(&'static str, Field)>,
}

/// What a definition does to the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// It is muted, or shapes nothing by itself.
    None,
    /// The height before and after it.
    Height { before: Field, after: Field },
    /// The density before and after it.
    Density { before: Field, after: Field },
    /// A published field, a noise as first used, a biome's weight, or the distance to the nearest site.
    Value(Field),
    /// 1 where a paint applies, else 0. A later paint may cover it.
    Match(Field),
    /// The distance to a river's or a path's centre line, and half its width, both in metres.
    Ring { distance: Field, half_width: f32 },
    /// The metres to a flowing river's centre line, and beyond its edge.
    Stream { distance: Field, beyond: Field },
    /// The metres by which a lake's shore raises the ground outside it.
    Lake { dam: Field },
}

//! The list of a world's definitions, for tools that explain it.

use crate::field::Field;
use crate::source::Place;
use std::fmt;

/// What a definition defines. Each kind has its own names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Setting,
    Noise,
    Field,
    Sites,
    Biome,
    Material,
    Layer,
    River,
    Path,
    Paint,
    Water,
    Model,
    Scatter,
    Tool,
}

impl Kind {
    pub const ALL: [Self; 14] = {
        use Kind::*;
        [Setting, Noise, Field, Sites, Biome, Material, Layer, River, Path, Paint, Water, Model, Scatter, Tool]
    };

    /// The kind as mods spell it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Setting => "setting",
            Self::Noise => "noise",
            Self::Field => "field",
            Self::Sites => "sites",
            Self::Biome => "biome",
            Self::Material => "material",
            Self::Layer => "layer",
            Self::River => "river",
            Self::Path => "path",
            Self::Paint => "paint",
            Self::Water => "water",
            Self::Model => "model",
            Self::Scatter => "scatter",
            Self::Tool => "tool",
        }
    }

    pub fn is_ring(self) -> bool {
        matches!(self, Self::River | Self::Path)
    }

    /// Whether a load can leave the effect of such a definition out.
    pub fn can_mute(self) -> bool {
        use Kind::*;
        matches!(self, Biome | Layer | River | Path | Paint | Water | Scatter)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.word())
    }
}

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
    /// The distance to a river's or a path's centre line.
    Ring { distance: Field, half_width: f32 },
    /// The metres by which a lake's shore raises the ground outside it.
    Lake { dam: Field },
}

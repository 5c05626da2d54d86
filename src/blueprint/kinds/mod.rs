//! One module for each kind of definition, with its keys, its help and its lowering.
//!
//! Each module has a [`KindInfo`] called `KIND`. The `loam` table, overrides, the manual and the studio's outline all
//! work from those, so none of them lists the kinds again.

mod biome;
mod creature;
mod erosion;
pub mod field;
mod info;
mod layer;
mod lining;
mod material;
mod model;
pub mod noise;
mod paint;
mod path;
mod place;
mod ring;
mod river;
mod road;
mod scatter;
pub mod setting;
mod sites;
mod structure;
pub mod tool;
mod water;

pub use biome::Biome;
pub use creature::{Homes, Locomotion, Species};
pub use info::{Constructor, KindInfo, LoadContext, Returns};
pub(super) use layer::{is_eroded, is_volume};
pub(super) use material::default_material;
pub use scatter::{Avoid, Distribution, Facing, Scatter};
pub(super) use structure::Works;

use super::lower::HeightPass;
use super::registry::ErosionValue;

/// The passes that shape the ground, in the order that they apply. [`HeightPass`] has the rules.
pub(super) const HEIGHT_PASSES: &[HeightPass] =
    &[layer::PASS, erosion::PASS, layer::LATER_PASS, ring::PASS, water::PASS, structure::PASS, road::PASS];

/// Declares [`Kind`], with a variant for each module.
macro_rules! kinds {
    ($($variant:ident: $module:ident,)*) => {
        /// What a definition defines. Each kind has its own names.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Kind {
            $($variant,)*
        }

        impl Kind {
            pub const ALL: [Self; [$(Kind::$variant),*].len()] = [$(Self::$variant),*];

            pub fn info(self) -> &'static KindInfo {
                match self {
                    $(Self::$variant => &$module::KIND,)*
                }
            }
        }
    };
}

// The outline and the reference list the kinds in this order.
kinds! {
    Setting: setting,
    Noise: noise,
    Field: field,
    Sites: sites,
    Biome: biome,
    Material: material,
    Layer: layer,
    Erosion: erosion,
    River: river,
    Path: path,
    Paint: paint,
    Water: water,
    Model: model,
    Scatter: scatter,
    Place: place,
    Structure: structure,
    Road: road,
    Creature: creature,
    Tool: tool,
}

impl Kind {
    /// The kind as mods spell it.
    pub fn word(self) -> &'static str {
        self.info().word
    }

    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.word() == word)
    }

    /// Whether a load can leave the effect of such a definition out.
    pub fn can_mute(self) -> bool {
        self.info().outline_title.is_some()
    }

    /// The names of the fields that a definition with this name publishes.
    pub fn published_names(self, name: &str) -> Vec<String> {
        match self.info().constructor.as_ref().map(|constructor| &constructor.returns) {
            Some(Returns::PublishedField { .. }) => vec![name.into()],
            Some(Returns::Erosion) => ErosionValue::ALL.map(|value| value.published_name(name)).into(),
            _ => Vec::new(),
        }
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.word())
    }
}

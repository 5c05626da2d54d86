//! The keys of each kind of definition, checked one by one but with their names unresolved.

use super::{Expr, Reference};
use crate::blueprint::{Color, Facing, Model, Part, RiverCrossing};
use crate::field::Interval;
use crate::source::Place;
use std::sync::Arc;

#[derive(Debug)]
pub enum Spec {
    /// Nothing to lower: a setting, a noise or a tool.
    Blank,
    Field(FieldArg),
    Sites(SitesKeys),
    Biome(BiomeKeys),
    Material(MaterialKeys),
    Layer(LayerKeys),
    Ring(RingKeys),
    Paint(PaintKeys),
    Water(WaterKeys),
    Model(ModelKeys),
    Scatter(Box<ScatterKeys>),
}

/// A field that was given for a key.
#[derive(Clone, Debug)]
pub struct FieldArg {
    pub expr: Expr,
    pub key: &'static str,
    pub place: Place,
}

/// The keys `where` and `biome`.
#[derive(Debug)]
pub struct Scope {
    pub mask: Option<FieldArg>,
    pub biomes: Vec<Reference>,
}

#[derive(Debug)]
pub struct SitesKeys {
    pub spacing: f64,
    pub mask: Option<FieldArg>,
}

#[derive(Debug)]
pub struct BiomeKeys {
    pub mask: Option<FieldArg>,
    pub color: Option<Color>,
}

#[derive(Debug)]
pub struct MaterialKeys {
    pub label: String,
    /// At least one.
    pub colors: Vec<Color>,
    pub by: Option<FieldArg>,
    pub hardness: f32,
    pub glow: f32,
}

#[derive(Debug)]
pub struct LayerKeys {
    pub mode: LayerMode,
    pub field: FieldArg,
    pub smooth: Option<FieldArg>,
    pub material: Option<Reference>,
    pub extent: Scope,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayerMode {
    Height,
    Reshape,
    Density,
    Fill,
    Carve,
}

impl LayerMode {
    pub fn is_volume(self) -> bool {
        !matches!(self, Self::Height | Self::Reshape)
    }
}

#[derive(Debug)]
pub struct PaintKeys {
    pub material: Reference,
    pub depth: Option<Interval>,
    pub slope: Option<Interval>,
    pub altitude: Option<Interval>,
    pub surface: Option<Facing>,
    pub on: Vec<Reference>,
    pub extent: Scope,
}

#[derive(Debug)]
pub struct RingKeys {
    pub scale: f64,
    pub count: u32,
    pub along: Option<FieldArg>,
    pub width: f32,
    pub clearance: f32,
    pub extent: Scope,
    /// A river's bed, or a path's surface.
    pub material: Option<Reference>,
    pub way: Way,
}

#[derive(Clone, Copy, Debug)]
pub enum Way {
    River { depth: f32, level: Option<f32>, bank: f32 },
    Path { sink: f32, shoulder: f32, crossing: RiverCrossing },
}

#[derive(Debug)]
pub struct WaterKeys {
    pub level: Option<FieldArg>,
    pub bottom: Option<FieldArg>,
    pub extent: Scope,
    pub material: Option<Reference>,
}

#[derive(Debug)]
pub enum ModelKeys {
    Read(Arc<Model>),
    Parts(Vec<PartKeys>),
}

#[derive(Debug)]
pub struct PartKeys {
    pub part: Part,
    /// It supplies the colour and the glow that the part does not give itself.
    pub material: Option<Reference>,
    pub color: Option<Color>,
    pub glow: Option<f32>,
}

#[derive(Debug)]
pub struct ScatterKeys {
    pub models: Vec<Reference>,
    pub places: Places,
    pub extent: Scope,
    pub on: Vec<Reference>,
    pub slope: Option<Interval>,
    pub altitude: Option<Interval>,
    pub surface: Facing,
    pub water: Option<Interval>,
    pub avoid: Vec<(Reference, f32)>,
    pub size: Option<[f32; 2]>,
    pub align: Option<f32>,
    pub sink: Option<f32>,
    pub sway: Option<f32>,
    pub solid: Option<bool>,
    pub view: Option<f32>,
}

#[derive(Debug)]
pub enum Places {
    Spacing(f64),
    Sites(Reference),
}

/// Methods that give a declaration's keys to code that knows its kind.
macro_rules! keys_by_kind {
    ($($method:ident: $variant:ident($keys:ty),)*) => {
        impl Spec {
            $(pub fn $method(&self) -> &$keys {
                match self {
                    Self::$variant(keys) => keys,
                    _ => unreachable!("a declaration has the keys of its kind"),
                }
            })*
        }
    };
}

keys_by_kind! {
    field: Field(FieldArg),
    sites: Sites(SitesKeys),
    biome: Biome(BiomeKeys),
    material: Material(MaterialKeys),
    layer: Layer(LayerKeys),
    ring: Ring(RingKeys),
    paint: Paint(PaintKeys),
    water: Water(WaterKeys),
    model: Model(ModelKeys),
    scatter: Scatter(ScatterKeys),
}

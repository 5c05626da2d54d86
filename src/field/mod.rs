//! Fields: functions from a position to a number, as expression graphs.
//!
//! A [`Graph`] is built once per load. A [`Tape`] is some of its fields compiled to straight-line code, which runs on
//! batches of points with SIMD, or on intervals to bound whole boxes. A sample depends on its position alone, and has
//! the same bits on every CPU.

mod approximation;
mod arithmetic;
mod blocks;
mod bounds;
mod build;
mod coarse;
mod coarsening;
mod estimate;
mod fold;
mod graph;
mod interval;
mod map;
mod math;
pub mod meter;
mod nesting;
mod noise;
mod op;
mod position;
mod restrict;
mod run;
mod shorten;
mod simd;
#[cfg(target_arch = "x86_64")]
mod skylake;
mod slopes;
mod spatial;
mod tape;
#[cfg(test)]
pub mod tests;
mod thresholds;
mod zone;

pub use approximation::Strip;
pub use blocks::{BlockBounds, Blocks};
pub use build::Operand;
pub use coarse::Coarse;
pub use coarsening::{CoarseMap, Coarsening};
pub use graph::{Field, Graph};
pub use interval::Interval;
pub use map::{Foot, SurfaceMap};

pub use nesting::InnerTape;
pub use noise::{CellOutput, Fractal, Noise, NoiseKind, NoiseSpec, seed_from};
pub use op::{Binary, Given, Leaf, Op, Ternary, Unary};
pub use position::{Axis, Part};
pub use restrict::{Demand, Domain, Restriction};
pub use run::load_position;
pub use shorten::{Choices, Shortcuts};
pub use simd::{LANES, SimdLevel};
pub use spatial::{Input, Offset};
pub use tape::{Step, Tape};
pub use thresholds::Threshold;
pub use zone::{Zone, ZoneCache};

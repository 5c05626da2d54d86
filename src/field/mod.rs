//! Fields: functions from a position to a number, as expression graphs.
//!
//! A [`Graph`] is built once per load. A [`Tape`] is some of its fields compiled to straight-line code, which runs on
//! batches of points with SIMD. A sample depends on its position alone, and has the same bits on every CPU.

mod build;
mod graph;
mod interval;
mod map;
mod maps;
mod node;
mod noise;
mod tape;

pub use build::{Input, Offset};
pub use graph::{Field, Graph};
pub use interval::Interval;
pub use map::{Foot, SurfaceMap};
pub use maps::{ContourSpec, Contours, Image, ImageError, MAX_REACH, Sites, SitesSpec};
pub use node::{Binary, Given, Unary};
pub use noise::{CellOutput, Fractal, NoiseKind, NoiseSpec, seed_from};
pub use tape::Tape;

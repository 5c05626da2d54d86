//! Drawing ground, water, objects and sky to any texture.
//!
//! [`Renderer`] keeps pieces on the device. Each frame it culls them against the eye and the shadow cascades
//! (`lens`, `draws`), and records a fixed run of passes (`passes`). The look itself is in shaders/render.

mod arena;
mod bindings;
mod daylight;
mod draws;
mod frame;
mod glow;
mod inbox;
mod instance;
mod lens;
mod models;
mod passes;
mod pieces;
mod pipelines;
mod preset;
mod renderer;
mod shaders;
mod targets;
#[cfg(test)]
mod tests;
mod view;

pub use renderer::{Renderer, Stats};
pub use view::{Brush, BrushShape, Camera, View};

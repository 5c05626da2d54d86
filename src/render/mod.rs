//! Drawing ground, water, objects and sky to any texture.
//!
//! [`Renderer`] keeps pieces on the device. Each frame it culls them against the eye and the shadow cascades
//! (`frustum`, `draws`), and records a fixed run of passes (`passes`). The look itself is in shaders/render.

mod arena;
mod bindings;
mod daylight;
mod detail;
mod draws;
mod fades;
mod figures;
mod flowing;
mod frame;
mod frustum;
mod ghosts;
mod instance;
mod lights;
mod lod;
mod model_draws;
mod model_textures;
mod model_vertices;
mod models;
mod night_lights;
mod passes;
mod pieces;
mod pipelines;
mod precipitation;
mod preset;
mod renderer;
mod rising;
mod shaders;
mod shelter;
mod sun;
mod targets;
#[cfg(test)]
mod tests;
mod upload_queue;
mod view;
mod weather;

pub use renderer::{Renderer, Stats};
pub use view::{BrushOutline, BrushShape, Camera, Ghosts, RenderView};
pub use weather::wind_pace;

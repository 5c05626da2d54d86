//! Loam is a voxel sandbox whose worlds are Lua mods.
//!
//! Most people want the `loam` program. This library lets another program load mods, sample their fields and mesh
//! their land, with no window and no GPU.
//!
//! ```
//! let world = loam::Loader::new(["meadows"]).seed(7).load()?;
//! let heights = world.sample("ground", &[[0.0, 0.0, 0.0], [100.0, 0.0, 0.0]])?;
//! assert_eq!(heights.len(), 2);
//!
//! let mut triangles = 0;
//! world.mesh(&[0.0, 0.0, 32.0, 32.0], |mesh| triangles += mesh.indices.len() / 3)?;
//! assert!(triangles >= 2 * 32 * 32);
//! # Ok::<(), loam::Error>(())
//! ```

#![warn(missing_docs)]

mod api;
mod app;
mod blueprint;
mod cli;
mod edit;
mod export;
mod field;
mod gpu;
mod grid;
mod live;
mod lua;
mod mesh;
mod player;
mod region;
mod render;
mod save;
mod source;
mod stream;
mod terrain;
mod ui;

pub use api::{Error, Loader, Mesh, World};

// The binary's entry point, and no part of the API.
#[doc(hidden)]
pub use cli::main;

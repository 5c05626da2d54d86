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
//!
//! The default feature `program` builds the `loam` program, and adds nothing to this API. Depend on Loam with
//! `default-features = false` to leave out wgpu, winit, egui, clap, notify and SQLite.

#![warn(missing_docs)]
// Much of the engine serves only the program: streaming, tools, the probe, and single fields and methods all through.
// No code exists only without `program`, so the default build still finds all that is really unused.
#![cfg_attr(not(feature = "program"), allow(dead_code, unused_imports, reason = "only the program calls them"))]

mod api;
#[cfg(feature = "program")]
mod app;
mod blueprint;
mod cancel;
#[cfg(feature = "program")]
mod cli;
mod edit;
mod export;
mod field;
#[cfg(feature = "program")]
mod gpu;
mod grid;
#[cfg(feature = "program")]
mod live;
mod lua;
mod mesh;
#[cfg(feature = "program")]
mod player;
mod region;
#[cfg(feature = "program")]
mod render;
#[cfg(feature = "program")]
mod save;
mod source;
mod stream;
mod terrain;
#[cfg(feature = "program")]
mod ui;

pub use api::{Error, Loader, Mesh, World};

// The binary's entry point, and no part of the API.
#[cfg(feature = "program")]
#[doc(hidden)]
pub use cli::main;

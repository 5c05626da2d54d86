//! Loam is a voxel sandbox whose worlds are Lua mods.
//!
//! Most people want the `loam` program. This library gives a game engine the same worlds, with no window and no GPU.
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
//! | to | use |
//! |---|---|
//! | load mods, and load them again | [`Loader`], [`World::reload`] |
//! | stream meshes and objects by level of detail (LOD) round a moving eye | [`View`] |
//! | take an area at full detail | [`World::mesh`], [`World::objects`] |
//! | draw objects, and know the ground | [`Model`], [`Material`] |
//! | find the ground | [`World::raycast`], [`World::surface`], [`World::sample`] |
//! | edit, and keep the edits | [`World::dig`] and its kin, [`World::undo`], [`World::save_edits`] |
//!
//! Positions are `[x, y, z]` in metres, and right-handed. In a flat world y is up. On a globe they count from its
//! centre, with y towards the north pole. No signature has a type from another crate.
//!
//! The default feature `program` builds the `loam` program, and adds nothing to this API. Depend on Loam with
//! `default-features = false` to leave out wgpu, winit, egui, clap, notify and SQLite.

#![warn(missing_docs)]
// Much of the engine serves only the program: tools, the probe, and single fields and methods all through.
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
mod player;
mod region;
#[cfg(feature = "program")]
mod render;
#[cfg(feature = "program")]
mod save;
mod sim;
mod source;
mod stream;
mod terrain;
#[cfg(feature = "program")]
mod ui;

pub use api::{
    Brush, Change, Error, Hit, Loader, Material, Mesh, Model, ModelMesh, Object, Piece, PieceId, Placement, Quality,
    Texture, View, ViewOptions, Warning, World, Wrap,
};

// Runs the manual's examples with the doctests.
#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;

// The binary's entry point, and no part of the API.
#[cfg(feature = "program")]
#[doc(hidden)]
pub use cli::main;

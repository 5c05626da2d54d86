//! Loam is a voxel sandbox whose worlds are Lua mods.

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
mod render;
mod save;
mod source;
mod stream;
mod terrain;
mod ui;

pub use cli::main;

//! Tests of the `loam` program as its users run it, and of the repository's own rules.

mod backends;
mod commands;
#[cfg(target_os = "linux")]
mod display;
mod docs;
mod edits;
mod elevation;
mod exports;
mod games;
mod globes;
mod golden;
mod harness;
mod interruptions;
mod layers;
mod licences;
mod modding;
mod objects;
mod saves;
mod studio;
#[cfg(all(target_os = "linux", feature = "dev-tools"))]
mod studio_window;
mod watching;
#[cfg(target_os = "linux")]
mod window;
mod worlds;

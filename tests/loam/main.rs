//! Tests of the `loam` program as its users run it, and of the repository's own rules.

mod commands;
mod docs;
mod exports;
mod harness;
mod layers;
mod saves;
mod watching;

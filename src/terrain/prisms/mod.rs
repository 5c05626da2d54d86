//! Ground that is made of prisms. Each is one cell, and holds what the fields say of its centre.

mod hex_columns;
mod queries;
mod ray;
mod runs;
mod slab;

pub use hex_columns::HexColumns;
pub use runs::{Run, Runs, uncovered};
pub use slab::{Slab, skyline};

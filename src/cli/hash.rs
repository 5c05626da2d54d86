//! `loam hash`.

use super::flags::{AreaFlag, WorldFlags};
use super::terminal::{self, Progress};
use crate::export::{Hashes, Survey, Traversal};
use anyhow::Result;
use std::io::{Write, stdout};

/// Generate an area, and print hashes of its voxels, mesh and objects
///
/// They are the same on every CPU, in any order and with any number of threads.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loam hash meadows --area -64,-64,64,64 --order shuffle")]
pub struct Args {
    #[command(flatten)]
    world: WorldFlags,
    #[command(flatten)]
    area: AreaFlag,
    /// The order in which chunks are generated
    #[arg(long, value_enum, default_value_t)]
    order: Traversal,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let terrain = self.world.terrain()?;
        let survey = Survey::of_area(&terrain.blueprint().world, self.area.area)?.in_order(self.order);
        let backend = self.world.backend.for_work()?;
        let progress = Progress::new("hashing");
        let Hashes { voxels, mesh, objects } = Hashes::of(&survey, &*backend, &terrain, &|done| progress.set(done));
        drop(progress);
        terminal::fallback(&*backend);
        Ok(writeln!(stdout(), "voxels {voxels:032x}\nmesh {mesh:032x}\nobjects {objects:032x}")?)
    }
}

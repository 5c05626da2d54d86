//! `loam run`.

use super::flags::{self, KeepModsFlag, WorldFlags};
use super::terminal;
use crate::cancel::Cancel;
use crate::live::{Launch, SaveUse};
use crate::lua::{Call, Remark};
use anyhow::Result;
use std::path::PathBuf;

/// Run a Lua script with `world`, with no window
///
/// Its `print` goes to standard output. Time passes only in `world:wait`. With --save, its edits, the mods'
/// state, the clock and the creatures are kept if it ends without an error.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  loam run survey.lua canyons\n  loam run tunnel.lua --save valley.loam")]
pub struct Args {
    /// A .lua file
    script: PathBuf,
    #[command(flatten)]
    world: WorldFlags,
    #[command(flatten)]
    keep: KeepModsFlag,
}

impl Args {
    pub fn run(self) -> Result<()> {
        // Scripts ask the CPU, but a back end that cannot be had is an error everywhere.
        self.world.backend.for_work()?;
        let launch = Launch { keeps_mods: self.keep.keep_mods, ..self.world.launch(SaveUse::Commit)? };
        let is_new = launch.save_path().is_some_and(|path| !path.exists());
        let (mut world, _) = flags::open(&launch)?;
        world.listen(|remark| match remark {
            Remark::Said(text) => terminal::note(&text),
            Remark::Fault(fault) => terminal::report(&fault),
        });
        let done = world.run(Call::Script(self.script), &Cancel::default());
        terminal::log(&done.log);
        // A script that fails leaves an old save as it was, and a new one with no edits.
        let written = world.save().filter(|_| done.result.is_ok() || is_new).map_or(Ok(()), |save| save.flush());
        done.result?;
        Ok(written?)
    }
}

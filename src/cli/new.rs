//! `loam new`.

use super::interrupt;
use crate::lua;
use crate::source::harmless;
use anyhow::Result;
use std::io::{Write, stdout};
use std::path::PathBuf;

/// Write a small mod that runs, with editor completion set up
///
/// It never overwrites.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  loam new valley\n  loam new valley --from meadows")]
pub struct Args {
    /// The folder to create, which is also the mod's name
    name: PathBuf,
    /// Start from a copy of this shipped mod
    #[arg(long, value_name = "MOD")]
    from: Option<String>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        interrupt::postponed(|| lua::create_mod(&self.name, self.from.as_deref()))?;
        let folder = self.name.to_string_lossy();
        let entry = self.name.join("init.lua");
        let quote = if folder.contains(' ') { "\"" } else { "" };
        let advice = format!(
            "Run `loam play {quote}{folder}{quote}`, then press F2 there, or edit {} and save.",
            entry.display()
        );
        Ok(writeln!(stdout(), "{}", harmless(&format!("Created {folder}. {advice}")))?)
    }
}

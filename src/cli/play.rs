//! `loam play`, and the preview that stands in for its window.

use super::flags::{KeepModsFlag, ViewFlags, WorldFlags, picture_name};
use super::follow::Follow;
use super::map::MapImage;
use super::render::OffscreenView;
use super::{BEGAN, terminal};
use crate::app::{self, NoWindow, Play};
use crate::gpu::Gpu;
use crate::live::{Launch, Offer, SaveUse, Status};
use crate::lua::LogLine;
use crate::save;
use crate::source::Report;
use anyhow::Result;
use std::io::{IsTerminal, stderr, stdin, stdout};
use std::path::{Path, PathBuf};

/// The world for someone who has no save yet.
const FIRST_WORLD: &str = "highlands";

/// Open the sandbox, and follow the mods' files (the default command)
///
/// `loam` with no argument at all opens the newest save, or else the world `highlands`.
///
/// With no display or no graphics adapter, it keeps a preview picture up to date instead.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  loam play my-world.lua --seed 7\n  loam play --save valley.loam --view 500")]
pub struct Args {
    #[command(flatten)]
    world: WorldFlags,
    #[command(flatten)]
    keep: KeepModsFlag,
    #[command(flatten)]
    view: ViewFlags,
    /// The PNG that stands in when there can be no window
    #[arg(long, value_name = "FILE", default_value = "loam-preview.png", value_parser = picture_name())]
    preview: PathBuf,
}

impl Args {
    pub fn first_mod(&self) -> Option<&Path> {
        self.world.mods.first().map(PathBuf::as_path)
    }

    /// What `loam` with no argument at all opens: the newest save that can be read, or else [`FIRST_WORLD`].
    pub fn resumed(mut self) -> Self {
        match save::list().into_iter().find(|listing| listing.summary.is_ok()) {
            Some(newest) => self.world.save = Some(newest.path),
            None => self.world.mods = vec![FIRST_WORLD.into()],
        }
        self
    }

    pub fn run(self) -> Result<()> {
        let mut launch = Launch {
            keeps_mods: self.keep.keep_mods,
            viewpoint: self.view.viewpoint(),
            ..self.world.launch(SaveUse::Write)?
        };
        if launch.save == SaveUse::None {
            launch.save = SaveUse::Usual;
        }
        let ViewFlags { view, size, quality, events, .. } = self.view.clone();
        let backend = self.world.backend;
        let began = *BEGAN;
        let play = Play { launch: launch.clone(), backend, events, began, size, view, quality, on_load, on_call };
        app::play(play).or_else(|error| self.preview(launch, &error.downcast::<NoWindow>()?.0))
    }

    /// `reason` is why there is no window.
    fn preview(self, launch: Launch, reason: &str) -> Result<()> {
        // With nobody there to stop it, it would run for ever.
        let has_terminal = stdin().is_terminal() || stdout().is_terminal() || stderr().is_terminal();
        let watch = has_terminal || self.view.events.is_some();
        let gpu = Gpu::open().ok();
        let what = if gpu.is_some() { "the view" } else { "a map" };
        let path = self.preview.display();
        terminal::note(reason);
        terminal::note(&match watch {
            true => format!("Keeping {what} up to date in {path} instead. Ctrl+C stops."),
            false => format!("Writing {what} to {path} instead."),
        });
        Offer::find(&launch).iter().for_each(|offer| terminal::note(&offer.to_string()));
        let choice = self.world.backend;
        let backend = gpu.as_ref().map_or_else(|| choice.for_work(), |gpu| choice.for_view(gpu))?;
        let follow = Follow { launch, backend, events: self.view.events.clone(), output: self.preview, watch };
        match gpu {
            Some(gpu) => follow.run(&mut OffscreenView::new(&gpu, self.view)),
            None => follow.run(&mut MapImage::instead_of(self.view)),
        }
    }
}

/// Repeats on the terminal what the window shows of a load.
fn on_load(status: &Status) {
    terminal::log(&status.log);
    status.warnings.iter().chain(&status.error).for_each(terminal::report);
}

/// The same for a tool, or a line of the console.
fn on_call(log: &[LogLine], error: Option<&Report>) {
    terminal::log(log);
    error.into_iter().for_each(terminal::report);
}

//! What the user asked to open, and how a save fills in the rest.

use crate::gpu::Gpu;
use crate::lua::Request;
use crate::mesh::{Backend, Cpu};
use crate::save::{self, Contents, Save, SavedMod};
use crate::source::Report;
use std::{path::PathBuf, sync::Arc};

/// A world to open. What is not given comes from the save, if there is one.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// Paths, or names of shipped mods.
    pub mods: Vec<PathBuf>,
    pub seed: Option<u64>,
    /// `[mod:]name`, and its value as typed.
    pub set: Vec<(String, String)>,
    pub save: SaveUse,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum SaveUse {
    #[default]
    None,
    /// It must exist, and may be in play elsewhere.
    Read(PathBuf),
    /// It is created if need be.
    Write(PathBuf),
    /// Writes the user's save for this list of mods and seed.
    Usual,
}

impl Launch {
    /// The save that it opens, if any.
    pub fn save_path(&self) -> Option<PathBuf> {
        match &self.save {
            SaveUse::None => None,
            SaveUse::Read(path) | SaveUse::Write(path) => Some(path.clone()),
            SaveUse::Usual => Some(save::default_path(&self.mods, self.seed.unwrap_or(Request::default().seed))),
        }
    }

    /// The request for the first load, what the save holds, and the save itself if it is to be written.
    pub(super) fn open(&self) -> Result<(Request, Contents, Option<Save>), Report> {
        let fallback = Request::default();
        let writing = |path: &PathBuf| Save::open(path).map(|(save, contents)| (contents, Some(save)));
        let (contents, save) = match &self.save {
            SaveUse::None => Ok((Contents::default(), None)),
            SaveUse::Read(path) => save::read(path).map(|contents| (contents, None)),
            SaveUse::Write(path) => writing(path),
            SaveUse::Usual => writing(&save::default_path(&self.mods, self.seed.unwrap_or(fallback.seed))),
        }
        .map_err(|error| Report::error(error.to_string()))?;

        let request = Request {
            mods: if self.mods.is_empty() { contents.mods.iter().map(locate).collect() } else { self.mods.clone() },
            seed: self.seed.or(contents.seed).unwrap_or(fallback.seed),
            set: self.set.clone(),
            remembered: contents.settings.clone().into_iter().collect(),
            ..fallback
        };
        Ok((request, contents, save))
    }
}

/// A saved mod's path, or its name if it was built in.
fn locate(saved: &SavedMod) -> PathBuf {
    saved.path.clone().unwrap_or_else(|| PathBuf::from(&saved.name))
}

/// Where land is generated and meshed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum BackendChoice {
    /// The GPU for drawing a view if there is a real one, else the CPU.
    #[default]
    Auto,
    Cpu,
    Gpu,
}

impl BackendChoice {
    /// The back end for a view that is drawn on `gpu`.
    pub fn for_view(self, _gpu: &Gpu) -> Result<Arc<dyn Backend>, Report> {
        Ok(Arc::new(Cpu))
    }

    /// The back end for work that draws nothing. It opens a device only when told to.
    pub fn for_work(self) -> Result<Arc<dyn Backend>, Report> {
        match self {
            Self::Auto | Self::Cpu => Ok(Arc::new(Cpu)),
            Self::Gpu => self.for_view(&Gpu::open().map_err(|error| Report::error(format!("--backend gpu: {error}")))?),
        }
    }
}

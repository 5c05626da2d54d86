//! What the user asked to open, and how a save fills in the rest.

use super::Viewpoint;
use crate::gpu::{Compute, Gpu};
use crate::lua::{Request, shipped_mods};
use crate::mesh::{Backend, Cpu};
use crate::save::{self, Contents, Save, SavedMod};
use crate::source::Report;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A world to open. What is not given comes from the save, if there is one.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// Paths, or names of shipped mods.
    pub mods: Vec<PathBuf>,
    pub seed: Option<u64>,
    /// `[mod:]name`, and its value as typed.
    pub set: Vec<(String, String)>,
    pub save: SaveUse,
    pub viewpoint: Viewpoint,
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
        let path = self.save_path();
        let (contents, save) = match (&path, &self.save) {
            (None, _) => Ok((Contents::default(), None)),
            (Some(path), SaveUse::Read(_)) => save::read(path).map(|contents| (contents, None)),
            (Some(path), _) => Save::open(path).map(|(save, contents)| (contents, Some(save))),
        }
        .map_err(|error| Report::error(error.to_string()))?;

        let saved_mods = contents.mods.iter().map(|saved| locate(saved, path.as_deref()));
        let found = contents.dependencies.iter().filter(|_| self.mods.is_empty());
        let request = Request {
            found: found.filter_map(|saved| Some((saved.name.clone(), on_disk(saved, path.as_deref())?))).collect(),
            mods: if self.mods.is_empty() { saved_mods.collect() } else { self.mods.clone() },
            seed: self.seed.or(contents.seed).unwrap_or(fallback.seed),
            set: self.set.clone(),
            remembered: contents.settings.clone().into_iter().collect(),
            ..fallback
        };
        Ok((request, contents, save))
    }
}

/// What to ask for in place of a saved mod. One that is gone may have been a shipped mod read from a checkout.
fn locate(saved: &SavedMod, save: Option<&Path>) -> PathBuf {
    let missing = saved.path.clone().filter(|_| !shipped_mods().contains(&saved.name.as_str()));
    on_disk(saved, save).or(missing).unwrap_or_else(|| saved.name.clone().into())
}

/// Where a saved mod's files are now. They may have moved along with the save.
fn on_disk(saved: &SavedMod, save: Option<&Path>) -> Option<PathBuf> {
    let path = saved.path.as_ref()?;
    let near = |(save, file): (&Path, _)| [save.with_file_name(file), save.with_file_name("mods").join(file)];
    // The save may come from a system with the other separator.
    let file = path
        .to_str()
        .map_or(path.file_name(), |text| text.rsplit(['/', '\\']).find(|it| !it.is_empty()).map(AsRef::as_ref));
    [path.clone()].into_iter().chain(save.zip(file).into_iter().flat_map(near)).find(|path| path.exists())
}

/// Where land is generated and meshed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BackendChoice {
    /// The GPU for drawing a view if there is a real one, else the CPU.
    #[default]
    Auto,
    Cpu,
    Gpu,
}

impl BackendChoice {
    /// The back end for a view that is drawn on `gpu`.
    pub fn for_view(self, gpu: &Gpu) -> Result<Arc<dyn Backend>, Report> {
        if self == Self::Cpu || (self == Self::Auto && gpu.is_software()) {
            return Ok(Arc::new(Cpu));
        }
        match Compute::beside(gpu) {
            Ok(compute) => Ok(Arc::new(compute)),
            Err(_) if self == Self::Auto => Ok(Arc::new(Cpu)),
            Err(error) => Err(Report::error(format!("--backend gpu: {error}"))),
        }
    }

    /// The back end for work that draws nothing. It opens a device only when told to.
    pub fn for_work(self) -> Result<Arc<dyn Backend>, Report> {
        match self {
            Self::Auto | Self::Cpu => Ok(Arc::new(Cpu)),
            Self::Gpu => self.for_view(&Gpu::open().map_err(|error| Report::error(format!("--backend gpu: {error}")))?),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mod_is_found_beside_a_save_from_any_system() {
        let folder = tempfile::tempdir().unwrap();
        let save = folder.path().join("world.loam");
        let valley = folder.path().join("valley");
        std::fs::create_dir(&valley).unwrap();
        for path in [r"Q:\gone\valley", "/gone/valley"] {
            let saved = SavedMod { name: "valley".into(), path: Some(path.into()) };
            assert_eq!(on_disk(&saved, Some(&save)).as_ref(), Some(&valley));
        }
    }
}

//! The last good load, with the edits and the save. It has no threads of its own.

use super::{Launch, SaveUse};

use crate::edit::History;
use crate::grid::Space;
use crate::lua::{Call, Changes, Load, Loaded, LogLine, ModInfo, Request, Runtime, Scene};
use crate::save::{Contents, Pose, Save, SavedMod};
use crate::source::Report;
use crate::terrain::Terrain;
use glam::DVec3;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long work on a terrain may go on once a later load has replaced it: until the frames have the new one.
const GRACE: Duration = Duration::from_millis(30);

pub struct LoadedWorld {
    /// Its history is always current.
    contents: Contents,
    save: Option<Save>,
    /// Whether a new save records `--set`. One that the user did not name should not keep a passing flag.
    keeps_flags: bool,
    /// `None` until a load has been good.
    good: Option<(Arc<Terrain>, Runtime)>,
}

/// What a call did.
pub struct Done {
    pub log: Vec<LogLine>,
    /// Where it moved the player's feet to, if it did.
    pub result: Result<Option<DVec3>, Report>,
}

impl LoadedWorld {
    /// Opens the save, and says what to load first.
    pub fn open(launch: &Launch) -> Result<(Self, Request), Report> {
        let (request, contents, save) = launch.open()?;
        Ok((Self { contents, save, keeps_flags: launch.save != SaveUse::Usual, good: None }, request))
    }

    pub fn terrain(&self) -> Option<&Arc<Terrain>> {
        self.good.as_ref().map(|(terrain, _)| terrain)
    }

    pub fn save(&self) -> Option<&Save> {
        self.save.as_ref()
    }

    /// Takes up a load if it is good.
    pub fn adopt(&mut self, request: &Request, load: &Load) -> Result<Arc<Terrain>, Report> {
        let Loaded { blueprint, runtime } = load.result.clone()?;
        self.contents.history.set_space(blueprint.world.space);
        let edits = self.contents.history.edits().clone();
        let terrain = Arc::new(Terrain::new(blueprint, edits));
        self.terrain().inspect(|old| old.superseded().cancel_at(Instant::now() + GRACE));
        self.good = Some((terrain.clone(), runtime));
        self.record(request, load);
        Ok(terrain)
    }

    /// A new save records what was asked for. Any save follows the dependencies of its own mods.
    fn record(&mut self, request: &Request, load: &Load) {
        let Some(save) = &self.save else { return };
        let saved = |info: &ModInfo| SavedMod {
            name: info.name.clone(),
            path: info.path.as_ref().map(|path| std::path::absolute(path).unwrap_or_else(|_| path.clone())),
        };
        let mods: Vec<_> = load.mods.iter().filter(|info| info.requested).map(saved).collect();
        if self.contents.seed.is_none() {
            self.contents.seed = Some(request.seed);
            self.contents.mods = mods.clone();
            save.set_world(request.seed, mods.clone());
            for setting in &load.settings {
                if self.keeps_flags && request.set.iter().any(|(name, _)| names_setting(name, &setting.name)) {
                    save.set_setting(&setting.name, Some(setting.value.to_string()));
                }
            }
        }
        if mods == self.contents.mods {
            let dependencies = load.mods.iter().filter(|info| !info.requested && info.path.is_some());
            save.set_dependencies(dependencies.map(saved).collect());
        }
    }

    /// Where the player is or was left in a world of this shape, if anywhere.
    pub fn player(&self, space: Space) -> Option<Pose> {
        self.contents.player(space)
    }

    pub fn set_player(&mut self, pose: Pose) {
        self.contents.set_player(pose);
        if let Some(save) = &self.save {
            save.set_player(pose);
        }
    }

    /// Runs a tool, a console line or a script, and keeps its edits if it ends well.
    pub fn run(&mut self, call: Call) -> Done {
        let Some((terrain, runtime)) = self.good.clone() else {
            return Done { log: Vec::new(), result: Err(Report::error("no world has loaded yet")) };
        };
        let space = terrain.blueprint().world.space;
        let pose = self.player(space);
        let player = pose.map_or_else(|| terrain.query().spawn(), |pose| pose.feet);
        let outcome = runtime.run(call, Scene { terrain, history: self.contents.history.clone(), player });
        let result = outcome.result.map(|Changes { history, teleport }| {
            self.change_history(|kept| std::mem::replace(kept, history).edits() != kept.edits());
            teleport
        });
        if let Ok(Some(feet)) = result {
            let look = space.up(feet).any_orthonormal_vector();
            self.set_player(Pose { feet, ..pose.unwrap_or(Pose { space, feet, look, flying: false }) });
        }
        Done { log: outcome.log, result }
    }

    /// Applies a change to the edits that says whether it did anything.
    pub fn change_history(&mut self, change: impl FnOnce(&mut History) -> bool) {
        let Some((terrain, _)) = &mut self.good else { return };
        if change(&mut self.contents.history) {
            *terrain = Arc::new(terrain.with_edits(self.contents.history.edits().clone()));
            if let Some(save) = &self.save {
                save.set_history(&self.contents.history);
            }
        }
    }
}

/// Whether `[mod:]name`, as `--set` takes it, can mean the setting with this full name.
pub(super) fn names_setting(given: &str, full: &str) -> bool {
    given == full || full.split_once(':').is_some_and(|(_, bare)| bare == given)
}

impl Drop for LoadedWorld {
    fn drop(&mut self) {
        self.terrain().inspect(|terrain| terrain.superseded().cancel());
    }
}

//! The last good load, with the edits, the simulation and the save. It has no threads of its own.

use super::{Launch, SaveUse};
use crate::blueprint::{Sky, split_name};
use crate::cancel::Cancel;
use crate::edit::History;
use crate::grid::Space;
use crate::lua::{
    Call, Changes, Event, Load, Loaded, LogLine, ModInfo, Outcome, Preview, Remark, Request, Runtime, Scene, Trigger,
    is_pseudo_mod,
};
use crate::save::{Contents, Pose, Save, SavedMod, Seed};
use crate::sim::{Figure, Moment, Sim};
use crate::source::Report;
use crate::terrain::{Object, Terrain};
use glam::DVec3;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long work on a terrain may go on once a later load has replaced it: until the frames have the new one.
const GRACE: Duration = Duration::from_millis(30);

pub struct LoadedWorld {
    /// Its history and its simulation are always current.
    contents: Contents,
    save: Option<Save>,
    /// The save's file, even if it is only read.
    path: Option<PathBuf>,
    seed: Seed,
    /// The mods that become the save's own once they have loaded well.
    mods_to_keep: Option<Vec<PathBuf>>,
    /// Whether a new save records `--set`. One that the user did not name should not keep a passing flag.
    keeps_flags: bool,
    /// `None` until a load has been good.
    good: Option<(Arc<Terrain>, Runtime)>,
    /// Where a player who has no place yet is taken to be, in the last good load.
    start: OnceCell<DVec3>,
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
        let path = launch.save_path();
        let (contents, save) = launch.save.open(path.as_deref()).map_err(|error| Report::error(error.to_string()))?;
        let seed = launch.seed_with(&contents);
        let keeps_flags = launch.save != SaveUse::Usual;
        let mut world =
            Self { contents, save, path, seed, mods_to_keep: None, keeps_flags, good: None, start: OnceCell::new() };
        let request = world.relaunch(launch);
        Ok((world, request))
    }

    /// Says what to load for a launch whose save is the one that is open.
    pub fn relaunch(&mut self, launch: &Launch) -> Request {
        self.seed = launch.seed_with(&self.contents);
        self.mods_to_keep = launch.keeps_mods.then(|| launch.mods.clone());
        launch.request(self.path.as_deref(), &self.contents)
    }

    pub fn save_path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn seed(&self) -> &Seed {
        &self.seed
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
        self.start.take();
        self.contents.sim.clock.follow(&terrain.blueprint().world.sky);
        let is_loaded = |name: &str| is_pseudo_mod(name) || load.mods.iter().any(|info| info.name == name);
        self.contents.sim.widgets.retain(|id| split_name(id).0.is_some_and(is_loaded));
        self.record(request, load);
        Ok(terrain)
    }

    /// A new save records what was asked for, and an old one only mods that it was told to keep. Any save
    /// follows the dependencies of its own mods.
    fn record(&mut self, request: &Request, load: &Load) {
        let Some(save) = &self.save else { return };
        let saved = |info: &ModInfo| SavedMod {
            name: info.name.clone(),
            path: info.path.as_ref().map(|path| std::path::absolute(path).unwrap_or_else(|_| path.clone())),
        };
        let mods: Vec<_> = load.mods.iter().filter(|info| info.requested).map(saved).collect();
        let is_new = self.contents.seed.is_none();
        let is_chosen = self.mods_to_keep.take_if(|chosen| *chosen == request.mods).is_some();
        if is_new || is_chosen {
            self.contents.mods = mods.clone();
            self.contents.dependencies.clear();
            save.set_world(*self.contents.seed.get_or_insert(request.seed), mods.clone());
        }
        if is_new {
            self.contents.details.seed_word = self.seed.word().map(String::from);
            save.change_details(|details| details.seed_word.clone_from(&self.contents.details.seed_word));
            for setting in &load.settings {
                if self.keeps_flags && request.set.iter().any(|(name, _)| names_setting(name, &setting.name)) {
                    save.set_setting(&setting.name, Some(setting.value.to_string()));
                }
            }
        }
        if mods == self.contents.mods {
            // One for which a shipped mod stands in keeps its path, to be found when it is back.
            let dependency = |info: &ModInfo| match info.path {
                Some(_) => Some(saved(info)),
                None => self.contents.dependencies.iter().find(|known| known.name == info.name).cloned(),
            };
            self.contents.dependencies =
                load.mods.iter().filter(|info| !info.requested).filter_map(dependency).collect();
            save.set_dependencies(self.contents.dependencies.clone());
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

    /// Tells a listener what this load's mods say, and how their handlers fail.
    pub fn listen(&self, hear: impl Fn(Remark) + Send + 'static) {
        if let Some((_, runtime)) = &self.good {
            runtime.listen(hear);
        }
    }

    pub fn handles(&self, event: Event) -> bool {
        self.good.as_ref().is_some_and(|(_, runtime)| runtime.handles(event))
    }

    /// Whether anything changes as time passes. If not, it needs no ticks.
    pub fn is_alive(&self) -> bool {
        self.terrain().is_some_and(|terrain| terrain.blueprint().world.sky.day_length.is_some())
            || self.has_creatures()
            || [Event::Tick, Event::Touch, Event::Enter].into_iter().any(|event| self.handles(event))
    }

    fn has_creatures(&self) -> bool {
        self.terrain().is_some_and(|terrain| !terrain.blueprint().creatures.is_empty())
    }

    /// How things stand, for the frames.
    pub fn moment(&self) -> Moment {
        let Some(sky) = self.sky() else { return Moment::default() };
        let Sim { clock, widgets, creatures, .. } = &self.contents.sim;
        Moment {
            tick: clock.tick,
            hour: clock.hour(&sky),
            weather: clock.weather(&sky),
            widgets: widgets.list(),
            // With no kinds left there may be no more ticks, in which the last load's creatures would go.
            figures: if self.has_creatures() { creatures.figures().into() } else { Arc::default() },
            usable: self.handles(Event::Use),
        }
    }

    /// The creatures that a player at `feet` would find. It changes nothing.
    pub fn figures_round(&self, feet: DVec3) -> Arc<[Figure]> {
        let mut creatures = self.contents.sim.creatures.clone();
        self.terrain().inspect(|terrain| creatures.gather(terrain, feet));
        creatures.figures().into()
    }

    /// Runs a tool, a console line or a script, and keeps its changes if it ends well. `cancel` ends the handlers that a
    /// tool sets off.
    pub fn run(&mut self, call: Call, cancel: &Cancel) -> Done {
        self.perform(|runtime, scene| runtime.run(call, scene, cancel))
    }

    /// Runs a tick or another event, unless `cancel` ends it.
    pub fn tell(&mut self, trigger: Trigger, cancel: &Cancel) -> Done {
        self.perform(|runtime, scene| runtime.tell(trigger, scene, cancel))
    }

    fn perform(&mut self, work: impl FnOnce(&Runtime, Scene) -> Outcome) -> Done {
        let Some((terrain, runtime)) = self.good.clone() else {
            return Done { log: Vec::new(), result: Err(Report::error("no world has loaded yet")) };
        };
        let space = terrain.blueprint().world.space;
        let pose = self.player(space);
        let outcome = work(&runtime, self.scene(terrain));
        let result = outcome.result.map(|Changes { history, sim, teleport }| {
            self.change(|kept_history, kept_sim| (*kept_history, *kept_sim) = (history, sim));
            teleport
        });
        if let Ok(Some(feet)) = result {
            let look = space.up(feet).any_orthonormal_vector();
            self.set_player(Pose { feet, ..pose.unwrap_or(Pose { space, feet, look, flying: false }) });
        }
        Done { log: outcome.log, result }
    }

    /// The ghosts that a tool's preview gives.
    pub fn preview(&self, preview: Preview) -> Outcome<Vec<Object>> {
        match &self.good {
            Some((terrain, runtime)) => runtime.preview(preview, self.scene(terrain.clone())),
            None => Outcome { result: Ok(Vec::new()), log: Vec::new() },
        }
    }

    fn scene(&self, terrain: Arc<Terrain>) -> Scene {
        let start = || *self.start.get_or_init(|| terrain.query().spawn());
        let player = self.player(terrain.space()).map_or_else(start, |pose| pose.feet);
        Scene { terrain, history: self.contents.history.clone(), sim: self.contents.sim.clone(), player }
    }

    pub fn sky(&self) -> Option<Sky> {
        self.terrain().map(|terrain| terrain.blueprint().world.sky)
    }

    /// Changes the edits and the simulation as one, and has the save follow.
    pub fn change(&mut self, change: impl FnOnce(&mut History, &mut Sim)) {
        let Some((terrain, _)) = &mut self.good else { return };
        let Contents { history, sim, .. } = &mut self.contents;
        let before = sim.clone();
        change(history, sim);
        let is_edited = history.edits() != terrain.edits();
        if is_edited {
            *terrain = Arc::new(terrain.with_edits(history.edits().clone()));
            self.start.take();
        }
        if let Some(save) = self.save.as_ref().filter(|_| is_edited || !sim.is_saved_as(&before)) {
            save.set_play(history, sim);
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

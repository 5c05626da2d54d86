//! Going from one world to another, and telling the menu about them.

use super::{DirtyFlags, Game};
use crate::app::io_thread::{IoTask, Opening};
use crate::live::{Launch, Live, Offer, Options, SaveUse};
use crate::lua::DEFAULT_WORLD;
use crate::ui::Mode;
use std::path::PathBuf;
use std::time::Instant;

impl Game {
    pub fn open_menu(&mut self) {
        let request = self.live.request();
        let mods = if request.mods.is_empty() { vec![DEFAULT_WORLD.into()] } else { request.mods.clone() };
        let seed = self.live.status().seed.clone().unwrap_or(request.seed.into());
        let has_edits = self.has_edits();
        self.panels.menu.worlds.offer.take_if(|_| has_edits);
        self.panels.menu.worlds.start_from(mods, &seed, &request.notes);
        self.read_library();
        self.panels.toggle(Mode::Menu);
    }

    pub(super) fn read_library(&self) {
        self.io.add(IoTask::ReadLibrary(self.live.save_path().map(PathBuf::from)));
    }

    /// Has the menu open with an offer, if this world is empty and the player has built in a related one.
    pub fn look_for_related_save(&self) {
        self.io.add(IoTask::FindOffer(self.options.launch.clone().into()));
    }

    pub(super) fn take_offer(&mut self, offer: Offer) {
        if !self.has_edits() {
            if self.panels.mode != Mode::Menu {
                self.open_menu();
            }
            self.panels.menu.worlds.offer = Some(offer);
        }
    }

    fn has_edits(&self) -> bool {
        self.live.status().terrain.as_ref().is_some_and(|terrain| !terrain.edits().is_empty())
    }

    /// With `replaces_current`, the save being played is then deleted if nothing has been done in it.
    pub(super) fn open(&self, launch: Launch, replaces_current: bool) {
        let options = Options { launch, began: Instant::now(), ..self.options.clone() };
        let current = self.live.save_path().map(PathBuf::from);
        self.io.add(IoTask::Open(Box::new(Opening { options, current, replaces_current })));
    }

    /// Goes on in another world, which has been started.
    pub(super) fn enter(&mut self, opening: Opening, live: Live, dirty: &mut DirtyFlags) {
        self.io.add(IoTask::Close(Box::new(std::mem::replace(&mut self.live, live))));
        if let Some(unused) = opening.current.filter(|_| opening.replaces_current) {
            self.io.add(IoTask::Discard(unused));
        }
        self.options = opening.options;
        self.look_for_related_save();
        self.settle_launch();
        self.avatar = None;
        self.panels.map = Default::default();
        self.panels.messages = Default::default();
        self.panels.menu.worlds.world_changed();
        self.panels.mode = Mode::Pointing;
        dirty.cleared = true;
    }

    /// Goes on in the same save, with the mods and the seed that were asked for.
    pub(super) fn stay(&mut self, launch: Launch) {
        self.live.relaunch(launch.clone());
        self.options.launch = launch;
        self.settle_launch();
        self.panels.mode = Mode::Pointing;
    }

    /// Makes the launch name the save that it opened, so that starting again from it opens no other.
    fn settle_launch(&mut self) {
        self.options.launch.save = self.live.save_path().map_or(SaveUse::None, |path| SaveUse::Write(path.into()));
    }
}

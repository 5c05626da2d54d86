//! Placing the player in a world that has just opened.

use super::Game;
use crate::app::avatar::Avatar;
use crate::live::{Arrival, Viewpoint};
use crate::player::Body;
use crate::save::Pose;
use anyhow::{Context, Result};
use glam::DVec3;

impl Game {
    /// Puts the player where the flags say, else where they left off, else at the start.
    pub(super) fn arrive(&mut self, Arrival { start, saved, viewpoint }: Arrival) -> Result<()> {
        let world = &self.live.status().terrain.as_ref().context("there is no world")?.blueprint().world;
        let space = world.space;
        // The flags hold for the first arrival alone.
        let is_given = std::mem::take(&mut self.options.launch.viewpoint) != Viewpoint::default();
        let Viewpoint { at, look: target } = if is_given { viewpoint? } else { Viewpoint::default() };
        self.spawn = start.map(|start| start.feet);
        let mut pose =
            saved.unwrap_or(Pose { space, feet: self.spawn.unwrap_or_default(), look: DVec3::ZERO, flying: false });
        if let Some(eye) = at {
            pose = Pose { feet: eye - space.up(eye) * Body::EYES, flying: true, ..pose };
        }
        if let Some(target) = target {
            pose.look = target - (pose.feet + space.up(pose.feet) * Body::EYES);
        } else if saved.is_none() || at.is_some() {
            pose.look = world.first_look(pose.feet, start.and_then(|start| start.yaw));
        }
        let avatar = self.avatar.insert(Avatar::new(pose)?);
        if saved.is_none() && !is_given && !world.starts_on_foot() {
            avatar.toggle_orbit(true);
        }
        Ok(())
    }

    pub(super) fn go_to_start(&mut self) {
        match self.spawn {
            Some(feet) => self.avatar.iter_mut().for_each(|avatar| avatar.teleport(feet)),
            None => self.live.go_to_start(),
        }
    }
}

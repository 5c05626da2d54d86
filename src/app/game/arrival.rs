//! Placing the player in a world that has just opened.

use super::Game;
use crate::app::avatar::Avatar;
use crate::edit::upright;
use crate::player::Body;
use crate::save::Pose;
use anyhow::Result;
use glam::DVec3;

impl Game {
    /// Puts the player where the flags say, else where they left off, else at the start.
    pub(super) fn arrive(&mut self, spawn: DVec3, saved: Option<Pose>) -> Result<()> {
        let space =
            self.live.status().terrain.as_ref().map(|terrain| terrain.blueprint().world.space).unwrap_or_default();
        let locate =
            |flag, numbers: Option<DVec3>| numbers.map(|numbers| (self.play.locate)(space, flag, numbers)).transpose();
        let at = locate("--at", self.play.at)?;
        let target = locate("--look", self.play.look)?;
        let mut pose = saved.unwrap_or(Pose { space, feet: spawn, look: DVec3::ZERO, flying: false });
        if let Some(eye) = at {
            pose = Pose { feet: eye - space.up(eye) * Body::EYES, flying: true, ..pose };
        }
        let up = space.up(pose.feet);
        if let Some(target) = target {
            pose.look = target - (pose.feet + up * Body::EYES);
        } else if saved.is_none() || at.is_some() {
            let from_orbit = space.is_in_orbit(pose.feet);
            pose.look = if from_orbit { -up } else { -upright(space, pose.feet).z_axis.as_dvec3() - up * 0.1 };
        }
        let avatar = self.avatar.insert(Avatar::new(pose)?);
        if saved.is_none() && at.is_none() && target.is_none() {
            avatar.toggle_orbit(true);
        }
        self.spawn = spawn;
        self.play.at = None;
        self.play.look = None;
        Ok(())
    }
}

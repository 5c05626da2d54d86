//! The search for a start with a view, which `viewpoint = true` asks for.
//!
//! The land is sampled once on a coarse [`survey`], and its brows are ranked by their [`viewshed`]. The best few are
//! then looked at in full detail, for a spot to stand on that has an open [`foreground`].

mod foreground;
mod survey;
#[cfg(test)]
mod tests;
mod viewshed;

use super::{Hit, Query, Start};
use crate::field::Tape;
use crate::region::{Fingerprint, Product, StoreKey};
use foreground::Foreground;
use glam::{DVec3, I64Vec3};
use survey::Surveyor;
use viewshed::{Vantage, Viewshed};

/// How many vantages are looked at in detail, at most.
const MOST_VISITS: usize = 10;

/// A visit tries the spots of a square lattice, with this many to each side of its middle, this many metres apart.
const SPOTS: i32 = 4;
const SPOT_PITCH: f64 = 12.0;

/// The steepest ground to start on, in degrees.
const STEEPEST: f32 = 20.0;

/// A foreground this open, out of 1, is as good as any.
const OPEN_ENOUGH: f64 = 0.9;

impl Query<'_> {
    /// The start with the best view, unless none of the best has dry ground that is level enough.
    pub(super) fn best_viewpoint(self) -> Option<Start> {
        let blueprint = &self.terrain.blueprint;
        let facing = blueprint.world.facing;
        let fingerprint = Fingerprint::new("vantages", self.space())
            .with(self.terrain.program.fingerprints.water)
            .fields(&blueprint.graph, [blueprint.ground])
            .numbers(blueprint.world.altitude)
            .numbers(facing)
            .finish();
        let key = StoreKey { product: Product::Vantages, fingerprint, level: 0, tile: I64Vec3::ZERO };
        let vantages = blueprint.store.get_or_compute(key, || {
            let surveyor = Surveyor::new(blueprint);
            Viewshed::new(&surveyor.survey(surveyor.find_land()), facing).vantages(MOST_VISITS)
        });

        let ground = Tape::new(&blueprint.graph, &[blueprint.ground]);
        let mut best = None;
        let mut best_score = 0.0;
        for vantage in vantages.iter() {
            // They are in order, so no later one can do better.
            if vantage.score <= best_score {
                break;
            }
            let Some((feet, openness)) = self.visit(vantage, &ground) else { continue };
            let score = vantage.score * (openness / OPEN_ENOUGH).clamp(0.01, 1.0);
            if score > best_score {
                best = Some(Start { feet, yaw: Some(vantage.yaw) });
                best_score = score;
            }
        }
        best
    }

    /// The heading with the best view from a start that is given.
    pub(super) fn best_yaw(self, feet: DVec3) -> Option<f64> {
        let point = self.space().point(feet);
        let survey = Surveyor::new(&self.terrain.blueprint).survey(point.foot);
        Viewshed::new(&survey, None).vantage(survey.middle(), point.altitude).map(|vantage| vantage.yaw)
    }

    /// The spot near a vantage that has the most open foreground, of those that can be stood on, and how open that is.
    fn visit(self, vantage: &Vantage, ground: &Tape) -> Option<(DVec3, f64)> {
        let space = self.space();
        let [ahead, left] = [0.0, 90.0].map(|turn| space.heading(vantage.foot, vantage.yaw + turn) * SPOT_PITCH);
        let lattice = (-SPOTS..=SPOTS).flat_map(|row| (-SPOTS..=SPOTS).map(move |column| (row, column)));
        let spot = |(row, column)| space.point(vantage.foot + ahead * f64::from(row) + left * f64::from(column));
        let spots: Vec<_> = lattice.map(spot).collect();
        let level: Vec<_> = self.surfaces(&spots).into_iter().flatten().filter(|hit| hit.slope <= STEEPEST).collect();
        if level.is_empty() {
            return None;
        }
        let feet: Vec<_> = level.iter().map(|hit| hit.at).collect();
        let foreground = Foreground::new(self.terrain, ground, &feet, vantage.yaw);
        let mut ranked: Vec<_> = level.iter().map(|hit| (hit, foreground.openness(hit.at))).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let is_dry =
            |hit: &Hit| self.water_level(space.point(hit.at)).is_none_or(|it| f64::from(it) <= hit.altitude - 0.5);
        let (hit, openness) = ranked.into_iter().find(|(hit, _)| is_dry(hit) && self.is_clear(hit.at))?;
        Some((hit.at, openness))
    }
}

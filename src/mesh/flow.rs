//! The motion of a piece's water. Only a view has it, and it is part of no hash or export.

use super::{Piece, PieceKey};
use crate::grid::Point;
use crate::terrain::Terrain;
use glam::Vec3;

/// The metres upstream at which a fall is looked for, and how much of its foam gets this far.
const UPSTREAM: [(f64, f32); 5] = [(1.0, 1.0), (2.5, 1.0), (4.0, 0.8), (6.0, 0.55), (9.0, 0.25)];

/// Water begins to plunge when it sinks at the first of these speeds, and does so fully at the second, in m/s.
const PLUNGING: [f32; 2] = [2.0, 6.0];

/// A globe has no coarse maps, so its prisms have currents only up to this level.
const COARSEST_PRISMS: u8 = 3;

/// How the water moves at a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flow {
    /// In m/s.
    pub velocity: Vec3,
    /// From 0 to 1: how much a fall just upstream stirs it.
    pub churn: f32,
}

impl Piece {
    /// Fills in [`Piece::flows`].
    pub fn mark_flows(&mut self, terrain: &Terrain) {
        if self.water.vertices.is_empty() || !terrain.has_currents() {
            return;
        }
        let (terrain, level) = match self.key {
            PieceKey::Chunk(chunk) => (terrain.at_level(chunk.level), chunk.level),
            PieceKey::Prisms(prisms) if prisms.patch.level <= COARSEST_PRISMS => (terrain, prisms.patch.level),
            _ => return,
        };
        let space = terrain.space();
        let positions = self.water.vertices.iter().map(|vertex| self.origin + vertex.position.as_dvec3());
        let points: Vec<_> = positions.map(|position| space.point(position)).collect();
        let velocities = terrain.currents(&points);
        let moving: Vec<_> = (0..points.len()).filter(|&index| velocities[index] != Vec3::ZERO).collect();
        if moving.is_empty() {
            return;
        }
        let sinking = |point: &Point, velocity: Vec3| -velocity.dot(space.up(point.foot).as_vec3());
        let upstream = |&index: &usize| {
            let foot = points[index].foot;
            let way = velocities[index].as_dvec3().reject_from_normalized(space.up(foot)).normalize_or_zero();
            UPSTREAM.map(|(metres, _)| space.point(foot - way * metres))
        };
        let sources = terrain.currents(&moving.iter().flat_map(upstream).collect::<Vec<_>>());
        let beds = terrain.river_beds(&moving.iter().map(|&index| points[index]).collect::<Vec<_>>());

        self.flows = vec![Flow::default(); points.len()];
        for ((&index, sources), bed) in moving.iter().zip(sources.chunks(UPSTREAM.len())).zip(beds) {
            let point = &points[index];
            let velocity = velocities[index];
            // Water well under the bed is a cave's. A fall's mesh cuts the corners of its bed, so it has more slack.
            let slack = 4.0 + f32::from(2u16 << level.min(14)) + 5.0 * sinking(point, velocity).max(0.0);
            if point.altitude as f32 >= bed - slack {
                let plunge = |source| ((sinking(point, source) - PLUNGING[0]) / (PLUNGING[1] - PLUNGING[0])).min(1.0);
                let foam = sources.iter().zip(UPSTREAM).map(|(&source, (_, share))| plunge(source) * share);
                self.flows[index] = Flow { velocity, churn: foam.fold(0.0, f32::max) };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::{Cpu, build_pieces};
    use crate::stream::{Quality, View, plan};
    use crate::terrain::tests::terrain;

    /// The place and the flow of each vertex of the water round some coordinates.
    fn flows(lua: &str, coordinates: [f64; 2]) -> Vec<(Point, Flow)> {
        let terrain = terrain(lua);
        let space = terrain.space();
        let eye = space.position(space.locate(coordinates).with_altitude(15.0));
        let planned = plan(&terrain, &View { eye, distance: 40.0, quality: Quality::Medium });
        let mut flows = Vec::new();
        for mut piece in build_pieces(&Cpu, &terrain, &planned.iter().map(|it| it.key).collect::<Vec<_>>()) {
            piece.mark_flows(&terrain);
            let places = piece.water.vertices.iter().map(|it| space.point(piece.origin + it.position.as_dvec3()));
            flows.extend(places.zip(piece.flows.iter().copied().chain(std::iter::repeat(Flow::default()))));
        }
        flows
    }

    #[test]
    fn water_runs_downstream_and_is_churned_only_below_a_fall() {
        let flows = flows(
            "loam.layer('cliff', { height = 25 - loam.x:above(0, 2) * 15 })
             loam.river('river', { through = { { -200, 0 }, { 200, 0 } }, width = 6 })
             loam.layer('cave', { carve = 4 - (loam.y + 10):abs() })
             loam.water('sump', { level = -9, bottom = -15, where = loam.x:between(-30, -15) })",
            [0.0; 2],
        );
        let (sump, river): (Vec<_>, Vec<_>) = flows.into_iter().partition(|(place, _)| place.altitude < -5.0);
        assert!(!sump.is_empty() && sump.iter().all(|(_, flow)| *flow == Flow::default()));
        assert!(river.iter().all(|(_, flow)| flow.velocity.x > 0.0 && flow.velocity.z.abs() < 0.01));
        let churned = || river.iter().filter(|(_, flow)| flow.churn > 0.0);
        assert!(churned().all(|(place, _)| (-12.0..18.0).contains(&place.foot.x)));
        assert!(churned().any(|(place, flow)| place.altitude < 10.5 && flow.churn > 0.8));
    }

    #[test]
    fn prisms_have_currents_too() {
        let flows = flows(
            "loam.world { shape = 'globe', radius = 500 } loam.layer('land', { height = 15 - loam.longitude * 0.2 })
             loam.river('river', { through = { { 0, -20 }, { 0, 20 } }, width = 8, depth = 2 })",
            [0.0; 2],
        );
        assert!(flows.len() > 100 && flows.iter().all(|(_, flow)| flow.velocity.x > 0.3));
    }
}

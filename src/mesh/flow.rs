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

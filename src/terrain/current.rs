//! How water moves.

use super::{Query, Terrain};
use crate::field::Tape;
use crate::grid::Point;
use glam::{DVec3, Vec3};

/// The tapes that tell a world's currents.
pub(super) struct CurrentTapes {
    /// The x, y and z of each water that has a current.
    velocities: Tape,
    ground: Tape,
}

impl Terrain {
    /// Whether any of its waters has a current.
    pub fn has_currents(&self) -> bool {
        self.blueprint.waters.iter().any(|water| water.current.is_some())
    }

    /// The velocity in m/s of the swiftest river at or beside each point's foot, or 0. It reaches a little past the banks.
    pub fn currents(&self, points: &[Point]) -> Vec<Vec3> {
        let rows = self.current_tapes().velocities.sample(points);
        let swiftest = |index: usize| {
            let velocities = rows.as_chunks::<3>().0.iter().map(|[x, y, z]| Vec3::new(x[index], y[index], z[index]));
            velocities.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
        };
        (0..points.len()).map(swiftest).collect()
    }

    /// The height of the ground, which is the bed of any river, at each point's foot.
    pub fn river_beds(&self, points: &[Point]) -> Vec<f32> {
        self.current_tapes().ground.sample(points).swap_remove(0)
    }

    fn current_tapes(&self) -> &CurrentTapes {
        self.program.currents.get_or_init(|| {
            let tape = |fields: &[_]| self.program.coarsening.tape(Tape::new(&self.blueprint.graph, fields));
            let velocities: Vec<_> = self.blueprint.waters.iter().filter_map(|water| water.current).flatten().collect();
            CurrentTapes { velocities: tape(&velocities), ground: tape(&[self.blueprint.ground]) }
        })
    }
}

impl Query<'_> {
    /// The velocity of the water at a position, in m/s. It is 0 in still water, and out of the water.
    pub fn current_at(self, position: DVec3) -> DVec3 {
        if !self.terrain.has_currents() {
            return DVec3::ZERO;
        }
        let current = self.terrain.currents(&[self.space().point(position)])[0];
        // Water that floods caves may lie under a river.
        let is_in_it = current != Vec3::ZERO && self.water_at(position).is_some_and(|water| !water.floods);
        if is_in_it { current.as_dvec3() } else { DVec3::ZERO }
    }
}

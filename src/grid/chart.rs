//! Flat maps of the surface, on which a raster has square cells and no edge.

use super::Space;
use glam::{DVec2, DVec3};
use smallvec::{SmallVec, smallvec};

/// A conformal map of the surface. A plane has one, which is itself. A globe has six that overlap: the stereographic
/// projections about the middles of a cube's faces. On its own face, a metre of one is 0.79 to 1 m of the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chart {
    space: Space,
    pub face: u8,
}

impl Chart {
    pub fn new(space: Space, face: u8) -> Self {
        Self { space, face }
    }

    /// Calls `visit(index, chart, place, share)` for each chart that describes each of some feet, which a warp may have
    /// moved off the surface. A foot's shares add up to 1, and one chart gives way to the next over about `blend` metres.
    #[inline(always)]
    pub fn for_each_place(space: Space, feet: &[DVec3], blend: f64, mut visit: impl FnMut(usize, Self, DVec2, f32)) {
        let mut charts = smallvec![(Self::new(space, 0), 1.0)];
        for (index, &foot) in feet.iter().enumerate() {
            let foot = space.project(foot);
            if space != Space::Flat {
                charts = Self::covering(space, foot, blend);
            }
            for &(chart, share) in &charts {
                visit(index, chart, chart.place(foot), share);
            }
        }
    }

    /// The charts that describe a foot on a globe, with their shares.
    fn covering(space: Space, foot: DVec3, blend: f64) -> SmallVec<[(Self, f32); 3]> {
        let outmost = foot.abs().max_element();
        let chart = |axis: usize| {
            let share = 1.0 - (outmost - foot[axis].abs()) / blend;
            (share > 0.0).then(|| (Self::new(space, 2 * axis as u8 + u8::from(foot[axis] > 0.0)), share as f32))
        };
        let mut charts: SmallVec<[_; 3]> = (0..3).filter_map(chart).collect();
        let total: f32 = charts.iter().map(|&(_, share)| share).sum();
        charts.iter_mut().for_each(|(_, share)| *share /= total);
        charts
    }

    /// The foot at a place on the chart, in metres from its middle.
    #[inline]
    pub fn foot(self, place: DVec2) -> DVec3 {
        let Space::Globe { radius } = self.space else { return DVec3::new(place.x, 0.0, place.y) };
        let [outward, across, down] = self.axes();
        let squared = place.length_squared() / (4.0 * radius * radius);
        (across * place.x + down * place.y + outward * radius * (1.0 - squared)) / (1.0 + squared)
    }

    /// The inverse of [`Chart::foot`].
    #[inline(always)]
    pub fn place(self, foot: DVec3) -> DVec2 {
        let Space::Globe { radius } = self.space else { return DVec2::new(foot.x, foot.z) };
        let [outward, across, down] = self.axes();
        DVec2::new(foot.dot(across), foot.dot(down)) * (2.0 / (1.0 + foot.dot(outward) / radius).max(1e-6))
    }

    fn axes(self) -> [DVec3; 3] {
        let axis = usize::from(self.face / 2);
        let sign = if self.face % 2 == 1 { 1.0 } else { -1.0 };
        [DVec3::AXES[axis] * sign, DVec3::AXES[(axis + 1) % 3], DVec3::AXES[(axis + 2) % 3]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_charts_of_a_foot_lead_back_to_it_and_share_it_whole() {
        let mut random = fastrand::Rng::with_seed(1);
        for space in [Space::Flat, Space::Globe { radius: 400.0 }] {
            for _ in 0..1000 {
                let foot = space.project(DVec3::from([(); 3].map(|()| random.f64() * 900.0 - 450.0)));
                let mut total = 0.0;
                Chart::for_each_place(space, &[foot], 30.0, |_, chart, place, share| {
                    assert!(chart.foot(place).distance(foot) < 1e-9);
                    total += share;
                });
                assert!((total - 1.0).abs() < 1e-6);
            }
        }
    }
}

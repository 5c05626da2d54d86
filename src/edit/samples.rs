//! Sets of samples, taken four at a time.

use super::brush::Offsets;
use super::buffer::Rows;
use super::index::Reach;
use crate::grid::{Aabb, Lattice};
use glam::{DVec3, IVec3, Vec4};
use xxhash_rust::xxh3::xxh3_64;

/// Numbered positions, in rows.
pub(super) trait SampleSet: Sized {
    fn hash(&self) -> u64;
    fn reach(&self) -> Reach;
    /// A part that has at least the samples strictly inside `area`, and where its rows lie among these.
    fn crop(self, area: &Reach) -> (Self, Rows);
    /// Visits at least the quads with a sample strictly inside `area`, gives their offsets from `centre`, and counts
    /// them. Each row is padded to whole quads.
    fn each_near(&self, area: &Reach, centre: DVec3, visit: impl FnMut(usize, Offsets)) -> usize;
}

/// The first and last cells strictly inside an area, if there are any.
fn cells_inside(lattice: &Lattice, area: &Reach) -> Option<(IVec3, IVec3)> {
    let low = area.min.saturating_sub(lattice.origin);
    let high = area.max.saturating_sub(lattice.origin);
    let cell = |metres: IVec3| metres.div_euclid(IVec3::splat(lattice.step)).clamp(IVec3::NEG_ONE, lattice.size - 1);
    let first = cell(low) + 1;
    let last = cell(high.saturating_sub(IVec3::ONE));
    first.cmple(last).all().then_some((first, last))
}

impl SampleSet for Lattice {
    fn hash(&self) -> u64 {
        xxh3_64(bytemuck::cast_slice(&[self.origin, IVec3::splat(self.step), self.size]))
    }

    fn reach(&self) -> Reach {
        Reach::from(&self.bounds())
    }

    fn crop(self, area: &Reach) -> (Self, Rows) {
        let Some((first, last)) = cells_inside(&self, area) else {
            return (Self { size: IVec3::ZERO, ..self }, Rows::default());
        };
        let part = Self { origin: self.origin + first * self.step, size: last - first + 1, ..self };
        let starts = (first.y..=last.y).flat_map(|y| (first.z..=last.z).map(move |z| IVec3::new(first.x, y, z)));
        (part, Rows { starts: starts.map(|cell| self.index(cell) as u32).collect(), width: part.size.x as u32 })
    }

    fn each_near(&self, area: &Reach, centre: DVec3, mut visit: impl FnMut(usize, Offsets)) -> usize {
        let Some((first, last)) = cells_inside(self, area) else { return 0 };
        let origin = self.origin.as_dvec3();
        let step = f64::from(self.step);
        let quads = (self.size.x as usize).div_ceil(4);
        let offset = |axis: usize, cell: i32| (origin[axis] + f64::from(cell) * step - centre[axis]) as f32;
        let along = first.x / 4..last.x / 4 + 1;
        for quad in along.clone() {
            let xs = Vec4::from_array([0, 1, 2, 3].map(|lane| offset(0, quad * 4 + lane)));
            for y in first.y..last.y + 1 {
                let ys = Vec4::splat(offset(1, y));
                for z in first.z..last.z + 1 {
                    visit((y * self.size.z + z) as usize * quads + quad as usize, [xs, ys, Vec4::splat(offset(2, z))]);
                }
            }
        }
        along.len() * ((last.y - first.y + 1) * (last.z - first.z + 1)) as usize
    }
}

/// Any positions, with a box round each few that follow one another.
pub(super) struct Cloud<'a> {
    positions: &'a [DVec3],
    groups: Vec<Reach>,
}

impl<'a> Cloud<'a> {
    const GROUP: usize = 32;

    pub fn new(positions: &'a [DVec3]) -> Self {
        let cover = |group: &[DVec3]| Reach::from(&Aabb::enclosing(group.iter().copied()));
        Self { positions, groups: positions.chunks(Self::GROUP).map(cover).collect() }
    }
}

impl SampleSet for Cloud<'_> {
    fn hash(&self) -> u64 {
        xxh3_64(bytemuck::cast_slice(self.positions))
    }

    fn reach(&self) -> Reach {
        self.groups.iter().copied().fold(Reach::EMPTY, Reach::union)
    }

    fn crop(self, _: &Reach) -> (Self, Rows) {
        let width = self.positions.len() as u32;
        (self, Rows { starts: vec![0], width })
    }

    fn each_near(&self, area: &Reach, centre: DVec3, mut visit: impl FnMut(usize, Offsets)) -> usize {
        let mut count = 0;
        for (group, _) in self.groups.iter().enumerate().filter(|(_, reach)| reach.touches(area)) {
            for (quad, four) in self.positions.chunks(4).enumerate().skip(group * Self::GROUP / 4).take(Self::GROUP / 4)
            {
                let [a, b, c, d] = [0, 1, 2, 3].map(|lane| (four[lane.min(four.len() - 1)] - centre).as_vec3());
                visit(quad, [0, 1, 2].map(|axis| Vec4::new(a[axis], b[axis], c[axis], d[axis])));
                count += 1;
            }
        }
        count
    }
}

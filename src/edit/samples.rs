//! Sets of samples, taken four at a time.

use super::brush::Offsets;
use super::index::Reach;
use crate::grid::Lattice;
use glam::{DVec3, IVec3, Vec4};
use xxhash_rust::xxh3::xxh3_64;

/// Numbered positions. Each has a slot: four times the number of its quad, plus its lane.
pub(super) trait Samples {
    fn hash(&self) -> u64;
    fn reach(&self) -> Reach;
    fn quads(&self) -> usize;
    fn slot(&self, index: usize) -> usize;
    /// The sample in a slot, unless that is padding.
    fn sample(&self, slot: usize) -> Option<usize>;
    /// Visits at least the quads with a sample in `area`, and gives their offsets from `centre`.
    fn each_near(&self, area: &Reach, centre: DVec3, visit: impl FnMut(usize, Offsets));
}

/// Slots in each row of a lattice.
fn row(lattice: &Lattice) -> usize {
    (lattice.size.x as usize).next_multiple_of(4)
}

impl Samples for Lattice {
    fn hash(&self) -> u64 {
        xxh3_64(bytemuck::cast_slice(&[self.origin, IVec3::splat(self.step), self.size]))
    }

    fn reach(&self) -> Reach {
        Reach::from(&self.bounds())
    }

    fn quads(&self) -> usize {
        row(self) / 4 * (self.size.y * self.size.z) as usize
    }

    fn slot(&self, index: usize) -> usize {
        index + (index as u32 / self.size.x as u32) as usize * (row(self) - self.size.x as usize)
    }

    fn sample(&self, slot: usize) -> Option<usize> {
        let (width, rows) = (self.size.x as usize, (slot as u32 / row(self) as u32) as usize);
        let x = slot - rows * row(self);
        (x < width).then_some(rows * width + x)
    }

    fn each_near(&self, area: &Reach, centre: DVec3, mut visit: impl FnMut(usize, Offsets)) {
        let (origin, step, quads) = (self.origin.as_dvec3(), f64::from(self.step), row(self) / 4);
        let cell = |corner: IVec3| (corner.as_dvec3() - origin) / step;
        let (first, last) = (cell(area.min).as_ivec3().max(IVec3::ZERO), cell(area.max).as_ivec3().min(self.size - 1));
        let offset = |axis: usize, cell: i32| (origin[axis] + f64::from(cell) * step - centre[axis]) as f32;
        for quad in first.x / 4..last.x / 4 + 1 {
            let xs = Vec4::from_array([0, 1, 2, 3].map(|lane| offset(0, quad * 4 + lane)));
            for y in first.y..last.y + 1 {
                let ys = Vec4::splat(offset(1, y));
                for z in first.z..last.z + 1 {
                    visit((y * self.size.z + z) as usize * quads + quad as usize, [xs, ys, Vec4::splat(offset(2, z))]);
                }
            }
        }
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
        let cover = |group: &[DVec3]| {
            let ends = group.iter().fold((DVec3::MAX, DVec3::MIN), |(min, max), at| (min.min(*at), max.max(*at)));
            Reach::covering(ends.0, ends.1)
        };
        Self { positions, groups: positions.chunks(Self::GROUP).map(cover).collect() }
    }
}

impl Samples for Cloud<'_> {
    fn hash(&self) -> u64 {
        xxh3_64(bytemuck::cast_slice(self.positions))
    }

    fn reach(&self) -> Reach {
        self.groups.iter().copied().fold(Reach::EMPTY, Reach::union)
    }

    fn quads(&self) -> usize {
        self.positions.len().div_ceil(4)
    }

    fn slot(&self, index: usize) -> usize {
        index
    }

    fn sample(&self, slot: usize) -> Option<usize> {
        (slot < self.positions.len()).then_some(slot)
    }

    fn each_near(&self, area: &Reach, centre: DVec3, mut visit: impl FnMut(usize, Offsets)) {
        for (group, _) in self.groups.iter().enumerate().filter(|(_, reach)| reach.touches(area)) {
            for (quad, four) in self.positions.chunks(4).enumerate().skip(group * Self::GROUP / 4).take(Self::GROUP / 4)
            {
                let [a, b, c, d] = [0, 1, 2, 3].map(|lane| (four[lane.min(four.len() - 1)] - centre).as_vec3());
                visit(quad, [0, 1, 2].map(|axis| Vec4::new(a[axis], b[axis], c[axis], d[axis])));
            }
        }
    }
}

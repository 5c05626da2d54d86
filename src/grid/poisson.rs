//! Poisson-disk sampling: random places that keep their distance, the same whichever area is asked for.
//!
//! Each square of a [`SurfaceGrid`] holds one candidate with a hashed priority. A candidate stays unless one of higher
//! priority lies within the spacing, whether or not that one stays itself. This is Matérn's type II thinning, and
//! unlike dart throwing it needs only the candidates nearby. On a globe they are compared across the cube's edges.

mod plane;
#[cfg(test)]
mod tests;

use super::{Aabb, Space, SurfaceGrid, Warp};
use glam::{DVec2, DVec3, I64Vec2};

/// How many squares are hashed together: the widest vector of `u64`.
const LANES: usize = 8;

/// An endless pattern of places at altitude 0, no two closer than a spacing: about 0.36 / spacing² to the m².
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PoissonDisk {
    space: Space,
    grid: SurfaceGrid,
    spacing: f64,
    seed: u64,
}

/// One place of a pattern.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PoissonPoint {
    pub foot: DVec3,
    /// Tells it from the others, and decides which of two close candidates stays. For random numbers use [`PoissonPoint::roll`].
    pub hash: u64,
}

impl PoissonPoint {
    /// A number from 0 up to 1, independent for each `stream`.
    #[inline]
    pub fn roll(&self, stream: u64) -> f32 {
        (mix(self.hash ^ mix(stream + 1)) >> 40) as f32 / (1 << 24) as f32
    }
}

/// A rectangle of one face's squares, ends included.
struct SquareRange {
    face: u8,
    first: I64Vec2,
    last: I64Vec2,
}

impl PoissonDisk {
    /// `spacing` is in metres, above 0.
    pub fn new(space: Space, spacing: f64, seed: u64) -> Self {
        Self { space, grid: SurfaceGrid::new(space, spacing, Warp::Tangent), spacing, seed }
    }

    pub fn spacing(&self) -> f64 {
        self.spacing
    }

    pub fn space(&self) -> Space {
        self.space
    }

    /// The places whose feet lie in `area`, borders included, in a fixed order. A flat world ignores the area's y.
    ///
    /// It costs time and memory for each square of side `spacing` there.
    pub fn within(&self, area: &Aabb) -> Vec<PoissonPoint> {
        self.thinned_within(area, 0.0)
    }

    /// Those of [`PoissonDisk::within`] whose priority, from 0 to 1, is at least `least`, at little cost for the others.
    ///
    /// It is inlined so that a caller can give it wider vector instructions.
    #[inline(always)]
    pub fn thinned_within(&self, area: &Aabb, least: f64) -> Vec<PoissonPoint> {
        let is_plane = matches!(self.grid, SurfaceGrid::Plane { .. });
        let area = if is_plane { self.space.feet(area) } else { *area };
        let least = (least * u64::MAX as f64) as u64;
        let reach = Aabb { min: area.min - self.spacing, max: area.max + self.spacing };
        let ranges = self.ranges(&reach);
        if is_plane && least < u64::MAX / 4 * 3 {
            return self.thinned_on_plane(&ranges[0], &area, least);
        }
        let mut candidates = Vec::new();
        for range in &ranges {
            self.add_candidates(range, least, &mut candidates);
        }
        self.thinned(candidates, &area, &reach)
    }

    /// Those of some candidates that stay, in `area`. Their rivals are the ones in `reach`.
    fn thinned(&self, mut candidates: Vec<PoissonPoint>, area: &Aabb, reach: &Aabb) -> Vec<PoissonPoint> {
        candidates.retain(|candidate| reach.gap(candidate.foot) == DVec3::ZERO);
        let rivals =
            NeighbourGrid::new(self.space, candidates.iter().map(|candidate| candidate.foot).collect(), self.spacing);
        let stays = |candidate: &&PoissonPoint| {
            area.gap(candidate.foot) == DVec3::ZERO
                && !rivals.any(candidate.foot, |other| candidates[other].hash > candidate.hash)
        };
        candidates.iter().filter(stays).copied().collect()
    }

    /// Adds a range's candidates whose hash is at least `least`, row by row.
    #[inline(always)]
    fn add_candidates(&self, range: &SquareRange, least: u64, candidates: &mut Vec<PoissonPoint>) {
        let mut hashes = vec![[0; LANES]; ((range.last.x - range.first.x + 1).max(0) as usize).div_ceil(LANES)];
        for row in range.first.y..=range.last.y {
            let row_hash = self.row_hash(range.face, row);
            for (index, hash) in hashes.as_flattened_mut().iter_mut().enumerate() {
                *hash = mix(row_hash ^ (range.first.x + index as i64) as u64);
            }
            for (column, &hash) in (range.first.x..range.last.x + 1).zip(hashes.as_flattened()) {
                if hash >= least {
                    let foot = self.grid.foot(range.face, I64Vec2::new(column, row).as_dvec2() + within_square(hash));
                    candidates.push(PoissonPoint { foot, hash });
                }
            }
        }
    }

    /// A square's hash is that of this and its column.
    #[inline(always)]
    fn row_hash(&self, face: u8, row: i64) -> u64 {
        mix(mix(self.seed ^ u64::from(face)) ^ row as u64)
    }

    /// Squares that cover all of `area`.
    fn ranges(&self, area: &Aabb) -> Vec<SquareRange> {
        let range = |face| self.grid.span(face, area).map(|[first, last]| SquareRange { face, first, last });
        self.grid.faces().filter_map(range).collect()
    }
}

/// Where a candidate lies in its square, from 0 up to 1 each way.
#[inline(always)]
fn within_square(hash: u64) -> DVec2 {
    let bits = mix(hash);
    DVec2::new(f64::from((bits >> 32) as u32), f64::from(bits as u32)) / (1u64 << 32) as f64
}

/// The finaliser of SplitMix64.
#[inline(always)]
fn mix(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// A uniform grid of feet, to find those close to a place.
///
/// The feet are projected along one axis, which never moves them apart, and the squares are at least `reach` wide. So
/// all within reach of a place are in the 3 × 3 squares round it.
pub struct NeighbourGrid {
    feet: Vec<DVec3>,
    reach: f64,
    /// The two axes along which the feet spread most.
    axes: [usize; 2],
    corner: DVec2,
    width: f64,
    size: I64Vec2,
    /// Where each square's feet start in `sorted`, row by row, and then their end.
    starts: Vec<u32>,
    sorted: Vec<u32>,
}

impl NeighbourGrid {
    pub fn new(space: Space, feet: Vec<DVec3>, reach: f64) -> Self {
        let first = feet.first().copied().unwrap_or_default();
        let (min, max) = feet.iter().fold((first, first), |(min, max), &foot| (min.min(foot), max.max(foot)));
        let flattest = if space == Space::Flat { 1 } else { (max - min).min_position() };
        let axes = [(flattest + 1) % 3, (flattest + 2) % 3];
        let [corner, extent] = [min, max - min].map(|v| DVec2::new(v[axes[0]], v[axes[1]]));
        let width = reach.max(extent.max_element() / (feet.len() as f64 + 1.0).sqrt() / 2.0).max(1e-3);
        let size = (extent / width).as_i64vec2() + 1;
        let starts = vec![0; size.element_product() as usize + 1];
        let mut this = Self { sorted: vec![0; feet.len()], feet, reach, axes, corner, width, size, starts };
        let slot = |&foot| this.square(foot).min(size - 1).dot(I64Vec2::new(1, size.x)) as usize;
        let slots: Vec<usize> = this.feet.iter().map(slot).collect();
        slots.iter().for_each(|&slot| this.starts[slot] += 1);
        (1..this.starts.len()).for_each(|slot| this.starts[slot] += this.starts[slot - 1]);
        for (index, &slot) in slots.iter().enumerate() {
            this.starts[slot] -= 1;
            this.sorted[this.starts[slot] as usize] = index as u32;
        }
        this
    }

    fn square(&self, foot: DVec3) -> I64Vec2 {
        ((DVec2::new(foot[self.axes[0]], foot[self.axes[1]]) - self.corner) / self.width).floor().as_i64vec2()
    }

    /// Whether `test` holds for the index of any foot that is closer to `foot` than the reach.
    pub fn any(&self, foot: DVec3, mut test: impl FnMut(usize) -> bool) -> bool {
        let square = self.square(foot).clamp(I64Vec2::ZERO, self.size - 1);
        let first = (square - 1).max(I64Vec2::ZERO);
        let last = (square + 1).min(self.size - 1);
        (first.y..=last.y).any(|row| {
            let [start, end] = [first.x, last.x + 1].map(|column| self.starts[(row * self.size.x + column) as usize]);
            self.sorted[start as usize..end as usize].iter().any(|&index| {
                self.feet[index as usize].distance_squared(foot) < self.reach * self.reach && test(index as usize)
            })
        })
    }
}

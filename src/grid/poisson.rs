//! Poisson-disk sampling: random places that keep their distance, the same whichever area is asked for.
//!
//! Each square of a [`SurfaceGrid`] holds one candidate with a hashed priority. A candidate stays unless one of higher
//! priority lies within the spacing, whether or not that one stays itself. This is Matérn's type II thinning, and
//! unlike dart throwing it needs only the candidates nearby. On a globe they are compared across the cube's edges.

use super::{Aabb, Space, SurfaceGrid, Warp};
use glam::{DVec2, DVec3, I64Vec2};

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

    /// The places whose feet lie in `area`, borders included, in a fixed order. A flat world ignores the area's y.
    ///
    /// It costs time and memory for each square of side `spacing` there.
    pub fn within(&self, area: &Aabb) -> Vec<PoissonPoint> {
        self.thinned_within(area, 0.0)
    }

    /// Those of [`PoissonDisk::within`] whose priority, from 0 to 1, is at least `least`, at little cost for the others.
    pub fn thinned_within(&self, area: &Aabb, least: f64) -> Vec<PoissonPoint> {
        let is_plane = matches!(self.grid, SurfaceGrid::Plane { .. });
        let area = if is_plane { self.space.feet(area) } else { *area };
        let least = (least * u64::MAX as f64) as u64;
        let reach = Aabb { min: area.min - self.spacing, max: area.max + self.spacing };
        let ranges = self.ranges(&reach);
        if is_plane && least < u64::MAX / 4 * 3 {
            return self.thinned_on_grid(&ranges[0], &area, least);
        }
        let mut candidates = Vec::new();
        ranges.iter().for_each(|range| self.add_candidates(range, least, &mut candidates));
        candidates.retain(|candidate| reach.gap(candidate.foot) == DVec3::ZERO);
        let rivals =
            NeighbourGrid::new(self.space, candidates.iter().map(|candidate| candidate.foot).collect(), self.spacing);
        let stays = |candidate: &&PoissonPoint| {
            area.gap(candidate.foot) == DVec3::ZERO
                && !rivals.any(candidate.foot, |other| candidates[other].hash > candidate.hash)
        };
        candidates.iter().filter(stays).copied().collect()
    }

    /// The same for a flat range with many candidates. Squares are one spacing wide, so each one's rivals are in
    /// the eight round its own.
    fn thinned_on_grid(&self, range: &SquareRange, area: &Aabb, least: u64) -> Vec<PoissonPoint> {
        let width = (range.last.x - range.first.x + 3) as usize;
        let reach = self.spacing * self.spacing;
        let mut candidates = Vec::new();
        let mut staying = Vec::new();
        self.add_candidates(&SquareRange { face: 0, first: range.first - 1, last: range.last + 1 }, 0, &mut candidates);
        for start in (0..candidates.len() - 2 * width).step_by(width) {
            for round in candidates[start..start + 3 * width].windows(2 * width + 3) {
                let candidate = round[width + 1];
                if area.gap(candidate.foot) != DVec3::ZERO {
                    continue;
                }
                let beats = |rival: &PoissonPoint| {
                    (rival.hash > candidate.hash) & (rival.foot.distance_squared(candidate.foot) < reach)
                };
                let rivals = [0, 1, 2, width, width + 2, 2 * width, 2 * width + 1, 2 * width + 2];
                if rivals.iter().fold(candidate.hash >= least, |stays, &rival| stays & !beats(&round[rival])) {
                    staying.push(candidate);
                }
            }
        }
        staying
    }

    /// Adds a range's candidates whose hash is at least `least`, row by row.
    fn add_candidates(&self, range: &SquareRange, least: u64, candidates: &mut Vec<PoissonPoint>) {
        for row in range.first.y..=range.last.y {
            let row_hash = mix(mix(self.seed ^ u64::from(range.face)) ^ row as u64);
            for column in range.first.x..=range.last.x {
                let hash = mix(row_hash ^ column as u64);
                if hash >= least {
                    candidates
                        .push(PoissonPoint { foot: self.foot(range.face, I64Vec2::new(column, row), hash), hash });
                }
            }
        }
    }

    fn foot(&self, face: u8, square: I64Vec2, hash: u64) -> DVec3 {
        let bits = mix(hash);
        let at = square.as_dvec2() + DVec2::new((bits >> 32) as f64, f64::from(bits as u32)) / (1u64 << 32) as f64;
        self.grid.foot(face, at)
    }

    /// Squares that cover all of `area`.
    fn ranges(&self, area: &Aabb) -> Vec<SquareRange> {
        let range = |face| self.grid.span(face, area).map(|[first, last]| SquareRange { face, first, last });
        self.grid.faces().filter_map(range).collect()
    }
}

/// The finaliser of SplitMix64.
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

#[cfg(test)]
mod tests {
    use super::*;

    fn closest_pair(candidates: &[PoissonPoint]) -> f64 {
        let pairs =
            candidates.iter().enumerate().flat_map(|(i, a)| candidates[..i].iter().map(|b| a.foot.distance(b.foot)));
        pairs.fold(f64::INFINITY, f64::min)
    }

    fn sorted_hashes(candidates: impl IntoIterator<Item = PoissonPoint>) -> Vec<u64> {
        let mut hashes: Vec<_> = candidates.into_iter().map(|candidate| candidate.hash).collect();
        hashes.sort_unstable();
        hashes
    }

    #[test]
    fn flat_candidates_keep_their_spacing_and_density_at_any_distance() {
        for centre in [DVec3::ZERO, DVec3::new(1e7, 0.0, -1e7)] {
            let candidates = PoissonDisk::new(Space::Flat, 3.0, 7).within(&Aabb::around(centre, DVec3::splat(100.0)));
            assert!(closest_pair(&candidates) >= 3.0);
            let density = candidates.len() as f64 * 9.0 / 40_000.0;
            assert!((0.33..0.39).contains(&density), "{density}");
        }
    }

    #[test]
    fn a_globe_is_covered_evenly_with_no_seam() {
        let whole = Aabb::around(DVec3::ZERO, DVec3::splat(60.0));
        let candidates = PoissonDisk::new(Space::Globe { radius: 50.0 }, 2.0, 7).within(&whole);
        assert!(closest_pair(&candidates) >= 2.0);
        for centre in [DVec3::Y, DVec3::NEG_X, DVec3::ONE, DVec3::new(1.0, -1.0, 0.0)] {
            let cap =
                candidates.iter().filter(|candidate| candidate.foot.distance(centre.normalize() * 50.0) < 20.0).count();
            let density = cap as f64 * 4.0 / (std::f64::consts::PI * 400.0);
            assert!((0.29..0.43).contains(&density), "{density} at {centre}");
        }
    }

    #[test]
    fn the_parts_of_an_area_add_up_to_it() {
        for (space, layers) in [(Space::Flat, 1), (Space::Globe { radius: 33.0 }, 5)] {
            let candidates = PoissonDisk::new(space, 2.5, 11);
            let parts = (0..25 * layers).flat_map(|part| {
                let centre = DVec3::new(f64::from(part % 5), f64::from(part / 25), f64::from(part / 5 % 5)) - 2.0;
                candidates.within(&Aabb::around(centre * 16.0, DVec3::splat(8.0)))
            });
            let whole = candidates.within(&Aabb::around(DVec3::ZERO, DVec3::splat(40.0)));
            assert_eq!(sorted_hashes(parts), sorted_hashes(whole));
        }
    }

    #[test]
    fn the_foremost_candidates_are_some_of_all() {
        let candidates = PoissonDisk::new(Space::Flat, 1.0, 3);
        let area = Aabb::around(DVec3::ZERO, DVec3::splat(30.0));
        for least in [0.5, 0.76, 0.9] {
            let expected = candidates
                .within(&area)
                .into_iter()
                .filter(|candidate| candidate.hash as f64 >= least * u64::MAX as f64);
            assert_eq!(candidates.thinned_within(&area, least), expected.collect::<Vec<_>>());
        }
    }
}

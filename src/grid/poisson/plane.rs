//! Thinning on a plane where most candidates count, a vector of squares at a time.
//!
//! Squares are one spacing wide, so a candidate's rivals are in the eight round its own. The loops over lanes have no
//! branch, so they compile to the vector instructions of whatever they are inlined into.

use super::{LANES, PoissonDisk, PoissonPoint, SquareRange, mix, within_square};
use crate::grid::Aabb;
use glam::DVec3;

/// The candidates of a rectangle of squares, row by row, with a list for each of their parts.
struct Candidates {
    /// The length of a row: a whole number of vectors.
    width: usize,
    hashes: Vec<u64>,
    xs: Vec<f64>,
    zs: Vec<f64>,
}

/// Those of some squares that follow one another.
struct Lanes<'a> {
    hashes: &'a [u64; LANES],
    xs: &'a [f64; LANES],
    zs: &'a [f64; LANES],
}

impl Candidates {
    #[inline(always)]
    fn lanes(&self, first: usize) -> Lanes<'_> {
        Lanes {
            hashes: &self.hashes[first..first + LANES].as_chunks().0[0],
            xs: &self.xs[first..first + LANES].as_chunks().0[0],
            zs: &self.zs[first..first + LANES].as_chunks().0[0],
        }
    }
}

impl PoissonDisk {
    /// The places in `area` whose hash is at least `least`. `range` covers the area and a spacing round it.
    #[inline(always)]
    pub(super) fn thinned_on_plane(&self, range: &SquareRange, area: &Aabb, least: u64) -> Vec<PoissonPoint> {
        let candidates = self.candidates_round(range);
        let width = candidates.width;
        let reach = self.spacing * self.spacing;
        let mut staying = vec![0; candidates.hashes.len()];
        let mut count = 0;
        // Past a row's end lie squares of the next row. They are real candidates too, and only too far away to matter.
        for first in (width + 1..candidates.hashes.len() - width - LANES).step_by(LANES) {
            let own = candidates.lanes(first);
            let mut stays = [0u64; LANES];
            for (lane, stays) in stays.iter_mut().enumerate() {
                let is_along = (area.min.x <= own.xs[lane]) & (own.xs[lane] <= area.max.x);
                let is_across = (area.min.z <= own.zs[lane]) & (own.zs[lane] <= area.max.z);
                *stays = u64::from(is_along & is_across & (own.hashes[lane] >= least));
            }
            for offset in [0, 1, 2, width, width + 2, 2 * width, 2 * width + 1, 2 * width + 2] {
                let rivals = candidates.lanes(first - width - 1 + offset);
                for (lane, stays) in stays.iter_mut().enumerate() {
                    let x = rivals.xs[lane] - own.xs[lane];
                    let z = rivals.zs[lane] - own.zs[lane];
                    let is_beaten = (rivals.hashes[lane] > own.hashes[lane]) & (x * x + z * z < reach);
                    *stays = if is_beaten { 0 } else { *stays };
                }
            }
            for (lane, stays) in stays.into_iter().enumerate() {
                staying[count] = (first + lane) as u32;
                count += stays as usize;
            }
        }
        let point = |&index: &u32| {
            let index = index as usize;
            let foot = DVec3::new(candidates.xs[index], 0.0, candidates.zs[index]);
            PoissonPoint { foot, hash: candidates.hashes[index] }
        };
        staying[..count].iter().map(point).collect()
    }

    /// Those of a range and of at least one square more on each side, and then a vector of padding.
    #[inline(always)]
    fn candidates_round(&self, range: &SquareRange) -> Candidates {
        let first = range.first - 1;
        let size = range.last - first + 2;
        let width = (size.x as usize).next_multiple_of(LANES);
        let count = width * size.y as usize + LANES;
        let mut all = Candidates { width, hashes: vec![0; count], xs: vec![0.0; count], zs: vec![0.0; count] };
        let hashes = all.hashes.as_chunks_mut::<LANES>().0;
        let xs = all.xs.as_chunks_mut::<LANES>().0;
        let zs = all.zs.as_chunks_mut::<LANES>().0;
        let mut vector = 0;
        for row in first.y..first.y + size.y {
            let row_hash = self.row_hash(range.face, row);
            for column in (first.x..first.x + size.x).step_by(LANES) {
                let mut hash = [0; LANES];
                let mut x = [0.0; LANES];
                let mut z = [0.0; LANES];
                for lane in 0..LANES {
                    hash[lane] = mix(row_hash ^ (column + lane as i64) as u64);
                    let within = within_square(hash[lane]);
                    x[lane] = (column as f64 + lane as f64 + within.x) * self.spacing;
                    z[lane] = (row as f64 + within.y) * self.spacing;
                }
                hashes[vector] = hash;
                xs[vector] = x;
                zs[vector] = z;
                vector += 1;
            }
        }
        all
    }
}

//! The true surface under footings that a tile's samples could only estimate.

use super::stride::HOVER;
use super::{Footing, Ground};
use crate::terrain::Spot;

/// The floor is sought from this many metres over the estimate, to as far under it.
const SEARCH: f64 = 0.9;
/// The samples of each of two rounds, ends included. The second divides one interval of the first.
const SAMPLES: usize = 7;

impl Ground<'_> {
    /// Moves each rough footing onto the true floor, if its body `stands`, and says for each whether it is sound. It asks
    /// the terrain about all of them together, which costs little more than one.
    pub fn make_exact(&self, footings: &mut [(&mut Footing, bool)]) -> Vec<bool> {
        if footings.is_empty() {
            return Vec::new();
        }
        let points: Vec<_> = footings.iter().map(|(footing, _)| self.space.point(footing.at)).collect();
        let casts = self.terrain().query().cast_columns(&points);
        let sample = |tops: &[f64], pitch: f64| {
            let spots = tops.iter().enumerate().flat_map(|(column, top)| {
                (0..SAMPLES).map(move |down| Spot { column, altitude: top - pitch * down as f64 })
            });
            casts.densities(&spots.collect::<Vec<_>>())
        };
        let pitch = 2.0 * SEARCH / (SAMPLES - 1) as f64;
        let fine_pitch = pitch / (SAMPLES - 1) as f64;
        let mut tops: Vec<_> = points.iter().map(|point| point.altitude + SEARCH).collect();
        let coarse = sample(&tops, pitch);
        let coarse = coarse.as_chunks::<SAMPLES>().0;
        for (top, densities) in tops.iter_mut().zip(coarse) {
            *top -= pitch * last_air(densities).unwrap_or(0) as f64;
        }
        let fine = sample(&tops, fine_pitch);
        let fine = fine.as_chunks::<SAMPLES>().0;
        let judge = |(index, (footing, stands)): (usize, &mut (&mut Footing, bool))| {
            let is_in_air = coarse[index][SAMPLES / 2] <= 0.0;
            footing.is_rough = false;
            if !*stands || footing.is_on_object && is_in_air {
                return is_in_air;
            }
            let Some(air) = last_air(&coarse[index]).and(last_air(&fine[index])) else { return false };
            let [over, under] = [fine[index][air], fine[index][air + 1]].map(f64::from);
            footing.altitude = tops[index] - fine_pitch * (air as f64 + over / (over - under)) + HOVER;
            footing.at = self.space.position(points[index].with_altitude(footing.altitude));
            true
        };
        footings.iter_mut().enumerate().map(judge).collect()
    }
}

/// The index of the highest of some falling samples that is air and has ground under it.
fn last_air(densities: &[f32; SAMPLES]) -> Option<usize> {
    densities.array_windows().position(|&[over, under]| over <= 0.0 && under > 0.0)
}

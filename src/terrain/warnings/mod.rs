//! What is probably a mistake in a world, though it loads: found by sampling it widely.

mod erased;
mod heights;
mod search;
#[cfg(test)]
mod tests;
mod unbuilt;
mod unmatched;

use super::Terrain;
use crate::blueprint::Blueprint;
use crate::cancel::Cancel;
use crate::field::{Field, Tape};
use crate::grid::{Point, Space};
use crate::source::Report;
use fastrand::Rng;
use glam::DVec3;
use rayon::prelude::*;
use search::Search;
use std::cell::OnceCell;

/// How far from the origin a flat world is sampled, in metres.
const REACH: f64 = 10_000.0;
/// Samples come in clusters, because rings and sites are worked out a tile at a time.
const CLUSTERS: usize = 512;
const CLUSTER: usize = 16;
const CLUSTER_REACH: f64 = 60.0;
/// The pitch at which eroded land is sampled widely, in metres. At full detail that would evict what the view has eroded.
const SPARSE: f64 = 32.0;

impl Terrain {
    /// Paints, scatter and structures that match nowhere, ground outside the altitude range, lakes that need a tall dam, and fills
    /// that rings erase. It takes up to a few seconds. With any definition muted, the others are not judged.
    pub fn warnings(&self) -> Vec<Report> {
        if self.blueprint.outline.iter().any(|definition| definition.muted) {
            return Vec::new();
        }
        // Finding the roads round each sample would erode and plan far and wide, and evict what the view has built. So
        // they are asked only to confirm a warning.
        let roadless = self.until_roads_are_found(None);
        let is_sound = roadless.is_some_and(|roadless| Review::of(&roadless).of_land().is_empty());
        let review = Review::of(self);
        let of_land = if is_sound { Vec::new() } else { review.of_land() };
        [self.scatterer().crowding(), review.unbuilt(), of_land].concat()
    }
}

/// The places at which a terrain is judged.
struct Review<'a> {
    terrain: &'a Terrain,
    /// The wide sample, a cluster at a time.
    points: Vec<Point>,
    landmarks: OnceCell<Vec<Point>>,
}

impl<'a> Review<'a> {
    fn of(terrain: &'a Terrain) -> Self {
        Self { terrain, points: wide_sample(terrain.space()), landmarks: OnceCell::new() }
    }

    /// The warnings that come from the wide sample.
    fn of_land(&self) -> Vec<Report> {
        let mut warnings = Vec::new();
        warnings.extend(self.cut_off_ground());
        warnings.extend(self.tall_dams());
        warnings.extend(self.erased_fills());
        warnings.extend(self.unmatched_paints());
        warnings.extend(self.blueprint().scattering_rules().filter_map(|rule| self.unmatched_scatter(rule)));
        warnings
    }

    fn blueprint(&self) -> &Blueprint {
        &self.terrain.blueprint
    }

    /// One point of each cluster.
    fn centres(&self) -> impl Iterator<Item = Point> {
        self.points.iter().copied().step_by(CLUSTER)
    }

    /// See [`Search::landmarks`]. They are sought only in a world that needs them.
    fn landmarks(&self) -> &[Point] {
        self.landmarks.get_or_init(|| Search::new(self.blueprint()).landmarks(&self.centres().collect::<Vec<_>>()))
    }

    /// A row of values for each field. Each group of points is sampled by itself, so that it pays only for the features
    /// near it.
    fn sample_apart(&self, fields: &[Field], points: &[Point], group: usize) -> Vec<Vec<f32>> {
        let tape = self.terrain.for_map(SPARSE).program().coarsening.tape(Tape::new(&self.blueprint().graph, fields));
        let cancel = Cancel::current();
        let groups: Vec<_> = points.par_chunks(group).map(|group| cancel.enter(|| tape.sample(group))).collect();
        (0..fields.len()).map(|field| groups.iter().flat_map(|rows| &rows[field]).copied().collect()).collect()
    }
}

/// Closer together near the origin, where a modder looks first; even all over a globe.
fn wide_sample(space: Space) -> Vec<Point> {
    let mut random = Rng::with_seed(0);
    let mut signed = || random.f64() * 2.0 - 1.0;
    let mut points = Vec::with_capacity(CLUSTERS * CLUSTER);
    for _ in 0..CLUSTERS {
        let centre = space.locate(match space {
            Space::Flat => {
                let reach = REACH * signed().powi(2);
                [signed() * reach, signed() * reach]
            }
            Space::Globe { .. } => [libm::asin(signed()).to_degrees(), signed() * 180.0],
        });
        let near = |_| centre.foot + DVec3::new(signed(), signed(), signed()) * CLUSTER_REACH;
        points.extend((0..CLUSTER).map(near).map(|position| space.point(position).with_altitude(0.0)));
    }
    points
}

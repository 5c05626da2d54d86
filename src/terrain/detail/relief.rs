//! The height and slope of the topmost ground at each sample of a tile.

use super::{DetailProgram, Texel, WIDTH};
use crate::blueprint::Blueprint;
use crate::field::{Axis, Given, Interval, Leaf};
use crate::terrain::paint::slopes;
use crate::terrain::{Columns, Spot, Volume};
use glam::{Vec2, Vec3};

/// The most steps down a column, and then the steps that close in on its surface.
const DESCENT_STEPS: usize = 24;
const REFINING_STEPS: usize = 3;

pub(super) struct Relief {
    /// In metres, or [`Texel::VOID`].
    pub heights: Vec<f32>,
    /// The rise in each metre along x and z.
    gradients: Vec<Vec2>,
    /// In degrees.
    pub slopes: Vec<f32>,
    /// Metres under the uncarved surface. It is empty if nothing carves.
    pub depths: Vec<f32>,
}

impl Relief {
    /// `step` is the metres between samples.
    pub fn new(detail: &DetailProgram, blueprint: &Blueprint, columns: &Columns, step: f32) -> Self {
        let limits @ [lowest, highest] = blueprint.world.altitude;
        let ground = columns.row(detail.program.ground().expect("a detail program has the ground"));
        let heights: Vec<_> = match blueprint.is_heightfield() {
            true => ground.iter().map(|height| height.clamp(lowest, highest)).collect(),
            false => descend(columns, limits, step),
        };
        let depths = match detail.program.carves {
            true => {
                let spot = |(column, &height): (usize, &f32)| Spot { column, altitude: height.into() };
                let spots: Vec<_> = heights.iter().enumerate().map(spot).collect();
                // The surface is found only roughly, and that must not count as depth.
                let depth = |depth: f32| if depth < 0.25 * step { 0.0 } else { depth };
                columns.sample(Volume::Depth, &spots).into_iter().map(depth).collect()
            }
            false => Vec::new(),
        };

        let mut gradients = vec![Vec2::ZERO; heights.len()];
        let mut steepest = vec![Vec2::ZERO; heights.len()];
        for index in WIDTH..heights.len() - WIDTH {
            let rise = |other: usize| {
                let rise = (heights[other] - heights[index]) / step;
                if heights[other].min(heights[index]) > Texel::VOID { rise } else { 0.0 }
            };
            let ahead = Vec2::new(rise(index + 1), rise(index + WIDTH));
            let behind = -Vec2::new(rise(index - 1), rise(index - WIDTH));
            gradients[index] = (ahead + behind) / 2.0;
            // Paints read the slope over 2 m. Across a wider texel the two flanks of a crag would cancel out.
            let rough = (ahead.abs() + behind.abs()) / 2.0;
            steepest[index] = if step > 2.0 { rough } else { gradients[index] };
        }
        // The apron lacks neighbours, so it takes the slopes of the samples within.
        for row in steepest.as_chunks_mut::<WIDTH>().0 {
            row[0] = row[1];
            row[WIDTH - 1] = row[WIDTH - 2];
        }
        steepest.copy_within(WIDTH..2 * WIDTH, 0);
        steepest.copy_within(WIDTH * (WIDTH - 2)..WIDTH * (WIDTH - 1), WIDTH * (WIDTH - 1));
        let slopes = slopes(steepest.iter().map(|gradient| (gradient.extend(0.0), 1.0)));
        Self { heights, gradients, slopes, depths }
    }

    pub fn normal(&self, index: usize) -> Vec3 {
        let gradient = self.gradients[index];
        Vec3::new(-gradient.x, 1.0, -gradient.y).normalize()
    }

    /// The values at each sample of one of the leaves that vary up a column. It is empty if they are all 0.
    pub fn given(&self, given: Given) -> &[f32] {
        match given {
            Given::Density => &[],
            Given::Depth => &self.depths,
            Given::Slope => &self.slopes,
        }
    }

    /// The outputs of a volume's tape on the ground, at each sample.
    pub fn run(&self, columns: &Columns, volume: Volume) -> Vec<Vec<f32>> {
        columns.tape(volume).run(self.heights.len(), &mut |leaf, first, out| match leaf {
            Leaf::Position(Axis::Altitude, part) => part.fill(out, &self.heights[first..], |&height| height.into()),
            Leaf::Given(given) if self.given(given).is_empty() => out.fill(0.0),
            Leaf::Given(given) => out.copy_from_slice(&self.given(given)[first..][..out.len()]),
            _ => out.copy_from_slice(&columns.row(leaf)[first..][..out.len()]),
        })
    }
}

/// The topmost ground in each column, by sphere tracing from the sky.
///
/// A density is only roughly a distance, so a step can pass over thin ground. The shader compares this height with the
/// mesh's, and where they disagree the mesh keeps its own colours.
fn descend(columns: &Columns, [lowest, highest]: [f32; 2], step: f32) -> Vec<f32> {
    let is_air = |low: f32, high: f32| columns.bounds(Volume::Density, Interval::new(low, high)).high <= 0.0;
    let mut heights = vec![Texel::VOID; WIDTH * WIDTH];
    let mut bottom = lowest - 1.0;
    let mut sky = highest + 1.0;
    if is_air(bottom, sky) {
        return heights;
    }
    while sky - bottom > step {
        let middle = bottom.midpoint(sky);
        if is_air(middle, sky) { sky = middle } else { bottom = middle }
    }

    let mut spots: Vec<_> = (0..heights.len()).map(|column| Spot { column, altitude: sky.into() }).collect();
    // For each column, the lowest altitude found in air and the highest found in the ground, with their densities.
    let mut air = vec![(sky, -step); heights.len()];
    let mut solid = air.clone();
    let mut landed = Vec::with_capacity(spots.len());
    for round in 0..DESCENT_STEPS {
        let mut densities = columns.sample(Volume::Density, &spots).into_iter();
        // The least stride grows, so that a column whose density is far under its distance still gets there.
        let least = step.min(4.0) * (0.25 + (round * round) as f32 / 16.0);
        spots.retain_mut(|spot| {
            let here = (spot.altitude as f32, densities.next().unwrap_or_default());
            if here.1 > 0.0 {
                solid[spot.column] = here;
                landed.push(*spot);
                return false;
            }
            air[spot.column] = here;
            spot.altitude = (here.0 + here.1 - least).max(lowest - 1.0).into();
            here.0 >= lowest
        });
        if spots.is_empty() {
            break;
        }
    }

    let guess = |(high, airy): (f32, f32), (low, dense): (f32, f32)| high + (low - high) * (airy / (airy - dense));
    for _ in 0..REFINING_STEPS {
        for spot in &mut landed {
            heights[spot.column] = guess(air[spot.column], solid[spot.column]);
            spot.altitude = heights[spot.column].into();
        }
        let mut densities = columns.sample(Volume::Density, &landed).into_iter();
        landed.retain(|spot| {
            let density = densities.next().unwrap_or_default();
            let end = if density > 0.0 { &mut solid } else { &mut air };
            end[spot.column] = (heights[spot.column], density);
            density.abs() > step / 64.0
        });
    }
    heights
}

//! Telling from pictures how far a simplified mesh is from its model.

use super::cylinder::Cylinder;
use super::raster::Rasterizer;
use crate::blueprint::Submesh;
use glam::Vec4;

/// A level's covered area and mean colour are within this share of the full model's, from each of [`DIRECTIONS`].
const TOLERANCE: f32 = 0.03;
/// Azimuth and elevation, in radians.
const DIRECTIONS: [[f32; 2]; 8] =
    [[0.1, 0.05], [1.5, 0.1], [2.4, 0.0], [3.9, 0.15], [5.0, -0.35], [0.8, 0.6], [3.3, 0.75], [5.6, 1.35]];
/// Samples along the side of a picture.
const SIDE: usize = 128;
/// How much wider a picture is than the model, so that it shows all of a mesh that has grown.
const MARGIN: f32 = 1.1;
/// Two samples show different things if a linear channel differs by more than this.
const CONTRAST: f32 = 0.08;

pub struct Pictures {
    /// Each sample's linear colour and 1, or zeros where it sees nothing. Glow counts as brightness.
    samples: [Vec<Vec4>; DIRECTIONS.len()],
    /// The greatest distance between neighbouring samples, in metres.
    spacing: f32,
}

impl Pictures {
    pub fn of(submeshes: &[Submesh], cylinder: &Cylinder) -> Self {
        let frame =
            Cylinder { radius: cylinder.radius * MARGIN, half_height: cylinder.half_height * MARGIN, ..*cylinder };
        let mut rasterizer = Rasterizer::new(submeshes, [SIDE; 2]);
        let samples = DIRECTIONS.map(|[azimuth, elevation]| {
            rasterizer.draw(frame.view(azimuth, elevation));
            let shown = |color: Vec4| (color * (1.0 + color.w)).with_w(1.0);
            rasterizer
                .fragments()
                .map(|fragment| fragment.map_or(Vec4::ZERO, |fragment| shown(fragment.color)))
                .collect()
        });
        Self { samples, spacing: 2.0 * frame.reach() / SIDE as f32 }
    }

    /// How many samples see something, in all of them.
    pub fn covered(&self) -> f32 {
        self.samples.iter().flatten().map(|sample| sample.w).sum()
    }

    /// How many metres outlines and the borders of colours have moved from those in `reference`, in the worst picture.
    /// `None` if any picture's covered area or mean colour is past the tolerance.
    ///
    /// The area that has changed, over the length of those lines, is their mean shift. The greatest is about twice that.
    pub fn displacement(&self, reference: &Self) -> Option<f32> {
        let differ = |(a, b): &(&Vec4, &Vec4)| (**a - **b).abs().max_element() > CONTRAST;
        let mut worst = 0f32;
        for (expected, found) in reference.samples.iter().zip(&self.samples) {
            let [expected_sum, found_sum] = [expected, found].map(|picture| picture.iter().sum::<Vec4>());
            let [expected_mean, found_mean] = [expected_sum, found_sum].map(|sum| sum.truncate() / sum.w.max(1.0));
            if (found_sum.w - expected_sum.w).abs() > TOLERANCE * expected_sum.w
                || (found_mean - expected_mean).abs().max_element() > TOLERANCE * expected_mean.max_element()
            {
                return None;
            }
            let changed = expected.iter().zip(found).filter(differ).count();
            let crossings = |step: usize| expected.iter().zip(&expected[step..]).filter(differ).count();
            worst = worst.max(changed as f32 / (crossings(1) + crossings(SIDE)).max(1) as f32);
        }
        Some(2.0 * worst * self.spacing)
    }
}

//! Formulas that follow the fall line of a surface field, taken as a height.

use super::op::Unary;
use super::{Field, Graph, NoiseSpec, Offset};

/// Each octave of gullies: its noise's scale and its depth, as shares of the whole. The depths add up to 1. Simplex noise
/// crosses 0 about twice in its scale.
const OCTAVES: [(f64, f32); 2] = [(2.0, 0.75), (0.85, 0.25)];

/// The weights of the copies of a noise along the fall line, and the step between them as a share of its scale.
const TAPS: [f32; 7] = [0.5, 0.8, 1.0, 1.0, 1.0, 0.8, 0.5];
const TAP_STEP: f32 = 0.3;

/// The size of the weighted sum at which a gully's side reaches the rib beside it.
const RIB: f32 = 2.8;

/// Under this rise over run the copies draw together, so that they do not swing round where the fall line turns about.
const GENTLE: f32 = 0.25;

/// The rise over run at which gullies begin, and that at which they have their whole depth.
const FADE: [f32; 2] = [0.04, 0.45];

impl Graph {
    /// The part of a height's unit normal along the heading `yaw`, in degrees as for
    /// [`Space::heading`](crate::grid::Space::heading): the sine of the slope, where that faces the heading.
    pub fn facing(&mut self, height: Field, yaw: Field) -> Field {
        let gradient = self.gradient(height, 1.0);
        let [eastward, northward] = self.compass().map(|way| self.dot(&gradient, &way));
        let radians = self.mul(yaw, 1f32.to_radians());
        let west_part = self.unary(Unary::Sin, radians);
        let north_part = self.unary(Unary::Cos, radians);
        let southward = self.unary(Unary::Neg, northward);
        let fall = self.dot(&[eastward, southward], &[west_part, north_part]);
        let one = self.constant(1.0);
        let normal = self.length(&[eastward, northward, one]);
        let part = self.div(fall, normal);
        self.clamp(part, -1.0, 1.0)
    }

    /// A height less gullies that are about `scale` metres apart and at most `depth` deep.
    ///
    /// This is line-integral convolution: summing a noise along the fall line draws it out into streaks that run downhill.
    /// Their zero contours become the floors of V-shaped grooves.
    pub fn gullies(&mut self, height: Field, scale: f64, depth: Field, seed: u64) -> Field {
        if self.as_constant(height).is_some() {
            return height;
        }
        let gradient = self.gradient(height, 0.75 * scale as f32);
        let slope = self.length(&gradient);
        let run = self.max(slope, GENTLE);
        let uphill = gradient.map(|part| self.div(part, run));
        let mut cut = self.constant(0.0);
        for (octave, (share, weight)) in (0..).zip(OCTAVES) {
            let grooves = self.grooves(&NoiseSpec::new(scale * share, seed.wrapping_add(octave)), uphill);
            let weighted = self.mul(grooves, weight);
            cut = self.add(cut, weighted);
        }
        let fade = self.above(slope, FADE[0].midpoint(FADE[1]), FADE[1] - FADE[0]);
        let deepest = self.mul(depth, fade);
        let metres = self.mul(cut, deepest);
        self.sub(height, metres)
    }

    /// 1 on the floors of grooves that run along a level unit vector, easing to 0 on the ribs between them.
    fn grooves(&mut self, spec: &NoiseSpec, along: [Field; 3]) -> Field {
        let noise = self.noise2(spec);
        let mut streaks = self.constant(0.0);
        for (index, weight) in TAPS.into_iter().enumerate() {
            let metres = (index as f32 - (TAPS.len() / 2) as f32) * TAP_STEP * spec.scale as f32;
            let [x, y, z] = along.map(|part| {
                let offset = self.mul(part, metres);
                (metres != 0.0 && self.as_constant(offset) != Some(0.0)).then_some(offset)
            });
            let copy = self.warp(noise, Offset { x, y, z, altitude: None });
            let weighted = self.mul(copy, weight / RIB);
            streaks = self.add(streaks, weighted);
        }
        let aside = self.unary(Unary::Abs, streaks);
        let inside = self.sub(1.0, aside);
        let inside = self.max(inside, 0.0);
        self.unary(Unary::Square, inside)
    }

    /// The level vector of a height's rise over run, from its values `reach` metres to either side.
    fn gradient(&mut self, height: Field, reach: f32) -> [Field; 3] {
        self.level_differences(height, reach).map(|difference| self.div(difference, 2.0 * reach))
    }
}

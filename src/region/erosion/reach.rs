//! A reach: the river from a node to its receiver, as a curve with a level at each point.

use super::{chance, mix};
use crate::field::Foot;
use crate::grid::Space;
use crate::region::{Ending, Waypoint};
use glam::Vec3;

/// A reach is described at the ends of this many equal parts.
pub const PARTS: usize = 8;

/// The metres from the lip of a waterfall to its foot, seen from above.
const PLUNGE: f32 = 2.5;

/// Its *axis* is the middle of its valley's floor: a Hermite curve, bent aside. The river meanders round that.
#[derive(Clone, Copy)]
pub struct Reach {
    pub ends: [Foot; 2],
    /// The axis's derivative at its ends.
    pub tangents: [Vec3; 2],
    /// The metres to the left of the Hermite curve at which the axis runs.
    pub asides: [f32; PARTS + 1],
    /// The level of the water. These never rise, and leave out the waterfall.
    pub levels: [f32; PARTS + 1],
    /// The level at its start, with the waterfall.
    pub top: f32,
    /// The segment in which the water falls by what `levels` leaves out, if it does.
    pub waterfall: Option<u16>,
    /// At its ends, in km². Then that of the largest stream that enters it.
    pub catchments: [f32; 2],
    pub inflow: f32,
    /// Half the width of the valley's floor at its ends, in metres.
    pub floors: [f32; 2],
    /// How many of its parts, from the first, run over land. The rest are under a lake or the sea.
    pub ashore: u8,
    /// The part at whose start it spreads an alluvial fan over a larger valley's floor.
    pub fan: Option<u8>,
    /// How many bends it meanders through, and whether the first is to the left.
    pub bends: u8,
    pub bends_left: bool,
    pub hash: u32,
    /// The index of the next reach in its basin, or else what it ends in.
    pub next: Result<u32, Ending>,
}

impl Reach {
    /// In metres, from end to end.
    pub fn length(&self) -> f32 {
        self.ends[0].distance(self.ends[1]) as f32
    }

    /// The level unit vector to its left.
    pub fn left(&self, space: Space) -> Vec3 {
        space.up(self.ends[0]).cross(self.ends[1] - self.ends[0]).normalize_or_zero().as_vec3()
    }

    /// The place on its axis that is a share `along` it, from its start.
    pub fn axis(&self, left: Vec3, along: f32) -> Vec3 {
        let chord = (self.ends[1] - self.ends[0]).as_vec3();
        let rest = 1.0 - along;
        let hermite = chord * (along * along * (3.0 - 2.0 * along))
            + (self.tangents[0] * rest - self.tangents[1] * along) * (along * rest);
        let (part, within) = part_at(along);
        let [before, from, to, after] = [0, 1, 2, 3].map(|step| self.asides[(part + step).clamp(1, PARTS + 1) - 1]);
        hermite + left * catmull_rom([before, from, to, after], within)
    }

    /// The foot that lies so far from its start.
    pub fn foot(&self, space: Space, way: Vec3) -> Foot {
        space.project(self.ends[0] + way.as_dvec3())
    }

    pub fn floor(&self, along: f32) -> f32 {
        mix(self.floors[0], self.floors[1], along)
    }

    pub fn catchment(&self, along: f32) -> f32 {
        mix(self.catchments[0], self.catchments[1], along).min(self.catchments[1])
    }

    /// The level of the water at the start of one of its `segments`.
    pub fn level(&self, segment: usize, segments: usize) -> f32 {
        let (part, within) = part_at(segment as f32 / segments as f32);
        let [from, to] = [self.levels[part], self.levels[part + 1]];
        let level = if within < 1.0 { mix(from, to, within).max(to) } else { to };
        match self.waterfall {
            Some(fall) if segment <= fall.into() => (self.top - (self.levels[0] - level)).max(level),
            _ => level,
        }
    }

    /// The river at the start of one of its `segments`, or at the end of the last.
    pub fn waypoint(&self, space: Space, left: Vec3, segment: usize, segments: usize) -> Waypoint {
        let mut along = segment as f32 / segments as f32;
        if self.waterfall.is_some_and(|fall| usize::from(fall) + 1 == segment) {
            along -= (1.0 / segments as f32 - PLUNGE / self.length()).max(0.0);
        }
        let foot = match segment {
            0 => self.ends[0],
            _ if segment == segments => self.ends[1],
            _ => self.foot(space, self.axis(left, along) + self.meander(left, along)),
        };
        Waypoint { foot, level: self.level(segment, segments), catchment: self.catchment(along) }
    }

    /// The way from the axis to the river. Each bend is a parabola that is drawn back at its ends and on at its apex,
    /// which rounds it into a loop.
    fn meander(&self, left: Vec3, along: f32) -> Vec3 {
        let span = self.length() / f32::from(self.bends);
        let bend = along * f32::from(self.bends);
        let within = bend - bend.floor();
        let swing = (0.7 * self.floor(along)).min(0.62 * span) * mix(0.3, 1.0, chance(self.hash, 40 + bend as u32));
        let arch = 4.0 * within * (1.0 - within) * swing;
        let side = if (bend as u32).is_multiple_of(2) == self.bends_left { left } else { -left };
        let ahead = (self.ends[1] - self.ends[0]).as_vec3().normalize_or_zero();
        side * arch + ahead * (0.6 * arch * (2.0 * within - 1.0))
    }
}

/// The part that is a share `along` a reach, and the share of the way through that.
fn part_at(along: f32) -> (usize, f32) {
    let part = ((along * PARTS as f32) as usize).min(PARTS - 1);
    (part, along * PARTS as f32 - part as f32)
}

/// The weights of four values in turn, for the spline between the middle two.
#[inline(always)]
pub fn catmull_rom_weights(t: f32) -> [f32; 4] {
    let rest = 1.0 - t;
    [-0.5 * t * rest * rest, rest * (1.0 + t - 1.5 * t * t), t * (1.0 + rest - 1.5 * rest * rest), -0.5 * t * t * rest]
}

fn catmull_rom(values: [f32; 4], t: f32) -> f32 {
    values.into_iter().zip(catmull_rom_weights(t)).map(|(value, weight)| value * weight).sum()
}

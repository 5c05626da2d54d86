//! Rivers that flow, as maps: the distance to a [`Network`], its level, its bed, its current and its lakes.
//!
//! A network gives centre lines. A [`Watercourse`] gives them a width and a depth, and each map keeps, for each tile,
//! the segments or ponds that reach into it. A graded path is a network too, whose level is that of its track.

mod channels;
mod drawn;
mod grading;
mod kernels;
mod ponds;
mod runs;
#[cfg(test)]
mod tests;

pub use channels::{ChannelSpec, Section};
pub use drawn::{DrawnLine, Profile};
pub use ponds::PondFields;

use super::{Ending, Fingerprint, Network, Waypoint};
use crate::field::Foot;
use crate::grid::{Aabb, Lattice, Space};
use glam::{DVec3, Vec2, Vec3Swizzles};
use std::sync::Arc;

/// The metres over which a source grows to its size.
const TAPER: f64 = 24.0;

/// The size of a river at one place, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub half_width: f32,
    /// From the level down to the middle of the bed.
    pub depth: f32,
}

impl Size {
    fn lerp(self, other: Self, share: f32) -> Self {
        Self {
            half_width: self.half_width + (other.half_width - self.half_width) * share,
            depth: self.depth + (other.depth - self.depth) * share,
        }
    }
}

/// A network with the size of its rivers.
#[derive(Clone, Debug)]
pub struct Watercourse {
    pub network: Arc<dyn Network>,
    /// At the least and the largest of [`Network::catchments`]. Neither part of the second is less than the first's.
    pub sizes: [Size; 2],
    /// What a source tapers to, unless the river is smaller than that anyway.
    pub spring: Size,
    /// Whether it has a valley of its own, which far views show even where they are too coarse for its water.
    pub has_valley: bool,
}

/// The part of a river from one waypoint to the next.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub ends: [Waypoint; 2],
    pub sizes: [Size; 2],
}

impl Span {
    /// Half its greatest width, in metres.
    pub fn half_width(&self) -> f32 {
        self.sizes[0].half_width.max(self.sizes[1].half_width)
    }

    /// Whether it is too narrow for samples `pitch` metres apart, which would show it as a string of beads.
    pub fn is_thin(&self, pitch: f64) -> bool {
        f64::from(self.half_width()) < pitch
    }

    /// Its point that is nearest to a foot.
    pub fn nearest(&self, foot: Foot) -> Waypoint {
        let [start, end] = self.ends;
        let way = end.foot - start.foot;
        between(start, end, ((foot - start.foot).dot(way) / way.length_squared().max(1e-12)).clamp(0.0, 1.0))
    }
}

impl Watercourse {
    /// It follows the square root of the catchment, as the width of real rivers does.
    pub fn size(&self, catchment: f32) -> Size {
        let [least, largest] = self.network.catchments().map(f32::sqrt);
        let share = (catchment.max(0.0).sqrt() - least) / (largest - least).max(1e-6);
        self.sizes[0].lerp(self.sizes[1], share.clamp(0.0, 1.0))
    }

    /// Every span whose water comes within `margin` metres of a box of feet, as samples `pitch` metres apart show it.
    pub fn spans(&self, area: &Aabb, margin: f64, pitch: f64) -> Vec<Span> {
        let margin = margin + f64::from(self.sizes[1].half_width);
        let area = Aabb { min: area.min - margin, max: area.max + margin };
        let mut spans = Vec::new();
        for stretch in self.network.stretches(&area, pitch) {
            crate::cancel::check();
            let pairs = || stretch.waypoints.windows(2).map(|pair| [pair[0], pair[1]]);
            let length = |[start, end]: [Waypoint; 2]| start.foot.distance(end.foot);
            // The taper ends within its stretch, since the next one knows nothing of it.
            let taper = if stretch.is_source { pairs().map(length).sum::<f64>().min(TAPER) } else { 0.0 };
            let mut chainage = 0.0;
            for ends in pairs() {
                let chainages = [chainage, chainage + length(ends)];
                chainage = chainages[1];
                if Aabb::enclosing(ends.map(|end| end.foot)).touches(&area) {
                    let size = |end: usize| self.tapered(self.size(ends[end].catchment), chainages[end], taper);
                    spans.push(Span { ends, sizes: [size(0), size(1)] });
                }
            }
        }
        spans
    }

    /// The size at `chainage` metres from a source, which takes `taper` metres to grow to `full`.
    fn tapered(&self, full: Size, chainage: f64, taper: f64) -> Size {
        if chainage >= taper {
            return full;
        }
        let half_width = self.spring.half_width.min(full.half_width);
        Size { half_width, depth: self.spring.depth.min(full.depth) }.lerp(full, (chainage / taper) as f32)
    }

    /// The nearest point of a centre line, if there is one within `reach` metres.
    pub fn nearest(&self, foot: Foot, reach: f64) -> Option<Waypoint> {
        let distance = |waypoint: &Waypoint| waypoint.foot.distance(foot);
        let spans = self.spans(&Aabb::around(foot, DVec3::ZERO), reach, 1.0);
        let near = spans.iter().map(|span| span.nearest(foot)).filter(|waypoint| distance(waypoint) <= reach);
        near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// [`Network::downstream`], with points added so that the surface's are at most `step` metres apart, in falls too.
    pub fn downstream(&self, space: Space, from: Foot, reach: f64, step: f64) -> Option<(Vec<Waypoint>, Ending)> {
        let (waypoints, ending) = self.network.downstream(from, reach)?;
        let surface = |at: Waypoint| at.foot + space.up(at.foot) * f64::from(at.level);
        let mut points = vec![*waypoints.first()?];
        for pair in waypoints.windows(2) {
            // The margin allows for the curve of a globe.
            let parts = (surface(pair[0]).distance(surface(pair[1])) / (0.98 * step)).ceil();
            let inner = (1..parts as usize).map(|part| between(pair[0], pair[1], part as f64 / parts));
            points.extend(inner.map(|point| Waypoint { foot: space.project(point.foot), ..point }));
            points.push(pair[1]);
        }
        Some((points, ending))
    }

    /// For each sample of a flat world's level lattice that has a [thin](Span::is_thin) river within `reach` metres: its
    /// index, the way to it from that river along x and z, and the river's half width. A sample may come several times.
    pub fn ways(&self, lattice: &Lattice, pitch: f64, reach: f64, mut found: impl FnMut(usize, Vec2, f32)) {
        let bounds = lattice.bounds();
        let feet = Aabb { min: bounds.min.with_y(0.0), max: bounds.max.with_y(0.0) };
        for span in self.spans(&feet, reach, pitch).iter().filter(|span| span.is_thin(pitch)) {
            for at in lattice.columns_near(&Aabb::enclosing(span.ends.map(|end| end.foot)), reach) {
                let foot = lattice.position(at).with_y(0.0);
                let way = foot - span.nearest(foot).foot;
                if way.length_squared() < reach * reach {
                    found(lattice.index(at), way.xz().as_vec2(), span.half_width());
                }
            }
        }
    }

    fn fingerprint(&self, space: Space) -> u128 {
        let sizes = [self.sizes[0], self.sizes[1], self.spring];
        Fingerprint::new("watercourse", space)
            .with((self.network.fingerprint(), self.has_valley))
            .numbers(sizes.iter().flat_map(|size| [size.half_width, size.depth]))
            .finish()
    }
}

/// The point a share of the way from one waypoint to the next, on the chord.
fn between(start: Waypoint, end: Waypoint, share: f64) -> Waypoint {
    let lerp = |from: f32, to: f32| (f64::from(from) + (f64::from(to) - f64::from(from)) * share) as f32;
    Waypoint {
        foot: start.foot.lerp(end.foot, share),
        level: lerp(start.level, end.level),
        catchment: lerp(start.catchment, end.catchment),
    }
}

//! Restricting hierarchically, and keeping the results.
//!
//! Many batches of points fall on the same few metres: a chunk's columns, each scatter rule's candidates, the samples
//! round each object for its normal. So a tape is restricted to fixed [`Zone`]s, and remembers the latest. A zone's tape
//! is made from that of a wider zone, which has already lost most of what is far away.

use super::restrict::Demand;
use super::{Axis, Domain, Interval, Leaf, Op, Part, Tape};
use crate::grid::{Aabb, Point};
use glam::{DVec3, I64Vec3};
use parking_lot::Mutex;
use smallvec::SmallVec;
use std::collections::VecDeque;
use std::sync::Arc;

/// A tape with no more steps than this is quicker to run than to restrict.
const SHORT: usize = 16;
/// Fewer points than this do not repay a restriction to their altitudes.
const FEW: usize = 32;

/// A cube of a loose octree: `2^scale` metres wide, and an eighth of that more on each side. So it holds a chunk with
/// its apron, or a scatter tile with the samples round its objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Zone {
    scale: u8,
    index: I64Vec3,
}

impl Zone {
    const NARROWEST: u8 = 5;
    const WIDEST: u8 = 12;
    /// How many doublings wider a zone's parent is.
    const GENERATION: u8 = 3;
    /// Where a cube starts, in its widths. A flat world's feet have y = 0, which is thus the middle of one.
    const OFFSET: DVec3 = DVec3::new(0.0, -0.5, 0.0);

    fn containing(foot: DVec3, scale: u8) -> Self {
        Self { scale, index: (foot / f64::from(1 << scale) - Self::OFFSET).floor().as_i64vec3() }
    }

    /// The narrowest that holds a box and has its middle in its own cube, unless the box is too wide for any.
    fn around(feet: &Aabb) -> Option<Self> {
        let middle = feet.min.midpoint(feet.max);
        let holds = |zone: &Self| zone.feet().contains(feet.min) && zone.feet().contains(feet.max);
        (Self::NARROWEST..=Self::WIDEST).map(|scale| Self::containing(middle, scale)).find(holds)
    }

    /// [`Zone::around`], if that is little wider than the box or as narrow as can be. Restricting a tape to the box
    /// itself would then drop little more.
    pub fn fitting(feet: &Aabb) -> Option<Self> {
        let width = (feet.max - feet.min).max_element();
        Self::around(feet).filter(|zone| zone.scale == Self::NARROWEST || zone.width() < 1.5 * width)
    }

    fn width(self) -> f64 {
        f64::from(1 << self.scale)
    }

    fn middle(self) -> DVec3 {
        (self.index.as_dvec3() + Self::OFFSET + 0.5) * self.width()
    }

    pub fn feet(self) -> Aabb {
        Aabb::around(self.middle(), DVec3::splat(self.width() * 0.625))
    }

    /// A wider zone that holds this one. Its cube holds this one's middle, and its margin is this one's whole width.
    fn parent(self) -> Option<Self> {
        let scale = self.scale + Self::GENERATION;
        (scale <= Self::WIDEST).then(|| Self::containing(self.middle(), scale))
    }
}

/// What was made for the zones that were asked for last, the latest first.
///
/// It is not in the store, because tapes hold maps and images, which must go with their blueprint. A clone is empty,
/// since a tape is cloned to be changed.
#[derive(Debug)]
pub struct ZoneCache<T>(Mutex<VecDeque<(Zone, T)>>);

impl<T> Default for ZoneCache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Clone for ZoneCache<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T: Clone> ZoneCache<T> {
    /// Each thread works in a few zones at a time.
    const CAPACITY: usize = 32;

    /// No lock is held while `make` runs, so two threads may both make an entry.
    pub fn get(&self, zone: Zone, make: impl FnOnce() -> T) -> T {
        let mut entries = self.0.lock();
        let known = entries.iter().position(|entry| entry.0 == zone).and_then(|index| entries.remove(index));
        let value = match known {
            Some((_, value)) => value,
            None => parking_lot::MutexGuard::unlocked(&mut entries, make),
        };
        entries.truncate(Self::CAPACITY - 1);
        entries.push_front((zone, value.clone()));
        value
    }
}

/// What a tape comes to in a domain.
#[derive(Clone, Debug)]
pub(super) struct Restricted {
    /// A shorter tape with the same outputs, if one is worth having.
    tape: Option<Arc<Tape>>,
    /// Bounds on each output.
    ranges: SmallVec<[Interval; 2]>,
}

impl Tape {
    /// A shorter tape with the same outputs far round a box, if there is one. Restrict that to the box, in place of this.
    pub fn near(&self, feet: &Aabb) -> Option<Arc<Self>> {
        if self.is_worth_restricting() { self.in_zone(Zone::around(feet)?.parent()?).tape } else { None }
    }

    /// Bounds on each output over a box of feet, at every altitude.
    pub fn ranges(&self, feet: &Aabb) -> SmallVec<[Interval; 2]> {
        if let Some(zone) = Zone::fitting(feet).filter(|_| self.is_worth_restricting()) {
            return self.in_zone(zone).ranges;
        }
        let near = self.near(feet);
        near.as_deref().unwrap_or(self).restrict(&Domain::over(*feet), &|_| Interval::EVERYTHING).ranges().collect()
    }

    /// A shorter tape that has the same outputs at some points, if that is worth making.
    pub(super) fn restricted_to(&self, points: &[Point]) -> Option<Arc<Self>> {
        if points.is_empty() || !self.is_worth_restricting() {
            return None;
        }
        let feet = Aabb::enclosing(points.iter().map(|point| point.foot));
        if let Some(zone) = Zone::fitting(&feet).filter(|_| points.len() < FEW || !self.may_skip_by_altitude()) {
            return self.in_zone(zone).tape;
        }
        match self.near(&feet) {
            Some(near) if !near.is_worth_restricting() => Some(near),
            near => self.restricted(near, &Domain::around(points)).tape,
        }
    }

    fn in_zone(&self, zone: Zone) -> Restricted {
        self.zones.get(zone, || match zone.parent().map(|parent| self.in_zone(parent)) {
            Some(wider) if wider.tape.as_ref().is_some_and(|tape| !tape.is_local()) => wider,
            wider => self.restricted(wider.and_then(|wider| wider.tape), &Domain::over(zone.feet())),
        })
    }

    /// `wider` is a shorter tape that holds in the domain and beyond, if there is one.
    fn restricted(&self, wider: Option<Arc<Self>>, domain: &Domain) -> Restricted {
        let tape = wider.as_deref().unwrap_or(self);
        let restriction = tape.restrict(domain, &|_| Interval::EVERYTHING);
        let ranges = restriction.ranges().collect();
        let shorter = restriction.shorter(&restriction.live(|_| Demand::Compute));
        Restricted { tape: shorter.map(Arc::new).or(wider), ranges }
    }

    fn is_worth_restricting(&self) -> bool {
        self.steps.len() > SHORT && self.is_local()
    }

    /// Whether it has costly steps that some altitudes may not need, as a cave's noise is not needed in the sky.
    fn may_skip_by_altitude(&self) -> bool {
        let is_solid = |op: &Op| matches!(op, Op::Coarse(_)) || matches!(op, Op::Noise(noise) if noise.dimensions == 3);
        self.steps.iter().any(|step| is_solid(&step.op)) && self.reads(Leaf::Position(Axis::Altitude, Part::Metres))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::field::tests::random_fields;
    use crate::field::{Graph, load_position};
    use crate::grid::Space;

    #[test]
    fn a_zone_holds_its_box_and_a_parent_holds_its_zone() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let mut vector = || DVec3::new(random.f64(), random.f64(), random.f64());
            let feet = Aabb::around((vector() - 0.5) * 1e5, vector().powf(4.0) * 500.0);
            let zone = Zone::around(&feet).unwrap();
            assert_eq!(zone.feet().union(feet), zone.feet());
            assert_eq!(Zone::fitting(&zone.feet()), Some(zone));
            assert!(zone.parent().is_none_or(|parent| parent.feet().union(zone.feet()) == parent.feet()));
        }
    }

    #[test]
    fn the_tapes_of_zones_give_what_the_whole_tape_does() {
        let mut shortened = 0;
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut graph = Graph::new(if seed % 4 == 3 { Space::Globe { radius: 700.0 } } else { Space::Flat });
            let fields = random_fields(&mut graph, &mut random, 30);
            let tape = Tape::new(&graph, &fields);
            let mut within = |reach: f64| (DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5) * reach;
            for round in 0..2 * ZoneCache::<()>::CAPACITY {
                let centre = within([60.0, 9000.0][round % 2]);
                let point = |_| graph.space().point(centre + within([0.0, 30.0, 200.0][round % 3]));
                let points: Vec<_> = (0..[3, 40][round / 2 % 2]).map(point).collect();
                let whole = tape.run(points.len(), &mut |leaf, first, out| load_position(&points[first..], leaf, out));
                assert_eq!(tape.sample(&points), whole, "graph {seed}");
                let ranges = tape.ranges(&Aabb::enclosing(points.iter().map(|point| point.foot)));
                assert!(whole.iter().zip(ranges).all(|(row, range)| row.iter().all(|&value| range.contains(value))));
                shortened += usize::from(tape.restricted_to(&points).is_some());
            }
            assert!(tape.zones.0.lock().len() <= ZoneCache::<()>::CAPACITY);
        }
        assert!(shortened > 200, "{shortened}");
    }
}

//! Whether a body can take a step, and where that leaves it.

use super::Ground;
use super::land::Room;
use crate::blueprint::Locomotion;
use crate::grid::Point;
use crate::sim::creatures::body::Body;
use crate::sim::creatures::geometry::way;
use crate::terrain::Stance;
use glam::{DVec3, Vec3};

/// The metres between the places at which a line is tested, and between the nodes of a search.
pub const PACE: f64 = 0.5;

/// The longest stride that is tested at once beside an object or on tricky ground, in metres.
pub const SHUFFLE: f64 = 0.26;

/// Half the width of a foot on an object, in metres. It spans the gaps between planks.
pub(super) const FOOT: f64 = 0.08;

/// How far over a floor the feet rest, in metres, so that rounding never puts them in it.
pub(super) const HOVER: f64 = 0.004;

/// The metres that swimmers and fliers keep from floors, ceilings and the water's surface.
const CLEARANCE: f64 = 0.12;

/// The tangent of the steepest slope that a walker scrambles down: 72°.
const SCRAMBLE: f64 = 3.0;

/// What it costs to look for objects, and to test those that were found. See [`Ground::work`].
const BROAD_PHASE: u64 = 4;
const NARROW_PHASE: u64 = 12;

/// A place where a body has room.
#[derive(Clone, Copy, Debug)]
pub struct Footing {
    pub at: DVec3,
    pub altitude: f64,
    /// The gradient of the ground that it stands on, or 0.
    pub rise: Vec3,
    /// Whether it is only as good as its tile's samples, until [`Ground::make_exact`] has seen it.
    pub is_rough: bool,
    /// Whether ground that bars the body may lie within a stride, so that one could pass over its corner.
    is_tricky: bool,
    pub is_on_object: bool,
    /// Whether a walker has been put on ground that is too steep for it. It may then scramble down.
    pub is_on_cliff: bool,
    /// Whether there is ground over it.
    pub is_roofed: bool,
    /// Whether the body is out of its element: a walker under water, or a swimmer on land.
    pub is_stranded: bool,
    /// That of its tile.
    pub stamp: u64,
}

impl Footing {
    /// A place that has not been tested.
    pub fn untested(at: DVec3, altitude: f64) -> Self {
        Self {
            at,
            altitude,
            rise: Vec3::ZERO,
            is_rough: false,
            is_tricky: true,
            is_on_object: false,
            is_on_cliff: false,
            is_roofed: false,
            is_stranded: false,
            stamp: 0,
        }
    }
}

impl Ground<'_> {
    /// Takes a body to the foot of `to`, which is no more than 1.5 [`PACE`] away. One that swims or flies rises by `climb`
    /// metres as far as it has room to.
    pub fn stride(&self, body: &Body, from: &Footing, to: DVec3, climb: f64) -> Option<Footing> {
        let point = self.space.point(to).with_altitude(from.altitude);
        let level = self.space.position(point);
        let length = level.distance(from.at);
        let is_beside_object = self.is_beside_object(body, point, from.at.midpoint(level), length);
        if length <= SHUFFLE {
            return self.step(body, from, point, climb, length, is_beside_object);
        }
        if !is_beside_object && !from.is_tricky {
            let next = self.step(body, from, point, climb, length, false)?;
            if !next.is_tricky {
                return Some(next);
            }
        }
        let parts = (length / SHUFFLE).ceil();
        (1..=parts as u32).try_fold(*from, |footing, part| {
            let point = self.space.point(from.at.lerp(level, f64::from(part) / parts)).with_altitude(footing.altitude);
            self.step(body, &footing, point, climb / parts, length / parts, is_beside_object)
        })
    }

    /// Takes a body straight towards the foot of `to`, for `most` metres at most. Gives where it stops, and whether that
    /// is as far as it was to go. One that swims or flies makes for the altitude of `to`.
    pub fn line(&self, body: &Body, from: &Footing, to: DVec3, most: f64) -> (Footing, bool) {
        let (direction, distance) = way(self.space, from.at, to);
        let length = distance.min(most);
        let strides = (length / PACE).ceil().max(1.0);
        let altitude = self.space.point(to).altitude;
        let end = if distance <= most { to } else { from.at + direction * length };
        let end = self.space.position(self.space.point(end).with_altitude(from.altitude));
        let mut footing = *from;
        for stride in 1..=strides as u32 {
            let climb = (altitude - footing.altitude).clamp(-PACE / 2.0, PACE / 2.0);
            match self.stride(body, &footing, from.at.lerp(end, f64::from(stride) / strides), climb) {
                Some(next) => footing = next,
                None => return (footing, false),
            }
        }
        (footing, true)
    }

    /// The footing of a body that stays where it is, if it has one within a step of that altitude.
    pub fn stand(&self, body: &Body, at: DVec3) -> Option<Footing> {
        self.stride(body, &Footing::untested(at, self.space.point(at).altitude), at, 0.0)
    }

    /// Whether any object may bear on a stride that ends at `point`.
    fn is_beside_object(&self, body: &Body, point: Point, middle: DVec3, length: f64) -> bool {
        let tile = self.tile(point);
        let objects = tile.solids.near(middle);
        if objects.is_empty() {
            return false;
        }
        self.charge(BROAD_PHASE);
        let reach = body.step.max(body.steepest * length) + 0.1;
        let heights = [-body.below - reach, body.above.max(body.step) + reach];
        objects.meets_cylinder(Stance::at(self.space, middle), body.radius + length / 2.0, heights)
    }

    /// `point` is the foot to go to, at the altitude of `from`.
    #[inline]
    fn step(
        &self,
        body: &Body,
        from: &Footing,
        point: Point,
        climb: f64,
        length: f64,
        is_beside_object: bool,
    ) -> Option<Footing> {
        self.charge(if is_beside_object { NARROW_PHASE } else { 1 });
        let tile = self.tile(point);
        let room = tile.land.room(point)?;
        let steepest = if from.is_on_cliff { SCRAMBLE } else { body.steepest };
        let reach = body.step.max(steepest * length + 0.05);
        let drop = if from.is_on_object { reach + body.hop } else { reach };
        let objects = is_beside_object.then(|| {
            let stance = Stance::at(self.space, self.space.position(point));
            (tile.solids.near(stance.feet), stance)
        });
        let mut next = Footing { is_rough: room.is_rough, stamp: tile.stamp(), ..Footing::untested(from.at, 0.0) };
        let heights = if body.moves == Locomotion::Walk {
            let support = objects.and_then(|(objects, stance)| objects.top(stance, FOOT, [-drop, body.step]));
            let support = support.map_or(f64::NEG_INFINITY, |support| from.altitude + support.height);
            next.altitude = support.max(room.floor) + HOVER;
            next.is_on_object = support > room.floor;
            next.rise = if next.is_on_object { Vec3::ZERO } else { room.rise };
            let is_wet = room.water[1] > next.altitude + body.wades && room.bed < next.altitude + body.above;
            next.is_stranded = is_wet;
            let slope = f64::from(next.rise.length());
            next.is_on_cliff = slope > body.steepest;
            let is_steep = next.is_on_cliff && (slope > steepest || next.altitude > from.altitude);
            if is_steep || is_wet && !from.is_stranded || room.ceiling - next.altitude < body.above {
                return None;
            }
            let is_nearly_steep = f64::from(room.rise.length_squared()) > 0.5 * body.steepest * body.steepest;
            let is_nearly_low = room.ceiling - next.altitude < body.above + 0.5;
            next.is_tricky = room.is_uneven || is_nearly_steep || is_nearly_low || room.water[1] > next.altitude - 1.0;
            // What is lower than a step passes under the body, and the feet are then lifted onto it.
            [body.step, (next.altitude - from.altitude).max(0.0) + body.above.max(body.step + 0.1)]
        } else {
            let [lowest, highest] = floating_range(body, &room)?;
            next.altitude = (from.altitude + climb).clamp(lowest, highest);
            next.is_rough &= next.altitude < room.highest_floor + 2.0 || next.altitude > room.ceiling - 2.0;
            next.is_tricky = body.moves == Locomotion::Swim && (room.is_uneven || highest - lowest < 1.0);
            let rise = next.altitude - from.altitude;
            [rise.min(0.0) - body.below, rise.max(0.0) + body.above]
        };
        let is_in_reach = (-drop - climb.abs()..=reach + climb.abs()).contains(&(next.altitude - from.altitude));
        if !is_in_reach || objects.is_some_and(|(objects, stance)| objects.meets_cylinder(stance, body.radius, heights))
        {
            return None;
        }
        next.is_roofed = room.ceiling.is_finite();
        next.at = self.space.position(point.with_altitude(next.altitude));
        Some(next)
    }
}

/// The lowest and the highest altitude for the origin of a body that swims or flies, if it has room.
pub(super) fn floating_range(body: &Body, room: &Room) -> Option<[f64; 2]> {
    let floor = if room.is_rough { room.highest_floor } else { room.floor };
    let [bottom, top] = match body.moves {
        Locomotion::Swim => [floor.max(room.bed), room.ceiling.min(room.water[0])],
        _ => [floor.max(room.water[1]), room.ceiling],
    };
    let range = [bottom + body.below + CLEARANCE, top - body.above - CLEARANCE];
    (range[0] < range[1]).then_some(range)
}

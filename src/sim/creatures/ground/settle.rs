//! Finding a place for a body that appears, or whose ground has changed: it falls, is lifted out, or steps aside.

use super::columns::SpanColumns;
use super::stride::{FOOT, HOVER, floating_range};
use super::{Footing, Ground};
use crate::blueprint::Locomotion;
use crate::grid::east;
use crate::sim::creatures::body::Body;
use crate::sim::creatures::geometry::turned;
use crate::terrain::Stance;
use glam::DVec3;
use std::f64::consts::TAU;

/// The radii of the rings on which a place is sought, in metres. Only a body that is out of its element tries those past
/// [`STEP_ASIDE`].
const RINGS: [f64; 12] = [0.0, 0.4, 0.8, 1.3, 2.0, 3.0, 4.0, 6.0, 8.0, 10.0, 13.0, 16.0];
const STEP_ASIDE: f64 = 3.0;

impl Ground<'_> {
    /// The nearest place to `at` for a body. With `prefers_top`, one that cannot stay goes to the topmost ground, and not
    /// to a cave that is nearer. There is none if it needs ground and has none under or over it.
    pub fn settle(&self, body: &Body, at: DVec3, prefers_top: bool) -> Option<Footing> {
        if let Some(footing) = self.stand(body, at).and_then(|footing| self.verified(body, footing)) {
            return Some(footing);
        }
        let point = self.space.point(at);
        let [lowest, highest] = self.terrain().blueprint().world.altitude.map(f64::from);
        let prefers_top = prefers_top || point.altitude < lowest;
        let column = SpanColumns::sample(self.terrain(), &[point], [lowest.floor() - 1.0, highest.ceil() + 1.0], true);
        let has_room = |floor: f32, ceiling: f32| f64::from(ceiling - floor) >= body.above + body.below;
        let mut spans = column.spans.iter().filter(|span| has_room(span.floor, span.ceiling));
        let is_over = |ceiling: f32| f64::from(ceiling) > point.altitude;
        let span = if prefers_top { spans.next() } else { spans.rfind(|span| is_over(span.ceiling)) }?;
        let floor = f64::from(span.floor);
        let altitude = match body.moves {
            Locomotion::Walk => floor,
            Locomotion::Swim => point.altitude.min(f64::from(span.water) - 0.5).max(span.bed.into()),
            Locomotion::Fly => point.altitude.max(floor.max(span.water.into()) + 1.0),
        };
        if !altitude.is_finite() {
            return None;
        }
        let start = self.space.position(point.with_altitude(altitude));
        // What it falls onto may be a roof or a bridge.
        let caught = self.catch(body, at, point.altitude - floor).filter(|_| !prefers_top);
        let is_wet = f64::from(span.water) > floor + body.wades.min(0.5);
        let is_out_of_element = is_wet != (body.moves == Locomotion::Swim);
        let found = caught
            .or_else(|| self.place_near(body, start, if is_out_of_element { f64::MAX } else { STEP_ASIDE }))
            .or_else(|| self.catch(body, start + self.space.up(start) * 8.0, 8.0));
        found.or_else(|| {
            let altitude = if body.moves == Locomotion::Swim && is_wet { altitude + 0.1 } else { altitude + HOVER };
            let point = point.with_altitude(altitude);
            let mut footing = Footing::untested(self.space.position(point), altitude);
            footing.is_stranded = is_out_of_element;
            footing.is_on_cliff = body.moves == Locomotion::Walk;
            footing.stamp = self.tile(point).stamp();
            Some(footing)
        })
    }

    /// The place that a walker is meant to go to: on the floor that is nearest to `goal`, and beside any object there.
    /// It also says whether the body has room there.
    pub fn destination(&self, body: &Body, goal: DVec3) -> (DVec3, bool) {
        if body.moves != Locomotion::Walk {
            return (goal, self.place_at(body, goal, f64::MAX).is_some());
        }
        let point = self.space.point(goal);
        let floor = self.tile(point).land.room(point).map(|room| room.floor).filter(|floor| floor.is_finite());
        let floor = floor.or_else(|| Some(self.terrain().query().surface(point)?.altitude));
        let grounded = self.space.position(point.with_altitude(floor.unwrap_or(point.altitude)));
        let on_object = self.stand(body, goal).or_else(|| self.catch(body, goal, 2.0));
        on_object
            .or_else(|| self.place_near(body, grounded, 2.0))
            .map_or((grounded, false), |footing| (footing.at, true))
    }

    /// The place of a flier that lands from `at`, if it is no more than a metre or two over dry, level ground.
    pub fn perch(&self, body: &Body, at: DVec3) -> Option<Footing> {
        self.place_at(&body.on_foot(), at, 1.5 + body.below)
    }

    /// The first place on rings round `centre`, out to `reach` metres.
    fn place_near(&self, body: &Body, centre: DVec3, reach: f64) -> Option<Footing> {
        let up = self.space.up(centre);
        RINGS.into_iter().take_while(|&radius| radius <= reach).find_map(|radius| {
            let count = if radius > 0.0 { 8 + 2 * radius as u32 } else { 1 };
            let tolerance = if reach > STEP_ASIDE { 8.0 } else { 1.1 + 0.5 * radius };
            (0..count).find_map(|index| {
                let offset = turned(east(up), up, TAU * f64::from(index) / f64::from(count)) * radius;
                self.place_at(body, centre + offset, tolerance)
            })
        })
    }

    /// The place over or under a position, if it is within `tolerance` metres.
    fn place_at(&self, body: &Body, position: DVec3, tolerance: f64) -> Option<Footing> {
        let point = self.space.point(position);
        let room = self.tile(point).land.room(point)?;
        let altitude = match body.moves {
            Locomotion::Walk => room.floor,
            _ => floating_range(body, &room).map(|[lowest, highest]| point.altitude.clamp(lowest, highest))?,
        };
        let altitude = Some(altitude).filter(|altitude| (altitude - point.altitude).abs() <= tolerance)?;
        self.verified(body, self.stand(body, self.space.position(point.with_altitude(altitude)))?)
    }

    /// The place of a walker on the highest object within `depth` metres under a position.
    fn catch(&self, body: &Body, position: DVec3, depth: f64) -> Option<Footing> {
        if body.moves != Locomotion::Walk || depth <= 0.0 {
            return None;
        }
        let stance = Stance::at(self.space, position);
        let support = self.tile(self.space.point(position)).solids.near(position).top(stance, FOOT, [-depth, 0.1])?;
        self.verified(body, self.stand(body, position + self.space.up(position) * support.height)?)
    }

    /// A footing made exact, unless it is in the ground or shut in an object.
    pub fn verified(&self, body: &Body, mut footing: Footing) -> Option<Footing> {
        let stands = body.moves == Locomotion::Walk;
        if footing.is_rough && !self.make_exact(&mut [(&mut footing, stands)])[0] {
            return None;
        }
        let middle = footing.at + self.space.up(footing.at) * if stands { body.above / 2.0 } else { 0.0 };
        let tile = self.tile(self.space.point(footing.at));
        footing.stamp = tile.stamp();
        (!tile.solids.near(middle).contains(middle)).then_some(footing)
    }
}

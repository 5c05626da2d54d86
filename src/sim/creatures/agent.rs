//! One creature, with all that moving it takes.

use super::Creature;
use super::animation::Animation;
use super::body::Body;
use super::flight::CRUISE;
use super::geometry::{heading_of, roll, yaw_of};
use super::ground::{Footing, Ground};
use super::mind::Mood;
use super::order::Order;
use super::route::Route;
use super::tick::Senses;
use crate::blueprint::{Facing, Gait, Locomotion, Species};
use crate::sim::{Figure, TICK, Table};
use crate::terrain::Terrain;
use glam::{DMat3, DQuat, DVec3, Quat};

/// The random numbers that follow from a creature's id.
const MODEL: u64 = 0;
const SIZE: u64 = 1;
const YAW: u64 = 2;
const PHASE: u64 = 3;

/// In metres a second squared.
const GRAVITY: f64 = 20.0;

/// A creature that its ground takes further than this many metres is not shown on the way.
const LONGEST_FALL: f64 = 40.0;

#[derive(Clone, Debug)]
pub struct Agent {
    /// What mods see of it.
    pub creature: Creature,
    /// An index into the blueprint's creatures.
    pub species: usize,
    /// The id of its group, or its own if it was spawned.
    pub group: u64,
    /// The home of its group, unless it was spawned.
    pub origin: Option<DVec3>,
    /// Whether a mod has changed it, so that it is saved.
    pub is_kept: bool,
    pub body: Body,
    /// The place that it wanders round: its home, or where it was last sent.
    pub anchor: DVec3,
    pub footing: Footing,
    /// A level unit vector.
    pub heading: DVec3,
    /// In metres a second.
    pub speed: f64,
    pub mood: Mood,
    pub order: Option<Order>,
    /// The last goal that it could not reach, and the tick at which it gave up.
    pub failed_goal: Option<(DVec3, u64)>,
    pub route: Option<Route>,
    /// The tick before which it goes nowhere of its own accord.
    pub rests_until: u64,
    /// Whether it spends that rest with its head down.
    pub grazes: bool,
    /// Whether it is a flier on the ground.
    pub is_perched: bool,
    pub animation: Animation,
    /// See [`Figure::daylight`].
    pub daylight: f32,
    /// The tangent of the angle at which its nose is raised.
    pitch: f64,
    /// Its place is always on the ground, but its figure eases over steps and falls. This is from the one to the other.
    lag: DVec3,
    /// The metres a second at which the lag shrinks.
    catch_up_speed: f64,
}

/// Where a creature starts each gait's clip, from 0 to 1.
fn first_phase(id: u64) -> f32 {
    (id % 64) as f32 / 64.0
}

impl Agent {
    /// One that has just appeared at its home, and has not been seated.
    pub fn new(terrain: &Terrain, species: usize, id: u64, home: DVec3) -> Self {
        let kind = &terrain.blueprint().creatures[species];
        let models = &kind.habitat.models;
        let model =
            terrain.blueprint().models[models[(roll(id, MODEL) * models.len() as f64) as usize].0 as usize].clone();
        let [least, most] = kind.habitat.size;
        let size = least + (most - least) * roll(id, SIZE) as f32;
        let yaw = 360.0 * roll(id, YAW) as f32;
        // A picture shows it before its first tick.
        let gait = match kind.moves {
            Locomotion::Walk => Gait::Idle,
            Locomotion::Swim => Gait::Swim,
            Locomotion::Fly => Gait::Fly,
        };
        let mut animation = Animation::default();
        animation.advance(&model, gait, 0.0, first_phase(id));
        Self {
            species,
            group: id,
            origin: None,
            is_kept: false,
            body: Body::new(kind, &model, size, terrain.cells()),
            anchor: home,
            footing: Footing::untested(home, terrain.space().point(home).altitude),
            heading: heading_of(terrain.space().up(home), yaw),
            speed: 0.0,
            mood: Mood::Calm,
            order: None,
            failed_goal: None,
            route: None,
            rests_until: 0,
            grazes: false,
            is_perched: false,
            animation,
            daylight: 1.0,
            pitch: 0.0,
            lag: DVec3::ZERO,
            catch_up_speed: 0.0,
            creature: Creature {
                id,
                kind: kind.habitat.name.clone(),
                model,
                at: home,
                home,
                goal: None,
                is_fleeing: false,
                size,
                yaw,
                state: Table::default(),
            },
        }
    }

    /// How far over its home it flies, in metres.
    pub fn cruise(&self, species: &Species) -> f64 {
        match species.habitat.surface {
            Facing::Top => CRUISE + 3.0 * roll(self.creature.id, PHASE),
            Facing::Floors => 1.5,
            Facing::Walls => 0.0,
            Facing::Ceilings => -1.5,
        }
    }

    /// Puts it somewhere, and tests nothing.
    pub fn put(&mut self, terrain: &Terrain, at: DVec3, yaw: f32) {
        self.footing = Footing::untested(at, terrain.space().point(at).altitude);
        self.heading = heading_of(terrain.space().up(at), yaw);
        self.creature.at = at;
        self.creature.yaw = yaw;
    }

    /// Moves it to the nearest place that has room for it, and says whether there is one. See [`Ground::settle`].
    pub fn seat(&mut self, ground: &Ground, prefers_top: bool) -> bool {
        let before = self.footing.at;
        let perch = self.is_perched.then(|| ground.perch(&self.body, before)).flatten();
        self.is_perched = perch.is_some();
        let Some(footing) = perch.or_else(|| ground.settle(&self.body, before, prefers_top)) else { return false };
        self.footing = footing;
        self.creature.at = footing.at;
        self.daylight = ground.daylight(&[footing.at])[0];
        // A picture may be taken before its first tick.
        if self.animation.playing.is_none() {
            self.pitch = self.slope();
            self.animate(&ground.terrain().blueprint().creatures[self.species]);
        }
        if footing.at.distance(before) > 0.3 {
            self.drop_route();
        }
        true
    }

    /// Shows it falling from where it was, if it is now lower.
    pub fn fall_from(&mut self, before: &Footing) {
        if (0.05..LONGEST_FALL).contains(&(before.altitude - self.footing.altitude)) {
            self.lag += before.at - self.footing.at;
            self.catch_up_speed = 0.0;
        }
    }

    /// Takes a step that was meant to be `length` metres long. Its figure eases over whatever is more than that.
    pub fn move_to(&mut self, next: Footing, length: f64) {
        let offset = next.at - self.footing.at;
        if offset.length() > 1.6 * length + 0.03 {
            self.lag -= offset;
            self.catch_up_speed = 2.0;
        }
        self.footing = next;
    }

    pub fn turn_to(&mut self, up: DVec3, heading: DVec3) {
        if heading.distance_squared(self.heading) > 1e-12 {
            self.creature.yaw = yaw_of(up, heading);
        }
        self.heading = heading;
    }

    pub fn top_speed(&self, senses: &Senses) -> f64 {
        let species = senses.species(self);
        if self.creature.is_fleeing { species.run } else { species.speed }
    }

    /// Ends a tick that it began at `before`.
    pub fn finish_tick(&mut self, senses: &Senses, before: &Footing) {
        self.creature.at = self.footing.at;
        let climb = (self.footing.altitude - before.altitude) / (self.speed * TICK).max(0.02);
        let pitch = match self.body.moves {
            Locomotion::Walk => self.slope(),
            _ => (0.6 * climb).clamp(-0.6, 0.6),
        };
        self.pitch += 0.25 * (pitch - self.pitch);
        if self.lag != DVec3::ZERO {
            self.catch_up_speed += GRAVITY * TICK;
            self.lag = self.lag.move_towards(DVec3::ZERO, self.catch_up_speed * TICK);
        }
        self.animate(senses.species(self));
    }

    /// The tangent of the slope that its body lies along.
    fn slope(&self) -> f64 {
        if self.body.is_long { self.footing.rise.as_dvec3().dot(self.heading).clamp(-0.8, 0.8) } else { 0.0 }
    }

    fn animate(&mut self, species: &Species) {
        let pace = self.speed as f32 / self.creature.size;
        let gait = self.gait(species);
        self.animation.advance(&self.creature.model, gait, pace, first_phase(self.creature.id));
    }

    fn gait(&self, species: &Species) -> Gait {
        let is_moving = self.route.is_some() || self.speed > 0.0;
        match self.body.moves {
            Locomotion::Swim => Gait::Swim,
            Locomotion::Fly if !self.is_perched => Gait::Fly,
            _ if is_moving && (self.creature.is_fleeing || species.speed > 3.0) => Gait::Run,
            _ if is_moving => Gait::Walk,
            _ if self.mood != Mood::Calm => Gait::Alert,
            _ if (self.grazes && self.order.is_none()) || self.is_perched => Gait::Graze,
            _ => Gait::Idle,
        }
    }

    /// From its model's axes to the world's.
    pub fn rotation(&self, up: DVec3) -> Quat {
        let ahead = (self.heading + up * self.pitch).normalize();
        let right = ahead.cross(up).normalize_or(up.any_orthonormal_vector());
        let forward = self.creature.model.forward().as_dvec3().with_y(0.0).normalize_or(DVec3::NEG_Z);
        let from_model = DMat3::from_cols(forward.cross(DVec3::Y), DVec3::Y, -forward).transpose();
        DQuat::from_mat3(&(DMat3::from_cols(right, right.cross(ahead), -ahead) * from_model)).as_quat().normalize()
    }

    pub fn figure(&self, terrain: &Terrain) -> Figure {
        let Creature { id, ref model, at, size, .. } = self.creature;
        let up = terrain.space().up(at);
        let view = terrain.blueprint().creatures[self.species].habitat.view;
        Figure {
            id,
            model: model.clone(),
            at: at + self.lag + up * if self.is_perched { self.body.below } else { 0.0 },
            rotation: self.rotation(up),
            size,
            // By default it has shrunk away before it falls asleep.
            view: view.unwrap_or((120.0 * model.extent() * size).clamp(80.0, super::waking::WAKE as f32)),
            daylight: self.daylight,
            playing: self.animation.playing,
            fading: self.animation.fading,
        }
    }
}

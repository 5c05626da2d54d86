//! Waking creatures as the player comes near, and putting them to sleep.
//!
//! The surface is cut into cells. As a cell opens, the groups that have their homes in it wake. A creature sleeps once
//! that cell has closed and it is far away itself. One that a mod has changed has a record, and goes by its own place.

use super::agent::Agent;
use super::ground::Ground;
use super::records::CreatureRecord;
use super::{Creatures, MOST_AWAKE, seeded};
use crate::grid::{Aabb, Space, SurfaceGrid, Warp};
use crate::terrain::{Group, Terrain};
use glam::{DVec2, DVec3, I64Vec2};
use std::sync::Arc;

/// Groups whose homes are within this many metres of the player wake, seen from above.
pub const WAKE: f64 = 180.0;
/// A creature sleeps beyond this many metres.
pub const SLEEP: f64 = 240.0;

/// A cell's side, and the most metres from its middle to a corner.
const CELL: f64 = 32.0;
const CELL_RADIUS: f64 = 24.0;

/// The seed wakes no more than this many, which leaves room for those that mods spawn and send.
const MOST_SEEDED: usize = 1500;

/// The most cells that open in one tick. None does after one that had creatures.
const CELLS_A_TICK: usize = 3;
/// The same for creatures that have records.
const RECORDS_A_SWEEP: usize = 32;
/// The ticks from one look for creatures that should sleep or wake to the next.
const SWEEP: u64 = 10;

/// The most sleepers without records that [`Creatures::get`] still has after a sweep.
const MOST_DORMANT: usize = 12_000;

/// A face of the grid, and a square of that.
pub type CellKey = (u8, [i64; 2]);

#[derive(Clone, Copy)]
pub struct CellGrid {
    space: Space,
    grid: SurfaceGrid,
}

impl CellGrid {
    pub fn new(space: Space) -> Self {
        Self { space, grid: SurfaceGrid::new(space, CELL, Warp::Algebraic) }
    }

    pub fn containing(&self, position: DVec3) -> CellKey {
        let (face, square) = self.grid.containing(self.space.point(position).foot);
        (face, square.into())
    }

    /// At least the cells that have a foot in a box.
    pub fn within(&self, feet: &Aabb) -> impl Iterator<Item = CellKey> {
        let spans = self.grid.faces().filter_map(|face| Some((face, self.grid.span(face, feet)?)));
        spans.flat_map(|(face, [low, high])| {
            (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| (face, [x, y])))
        })
    }

    fn middle(&self, (face, square): CellKey) -> DVec3 {
        self.grid.foot(face, I64Vec2::from(square).as_dvec2() + DVec2::splat(0.5))
    }

    /// The groups that have their homes in a cell.
    pub fn groups(&self, terrain: &Terrain, cell: CellKey) -> Vec<Group> {
        let corner = |index: i32| DVec2::new((index % 3).into(), (index / 3).into()) / 2.0;
        let foot = |index| self.grid.foot(cell.0, I64Vec2::from(cell.1).as_dvec2() + corner(index));
        let Aabb { min, max } = Aabb::enclosing((0..9).map(foot));
        // A cell of a small globe bulges between those feet.
        let bulge = 1e-3 + CELL * CELL / (8.0 * self.space.curvature_radius());
        let feet = Aabb { min: min - bulge, max: max + bulge };
        let species = 0..terrain.blueprint().creatures.len();
        let groups = species.flat_map(|species| terrain.scatterer().groups(species, &feet));
        groups.filter(|group| self.containing(group.home) == cell).collect()
    }
}

impl Creatures {
    /// Wakes and puts to sleep for the player's place. Unless it is to do it `all`, it does a tick's share.
    pub(super) fn tend(&mut self, ground: &Ground, player: DVec3, all: bool) {
        let cells = CellGrid::new(ground.space);
        let foot = ground.space.point(player).foot;
        if all || self.tick.is_multiple_of(SWEEP) {
            let is_far = |&cell: &CellKey| cells.middle(cell).distance(foot) > SLEEP;
            if self.open.iter().any(is_far) {
                Arc::make_mut(&mut self.open).retain(|cell| !is_far(cell));
            }
            self.put_to_sleep(ground.space, foot, SLEEP);
            self.wake_kept(ground, foot, if all { usize::MAX } else { RECORDS_A_SWEEP });
            if self.dormant.len() > self.kept.len() + MOST_DORMANT {
                Arc::make_mut(&mut self.dormant).retain(|_, agent| agent.is_kept);
            }
        }
        if !all && self.all_open_at.is_some_and(|place| place.distance(foot) < 2.0) {
            return;
        }
        let round = Aabb::around(foot, DVec3::splat(WAKE + CELL_RADIUS));
        let closed = cells.within(&round).filter(|cell| !self.open.contains(cell));
        let mut closed: Vec<_> = closed.map(|cell| (cells.middle(cell).distance(foot), cell)).collect();
        closed.retain(|&(distance, _)| distance <= WAKE + CELL_RADIUS);
        closed.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.all_open_at = closed.is_empty().then_some(foot);
        for (distance, cell) in closed.into_iter().take(if all { usize::MAX } else { CELLS_A_TICK }) {
            if self.awake.len() >= MOST_SEEDED && !self.make_room(ground.space, foot, distance) {
                self.all_open_at = Some(foot);
                break;
            }
            Arc::make_mut(&mut self.open).insert(cell);
            if self.wake_groups(ground, &cells.groups(ground.terrain(), cell), foot) > 0 && !all {
                break;
            }
        }
    }

    /// Closes the farthest cells, as long as they are well beyond `distance`, until more creatures may wake.
    fn make_room(&mut self, space: Space, foot: DVec3, distance: f64) -> bool {
        let cells = CellGrid::new(space);
        while self.awake.len() >= MOST_SEEDED {
            let open = self.open.iter().map(|&cell| (cells.middle(cell).distance(foot), cell));
            let farthest = open.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|far| far.0 > distance + CELL / 2.0);
            let Some((farthest, cell)) = farthest else { return false };
            Arc::make_mut(&mut self.open).remove(&cell);
            self.put_to_sleep(space, foot, farthest - CELL_RADIUS);
        }
        true
    }

    /// Wakes those members of some groups that no mod has changed, nearest first, and says how many.
    pub(super) fn wake_groups(&mut self, ground: &Ground, groups: &[Group], foot: DVec3) -> usize {
        let mut groups = groups.to_vec();
        groups.sort_by(|a, b| a.home.distance_squared(foot).total_cmp(&b.home.distance_squared(foot)));
        let before = self.awake.len();
        for group in &groups {
            if self.awake.len() >= MOST_SEEDED {
                self.is_crowded = true;
                break;
            }
            for mut agent in seeded::members(ground.terrain(), group) {
                agent.rests_until = self.tick + agent.creature.id % 60;
                let roams = ground.terrain().blueprint().creatures[group.species].roam > 0.0;
                agent.grazes = roams && !agent.creature.id.is_multiple_of(3);
                if self.is_as_seeded(agent.creature.id) && agent.seat(ground, false) {
                    self.insert(agent);
                }
            }
        }
        self.awake.len() - before
    }

    /// Whether a creature that the seed gives is asleep at its home.
    pub(super) fn is_as_seeded(&self, id: u64) -> bool {
        self.index(id).is_none() && !self.kept.contains_key(&id) && !self.removed.contains(&id)
    }

    fn wake_kept(&mut self, ground: &Ground, foot: DVec3, most: usize) {
        let is_due = |record: &&Arc<CreatureRecord>| {
            record.goal.is_some() || ground.space.point(record.at).foot.distance(foot) <= WAKE
        };
        let kept = self.kept.clone();
        let due = kept.values().filter(is_due).filter_map(|record| record.revive(ground.terrain(), self.tick));
        let due: Vec<_> = due.take(MOST_AWAKE.saturating_sub(self.awake.len())).collect();
        let seated = due.into_iter().filter_map(|mut agent| agent.seat(ground, false).then_some(agent));
        seated.take(most).for_each(|agent| self.insert(agent));
    }

    /// Those that no open cell holds sleep beyond `distance` metres. Those with records do so only beyond [`SLEEP`].
    fn put_to_sleep(&mut self, space: Space, foot: DVec3, distance: f64) {
        let cells = CellGrid::new(space);
        let open = self.open.clone();
        self.sleep_if(|agent| {
            let away = space.point(agent.footing.at).foot.distance(foot);
            match agent.origin {
                Some(origin) if !agent.is_kept => away > distance && !open.contains(&cells.containing(origin)),
                _ => away > SLEEP && !agent.is_commanded(),
            }
        });
    }

    pub(super) fn sleep_if(&mut self, is_sleepy: impl Fn(&Agent) -> bool) {
        if self.awake.iter().any(|agent| is_sleepy(agent)) {
            let sleepers: Vec<_> = Arc::make_mut(&mut self.awake).extract_if(.., |agent| is_sleepy(agent)).collect();
            sleepers.into_iter().for_each(|agent| self.lay_down(agent));
        }
    }

    /// Notes a creature that is not awake.
    pub(super) fn lay_down(&mut self, agent: Arc<Agent>) {
        if agent.is_kept {
            let record = Arc::new(CreatureRecord::of(&agent, self.shape()));
            Arc::make_mut(&mut self.kept).insert(record.id, record);
        }
        Arc::make_mut(&mut self.dormant).insert(agent.creature.id, agent);
    }

    /// Makes a seated creature one of those that are awake.
    pub(super) fn insert(&mut self, agent: Agent) {
        let id = agent.creature.id;
        if self.kept.contains_key(&id) {
            Arc::make_mut(&mut self.kept).remove(&id);
        }
        if self.dormant.contains_key(&id) {
            Arc::make_mut(&mut self.dormant).remove(&id);
        }
        let index = self.awake.partition_point(|other| other.creature.id < id);
        Arc::make_mut(&mut self.awake).insert(index, Arc::new(agent));
    }
}

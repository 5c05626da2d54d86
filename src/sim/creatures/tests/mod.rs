mod keeping;
mod living;
mod ways;

use super::*;
use crate::blueprint::Locomotion;
use crate::edit::{Brush, Edit, History, Shape};
use crate::grid::Point;
use crate::lua;
use crate::sim::TICK;
use glam::dvec3;

const MODELS: &str = "
loam.model('goat', { parts = { { shape = 'box', at = { 0, 0.5, 0 }, size = { 0.5, 1, 1.2 } } } })
loam.model('man', { parts = { { shape = 'box', at = { 0, 0.9, 0 }, size = { 0.65, 1.8, 0.4 } } } })
loam.model('small', { parts = { { shape = 'box', size = { 0.2, 0.2, 0.5 } } } })
";

/// The line that gives a test world each shape.
const SHAPES: [&str; 2] = ["", "loam.world { shape = 'globe', radius = 300 }"];

/// A world with its creatures, and a player who stands where the test says.
#[derive(Clone)]
struct Pasture {
    terrain: Arc<Terrain>,
    history: History,
    creatures: Creatures,
    player: DVec3,
    tick: u64,
}

impl Pasture {
    fn new(text: &str) -> Self {
        let blueprint = lua::blueprint(&format!("{MODELS}{text}"));
        let mut history = History::default();
        history.set_space(blueprint.world.space);
        let terrain = Arc::new(Terrain::new(blueprint, history.edits().clone()));
        let mut pasture = Self { terrain, history, creatures: Creatures::default(), player: DVec3::ZERO, tick: 0 };
        pasture.player = pasture.place(0.0, 60.0, 0.0);
        pasture.gather();
        pasture
    }

    /// The position some metres east and south of the world's middle, at an altitude.
    fn place(&self, east: f64, altitude: f64, south: f64) -> DVec3 {
        let space = self.terrain.space();
        let middle = space.locate([0.0, 0.0]).foot;
        let up = space.up(middle);
        let eastwards = crate::grid::east(up);
        let foot = space.point(middle + eastwards * east + eastwards.cross(up) * south).foot;
        space.position(Point { foot, altitude })
    }

    fn reload(&mut self, text: &str) {
        let blueprint = lua::blueprint(&format!("{MODELS}{text}"));
        self.history.set_space(blueprint.world.space);
        self.terrain = Arc::new(Terrain::new(blueprint, self.history.edits().clone()));
        self.gather();
    }

    fn edit(&mut self, edit: Edit) {
        self.history.push(edit).unwrap();
        self.terrain = Arc::new(self.terrain.with_edits(self.history.edits().clone()));
    }

    fn gather(&mut self) {
        self.creatures.gather(&self.terrain, self.player);
    }

    fn step(&mut self) {
        self.tick += 1;
        self.creatures.step(&self.terrain, self.player, self.tick);
    }

    fn wait(&mut self, seconds: f64) {
        (0..(seconds / TICK) as u64).for_each(|_| self.step());
    }

    fn spawn(&mut self, kind: &str, at: DVec3) -> u64 {
        self.creatures.spawn(&self.terrain, &format!("test:{kind}"), at, self.player).unwrap()
    }

    fn at(&self, id: u64) -> DVec3 {
        self.creatures.get(id).unwrap().at
    }

    /// The ids and places of those that are awake.
    fn places(&self) -> Vec<(u64, DVec3)> {
        self.creatures.awake.iter().map(|agent| (agent.creature.id, agent.creature.at)).collect()
    }

    /// Every place of a creature that is sent somewhere, until it stops, which it must do within some seconds.
    #[track_caller]
    fn send(&mut self, id: u64, goal: DVec3, seconds: f64) -> Vec<DVec3> {
        self.creatures.go(id, goal, Asker::Other).unwrap();
        let mut track = vec![self.at(id)];
        while self.creatures.get(id).unwrap().goal.is_some() {
            assert!((track.len() as f64) < seconds / TICK, "it is still on its way, at {}", self.at(id));
            self.step();
            self.assert_all_seated();
            track.push(self.at(id));
        }
        track
    }

    /// Asks the terrain itself, and none of the creatures' tiles.
    #[track_caller]
    fn assert_all_seated(&self) {
        let query = self.terrain.query();
        let agents = &self.creatures.awake;
        let probes = |agent: &Arc<Agent>| {
            let up = self.terrain.space().up(agent.creature.at);
            [0.0, 0.12, 0.5, -0.12].map(|height| agent.creature.at + up * height)
        };
        let solid = query.are_solid(&agents.iter().flat_map(probes).collect::<Vec<_>>());
        for (agent, &[origin, feet, body, under]) in agents.iter().zip(solid.as_chunks().0) {
            let is_seated = match agent.body.moves {
                Locomotion::Walk => !feet && !body && (under || agent.footing.is_on_object),
                _ if agent.is_perched || agent.footing.is_stranded => !feet && under,
                Locomotion::Swim => !origin && query.water_at(agent.creature.at).is_some(),
                Locomotion::Fly => !origin,
            };
            let (kind, footing) = (&agent.creature.kind, agent.footing);
            assert!(is_seated, "tick {}: {kind} at {footing:?}: {:?}", self.tick, [origin, feet, body, under]);
        }
    }
}

fn block(at: DVec3, size: DVec3) -> Brush {
    Brush::with_size(Shape::Box, at, size).unwrap()
}

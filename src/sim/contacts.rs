//! What the player touches, enters and points at.

use super::{Creatures, Sim};
use crate::grid::Aabb;
use crate::region::places::{Candidate, Structure};
use crate::terrain::{Collider, Object, Stance, Terrain};
use glam::DVec3;
use std::collections::BTreeSet;
use std::sync::Arc;

/// How far from the eye a thing can be used, in metres.
pub const USE_REACH: f64 = 4.0;

/// The body touches what meets an upright cylinder a little larger than it, since collision keeps solid things out of the
/// body itself. In metres, from the feet.
const RADIUS: f64 = 0.4;
const HEIGHTS: [f64; 2] = [-0.05, 1.9];
/// A contact lasts until the body is this many metres clear, so that standing at an edge does not repeat it.
const HYSTERESIS: f64 = 0.25;
/// Further things are left to the next tick.
const MOST_TOUCHES: usize = 256;

/// How many metres the player can go before the objects, and the sites, round them are searched for again.
const OBJECT_MARGIN: f64 = 4.0;
const SITE_MARGIN: f64 = 64.0;
/// A structure's greatest radius, in metres.
const WIDEST_SITE: f64 = 512.0;

/// So many plants can be looked through.
const MOST_PLANTS: usize = 16;

#[derive(Clone, Debug)]
pub enum Thing {
    Object(Object),
    /// By its id.
    Creature(u64),
}

/// The ids of what the player was in contact with at the last tick. Ids outlast a reload and a quit, so neither repeats
/// an event.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Contacts {
    objects: Arc<BTreeSet<u64>>,
    creatures: Arc<BTreeSet<u64>>,
    structures: Arc<BTreeSet<u64>>,
}

/// A cache of what is near the player in one load's world, with where the player was when it was filled.
#[derive(Default)]
pub struct Neighbourhood {
    /// Also with the fingerprint of the edits.
    objects: Option<(DVec3, u64, Vec<Object>)>,
    sites: Option<(DVec3, Vec<Candidate>)>,
}

impl Neighbourhood {
    fn objects(&mut self, terrain: &Terrain, feet: DVec3) -> &[Object] {
        let edits = terrain.edits().fingerprint();
        self.objects.take_if(|(from, then, _)| *then != edits || from.distance(feet) > OBJECT_MARGIN);
        let area = Aabb::around(feet, DVec3::splat(OBJECT_MARGIN + HEIGHTS[1] + RADIUS + 2.0 * HYSTERESIS));
        &self.objects.get_or_insert_with(|| (feet, edits, terrain.scatterer().objects_reaching(&area))).2
    }

    fn sites(&mut self, terrain: &Terrain, foot: DVec3) -> &[Candidate] {
        self.sites.take_if(|(from, _)| terrain.space().arc(from.distance(foot)) > SITE_MARGIN);
        let search = || {
            let mut sites = terrain.sites(foot, WIDEST_SITE + SITE_MARGIN + HYSTERESIS);
            sites
                .retain(|site| terrain.space().arc(site.foot.distance(foot)) <= site.radius + SITE_MARGIN + HYSTERESIS);
            (foot, sites)
        };
        &self.sites.get_or_insert_with(search).1
    }
}

impl Sim {
    /// What the body has come to touch since the last call: objects by their ids, and then creatures.
    pub fn newly_touched(&mut self, terrain: &Terrain, near: &mut Neighbourhood, feet: DVec3) -> Vec<Thing> {
        let stance = Stance::at(terrain.space(), feet);
        let Contacts { objects, creatures, .. } = &mut self.contacts;
        let slack = |object: &Object| if objects.contains(&object.id) { HYSTERESIS } else { 0.0 };
        let mut met: Vec<_> = near.objects(terrain, feet).iter().filter(|it| meets(it, stance, slack(it))).collect();
        met.sort_by_key(|object| object.id);
        let (old, mut new): (Vec<_>, Vec<_>) = met.into_iter().partition(|object| objects.contains(&object.id));
        new.truncate(MOST_TOUCHES);
        *objects = Arc::new(old.iter().chain(&new).map(|object| object.id).collect());

        let within = |slack| self.creatures.touching(feet, stance.axes.y_axis, RADIUS + slack, HEIGHTS[1] + slack);
        let close = within(HYSTERESIS);
        // When a save opens, its creatures take some ticks to wake.
        let still = creatures.iter().copied().filter(|&id| close.contains(&id) || self.creatures.is_asleep(id));
        let fresh: Vec<_> = within(0.0).into_iter().filter(|id| !creatures.contains(id)).take(MOST_TOUCHES).collect();
        *creatures = Arc::new(still.chain(fresh.iter().copied()).collect());
        new.into_iter().cloned().map(Thing::Object).chain(fresh.into_iter().map(Thing::Creature)).collect()
    }

    /// The structures within whose radius the player has come since the last call, seen from above.
    pub fn newly_entered(&mut self, terrain: &Terrain, near: &mut Neighbourhood, feet: DVec3) -> Vec<Arc<Structure>> {
        let Some(places) = &terrain.blueprint().built.places else { return Vec::new() };
        let foot = terrain.space().point(feet).foot;
        let before = self.contacts.structures.clone();
        let is_inside = |site: &&Candidate| {
            let slack = if before.contains(&site.id) { HYSTERESIS } else { 0.0 };
            terrain.space().arc(site.foot.distance(foot)) <= site.radius + slack
        };
        let sites = near.sites(terrain, foot).iter().filter(is_inside);
        let mut inside: Vec<_> = sites.filter_map(|site| places.structure(site).ok()).collect();
        self.contacts.structures = Arc::new(inside.iter().map(|structure| structure.site.candidate.id).collect());
        inside.retain(|structure| !before.contains(&structure.site.candidate.id));
        inside
    }
}

/// Whether the body, grown by `slack` metres, meets an object's triangles, holds its origin, or is inside it.
fn meets(object: &Object, stance: Stance, slack: f64) -> bool {
    let radius = RADIUS + slack;
    let heights = [HEIGHTS[0] - slack, HEIGHTS[1] + slack];
    let origin = stance.axes.transpose() * (object.at - stance.feet);
    let aside = origin.with_y(0.0).length();
    if aside > radius + f64::from(object.model.reach() * object.size) {
        return false;
    }
    let collider = Collider::new(vec![object.clone()]);
    aside <= radius && (heights[0]..=heights[1]).contains(&origin.y)
        || collider.meets_cylinder(stance, radius, heights)
        || collider.contains(stance.feet + stance.axes.y_axis)
}

impl Thing {
    /// What a ray of `reach` metres points at. A plant that one could walk through counts only if nothing is behind it,
    /// since grass would hide all that lies on the ground.
    pub fn along(terrain: &Terrain, creatures: &Creatures, eye: DVec3, direction: DVec3, reach: f64) -> Option<Self> {
        let creature = creatures.raycast(eye, direction, reach);
        let reach = creature.map_or(reach, |(_, distance)| distance);
        let mut plant = None;
        let mut start = 0.0;
        for _ in 0..MOST_PLANTS {
            let Some(hit) = terrain.scatterer().raycast(eye + direction * start, direction, reach - start) else {
                break;
            };
            if hit.object.solid || hit.object.sway == 0.0 {
                return Some(Self::Object(hit.object));
            }
            start += hit.distance + 1e-3;
            plant.get_or_insert(hit.object);
        }
        creature.map(|(id, _)| Self::Creature(id)).or(plant.map(Self::Object))
    }
}

//! Why a place is as it is.

mod clearance;
mod painting;
mod rivers;
mod sites;
#[cfg(test)]
mod tests;

pub use clearance::Overruled;
pub use painting::{Outcome, Painting};
pub use rivers::NearRiver;
pub use sites::NearSite;

use super::Terrain;
use crate::blueprint::{Definition, Effect, Kind};
use crate::field::{Field, Tape};
use crate::grid::Point;
use crate::source::Place;
use glam::DVec3;

/// All that decides one position.
#[derive(Clone, Debug)]
pub struct Probe {
    pub at: DVec3,
    /// The ground's material by its full name, the water's, `water` or `air`.
    pub material: String,
    /// What each height layer, the rings and each lake's shore added. They sum to `ground`.
    pub heights: Vec<Reading<f32>>,
    pub ground: f32,
    /// The start, and what each volume layer, the world's limits and edits added. They sum to `density`.
    pub densities: Vec<Reading<f32>>,
    pub density: f32,
    /// The ring whose `clearance` decides whether the position is ground, once for each layer that it overrules.
    pub clearances: Vec<Reading<Overruled>>,
    /// Each flowing river that has a centre line within 256 m, at its nearest point.
    pub rivers: Vec<Reading<NearRiver>>,
    /// Each site of a structure that covers the position, taken or not.
    pub sites: Vec<Reading<NearSite>>,
    /// Each biome's weight.
    pub biomes: Vec<Reading<f32>>,
    /// The published fields. A ring's is the distance to its centre line.
    pub fields: Vec<Reading<f32>>,
    /// Of the ground at the position, or from the air of the first ground below.
    pub painting: Option<Painting>,
    /// Whether each rule could stand over or under the position, and why.
    pub scatters: Vec<Reading<(bool, String)>>,
}

/// What one definition, or a step of the engine's, comes to at a place.
#[derive(Clone, Debug)]
pub struct Reading<T> {
    pub name: String,
    pub place: Option<Place>,
    pub value: T,
}

impl<T> Reading<T> {
    fn of(definition: &Definition, value: T) -> Self {
        Self { name: definition.name.clone(), place: Some(definition.place.clone()), value }
    }

    fn engine(name: &str, value: T) -> Self {
        Self { name: name.into(), place: None, value }
    }
}

impl Probe {
    /// Explains a position, or the prism there.
    pub fn of(terrain: &Terrain, at: DVec3) -> Self {
        ProbeBuilder { terrain }.probe(at)
    }
}

/// Works out the parts of a [`Probe`].
struct ProbeBuilder<'a> {
    terrain: &'a Terrain,
}

impl ProbeBuilder<'_> {
    fn probe(&self, at: DVec3) -> Probe {
        let query = self.terrain.query();
        let blueprint = &self.terrain.blueprint;
        let point = self.terrain.cells.sample_point(at);
        let fields = blueprint.outline.iter().flat_map(|definition| match definition.effect {
            Effect::Height { before, after } | Effect::Density { before, after } => vec![before, after],
            Effect::Value(field) | Effect::Ring { distance: field, .. } | Effect::Lake { dam: field } => vec![field],
            Effect::Stream { beyond, .. } => vec![beyond],
            _ => Vec::new(),
        });
        let fields: Vec<_> = fields.chain([blueprint.ground, blueprint.density]).chain(blueprint.built.land).collect();
        let values = Tape::new(&blueprint.graph, &fields).sample_at(point);
        let values: rustc_hash::FxHashMap<_, _> = fields.into_iter().zip(values).collect();
        let value = |field| values[&field];

        let density = query.densities(&[self.terrain.space().position(point)])[0];
        let is_ground = query.by_cells().is_ground(density);
        let below =
            || query.raycast(at, -self.terrain.space().up(at), self.depth_under(point)).map(|hit| query.inside(&hit));
        let painting = if is_ground { Some(at) } else { below() }.map(|at| self.painting(at));
        let material = match (&painting, query.water_at(at)) {
            (Some(painting), _) if is_ground => &painting.material,
            (_, Some(water)) => water.material.map_or("water", |material| self.terrain.material_name(material)),
            _ => "air",
        };
        let published = |kind| {
            let of_kind = blueprint.outline.iter().filter(|definition| definition.kind == kind);
            let read = |definition: &Definition| match definition.effect {
                Effect::Value(field) => Some(Reading::of(definition, value(field))),
                _ => None,
            };
            of_kind.filter_map(read).collect()
        };
        let scatters = self.terrain.scatterer().verdicts(point).into_iter().map(|verdict| {
            let rule = blueprint.rule(verdict.rule);
            let value = (verdict.refusal.is_none(), verdict.explain(blueprint));
            Reading { name: rule.name.to_string(), place: rule.place.clone(), value }
        });
        Probe {
            at,
            material: material.into(),
            heights: self.height_terms(&value),
            ground: value(blueprint.ground),
            densities: self.density_terms(&value, point, density),
            density,
            clearances: self.clearances(point),
            rivers: self.rivers(point),
            sites: self.sites(point),
            biomes: published(Kind::Biome),
            fields: published(Kind::Field),
            painting,
            scatters: scatters.collect(),
        }
    }

    /// The metres from a point down to just under the world.
    fn depth_under(&self, point: Point) -> f64 {
        point.altitude - f64::from(self.terrain.blueprint.world.altitude[0]) + 2.0
    }

    fn height_terms(&self, value: &dyn Fn(Field) -> f32) -> Vec<Reading<f32>> {
        let mut steps = Vec::new();
        let mut shores = Vec::new();
        let mut rings = Vec::new();
        for definition in &self.terrain.blueprint.outline {
            match definition.effect {
                // The outline lists an erosion after all the layers, but some of those apply to its result.
                Effect::Height { before, after } if definition.kind == Kind::Erosion => {
                    let later = steps.iter().position(|&(_, start, _)| start == after);
                    if after != before {
                        steps.insert(later.unwrap_or(steps.len()), (definition, before, after));
                    }
                }
                Effect::Height { before, after } => steps.push((definition, before, after)),
                Effect::Ring { distance, half_width } => rings.push((value(distance) - half_width, definition)),
                Effect::Stream { beyond, .. } if definition.kind != Kind::Road => {
                    rings.push((value(beyond), definition))
                }
                Effect::Lake { dam } if value(dam) > 0.0 => shores.push(Reading::of(definition, value(dam))),
                _ => {}
            }
        }
        let height = steps.last().map_or(0.0, |&(_, _, after)| value(after));
        let mut terms: Vec<_> =
            steps.into_iter().map(|(step, before, after)| Reading::of(step, value(after) - value(before))).collect();
        let ground = value(self.terrain.blueprint.ground);
        let land = self.terrain.blueprint.built.land.map_or(ground, value);
        let rest = land - height - shores.iter().map(|shore| shore.value).sum::<f32>();
        match &rings[..] {
            [] if rest.abs() < 1e-3 => {}
            [] => shores.push(Reading::engine("lake beds", rest)),
            [(_, ring)] if shores.is_empty() => terms.push(Reading::of(ring, rest)),
            _ => {
                let nearest = rings.iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, ring)| ring.place.clone());
                terms.push(Reading { place: nearest, ..Reading::engine("rings and lakes", rest) });
            }
        }
        terms.append(&mut shores);
        terms.extend((ground != land).then(|| Reading::engine("pads and roads", ground - land)));
        terms
    }

    fn density_terms(&self, value: &dyn Fn(Field) -> f32, point: Point, edited: f32) -> Vec<Reading<f32>> {
        let blueprint = &self.terrain.blueprint;
        let layers = blueprint.outline.iter().filter_map(|definition| match definition.effect {
            Effect::Density { before, after } => Some((definition, value(before), value(after))),
            _ => None,
        });
        let layers: Vec<_> = layers.collect();
        let unedited = value(blueprint.density);
        let bare = if blueprint.world.ground { value(blueprint.ground) - point.altitude as f32 } else { unedited };
        let start = layers.first().map_or(bare, |layer| layer.1);
        let mut terms =
            vec![Reading::engine(if blueprint.world.ground { "ground - altitude" } else { "empty space" }, start)];
        terms.extend(layers.iter().map(|(definition, before, after)| Reading::of(definition, after - before)));
        let limited = unedited - layers.last().map_or(start, |layer| layer.2);
        for (name, amount) in [("the world's altitude range", limited), ("the player's edits", edited - unedited)] {
            terms.extend((amount.abs() > 1e-3).then(|| Reading::engine(name, amount)));
        }
        terms
    }
}

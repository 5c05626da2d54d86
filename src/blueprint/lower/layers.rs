//! Layers: the height, and then the density.

use super::Lowering;
use super::goals::{Attempt, Goal, View};
use crate::blueprint::Effect;
use crate::blueprint::registry::{LayerKeys, LayerMode};
use crate::field::{Field, Input, Unary};

/// The density of empty space in a world without ground. A masked layer fades towards it.
const EMPTY: f32 = -32.0;
/// Density for each metre past the altitude range: so steep that it changes nothing well inside.
const LIMIT_STEEPNESS: f32 = 1024.0;

impl Lowering<'_> {
    pub(super) fn height(&mut self, count: usize) -> Attempt<Field> {
        let Some(position) = count.checked_sub(1) else { return Ok(self.graph.constant(0.0)) };
        let id = self.heights.ids[position];
        let before = self.get(Goal::Height(position))?;
        if self.is_muted(id) {
            return Ok(before);
        }
        let keys = self.registry[id].spec.layer();
        let field = self.surface(&keys.field, View::Final)?;
        self.optional_surface(&keys.extent.mask, View::Final)?;
        let weight = self.weight_of(&keys.extent)?;
        self.check_surface_biomes(weight, &keys.extent)?;
        let after = match keys.mode {
            LayerMode::Height => self.add_weighted(before, field, weight),
            _ => self.blend(before, field, weight),
        };
        self.effects.insert(id, Effect::Height { before, after });
        Ok(after)
    }

    pub(super) fn density(&mut self, count: usize) -> Attempt<Field> {
        let Some(position) = count.checked_sub(1) else { return self.bare_density() };
        let id = self.volumes.ids[position];
        let before = self.get(Goal::Density(position))?;
        if self.is_muted(id) {
            return Ok(before);
        }
        let after = self.apply_volume(self.registry[id].spec.layer(), before)?;
        self.effects.insert(id, Effect::Density { before, after });
        Ok(after)
    }

    pub(super) fn depth(&mut self, count: usize) -> Attempt<Field> {
        let Some(position) = count.checked_sub(1) else { return self.bare_density() };
        let id = self.volumes.ids[position];
        let keys = self.registry[id].spec.layer();
        let before = self.get(Goal::Depth(position))?;
        // No layer may read the depth, not even one that has no part in it.
        self.get(Goal::Density(count))?;
        if self.is_muted(id) || keys.mode == LayerMode::Carve { Ok(before) } else { self.apply_volume(keys, before) }
    }

    fn bare_density(&mut self) -> Attempt<Field> {
        let ground = self.get(Goal::Ground)?;
        if !self.world.ground {
            return Ok(self.graph.constant(EMPTY));
        }
        let altitude = self.graph.input(Input::Altitude);
        Ok(self.graph.sub(ground, altitude))
    }

    fn apply_volume(&mut self, keys: &LayerKeys, before: Field) -> Attempt<Field> {
        let field = self.expr(keys.field.expr, View::Final)?;
        let smooth = self.optional(&keys.smooth, View::Final)?.unwrap_or_else(|| self.graph.constant(0.0));
        let weight = self.volume_weight(keys)?;
        let is_empty = !self.world.ground && self.graph.as_constant(before) == Some(EMPTY);
        let result = match keys.mode {
            LayerMode::Carve if is_empty => before,
            _ if is_empty => field,
            LayerMode::Fill => self.graph.smooth_max(before, field, smooth),
            LayerMode::Carve => {
                let outside = self.graph.unary(Unary::Neg, field);
                self.graph.smooth_min(before, outside, smooth)
            }
            _ => return Ok(self.add_weighted(before, field, weight)),
        };
        Ok(self.blend(before, result, weight))
    }

    /// How strongly a volume layer applies: by its `where` and `biome`, and less near rings.
    pub(super) fn volume_weight(&mut self, keys: &LayerKeys) -> Attempt<Option<Field>> {
        let weight = self.weight_of(&keys.extent)?;
        let openness = self.openness()?;
        Ok(self.both(weight, openness))
    }

    fn add_weighted(&mut self, before: Field, field: Field, weight: Option<Field>) -> Field {
        let added = weight.map_or(field, |weight| self.graph.mul(field, weight));
        self.graph.add(before, added)
    }

    fn blend(&mut self, before: Field, after: Field, weight: Option<Field>) -> Field {
        weight.map_or(after, |weight| self.graph.mix(before, after, weight))
    }

    /// Air above the world's altitude range, and below it rock, or air in a world without ground.
    pub(super) fn cut_to_altitude(&mut self, density: Field) -> Field {
        let graph = &mut self.graph;
        let altitude = graph.input(Input::Altitude);
        let [under_floor, under_roof] = self.world.altitude.map(|limit| {
            let metres = graph.sub(limit, altitude);
            graph.mul(metres, LIMIT_STEEPNESS)
        });
        let roofed = graph.min(density, under_roof);
        if self.world.ground {
            return graph.max(roofed, under_floor);
        }
        let over_floor = graph.unary(Unary::Neg, under_floor);
        graph.min(roofed, over_floor)
    }
}

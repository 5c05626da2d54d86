//! Biomes, and the keys `where` and `biome` that confine other definitions.

use super::Lowering;
use super::goals::{Attempt, Goal, View};
use crate::blueprint::registry::{FieldArg, Scope};
use crate::blueprint::{Biome, Effect, Kind};
use crate::field::Field;
use crate::source::Report;

impl Lowering<'_> {
    /// The biomes, and the field that tells which is the heaviest.
    pub(super) fn biomes(&mut self) -> Result<(Vec<Biome>, Field), Report> {
        let mut biomes = Vec::new();
        for (position, id) in self.ids(Kind::Biome).into_iter().enumerate() {
            let weight = self.solve(|this| this.get(Goal::Weight(position, View::Final)))?;
            let declaration = &self.registry[id];
            self.effects.insert(id, Effect::Value(weight));
            biomes.push(Biome { name: declaration.name.clone(), weight, color: declaration.spec.biome().color });
        }
        Ok((biomes, self.solve(|this| this.get(Goal::Heaviest(View::Final)))?))
    }

    /// A mask, held within 0 to 1.
    fn mask(&mut self, slot: &Option<FieldArg>, view: View) -> Attempt<Option<Field>> {
        let Some(mask) = self.optional(slot, view)? else { return Ok(None) };
        let range = self.graph.range(mask);
        Ok(Some(if range.low >= 0.0 && range.high <= 1.0 { mask } else { self.graph.clamp(mask, 0.0, 1.0) }))
    }

    /// What a biome would weigh if no later one covered it.
    fn claim(&mut self, position: usize, view: View) -> Attempt<Field> {
        let id = self.order[&Kind::Biome].ids[position];
        if self.is_muted(id) {
            return Ok(self.graph.constant(0.0));
        }
        Ok(self.mask(&self.registry[id].spec.biome().mask, view)?.unwrap_or_else(|| self.graph.constant(1.0)))
    }

    pub(super) fn unclaimed(&mut self, position: usize, view: View) -> Attempt<Field> {
        if position == self.order[&Kind::Biome].ids.len() {
            return Ok(self.graph.constant(1.0));
        }
        let left = self.get(Goal::Unclaimed(position + 1, view))?;
        let claim = self.claim(position, view)?;
        let spared = self.graph.sub(1.0, claim);
        Ok(self.graph.mul(left, spared))
    }

    pub(super) fn weight(&mut self, position: usize, view: View) -> Attempt<Field> {
        let left = self.get(Goal::Unclaimed(position + 1, view))?;
        let claim = self.claim(position, view)?;
        Ok(self.graph.mul(left, claim))
    }

    /// Of equal weights the later wins.
    pub(super) fn heaviest(&mut self, view: View) -> Attempt<Field> {
        let count = self.order[&Kind::Biome].ids.len();
        let weights = (0..count).map(|position| self.get(Goal::Weight(position, view))).collect::<Attempt<Vec<_>>>()?;
        let graph = &mut self.graph;
        let mut heaviest = graph.constant(-1.0);
        let mut most = graph.constant(f32::MIN_POSITIVE);
        for (position, weight) in weights.into_iter().enumerate() {
            let wins = graph.at_least(weight, most);
            heaviest = graph.select(wins, position as f32, heaviest);
            most = graph.max(most, weight);
        }
        Ok(heaviest)
    }

    /// The positions of the biomes listed, each once.
    pub(super) fn listed_biomes(&self, extent: &Scope) -> Result<Vec<usize>, Report> {
        let positions = extent.biomes.iter().map(|biome| self.position(Kind::Biome, biome));
        let mut positions = positions.collect::<Result<Vec<_>, _>>()?;
        positions.sort_unstable();
        positions.dedup();
        Ok(positions)
    }

    /// How strongly a layer applies: its `where`, times the weight of its biomes.
    pub(super) fn weight_of(&mut self, extent: &Scope) -> Attempt<Option<Field>> {
        let mask = self.mask(&extent.mask, View::Final)?;
        let weights = self.listed_biomes(extent)?.into_iter().map(|biome| self.get(Goal::Weight(biome, View::Final)));
        let sum = weights.collect::<Attempt<Vec<_>>>()?.into_iter().reduce(|sum, weight| self.graph.add(sum, weight));
        Ok(self.both(mask, sum))
    }

    /// A mask that is 0.5 or more where `where` is, and one of the biomes is the heaviest.
    pub(super) fn filter_of(&mut self, extent: &Scope, view: View) -> Attempt<Option<Field>> {
        let mask = self.optional(&extent.mask, view)?;
        if extent.biomes.is_empty() {
            return Ok(mask);
        }
        let biomes = self.listed_biomes(extent)?;
        let heaviest = self.get(Goal::Heaviest(view))?;
        let in_biome = self.is_one_of(heaviest, biomes);
        Ok(self.both(mask, Some(in_biome)))
    }

    /// The same, for what is laid out on the map.
    pub(super) fn surface_filter_of(&mut self, extent: &Scope, view: View) -> Attempt<Option<Field>> {
        self.optional_surface(&extent.mask, view)?;
        let filter = self.filter_of(extent, view)?;
        self.check_surface_biomes(filter, extent)?;
        Ok(filter)
    }

    pub(super) fn check_surface_biomes(&self, mask: Option<Field>, extent: &Scope) -> Result<(), Report> {
        let Some(biome) = extent.biomes.first().filter(|_| mask.is_some_and(|mask| !self.graph.is_surface(mask)))
        else {
            return Ok(());
        };
        let report = Report::error("this `biome` needs surface fields, but a biome's `where` is a 3D field");
        Err(biome.blame(report.with_fix("give the biomes a `where` that does not change with altitude")))
    }

    /// 1 where a field of whole numbers has one of these values, else 0.
    pub(super) fn is_one_of(&mut self, field: Field, values: impl IntoIterator<Item = usize>) -> Field {
        let graph = &mut self.graph;
        let none = graph.constant(0.0);
        values.into_iter().fold(none, |any, value| {
            let from = graph.at_least(field, value as f32);
            let to = graph.at_least(value as f32, field);
            let equal = graph.mul(from, to);
            graph.max(any, equal)
        })
    }
}

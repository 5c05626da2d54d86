//! The keys `where` and `biome`, which confine a definition to part of the world.

use super::{Attempt, Goal, GroundAt, Lowering};
use crate::blueprint::Kind;
use crate::blueprint::registry::{FieldArg, Reference};
use crate::field::Field;
use crate::source::Report;

/// A definition's `where` and `biome`. With neither, it applies everywhere.
#[derive(Clone, Copy)]
pub struct Confinement<'a> {
    pub mask: &'a Option<FieldArg>,
    pub biomes: &'a [Reference],
}

impl Lowering<'_> {
    /// The field given for a key, clamped to between 0 and 1 unless its bounds show that it stays there.
    pub fn mask(&mut self, given: &Option<FieldArg>, at: GroundAt) -> Attempt<Option<Field>> {
        let Some(mask) = self.optional(given, at)? else { return Ok(None) };
        let range = self.graph.range(mask);
        Ok(Some(if range.low >= 0.0 && range.high <= 1.0 { mask } else { self.graph.clamp(mask, 0.0, 1.0) }))
    }

    /// The positions of the biomes listed, each once.
    pub fn listed_biomes(&self, confinement: Confinement) -> Result<Vec<usize>, Report> {
        let positions = confinement.biomes.iter().map(|biome| self.position(Kind::Biome, biome));
        let mut positions = positions.collect::<Result<Vec<_>, _>>()?;
        positions.sort_unstable();
        positions.dedup();
        Ok(positions)
    }

    /// How strongly a layer applies: its `where`, times the weight of its biomes.
    pub fn weight_of(&mut self, confinement: Confinement) -> Attempt<Option<Field>> {
        let mask = self.mask(confinement.mask, GroundAt::FINAL)?;
        let weights =
            self.listed_biomes(confinement)?.into_iter().map(|biome| self.get(Goal::Weight(biome, GroundAt::FINAL)));
        let sum = weights.collect::<Attempt<Vec<_>>>()?.into_iter().reduce(|sum, weight| self.graph.add(sum, weight));
        Ok(self.both(mask, sum))
    }

    /// A mask that is 0.5 or more where `where` is, and one of the biomes is the heaviest.
    pub fn filter_of(&mut self, confinement: Confinement, at: GroundAt) -> Attempt<Option<Field>> {
        let mask = self.optional(confinement.mask, at)?;
        if confinement.biomes.is_empty() {
            return Ok(mask);
        }
        let biomes = self.listed_biomes(confinement)?;
        let heaviest = self.get(Goal::Heaviest(at))?;
        let in_biome = self.is_one_of(heaviest, biomes);
        Ok(self.both(mask, Some(in_biome)))
    }

    /// As [`Self::filter_of`], for a definition that is laid out in two dimensions, and so needs a surface field.
    pub fn surface_filter_of(&mut self, confinement: Confinement, at: GroundAt) -> Attempt<Option<Field>> {
        self.optional_surface(confinement.mask, at)?;
        let filter = self.filter_of(confinement, at)?;
        self.check_surface_biomes(filter, confinement)?;
        Ok(filter)
    }

    /// Blames `biome` if `mask` changes with altitude. The caller has checked `where` already.
    pub fn check_surface_biomes(&self, mask: Option<Field>, confinement: Confinement) -> Result<(), Report> {
        let Some(biome) = confinement.biomes.first().filter(|_| mask.is_some_and(|mask| !self.graph.is_surface(mask)))
        else {
            return Ok(());
        };
        let report = Report::error("this `biome` needs surface fields, but a biome's `where` is a 3D field");
        Err(biome.blame(report.with_fix("give the biomes a `where` that does not change with altitude")))
    }

    /// 1 where a field of whole numbers has one of these values, else 0.
    pub fn is_one_of(&mut self, field: Field, values: impl IntoIterator<Item = usize>) -> Field {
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

//! `loam.biome`: regions, each with a weight from 0 to 1.
//!
//! Biomes are composited back to front, as layers with alpha are. A biome's weight is its mask times the share that all
//! later biomes leave, which is the product of one minus their masks. So the weights sum to at most 1.

use super::{Constructor, KindInfo, Returns};
use crate::blueprint::lower::{Attempt, Goal, GroundAt, Lowering};
use crate::blueprint::registry::{FieldArg, OrderKeys};
use crate::blueprint::schema::keys;
use crate::blueprint::{Color, Effect, Kind};
use crate::field::Field;
use crate::source::Report;

pub const KIND: KindInfo = KindInfo {
    outline_title: Some("Biomes"),
    constructor: Some(Constructor {
        returns: Returns::Weight,
        ..Constructor::new::<BiomeKeys>("Biomes, materials and paints", HELP)
    }),
    ..KindInfo::new("biome")
};

const HELP: &str =
    "A region with its own land, paint and plants. A later biome covers earlier ones, so weights never sum past 1.";

keys! {
    struct BiomeKeys as "loam.BiomeSpec" extends OrderKeys {
        /// A mask. By default everywhere.
        mask as "where": Option<FieldArg> = field().optional(),
        /// Its colour on maps of biomes.
        color: Option<Color> = color().optional(),
    }
}

#[derive(Clone, Debug)]
pub struct Biome {
    /// The full name, `mod:name`.
    pub name: String,
    /// From 0 to 1.
    pub weight: Field,
    pub color: Option<Color>,
}

impl Lowering<'_> {
    /// The biomes, and the field that tells which is the heaviest.
    pub fn biomes(&mut self) -> Result<(Vec<Biome>, Field), Report> {
        let mut biomes = Vec::new();
        for (position, id) in self.ids(Kind::Biome).into_iter().enumerate() {
            let weight = self.solve(|this| this.get(Goal::Weight(position, GroundAt::FINAL)))?;
            let declaration = &self.registry[id];
            self.effects.insert(id, Effect::Value(weight));
            biomes.push(Biome { name: declaration.name.clone(), weight, color: declaration.spec::<BiomeKeys>().color });
        }
        Ok((biomes, self.solve(|this| this.get(Goal::Heaviest(GroundAt::FINAL)))?))
    }

    /// What a biome would weigh if no later one covered it.
    fn claim(&mut self, position: usize, at: GroundAt) -> Attempt<Field> {
        let id = self.order[&Kind::Biome].ids[position];
        if self.is_muted(id) {
            return Ok(self.graph.constant(0.0));
        }
        Ok(self.mask(&self.registry[id].spec::<BiomeKeys>().mask, at)?.unwrap_or_else(|| self.graph.constant(1.0)))
    }

    pub fn unclaimed(&mut self, position: usize, at: GroundAt) -> Attempt<Field> {
        if position == self.order[&Kind::Biome].ids.len() {
            return Ok(self.graph.constant(1.0));
        }
        let left = self.get(Goal::Unclaimed(position + 1, at))?;
        let claim = self.claim(position, at)?;
        let spared = self.graph.sub(1.0, claim);
        Ok(self.graph.mul(left, spared))
    }

    pub fn weight(&mut self, position: usize, at: GroundAt) -> Attempt<Field> {
        let left = self.get(Goal::Unclaimed(position + 1, at))?;
        let claim = self.claim(position, at)?;
        Ok(self.graph.mul(left, claim))
    }

    /// The position of the heaviest biome, or -1 where all weigh nothing. Of equal weights the later wins.
    pub fn heaviest(&mut self, at: GroundAt) -> Attempt<Field> {
        let count = self.order[&Kind::Biome].ids.len();
        let weights = (0..count).map(|position| self.get(Goal::Weight(position, at))).collect::<Attempt<Vec<_>>>()?;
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
}

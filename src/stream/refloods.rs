//! Which pieces an edit has flooded or drained. They may lie far from the edit, so their stamps do not tell.

use crate::grid::Aabb;
use crate::mesh::PieceKey;
use crate::terrain::{COARSEST_FLOODED, Terrain};
use rustc_hash::FxHashMap;

/// A number for each piece, which changes when its flooded water does.
#[derive(Default)]
pub struct Refloods {
    numbers: FxHashMap<PieceKey, u64>,
    latest: u64,
}

impl Refloods {
    pub fn of(&self, key: PieceKey) -> u64 {
        self.numbers.get(&key).copied().unwrap_or(0)
    }

    /// Renumbers those of some pieces, given with their bounds, whose floods differ between two terrains of one load.
    pub fn note(&mut self, [earlier, later]: [&Terrain; 2], pieces: impl Iterator<Item = (PieceKey, Aabb)> + Clone) {
        let reaches = pieces.filter_map(|(key, bounds)| {
            let level = match key {
                PieceKey::Chunk(chunk) => chunk.level,
                PieceKey::Prisms(prisms) => prisms.patch.level,
                _ => return None,
            };
            let apron = f64::from(1 << level.min(COARSEST_FLOODED));
            (level <= COARSEST_FLOODED).then(|| (key, Aabb { min: bounds.min - apron, max: bounds.max + apron }))
        });
        let all = || reaches.clone().fold(Aabb::enclosing([]), |all, (_, reach)| all.union(reach));
        let changes = later.floods().changed_since(earlier, all);
        let Some(changed) = changes.iter().copied().reduce(Aabb::union) else { return };
        self.latest += 1;
        for (key, reach) in reaches.filter(|(_, reach)| reach.touches(&changed)) {
            if changes.iter().any(|change| change.touches(&reach)) {
                self.numbers.insert(key, self.latest);
            }
        }
    }

    /// Forgets the pieces that nothing holds any more.
    pub fn retain(&mut self, is_held: impl Fn(&PieceKey) -> bool) {
        self.numbers.retain(|key, _| is_held(key));
    }
}

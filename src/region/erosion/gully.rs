//! Gullies: the channels that each level of relief finds, and hands on to the next as lines.

use super::raster::{APRON, CORE, PIT, STRIDES, WIDTH};
use super::{chance, hash_of};
use glam::{I64Vec2, Vec2};

/// A gully's ends are whole multiples of one part in this many of a cell. Sums of them are then exact, so a gully is the
/// same in every raster.
const GRAIN: f32 = 16.0;

/// A straight piece of a channel that is too small for a river.
#[derive(Clone, Copy)]
pub struct Gully {
    /// In cells of its raster.
    pub ends: [Vec2; 2],
    /// In km².
    pub catchment: f32,
}

impl Gully {
    /// The gully that leaves a cell of a raster, unless that is a pit. It cuts the corners of the way that water takes
    /// from cell to cell.
    pub fn leaving(index: usize, ways: &[u32], hashes: &[u32], catchment: f32) -> Option<Self> {
        let next = |index: usize| index.wrapping_add_signed(STRIDES.get(ways[index] as usize).copied().unwrap_or(0));
        let end = |index: usize| {
            let [from, to] =
                [index, next(index)].map(|index| Vec2::new((index % WIDTH) as f32, (index / WIDTH) as f32));
            let jitter = Vec2::new(chance(hashes[index], 1), chance(hashes[index], 2)) - 0.5;
            snap(from.lerp(to, 0.25) - from + jitter * 0.5) + from
        };
        (ways[index] != PIT).then(|| Self { ends: [end(index), end(next(index))], catchment })
    }

    /// Its two halves in a raster of the next level, bent where they meet. That raster begins at `origin` of its level,
    /// which is `shift` cells from where this one's begins.
    pub fn halves(self, shift: Vec2, origin: I64Vec2, salt: u32) -> [Self; 2] {
        let [from, to] = self.ends.map(|end| 2.0 * end - shift);
        let place = origin * GRAIN as i64 + ((from + to) * GRAIN).as_i64vec2() + origin * GRAIN as i64;
        let bend = 0.5 * (chance(hash_of(place.x as u32, place.y as u32, salt), 0) - 0.5);
        let middle = from + snap((to - from) * 0.5 + (to - from).perp() * bend);
        [[from, middle], [middle, to]].map(|ends| Self { ends, ..self })
    }

    /// Whether it begins in its raster's core. Each gully is kept by the one tile in which it does.
    pub fn is_own(&self) -> bool {
        self.ends[0].min_element() >= APRON as f32 && self.ends[0].max_element() < (APRON + CORE) as f32
    }
}

fn snap(way: Vec2) -> Vec2 {
    (way * GRAIN).round() / GRAIN
}

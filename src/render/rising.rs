//! Flooded water as the device reads it. What an edit has just let in rises to its level, and does not pop in.

use crate::mesh::{Piece, Vertex};
use rustc_hash::FxHashSet;
use std::borrow::Cow;

/// How long new water takes to rise, in seconds. Mirrors `RISE_TIME` in shaders/render/water.wgsl.
pub const DURATION: f64 = 1.4;

/// The bits of the positions of some vertices.
pub type Positions = FxHashSet<[u32; 3]>;

/// The water of a piece, with its floods marked for the shader.
pub struct MarkedWater<'a> {
    pub vertices: Cow<'a, [Vertex]>,
    /// Where its floods have vertices.
    pub flooded: Positions,
    /// Whether any of those is to rise.
    pub rises: bool,
}

impl<'a> MarkedWater<'a> {
    /// A flood's vertex gets a normal of half the length. If it is new, given the floods of the piece that this one
    /// replaces, it also gets a negative depth. One that natural water shares is not new, so the two stay joined.
    pub fn of(piece: &'a Piece, before: Option<&Positions>) -> Self {
        let mut marked =
            Self { vertices: Cow::from(&piece.water.vertices), flooded: Positions::default(), rises: false };
        if piece.flooded == 0 {
            return marked;
        }
        let position = |vertex: &Vertex| vertex.position.to_array().map(f32::to_bits);
        let (natural, flooded) = marked.vertices.to_mut().split_at_mut(piece.water.vertices.len() - piece.flooded);
        let natural: Positions = natural.iter().filter(|_| before.is_some()).map(position).collect();
        for vertex in flooded {
            let position = position(vertex);
            vertex.normal[..3].iter_mut().for_each(|part| *part /= 2);
            if before.is_some_and(|before| !before.contains(&position) && !natural.contains(&position)) {
                vertex.normal[3] = -i8::MAX;
                marked.rises = true;
            }
            marked.flooded.insert(position);
        }
        marked
    }
}

//! How far each sample of a tile lies from the border of its material.
//!
//! Wherever two neighbours differ, bisection finds the border on the edge between them. The paints run there on
//! interpolated noises, so that samples no noise anew.

use super::{Samples, WIDTH};
use crate::field::{Axis, Leaf};
use crate::terrain::Volume;
use glam::Vec2;

const BISECTIONS: usize = 4;

/// An edge whose ends have different materials.
#[derive(Clone, Copy)]
struct Edge {
    from: usize,
    to: usize,
    /// How far along it the border is thought to lie, from 0 to 1.
    share: f32,
}

/// In texels, and at most 1.
pub(super) fn distances(samples: &Samples) -> Vec<f32> {
    let materials = &samples.materials;
    let mut edges = Vec::new();
    for from in 0..materials.len() {
        let along_x = (from % WIDTH < WIDTH - 1).then_some(from + 1);
        let along_z = Some(from + WIDTH).filter(|&to| to < materials.len());
        for to in [along_x, along_z].into_iter().flatten().filter(|&to| materials[to] != materials[from]) {
            edges.push(Edge { from, to, share: 0.5 });
        }
    }
    let mut stride = 0.25;
    for _ in 0..BISECTIONS {
        let found = paint_along(samples, &edges);
        for (edge, id) in edges.iter_mut().zip(found) {
            edge.share += if id as u16 == materials[edge.from].0 { stride } else { -stride };
        }
        stride /= 2.0;
    }

    // A straight border that cuts the axes at a and b is 1 / √(1/a² + 1/b²) away.
    let mut inverses = vec![Vec2::ZERO; materials.len()];
    for Edge { from, to, share } in edges {
        let axis = if to == from + 1 { Vec2::X } else { Vec2::Y };
        inverses[from] = inverses[from].max(axis / share);
        inverses[to] = inverses[to].max(axis / (1.0 - share));
    }
    inverses.into_iter().map(|inverse| inverse.length().max(1.0).recip()).collect()
}

/// The id of the material at each edge's share.
fn paint_along(samples: &Samples, edges: &[Edge]) -> Vec<f32> {
    let Samples { lattice, columns, relief, .. } = samples;
    let between = |row: &[f32], edge: &Edge| row[edge.from] + (row[edge.to] - row[edge.from]) * edge.share;
    let position = |edge: &Edge| {
        let [from, to] = [edge.from, edge.to].map(|end| lattice.position(lattice.cell(end)));
        from.lerp(to, edge.share.into())
    };
    let mut rows = columns.tape(Volume::Paint).run(edges.len(), &mut |leaf, first, out| {
        let edges = &edges[first..];
        let row = match leaf {
            Leaf::Position(Axis::Altitude, part) => {
                return part.fill(out, edges, |edge| between(&relief.heights, edge).into());
            }
            Leaf::Position(axis, part) => return part.fill(out, edges, |edge| position(edge)[axis as usize]),
            Leaf::Given(given) if relief.given(given).is_empty() => return out.fill(0.0),
            Leaf::Given(given) => relief.given(given),
            Leaf::Column(_) => columns.row(leaf),
        };
        out.iter_mut().zip(edges).for_each(|(out, edge)| *out = between(row, edge));
    });
    rows.swap_remove(0)
}

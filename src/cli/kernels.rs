//! `loam bench --kernels`: the noise and the mesher alone, on the work that `benches/peers` gives other crates.

use crate::field::{Axis, Graph, Leaf, NoiseSpec, Part, Tape, load_position};
use crate::grid::{ChunkKey, LAYER, SIDE, Space};
use crate::mesh::march::march;
use crate::terrain::Samples;
use glam::{IVec3, Vec4};
use serde_json::{Value, json};
use std::{hint::black_box, time::Instant};

const OCTAVES: u32 = 3;

pub fn measure() -> Value {
    let (mesher_ns, triangles) = mesher();
    json!({ "simplex_ns": simplex(), "mesher_ns": mesher_ns, "triangles": triangles })
}

/// The least time of many tries, in nanoseconds.
fn best(mut work: impl FnMut()) -> f64 {
    let once = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64() * 1e9
    };
    (0..500).map(once).fold(f64::MAX, f64::min)
}

/// The time for one octave of one sample, through a whole tape.
fn simplex() -> f64 {
    let mut graph = Graph::new(Space::Flat);
    let noise = graph.noise3(&NoiseSpec { octaves: OCTAVES, ..NoiseSpec::new(48.0, 1) });
    let tape = Tape::new(&graph, &[noise]);
    let lattice = ChunkKey { level: 0, index: IVec3::new(2, 0, -1) }.samples();
    let points: Vec<_> =
        (0..lattice.count()).map(|index| Space::Flat.point(lattice.position(lattice.cell(index)))).collect();
    let row = |axis: Axis, part: Part| {
        let mut row = vec![0.0; points.len()];
        load_position(&points, Leaf::Position(axis, part), &mut row);
        row
    };
    let rows = Axis::ALL.map(|axis| Part::ALL.map(|part| row(axis, part)));
    let time = best(|| {
        black_box(tape.run(points.len(), &mut |leaf, first, out| {
            let Leaf::Position(axis, part) = leaf else { return };
            out.copy_from_slice(&rows[axis as usize][part as usize][first..][..out.len()]);
        }));
    });
    time / f64::from(OCTAVES) / points.len() as f64
}

/// The time from one chunk's bare densities to triangles with normals, and how many there are.
fn mesher() -> (f64, usize) {
    Samples::with_scratch(|samples| {
        for (index, density) in samples.density.iter_mut().enumerate() {
            let [x, y, z] = [index % SIDE, index / LAYER, index / SIDE % SIDE].map(|cell| cell as f32 - 1.0);
            *density = 16.0 + 9.0 * (x / 7.0).sin() * (z / 5.0).cos() - y;
        }
        let mut triangles = 0;
        let time = best(|| {
            // The generator has the signs already. The peer does not, so finding them counts here too.
            for (signs, row) in samples.solid.0.iter_mut().zip(black_box(&samples.density).as_chunks::<SIDE>().0) {
                let four = |x: usize| u64::from(Vec4::from_slice(&row[x..]).cmpgt(Vec4::ZERO).bitmask()) << x;
                *signs = (0..SIDE - 4).step_by(4).fold(four(SIDE - 4), |signs, x| signs | four(x));
            }
            triangles = black_box(march(samples, 1.0)).0.triangles();
        });
        (time, triangles)
    })
}

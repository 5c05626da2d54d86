//! The work of `loam bench --kernels`, done by the fastest crates for each job. It prints the same JSON.

use fast_surface_nets::ndshape::{ConstShape, ConstShape3u32};
use fast_surface_nets::{SurfaceNetsBuffer, surface_nets};
use quick_noise::{BatchNoise, Fbm, Grid, Simplex};
use std::{hint::black_box, time::Instant};

const SIDE: usize = 34;
const OCTAVES: usize = 3;
type Shape = ConstShape3u32<{ SIDE as u32 }, { SIDE as u32 }, { SIDE as u32 }>;

/// The least time of many tries, in nanoseconds.
fn best(mut work: impl FnMut()) -> f64 {
    let once = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64() * 1e9
    };
    (0..500).map(once).fold(f64::MAX, f64::min)
}

fn main() {
    let mut values = vec![0.0; SIDE.pow(3)];
    let simplex = best(|| {
        let grid = Grid::<3>::new(SIDE, SIDE, SIDE).sample_position(black_box(64.0), 0.0, -32.0);
        let noise = BatchNoise::<3, Fbm, Simplex>::builder(grid.x_iter(), grid.y_iter(), grid.z_iter());
        noise.seed(1).frequency(1.0 / 48.0).octaves(OCTAVES).fill(black_box(&mut values));
    });

    for (index, distance) in (0..).zip(&mut values) {
        let [x, y, z] = Shape::delinearize(index).map(|cell| cell as f32);
        *distance = y - 16.0 - 9.0 * (x / 7.0).sin() * (z / 5.0).cos();
    }
    let mut mesh = SurfaceNetsBuffer::default();
    let mesher = best(|| surface_nets(black_box(&values), &Shape {}, [0; 3], [SIDE as u32 - 1; 3], &mut mesh));

    let (simplex, triangles) = (simplex / (OCTAVES * values.len()) as f64, mesh.indices.len() / 3);
    println!(r#"{{"simplex_ns": {simplex:.3}, "mesher_ns": {mesher:.0}, "triangles": {triangles}}}"#);
}

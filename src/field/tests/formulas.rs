//! Each operation against its plain definition.

use super::*;
use crate::grid::Space;

/// The field that `build` makes of `loam.x`, at each of `xs`.
fn along_x(build: impl FnOnce(&mut Graph, Field) -> Field, xs: &[f64]) -> Vec<f32> {
    let mut graph = Graph::new(Space::Flat);
    let x = graph.input(Input::X);
    let field = build(&mut graph, x);
    Tape::new(&graph, &[field]).sample(&xs.iter().map(|&x| at(x, 0.0, 0.0)).collect::<Vec<_>>()).concat()
}

fn assert_near(value: f32, exact: f64, tolerance: f64, what: impl std::fmt::Debug) {
    assert!((f64::from(value) - exact).abs() <= tolerance * exact.abs().max(1.0), "{what:?}: {value}, not {exact}");
}

#[test]
fn elementary_functions_match_double_precision() {
    assert_eq!([Unary::Sin, Unary::Cos, Unary::Exp].map(|op| op.apply(0.0)), [0.0, 1.0, 1.0]);
    let mut random = Rng::with_seed(1);
    for _ in 0..20_000 {
        let [a, b] = [(); 2].map(|()| (random.f32() - 0.5) * 2f32.powi(random.i32(-4..6)));
        let x = f64::from(a);
        let y = f64::from(b);
        assert_near(Unary::Sin.apply(a * 1024.0), (x * 1024.0).sin(), 1e-6, ("sin", a));
        assert_near(Unary::Cos.apply(a * 1024.0), (x * 1024.0).cos(), 1e-6, ("cos", a));
        assert_near(Unary::Exp.apply(a), x.exp(), 3e-6, ("exp", a));
        assert_near(Binary::Atan2.apply(a, b), x.atan2(y), 1e-6, ("atan2", a, b));
        assert_near(Binary::Pow.apply(a.abs(), b), x.abs().powf(y).min(1e30), 2e-5, ("pow", a, b));
        assert_near(Binary::Rem.apply(a, b), x - (x / y).floor() * y, 1e-6, ("rem", a, b));
    }
}

#[test]
fn what_is_undefined_is_zero() {
    use Binary::*;
    let cases =
        [(Div, 1.0, 0.0), (Div, 0.0, 0.0), (Rem, 5.0, 0.0), (Pow, -8.0, 0.5), (Pow, 0.0, -1.0), (Pow, 0.0, 2.5)];
    for (op, a, b) in cases {
        assert_eq!(op.apply(a, b), 0.0, "{op:?} of {a} and {b}");
    }
    assert_eq!(Unary::Sqrt.apply(-4.0), 0.0);
    assert_eq!([Pow.apply(0.0, 0.0), Pow.apply(-2.0, 3.0), Pow.apply(-2.0, 2.0)], [1.0, -8.0, 4.0]);
    assert_eq!([Rem.apply(-1.0, 3.0), Rem.apply(1.0, -3.0), Rem.apply(6.0, 3.0)], [2.0, -2.0, 0.0]);
    assert_eq!(along_x(|graph, x| graph.binary(Pow, x, -3.0), &[0.0, -2.0]), [0.0, -0.125]);
}

#[test]
fn masks_are_a_half_at_the_threshold() {
    let xs = [7.0, 8.0, 9.0, 10.0, 11.0, 12.0];
    assert_eq!(along_x(|graph, x| graph.above(x, 10.0, 0.0), &xs), [0.0, 0.0, 0.0, 0.5, 1.0, 1.0]);
    assert_eq!(along_x(|graph, x| graph.below(x, 10.0, 4.0), &xs), [1.0, 1.0, 0.84375, 0.5, 0.15625, 0.0]);
    assert_eq!(along_x(|graph, x| graph.between(x, 8.0, 11.0, 2.0), &xs), [0.0, 0.5, 1.0, 1.0, 0.5, 0.0]);
    assert_eq!(along_x(|graph, x| graph.between(x, 9.5, f32::INFINITY, 0.0), &xs), [0.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
}

#[test]
fn curves_and_terraces_pass_through_their_points() {
    let curve = |graph: &mut Graph, x| {
        let points = [(0.0, 10.0), (2.0, 20.0), (6.0, 0.0)].map(|(input, output)| (input, graph.constant(output)));
        graph.curve(x, &points)
    };
    assert_eq!(along_x(curve, &[-5.0, 1.0, 2.0, 3.0, 9.0]), [10.0, 15.0, 20.0, 15.0, 0.0]);
    let xs = [-3.5, 0.5, 2.0, 2.5, 4.0];
    assert_eq!(along_x(|graph, x| graph.terrace(x, 4.0, 0.0), &xs), xs.map(|x| x as f32));
    assert_eq!(along_x(|graph, x| graph.terrace(x, 4.0, 0.5), &xs), [-4.0, 0.0, 2.0, 3.0, 4.0]);
    assert_eq!(along_x(|graph, x| graph.smooth_min(x, 0.0, 2.0), &[-3.0, 0.0, 3.0]), [-3.0, -0.5, 0.0]);
}

#[test]
fn a_warp_reads_the_field_at_the_moved_position_exactly() {
    let spec = NoiseSpec { octaves: 3, ..NoiseSpec::new(20.0, 1) };
    let xs = [0.0, -1023.75, 1e7 + 0.125];
    for offset in [0.5, -3000.25, 1e6] {
        let warped = |graph: &mut Graph, _| {
            let noise = graph.noise3(&spec);
            let x = Some(graph.constant(offset));
            graph.warp(noise, Offset { x, ..Offset::default() })
        };
        assert_eq!(along_x(warped, &xs), along_x(|graph, _| graph.noise3(&spec), &xs.map(|x| x + f64::from(offset))));
    }
}

#[test]
fn coarse_interpolates_trilinearly() {
    let mut graph = Graph::new(Space::Flat);
    let noise = graph.noise3(&NoiseSpec::new(9.0, 1));
    let coarse = graph.coarse(noise, [4, 8, 2]);
    let noise = Tape::new(&graph, &[noise]);
    let coarse = Tape::new(&graph, &[coarse]);
    let mut random = Rng::with_seed(2);
    let steps = DVec3::new(4.0, 8.0, 2.0);
    let positions = [(); 600].map(|()| DVec3::from_array([(); 3].map(|()| f64::from(random.i8(..)) / 8.0)));
    let points = positions.map(|position| Space::Flat.point(position));
    for (position, &value) in positions.iter().zip(&coarse.sample(&points)[0]) {
        let share = |corner: i32| {
            let corner =
                (position / steps).floor() + glam::IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2).as_dvec3();
            let weight = (1.0 - (position / steps - corner).abs()).element_product();
            weight * f64::from(noise.sample_at(Space::Flat.point(corner * steps))[0])
        };
        assert_near(value, (0..8).map(share).sum(), 1e-6, position);
    }
}

#[test]
fn slopes_are_in_degrees_on_both_shapes() {
    assert_near(along_x(|graph, x| graph.steepness(x), &[5.0])[0], 45.0, 1e-6, "a ramp");
    let ceiling = |graph: &mut Graph, _| {
        let altitude = graph.input(Input::Altitude);
        graph.slope(altitude)
    };
    assert_near(along_x(ceiling, &[5.0])[0], 180.0, 1e-6, "a ceiling");

    let space = Space::Globe { radius: 500.0 };
    let mut graph = Graph::new(space);
    let [y, latitude, longitude] = [Input::Y, Input::Latitude, Input::Longitude].map(|input| graph.input(input));
    let steepness = graph.steepness(y);
    let values = Tape::new(&graph, &[latitude, longitude, steepness]).sample_at(space.locate([60.0, -135.0]));
    for (value, exact) in values.into_iter().zip([60.0, -135.0, 0.5f64.atan().to_degrees()]) {
        assert_near(value, exact, 1e-4, "on a globe");
    }
}

#[test]
fn equal_subexpressions_are_shared_and_constants_folded() {
    let mut graph = Graph::new(Space::Flat);
    let [first, second] = [(); 2].map(|()| {
        let noise = graph.noise2(&NoiseSpec::new(50.0, 1));
        let six = graph.mul(2.0, 3.0);
        graph.mul(noise, six)
    });
    assert_eq!(first, second);
    assert_eq!(graph.add(first, 0.0), first);
    // Four leaves, the noise, the six and the product.
    assert_eq!(Tape::new(&graph, &[first, second]).steps.len(), 7);
}

#[test]
fn a_long_chain_needs_few_registers() {
    let mut graph = Graph::new(Space::Flat);
    let x = graph.input(Input::X);
    let terms: Vec<_> = (0..20_000).map(|term| graph.max(x, term as f32 % 2.0 - term as f32)).collect();
    let sum = terms.into_iter().fold(x, |sum, term| graph.add(term, sum));
    let tape = Tape::new(&graph, &[sum]);
    assert!(tape.registers <= 4, "{} registers", tape.registers);
    assert_eq!(tape.sample_at(at(2.0, 0.0, 0.0)), [40_002.0]);
}

#[test]
fn copies_that_double_fill_the_graph_and_stop() {
    let mut graph = Graph::new(Space::Flat);
    let mut field = graph.noise3(&NoiseSpec::new(50.0, 1));
    for round in 0..200 {
        let x = Some(graph.constant(0.5));
        field = graph.warp(field, Offset { x, ..Offset::default() });
        field = graph.coarse(field, [2 << (round % 2); 3]);
    }
    assert!(graph.is_full());
}

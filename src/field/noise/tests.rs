use crate::field::tests::{at, noise_kinds};
use crate::field::{CellOutput, Fractal, Graph, Interval, NoiseKind, NoiseSpec, Tape};
use crate::grid::{Point, Space};

fn tape(spec: &NoiseSpec, dimensions: usize) -> Tape {
    let mut graph = Graph::new(Space::Flat);
    let noise = if dimensions == 2 { graph.noise2(spec) } else { graph.noise3(spec) };
    Tape::new(&graph, &[noise])
}

fn cloud(count: usize) -> Vec<Point> {
    let mut random = fastrand::Rng::with_seed(7);
    let mut metres = || random.f64() * 4000.0 - 2000.0;
    (0..count).map(|_| at(metres(), metres(), metres())).collect()
}

/// A slanting line of points a centimetre apart.
fn line(start: f64) -> Vec<Point> {
    (0..20_000).map(|step| f64::from(step) / 100.0).map(|t| at(start + t * 0.8, t * 0.36, -start + t * 0.48)).collect()
}

#[test]
fn one_octave_uses_nearly_all_of_its_range_evenly() {
    for kind in [NoiseKind::Simplex, NoiseKind::Perlin, NoiseKind::Value, NoiseKind::Cellular(CellOutput::Value)] {
        for dimensions in [2, 3] {
            let values =
                tape(&NoiseSpec { kind, ..NoiseSpec::new(7.0, 1) }, dimensions).sample(&cloud(50_000)).concat();
            let Interval { low, high } = Interval::around(&values);
            assert!((-1.0..-0.9).contains(&low) || low == -1.0, "{kind:?} {dimensions}D reaches down to {low}");
            assert!((0.9..=1.0).contains(&high), "{kind:?} {dimensions}D reaches up to {high}");
            let mean = values.iter().sum::<f32>() / values.len() as f32;
            assert!(mean.abs() < 0.01, "{kind:?} {dimensions}D has mean {mean}");
        }
    }
}

#[test]
fn noise_is_as_smooth_ten_thousand_kilometres_out() {
    for kind in noise_kinds().filter(|&kind| kind != NoiseKind::Cellular(CellOutput::Value)) {
        for dimensions in [2, 3] {
            let tape = tape(&NoiseSpec { kind, ..NoiseSpec::new(10.0, 2) }, dimensions);
            // Each line crosses the border between two sectors.
            for start in [-80.0, 9_999_280.0] {
                let values = tape.sample(&line(start)).concat();
                let steps: Vec<_> = values.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect();
                let jumps = steps.iter().filter(|&&step| step > 0.012).count();
                let flats = steps.iter().filter(|&&step| step == 0.0).count();
                assert!(jumps == 0 && flats < 200, "{kind:?} {dimensions}D at {start}: {jumps} jumps, {flats} flats");
            }
        }
    }
}

#[test]
fn scale_is_metres_per_cell() {
    for scale in [0.25, 600.0, 2e6] {
        let spec = NoiseSpec { kind: NoiseKind::Cellular(CellOutput::Value), ..NoiseSpec::new(scale, 3) };
        let side = 12.0 * scale;
        let points: Vec<_> = (0..10_000).map(|i| at(f64::from(i % 100), 0.0, f64::from(i / 100))).collect();
        let points: Vec<_> = points.iter().map(|point| Point { foot: point.foot * side / 100.0, ..*point }).collect();
        let cells: std::collections::BTreeSet<_> =
            tape(&spec, 2).sample(&points)[0].iter().map(|v| v.to_bits()).collect();
        assert!((144..=196).contains(&cells.len()), "{} cells in a square 12 wide, at scale {scale}", cells.len());
    }
}

#[test]
fn cellular_distances_are_in_metres() {
    for output in [CellOutput::Distance, CellOutput::Edge] {
        let spec = NoiseSpec { kind: NoiseKind::Cellular(output), ..NoiseSpec::new(40.0, 4) };
        let points = cloud(200);
        let sample = |x: f64, z: f64| {
            let moved: Vec<_> = points.iter().map(|point| at(point.foot.x + x, 0.0, point.foot.z + z)).collect();
            tape(&spec, 2).sample(&moved).concat()
        };
        let here = sample(0.0, 0.0);
        let east = sample(0.125, 0.0);
        let south = sample(0.0, 0.125);
        let gradient = |i: usize| (east[i] - here[i]).hypot(south[i] - here[i]) * 8.0;
        assert!((0..200).filter(|&i| (gradient(i) - 1.0).abs() < 0.03).count() > 185, "{output:?}");
    }
}

#[test]
fn a_fractal_is_its_shaped_octaves_over_their_weights() {
    let points = cloud(500);
    let sample =
        |fractal, octaves| tape(&NoiseSpec { fractal, octaves, ..NoiseSpec::new(90.0, 5) }, 2).sample(&points).concat();
    let first = sample(Fractal::Fbm, 1);
    let both = sample(Fractal::Fbm, 2);
    let ridged = sample(Fractal::Ridged, 2);
    let billow = sample(Fractal::Billow, 2);
    for i in 0..points.len() {
        let second = (both[i] * 1.5 - first[i]) * 2.0;
        let expected = (1.0 - 2.0 * first[i].abs() + 0.5 * (1.0 - 2.0 * second.abs())) / 1.5;
        assert!((ridged[i] - expected).abs() < 1e-5 && (billow[i] + expected).abs() < 1e-5);
    }
}

#[test]
fn seeds_and_distant_places_are_unrelated() {
    let points = cloud(20_000);
    let sample = |seed, x: f64| {
        let moved: Vec<_> = points.iter().map(|point| at(point.foot.x + x, 0.0, point.foot.z)).collect();
        tape(&NoiseSpec::new(4.0, seed), 2).sample(&moved).concat()
    };
    for other in [sample(2, 0.0), sample(1, 1024.0), sample(1, 3.0 * 4_194_304.0)] {
        let product: f32 = sample(1, 0.0).iter().zip(other).map(|(a, b)| a * b).sum();
        assert!((product / points.len() as f32).abs() < 0.015);
    }
}

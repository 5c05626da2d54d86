//! What holds for every graph.

use super::*;
use crate::grid::{Lattice, Space};
use glam::IVec3;

/// A run of near neighbours, then points far apart, all on `space`.
fn points(space: Space, random: &mut Rng) -> Vec<Point> {
    let mut anywhere = |reach: f64| DVec3::from_array([(); 3].map(|()| (random.f64() - 0.5) * reach));
    let centre = anywhere(2000.0);
    let positions = (0..300).map(|index| if index < 256 { centre + anywhere(20.0) } else { anywhere(2e7) });
    positions.map(|position| space.point(position)).collect()
}

fn bits(rows: Vec<Vec<f32>>) -> Vec<u32> {
    rows.concat().iter().map(|value| value.to_bits()).collect()
}

fn random_case(seed: u64) -> (Graph, Vec<Field>, Vec<Point>) {
    let mut random = Rng::with_seed(seed);
    let mut graph = Graph::new(if seed % 4 == 3 { Space::Globe { radius: 700.0 } } else { Space::Flat });
    let fields = random_fields(&mut graph, &mut random, 30);
    let points = points(graph.space(), &mut random);
    (graph, fields, points)
}

#[test]
fn every_simd_level_equals_the_scalar_path_bit_for_bit() {
    let levels = SimdLevel::available();
    let never: Vec<_> = SimdLevel::NAMES.iter().filter(|&&name| levels.iter().all(|run| run.name() != name)).collect();
    println!("this CPU cannot run: {never:?}");
    for seed in 0..40 {
        let (graph, fields, points) = random_case(seed);
        let run = |level| bits(Tape::new(&graph, &fields).at_level(level).sample(&points));
        let oracle = run(SimdLevel::SCALAR);
        for &level in &levels[1..] {
            assert!(run(level) == oracle, "{} differs on graph {seed}", level.name());
        }
    }
}

#[test]
fn a_sample_depends_on_its_position_alone() {
    for seed in 0..30 {
        let (graph, fields, points) = random_case(seed);
        let together = Tape::new(&graph, &fields).sample(&points);
        for (&field, row) in fields.iter().zip(together) {
            let alone = Tape::new(&graph, &[field]);
            for index in [0, 100, 255, 299] {
                assert_eq!(alone.sample_at(points[index])[0].to_bits(), row[index].to_bits(), "graph {seed}");
            }
        }
    }
}

#[test]
fn samples_are_finite_and_within_their_range() {
    for seed in 0..200 {
        let (graph, fields, points) = random_case(seed);
        for (&field, row) in fields.iter().zip(Tape::new(&graph, &fields).sample(&points)) {
            let range = graph.range(field);
            let stray = row.iter().find(|value| !value.is_finite() || !range.contains(**value));
            assert_eq!(stray, None, "graph {seed}: {:?} in {range:?}", graph.node(field).op);
        }
    }
}

#[test]
fn bounds_in_one_box_are_those_of_a_batch_of_one() {
    for seed in 0..100 {
        let (graph, fields, _) = random_case(seed);
        let metres = Interval::new(seed as f32 - 50.0, 2.0 * seed as f32);
        for tape in fields.iter().map(|&field| Tape::new(&graph, &[field])) {
            assert_eq!(tape.bounds_in_one(|_| metres), tape.bounds(1, &mut |_, out| out[0] = metres)[0]);
        }
    }
}

#[test]
fn samples_lie_within_their_block_s_bounds() {
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let mut graph = Graph::new(Space::Flat);
        let step = 1 << random.u8(..3);
        let origin = IVec3::new([0, -1000, 312_500][random.usize(..3)], random.i32(-3..3), random.i32(-9..9)) * 32;
        let blocks = Blocks::new(Lattice { origin, step: 4 * step, size: IVec3::splat(3) });
        let samples = Lattice { origin, step, size: IVec3::splat(9) };
        let points: Vec<_> =
            (0..samples.count()).map(|i| Space::Flat.point(samples.position(samples.cell(i)))).collect();
        for field in random_fields(&mut graph, &mut random, 16) {
            let tape = Tape::new(&graph, &[field]);
            let bounds = tape.block_bounds(&blocks, &mut |leaf, _| panic!("{leaf:?} was never cut"));
            for (index, &value) in tape.sample(&points)[0].iter().enumerate() {
                let bounds = bounds.output[blocks.firsts().index((samples.cell(index) / 4).min(IVec3::ONE))];
                assert!(bounds.contains(value), "graph {seed}: {value} of {:?} in {bounds:?}", graph.node(field).op);
            }
        }
    }
}

/// How many samples an estimate was asked about, and how many it was sure of.
#[derive(Debug, Default)]
struct Sureness {
    sure: usize,
    all: usize,
}

impl Sureness {
    fn count(&mut self, is_sure: bool) {
        self.sure += usize::from(is_sure);
        self.all += 1;
    }
}

/// An estimate that was never sure would pass too, so this also counts how often it is. Over all random fields that is
/// only a sixth, and says little. Seven in ten of them read a noise that has no approximation here (in two dimensions,
/// cellular, warped, or too fine for the blocks), and are hardly ever sure. Others are constant, and sure for nothing.
/// The count that tests the approximations is of the fields that have some, and no noise without one.
#[test]
fn an_estimate_is_never_sure_of_a_wrong_sign() {
    let mut overall = Sureness::default();
    let mut approximated = Sureness::default();
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let mut graph = Graph::new(Space::Flat);
        let step = 1 << random.u8(..3);
        let origin = IVec3::new([0, -1000, 312_500][random.usize(..3)], random.i32(-3..3), random.i32(-9..9)) * 32;
        let blocks = Blocks::new(Lattice { origin, step: 4 * step, size: IVec3::splat(3) });
        let point = |strip: &Strip, x: i32| {
            Space::Flat.point((origin + IVec3::new(x, strip.y.into(), strip.z.into()) * step).as_dvec3())
        };
        let along = |strips: &[Strip]| -> Vec<_> {
            strips.iter().flat_map(|strip| (0..8).map(move |x| point(strip, x))).collect()
        };
        let strips: Vec<_> = (0..81).map(|row| Strip { x: 0, y: row / 9, z: row % 9 }).collect();
        let points = along(&strips);
        let hull = |leaf| {
            let mut values = vec![0.0; points.len()];
            load_position(&points, leaf, &mut values);
            Interval::around(&values)
        };
        for field in random_fields(&mut graph, &mut random, 16) {
            // Less one of its own values, so that its sign changes here.
            let level = Tape::new(&graph, &[field]).sample_at(points[random.usize(..points.len())])[0];
            let field = graph.sub(field, level);
            let tape = Tape::new(&graph, &[field]);
            let bounds = tape.block_bounds(&blocks, &mut |leaf, _| panic!("{leaf:?} was never cut"));
            let found = bounds.estimate_signs(&Shortcuts::default(), &strips, &hull, &mut |leaf, strips, out| {
                load_position(&along(&strips[..out.len() / 8]), leaf, out);
            });
            let costly: Vec<_> = (0..tape.steps.len()).filter(|&index| tape.steps[index].is_costly()).collect();
            let is_approximated =
                !costly.is_empty() && costly.iter().all(|&index| !bounds.approximation(index).terms.is_empty());
            for (index, &value) in tape.sample(&points)[0].iter().enumerate() {
                let signs = found[index / 8];
                let [above, not_above] = [signs.above, signs.not_above].map(|bits| bits >> (index % 8) & 1 == 1);
                assert!(if value > 0.0 { !not_above } else { !above }, "graph {seed}: {value} is {signs:?}");
                overall.count(above || not_above);
                if is_approximated {
                    approximated.count(above || not_above);
                }
            }
        }
    }
    assert!(overall.sure > overall.all / 7, "{overall:?}");
    assert!(approximated.all > overall.all / 10 && approximated.sure > approximated.all / 3, "{approximated:?}");
}

#[test]
fn block_bounds_on_a_wide_noise_are_tight() {
    let mut graph = Graph::new(Space::Flat);
    let noise = graph.noise3(&NoiseSpec::new(64.0, 1));
    let blocks = Blocks::new(Lattice { origin: IVec3::ZERO, step: 4, size: IVec3::splat(9) });
    let bounds = Tape::new(&graph, &[noise]).block_bounds(&blocks, &mut |_, _| {}).output;
    assert!(bounds.iter().map(|block| block.high - block.low).sum::<f32>() / 512.0 < 0.45);
}

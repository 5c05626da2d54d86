use super::basin::Finder;
use super::lattice::Lattice;
use super::raster::{BORDER, CORE};
use super::relief::KEPT;
use super::*;
use crate::field::{Input, NoiseSpec, Tape};
use crate::grid::{Aabb, Chart, Point, Space};
use crate::region::Ending;
use glam::{DVec3, I64Vec2};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// An erosion, with what keeps its store alive.
struct World {
    graph: Graph,
    spec: ErosionSpec,
    erosion: Arc<Erosion>,
    _store: Arc<Store>,
}

/// Islands and mountains of about `scale` metres, with a fall of 1 in 8.
fn mountains(graph: &mut Graph, scale: f64, seed: u64) -> Field {
    let noise = graph.noise2(&NoiseSpec { octaves: 7, ..NoiseSpec::new(scale, seed) });
    let raised = graph.add(noise, 0.3);
    graph.mul(raised, scale as f32 / 8.0)
}

fn world(
    space: Space,
    land: impl FnOnce(&mut Graph) -> Field,
    change: impl FnOnce(&mut Graph, &mut ErosionSpec),
) -> World {
    let mut graph = Graph::new(space);
    let [strength, rain, talus] = [1.0, 1.0, 45.0].map(|value| graph.constant(value));
    let height = land(&mut graph);
    let mut spec =
        ErosionSpec { height, strength, rain, talus, lakes: 0.5, cell: 256.0, sea_level: Some(0.0), seed: 1 };
    change(&mut graph, &mut spec);
    let store = Arc::default();
    World { erosion: Erosion::new(&mut graph, &store, &spec), graph, spec, _store: store }
}

#[test]
fn neighbouring_tiles_agree_bit_for_bit_where_they_overlap() {
    for (space, metres) in [(Space::Flat, 0.0), (Space::Flat, 1e7), (Space::Globe { radius: 9000.0 }, 5000.0)] {
        let world = world(space, |graph| mountains(graph, 9000.0, 2), |_, spec| spec.sea_level = Some(-300.0));
        let erosion = &world.erosion;
        for level in 1..=erosion.finest_level() {
            let tile = I64Vec2::splat((metres / erosion.cell(level)) as i64 / CORE as i64);
            let relief = |tile| erosion.relief(Chart::new(space, 0), level, tile);
            let first = relief(tile);
            for (next, stride) in [(relief(tile + I64Vec2::X), [1, KEPT]), (relief(tile + I64Vec2::Y), [KEPT, 1])] {
                for index in (0..2 * BORDER).flat_map(|a| (0..KEPT).map(move |b| a * stride[0] + b * stride[1])) {
                    assert_eq!(first.cells[index + CORE * stride[0]], next.cells[index], "level {level} in {space:?}");
                }
            }
            assert!(first.cells.iter().any(|cell| cell.change.abs() > 1.0));
        }
    }
}

/// The level to which water fills each node of a lattice, by a plain priority flood from the sea.
fn flooded(lattice: &Lattice, heights: &[f32]) -> Vec<f32> {
    let mut levels = vec![f32::NAN; heights.len()];
    // The bits of floats that are not negative sort as the floats do.
    let seas = (0..heights.len()).filter(|&node| heights[node] < 0.0);
    let mut heap: BinaryHeap<_> = seas.map(|node| Reverse((0, node))).collect();
    while let Some(Reverse((bits, node))) = heap.pop() {
        if levels[node].is_nan() {
            levels[node] = f32::from_bits(bits);
            for next in lattice.neighbours(lattice.node(node as u32)).map(|next| next as usize) {
                heap.extend(heights.get(next).map(|height| Reverse((height.max(levels[node]).to_bits(), next))));
            }
        }
    }
    levels
}

#[test]
fn full_lakes_stand_where_a_flood_of_the_whole_area_leaves_them() {
    let mut lakes = 0;
    for (seed, space) in
        [Space::Flat, Space::Flat, Space::Flat, Space::Globe { radius: 12_000.0 }].into_iter().enumerate()
    {
        let world = world(
            space,
            |graph| mountains(graph, 7000.0, seed as u64),
            |graph, spec| {
                spec.strength = graph.constant(0.0);
                spec.lakes = 1.0;
            },
        );
        let erosion = &world.erosion;
        let lattice = Lattice::under(erosion.nodes, &Aabb::around(DVec3::ZERO, DVec3::splat(36_000.0)));
        let heights = erosion.node_heights(&lattice);
        let levels = flooded(&lattice, &heights);
        let mut finder = Finder::new(erosion);
        for (number, node) in lattice
            .numbers()
            .map(|number| lattice.node(number))
            .enumerate()
            .filter(|&(_, node)| erosion.middle(node).length() < 16_000.0)
        {
            let expected = (levels[number] > heights[number] && heights[number] >= 0.0).then_some(levels[number]);
            assert_eq!(finder.find(node).and_then(|(_, node)| node.lake), expected, "seed {seed}, {node:?}");
            lakes += usize::from(expected.is_some());
        }
    }
    assert!(lakes > 400, "only {lakes} nodes were under lakes");
}

/// Follows the rivers near some places, and gives how many ended in the sea and how many in a lake.
fn follow_rivers(world: &World, centre: DVec3) -> [usize; 2] {
    let space = world.graph.space();
    let rivers = world.erosion.rivers(0.0);
    let heights = Tape::new(&world.graph, &[world.spec.height]);
    let mut random = fastrand::Rng::with_seed(1);
    let mut endings = [0, 0];
    for _ in 0..40 {
        let from = space.project(centre + (DVec3::from([(); 3].map(|()| random.f64())) - 0.5) * 20_000.0);
        let Some((course, ending)) = rivers.downstream(from, 2000.0) else { continue };
        for pair in course.windows(2) {
            assert!(pair[1].level <= pair[0].level && pair[1].catchment >= pair[0].catchment, "{pair:?}");
            assert!(pair[0].foot.distance(pair[1].foot) < world.erosion.nodes.side / 2.0, "{pair:?}");
        }
        let mouth = course[course.len() - 1];
        if ending == Ending::Sea {
            let bed = heights.sample_at(Point { foot: mouth.foot, altitude: 0.0 })[0];
            assert!(Some(mouth.level) == world.spec.sea_level && bed < mouth.level, "{mouth:?} over {bed}");
        } else {
            let ponds = rivers.ponds(&Aabb::around(mouth.foot, DVec3::ZERO));
            let holds = |pond: &crate::region::Pond| pond.centre.distance(mouth.foot) < pond.radius.into();
            assert!(ponds.iter().any(|pond| holds(pond) && pond.level == mouth.level), "{mouth:?}");
        }
        endings[usize::from(ending == Ending::Lake)] += 1;
    }
    endings
}

#[test]
fn rivers_only_descend_and_reach_the_sea_or_a_lake() {
    for seed in 0..12 {
        let space = if seed % 4 == 3 { Space::Globe { radius: [300.0, 20_000.0, 6e6][seed / 4] } } else { Space::Flat };
        let has_sea = seed % 3 > 0;
        let world = world(
            space,
            |graph| mountains(graph, space.curvature_radius().min(12_000.0), seed as u64),
            |graph, spec| {
                let patches = graph.noise2(&NoiseSpec::new(3000.0, 5));
                spec.strength = [graph.constant(1.0), graph.constant(0.0), patches][seed / 4];
                spec.lakes = (seed % 5) as f32 / 4.0;
                spec.sea_level = has_sea.then_some(0.0);
            },
        );
        // These are the corner of a province, and of a globe's cube.
        let centre = if space == Space::Flat { DVec3::splat(65_536.0) } else { space.project(DVec3::ONE) };
        let [sea, lake] = follow_rivers(&world, centre);
        assert!(if has_sea { sea > 10 } else { sea == 0 && lake > 10 }, "seed {seed}: {sea} and {lake}");
    }
}

#[test]
fn land_with_no_valleys_to_find_is_still_sound() {
    let lands: [fn(&mut Graph) -> Field; 5] = [
        |graph| graph.constant(7.0),
        |graph| {
            let x = graph.input(Input::X);
            graph.mul(x, 0.05)
        },
        |graph| {
            let noise = mountains(graph, 6000.0, 1);
            graph.terrace(noise, 90.0, 1.0)
        },
        |graph| {
            let noise = graph.noise2(&NoiseSpec { octaves: 14, gain: 1.0, ..NoiseSpec::new(16_000.0, 1) });
            graph.mul(noise, 900.0)
        },
        |graph| {
            let noise = graph.noise2(&NoiseSpec::new(3000.0, 1));
            graph.mul(noise, 1e30)
        },
    ];
    for (number, land) in lands.into_iter().enumerate() {
        let mut world = world(Space::Flat, land, |_, spec| spec.sea_level = None);
        assert!(follow_rivers(&world, DVec3::ZERO)[1] > 20, "land {number}");
        let fields = ErosionFields::new(&mut world.graph, &world.erosion, &world.spec);
        let ErosionFields { ground, catchment, cut, sediment, wetness, above_river } = fields;
        let fields = [ground, catchment, cut, sediment, wetness, above_river];
        let points: Vec<_> =
            (0..900).map(|at| Space::Flat.locate([at % 30, at / 30].map(|it| f64::from(it) * 31.0))).collect();
        for (field, values) in fields.into_iter().zip(Tape::new(&world.graph, &fields).sample(&points)) {
            assert!(values.iter().all(|&value| world.graph.range(field).contains(value)), "land {number}");
        }
    }
    let drowned = world(Space::Flat, |graph| graph.constant(-9.0), |_, _| ());
    assert_eq!(follow_rivers(&drowned, DVec3::ZERO), [0, 0]);
}

#[test]
fn land_keeps_its_bits_where_there_is_no_strength() {
    let strength = |graph: &mut Graph, spec: &mut ErosionSpec| {
        let x = graph.input(Input::X);
        spec.strength = graph.above(x, 500.0, 1000.0);
        spec.sea_level = None;
    };
    let mut world = world(Space::Flat, |graph| mountains(graph, 9000.0, 4), strength);
    let fields = ErosionFields::new(&mut world.graph, &world.erosion, &world.spec);
    let points: Vec<_> = (-200..200).map(|step| Space::Flat.locate([f64::from(step) * 10.0, 77.0])).collect();
    let rows =
        Tape::new(&world.graph, &[world.spec.height, fields.ground, fields.cut, fields.sediment]).sample(&points);
    assert_eq!(rows[0][..=200], rows[1][..=200]);
    assert!((300..400).any(|at| rows[0][at] - rows[1][at] > 20.0));
    let balances =
        |at: usize| (rows[0][at] - rows[2][at] + rows[3][at] - rows[1][at]).abs() < 0.01 && rows[2][at] >= 0.0;
    assert!((0..400).all(balances));
}

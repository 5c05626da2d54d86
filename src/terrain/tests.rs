use super::*;
use crate::field::tests::{at, random_fields};
use crate::field::{Field, Graph, Input};
use crate::grid::ChunkKey;
use crate::region::Product;
use glam::IVec3;

/// The unedited world that some Lua describes.
pub fn terrain(lua: &str) -> Terrain {
    Terrain::new(crate::lua::blueprint(lua), Edits::default())
}

/// An empty world with another density.
pub fn with_density(density: impl FnOnce(&mut Graph) -> Field) -> Terrain {
    let mut blueprint = Arc::into_inner(crate::lua::blueprint("")).unwrap();
    blueprint.density = density(&mut blueprint.graph);
    blueprint.depth = blueprint.density;
    Terrain::new(Arc::new(blueprint), Edits::default())
}

pub const HILLS: &str = include_str!("../../benches/workloads/hills.lua");
pub const CAVES: &str = include_str!("../../benches/workloads/caves.lua");

fn name(terrain: &Terrain, material: MaterialId) -> &str {
    terrain.material_name(material).rsplit(':').next().unwrap()
}

#[test]
fn pruned_equals_unpruned_on_random_graphs() {
    let mut mixed = 0;
    for seed in 0..120 {
        let mut random = fastrand::Rng::with_seed(seed);
        let terrain = with_density(|graph| {
            let fields = random_fields(graph, &mut random, 14);
            let lumps = graph.mul(fields[13], 9.0);
            let altitude = graph.input(Input::Altitude);
            let ground = graph.sub(lumps, altitude);
            graph.min(ground, fields[if seed % 2 == 0 { 12 } else { 0 }])
        });
        let index = IVec3::new([0, -7, 312_500][random.usize(..3)], random.i32(-1..1), random.i32(-50..50));
        let key = ChunkKey { level: [0, 0, 1, 3][random.usize(..4)], index };
        let voxels = terrain.generator().voxels(key);
        assert!(*voxels == generate::generate_unpruned(&terrain, key), "graph {seed}");
        mixed += usize::from(matches!(*voxels, Voxels::Mixed(_)));
    }
    assert!(mixed > 40, "only {mixed} chunks had a surface");
}

#[test]
fn bounds_skip_most_of_the_benchmark_worlds_and_change_nothing() {
    for (lua, most) in [(HILLS.to_owned(), 0.05), (format!("{HILLS}{CAVES}"), 0.11)] {
        let terrain = terrain(&lua);
        let mut sampled = 0;
        for chunk in 0..32 {
            let key = ChunkKey { level: 0, index: IVec3::new(chunk / 4 * 3, chunk % 4 - 2, 1) };
            assert!(*terrain.generator().voxels(key) == generate::generate_unpruned(&terrain, key));
            let columns = terrain.generator().columns(key);
            let blocks = prune::blocks(key);
            let signs = prune::Pruner::new(columns.tape(Volume::Density), &columns, key, &blocks).signs();
            sampled += signs.doubtful.numbers().len() as u32;
        }
        let share = f64::from(sampled) / 32.0 / 33f64.powi(3);
        assert!(share < most, "{share} of the samples were in doubt");
    }
}

#[test]
fn a_saddle_in_a_huge_coarse_cell_is_not_pruned_wrongly() {
    let terrain = terrain(
        "loam.world { ground = false }
        loam.layer('a', { density = ((loam.x - 944) * 1.66 * (loam.y - 688) * (loam.z - 464)):coarse(1024) })",
    );
    let key = ChunkKey { level: 0, index: IVec3::new(29, 21, 14) };
    assert!(
        matches!(*terrain.generator().voxels(key), Voxels::Mixed(_))
            && *terrain.generator().voxels(key) == generate::generate_unpruned(&terrain, key)
    );
}

#[test]
fn the_least_density_stays_solid_in_a_coarse_chunk() {
    let terrain = with_density(|graph| {
        let altitude = graph.input(Input::Altitude);
        let below = graph.sub(9.0, altitude);
        graph.min(below, f32::from_bits(1))
    });
    let key = ChunkKey { level: 2, index: IVec3::ZERO };
    let under_the_surface = key.samples().index(IVec3::new(5, 3, 5));
    assert!(terrain.generator().with_samples(key, |samples| samples.density[under_the_surface]) > Some(0.0));
}

#[test]
fn a_chunk_holds_any_number_of_materials() {
    let terrain = terrain(
        r##"for i = 0, 255 do
          loam.material("m" .. i, { color = "#808080" })
          local stripe = loam.x % 16 + loam.z % 16 * 16
          loam.paint("p" .. i, { material = "m" .. i, where = stripe:between(i - 0.5, i + 0.5) })
        end
        loam.layer("floor", { height = 4.5 })"##,
    );
    let key = ChunkKey { level: 0, index: IVec3::ZERO };
    let checked = terrain.generator().with_samples(key, |samples| {
        for (x, z) in (0..32).flat_map(|x| (0..32).map(move |z| (x, z))) {
            let material = samples.surface_samples[key.samples().index(IVec3::new(x, 4, z) + 1)].material;
            assert_eq!(name(&terrain, material), format!("m{}", x % 16 + z % 16 * 16));
        }
    });
    assert!(checked.is_some(), "the floor is in this chunk");
}

#[test]
fn kept_voxels_mesh_as_fresh_ones_do() {
    use crate::mesh::{Backend, Cpu, PieceKey};
    let terrain = terrain(&format!("{HILLS}{CAVES}"));
    let keys: Vec<_> = (-2..2).map(|y| PieceKey::Chunk(ChunkKey { level: 0, index: IVec3::new(3, y, 1) })).collect();
    let fresh = Cpu.ground(&terrain, &keys);
    let kept = Cpu.ground(&terrain, &keys);
    assert!(fresh == kept && fresh.iter().any(|mesh| mesh.triangles() > 1000));
    assert_eq!(terrain.store().computed(Product::Densities), 4);
}

#[test]
fn a_change_of_colour_generates_nothing() {
    let key = ChunkKey { level: 0, index: IVec3::ZERO };
    let store = Arc::<Store>::default();
    let generated_by = |lua: &str| {
        let request = crate::lua::Request { store: store.clone(), ..crate::lua::Request::from_text(lua) };
        Terrain::new(crate::lua::load(&request).result.unwrap().blueprint, Edits::default()).generator().voxels(key);
        store.computed(Product::Densities)
    };
    assert_eq!(generated_by(HILLS), 1);
    assert_eq!(generated_by(&HILLS.replace("#5c9e3a", "#ff0000")), 1);
    assert_eq!(generated_by(&HILLS.replace("* 36", "* 37")), 2);
    assert_eq!(generated_by(HILLS), 2);
}

/// Features that reach only so far: lakes round sites, rings, and a house that reads the ground at its own middle.
const FEATURES: &str = "
    loam.world { sea_level = 0 }
    loam.layer('hills', { height = 9 + loam.noise2('hills', { scale = 300, octaves = 2 }) * 20 })
    for i = 1, 2 do
      loam.river('river' .. i, { scale = 900 + i, level = i * 4 - 4, bed = 'sand' })
      loam.path('path' .. i, { scale = 500 + i, material = 'gravel' })
      local tarns = loam.sites('tarns' .. i, { spacing = 500 })
      loam.layer('basins' .. i, { height = tarns.distance:below(45, 50) * -9 })
      loam.water('tarns' .. i, { level = tarns:at(loam.ground) + 4, where = tarns.distance:below(60) })
    end
    local above = loam.altitude - loam.ground:warp { x = 19 - loam.x, z = -loam.z }
    loam.layer('house', { fill = (9 - (loam.x - 19):abs()):min(6 - above:abs()):max(-100), material = 'plaster' })";

#[test]
fn restricted_tapes_give_what_the_whole_formulas_do() {
    use crate::field::{Tape, load_position};
    let mut random = fastrand::Rng::with_seed(1);
    for shape in ["", "loam.world { shape = 'globe', radius = 700 }"] {
        let terrain = terrain(&format!("{FEATURES}\n{shape}"));
        let Blueprint { graph, density, waters, fields, .. } = &**terrain.blueprint();
        let water_fields = waters.iter().flat_map(|water| [water.level, water.floor, water.extent]);
        let whole = Tape::new(graph, &[*density, fields["slope"]].into_iter().chain(water_fields).collect::<Vec<_>>());
        let mut shortened = 0;
        let mut wet = 0;
        for round in 0..300 {
            let mut within = |reach: f64| (DVec3::new(random.f64(), random.f64(), random.f64()) * 2.0 - 1.0) * reach;
            let centre = terrain.space().point(within(900.0)).foot;
            let point = |_| terrain.space().point(centre + within([0.0, 3.0, 20.0, 150.0][round % 4]));
            let points: Vec<_> = (0..16).map(point).collect();
            let expected = whole.run(16, &mut |leaf, first, out| load_position(&points[first..], leaf, out));
            assert_eq!(whole.sample(&points), expected);

            let columns = Columns::through(terrain.program(), &points, 0.0, None);
            let spots: Vec<_> = (0..16).map(|column| Spot { column, altitude: points[column].altitude }).collect();
            assert_eq!(columns.sample(Volume::Density, &spots), expected[0]);
            let feet = crate::grid::Aabb::enclosing(points.iter().map(|point| point.foot));
            let restricted = local_program::LocalProgram::new(terrain.program(), feet, 0.0, |_| false).ground.tape;
            shortened += usize::from(2 * restricted.steps.len() < terrain.program().columns.steps.len());
            for (water, [levels, floors, extents]) in terrain.water_columns(&columns).zip(expected[2..].as_chunks().0) {
                let has_edge = extents.iter().any(|&extent| (extent > 0.0) != (extents[0] > 0.0));
                for (column, found) in (0..16).map(|column| (column, water.at(column))) {
                    assert!(if has_edge {
                        found.extent == extents[column]
                    } else {
                        (found.extent > 0.0) == (extents[0] > 0.0)
                    });
                    assert!(
                        !(has_edge || found.extent > 0.0)
                            || (found.level, found.floor) == (levels[column], floors[column])
                    );
                }
                wet += usize::from(has_edge);
            }
        }
        assert!(shortened > 150 && wet > 20, "{shortened} shortened, {wet} at an edge of water");
    }
}

#[test]
fn lakes_that_are_far_away_cost_a_query_no_contour_and_no_level() {
    let work = |lua: &str| {
        let terrain = terrain(&lua.replace("spacing = 500", "spacing = 5000"));
        assert!(terrain.query().surface(terrain.space().locate([5037.0, 4211.0])).is_some());
        [Product::Contours, Product::SiteValues].map(|product| terrain.store().computed(product))
    };
    let [contours, levels] = work(&FEATURES.replace("loam.water(", "-- ("));
    assert!(contours > 0 && levels == 0);
    assert_eq!(work(FEATURES), [contours, 0]);
}

#[test]
fn the_surface_is_the_topmost_crossing_of_a_plain_scan() {
    let terrain = terrain(&format!("{HILLS}{CAVES}"));
    let points: Vec<_> = (0..300).map(|step| at(f64::from(step) * 3.7, 0.0, 1e7)).collect();
    let crossings = terrain.query().cast_columns(&points).crossings(crate::field::Interval::new(-80.0, 80.0));
    for (column, (point, hit)) in points.iter().zip(terrain.query().surfaces(&points)).enumerate() {
        let scan: Vec<_> = (-80..=80).map(|y| point.foot.with_y(y.into())).collect();
        let densities = terrain.query().densities(&scan);
        let hit = hit.unwrap();
        let top = densities.iter().rposition(|&density| density > 0.0).unwrap();
        assert!((scan[top].y..=scan[top].y + 1.0).contains(&hit.altitude));
        assert!(terrain.query().densities(&[hit.at])[0].abs() < 5e-3);
        let changes = densities.windows(2).filter(|pair| (pair[0] > 0.0) != (pair[1] > 0.0)).count();
        assert_eq!(crossings.iter().filter(|crossing| crossing.spot.column == column).count(), changes);
    }
}

#[test]
fn queries_describe_a_ramp() {
    let terrain =
        terrain(&format!("{}\nloam.layer('ramp', {{ height = loam.x * 0.5 }})", HILLS.replace("loam.layer", "--")));
    let hit = terrain.query().surface(at(10.5, 0.0, 3.0)).unwrap();
    assert_eq!((hit.at, name(&terrain, hit.material)), (DVec3::new(10.5, 5.25, 3.0), "grass"));
    assert!((hit.slope - 26.565).abs() < 0.01 && hit.normal.abs_diff_eq(glam::Vec3::new(-0.447, 0.894, 0.0), 1e-3));

    let material = |y| terrain.query().material(DVec3::new(0.0, y, 0.0)).map(|material| name(&terrain, material));
    assert_eq!([0.1, -1.4, -3.0, -4.1].map(material), [None, Some("grass"), Some("dirt"), Some("stone")]);

    let ray = |reach| terrain.query().raycast(DVec3::new(0.0, 50.0, 0.0), DVec3::X * 3.0, reach).map(|hit| hit.at.x);
    assert_eq!((ray(99.9), ray(100.1), ray(f64::INFINITY)), (None, Some(100.0), Some(100.0)));
    assert_eq!(terrain.query().raycast(DVec3::Y, DVec3::Y, f64::INFINITY), None);
}

#[test]
fn the_start_is_dry_and_level() {
    let terrain = terrain("loam.world { sea_level = 0 } loam.layer('isle', { height = (loam.x - 300):clamp(-9, 9) })");
    let spawn = terrain.query().spawn();
    assert!(spawn.x > 309.0 && spawn.length() < 600.0 && spawn.y == 9.0, "{spawn}");
}

use crate::edit::tests::history;
use crate::edit::{Brush, Decoder, Edit, Shape, upright};
use crate::grid::{Point, Space};
use crate::region::Product;
use crate::terrain::Terrain;
use crate::terrain::tests::terrain;
use fastrand::Rng;
use glam::{DVec3, IVec2, IVec3};
use rustc_hash::{FxHashMap, FxHashSet};

/// For each shape, Lua that gives the locals `x` and `z`: about the metres east and south of the coordinates (0, 0).
/// Three of a globe's patches meet near there.
pub const SHAPES: [&str; 2] = [
    "loam.world { altitude = { -60, 60 } } local x, z = loam.x, loam.z",
    "loam.world { shape = 'globe', radius = 900, altitude = { -60, 60 } }
    local x, z = loam.longitude * 15.708, loam.latitude * -15.708",
];

/// A plain at 4 m, with a sea 6 m deep to the west of x = -6.
pub fn coast(shape: &str, level: f32) -> Terrain {
    terrain(&format!(
        "{shape} loam.world {{ sea_level = {level} }} loam.layer('coast', {{ height = (x + 6):clamp(-6, 4) }})"
    ))
}

/// The position at some metres east, up and south.
pub fn at(terrain: &Terrain, [x, y, z]: [f64; 3]) -> DVec3 {
    let space = terrain.space();
    let origin = space.position(space.locate([0.0; 2]));
    let way = upright(space, origin).as_dmat3() * DVec3::new(x, 0.0, z);
    let foot = space.along(origin, way.normalize_or(DVec3::X), way.length());
    space.position(Point { foot, altitude: y })
}

pub fn block(terrain: &Terrain, centre: [f64; 3], size: [f64; 3]) -> Brush {
    Brush::with_size(Shape::Box, at(terrain, centre), size.into()).unwrap()
}

/// Flooding digs along z = 0, from one x to another, 5 m wide and 12 m tall, with their floor at some altitude.
pub fn channel(terrain: &Terrain, [from, to]: [f64; 2], floor: f64) -> Vec<Edit> {
    let count = ((to - from) / 20.0).ceil();
    let length = (to - from) / count;
    let part = |n| block(terrain, [from + (f64::from(n) + 0.5) * length, floor + 6.0, 0.0], [length + 0.5, 12.0, 5.0]);
    (0..count as i32).map(|number| Edit::Dig(part(number).flooding(true))).collect()
}

pub fn edited(terrain: &Terrain, edits: impl IntoIterator<Item = Edit>) -> Terrain {
    terrain.with_edits(history(terrain.space(), edits).edits().clone())
}

fn is_wet(terrain: &Terrain, place: [f64; 3]) -> bool {
    terrain.query().water_at(at(terrain, place)).is_some()
}

fn level(terrain: &Terrain, x: f64, z: f64) -> Option<f32> {
    terrain.query().water_level(terrain.space().point(at(terrain, [x, 0.0, z])))
}

/// A cell, by the millimetres of its position.
fn name(position: DVec3) -> IVec3 {
    (position * 1000.0).round().as_ivec3()
}

/// The cells that share a face with one.
fn neighbours(terrain: &Terrain, cell: DVec3) -> Vec<DVec3> {
    let up = terrain.space().up(cell);
    let beside = terrain.cells().neighbourhood(cell).map(|(_, beside)| beside);
    let mut all = beside.unwrap_or_else(|| [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z].map(|it| cell + it).into());
    all.extend([cell + up, cell - up].map(|it| centre(terrain, it)));
    all
}

fn centre(terrain: &Terrain, position: DVec3) -> DVec3 {
    terrain.cells().neighbourhood(position).map_or(position.round(), |(centre, _)| centre)
}

/// The plain flood fill, cell by cell, under a sea that lies just over a whole metre. It gives the cells of air under
/// that level that are not the sea's, within a ball, and whether each is flooded.
fn plain_fill(terrain: &Terrain, brushes: &[Brush], middle: DVec3, radius: f64) -> Vec<(DVec3, bool)> {
    let space = terrain.space();
    let level = f64::from(terrain.blueprint().world.sea_level.unwrap());
    let mut cells = vec![centre(terrain, middle)];
    let mut numbers = FxHashMap::from_iter([(name(cells[0]), 0)]);
    let mut links = Vec::new();
    while let Some(&cell) = cells.get(links.len()) {
        let is_near = |it: &DVec3| it.distance(middle) < radius && (-14.0..level).contains(&space.point(*it).altitude);
        let near = neighbours(terrain, cell).into_iter().filter(is_near).map(|other| {
            *numbers.entry(name(other)).or_insert_with(|| {
                cells.push(other);
                cells.len() - 1
            })
        });
        links.push(near.collect::<Vec<_>>());
    }
    let points: Vec<_> = cells.iter().map(|&cell| space.point(cell)).collect();
    let solid = terrain.query().are_solid(&cells);
    let beds = terrain.river_beds(&points);
    let is_sea = |cell: usize| !solid[cell] && points[cell].altitude >= f64::from(beds[cell]);
    let is_dry = |cell: usize| !solid[cell] && !is_sea(cell);
    let is_dug = |cell: usize| brushes.iter().any(|brush| brush.sdf(space)(cells[cell]) <= 0.0);
    let is_inlet = |&cell: &usize| is_dry(cell) && links[cell].iter().any(|&other| is_sea(other)) && is_dug(cell);
    let mut open: Vec<_> = (0..cells.len()).filter(is_inlet).collect();
    let mut flooded: FxHashSet<_> = open.iter().copied().collect();
    while let Some(cell) = open.pop() {
        open.extend(links[cell].iter().filter(|&&other| is_dry(other) && flooded.insert(other)));
    }
    (0..cells.len()).filter(|&cell| is_dry(cell)).map(|cell| (cells[cell], flooded.contains(&cell))).collect()
}

#[test]
fn floods_equal_a_plain_flood_fill_in_any_order() {
    let mut counts = [0; 2];
    for (seed, shape) in (0..8).zip(SHAPES.iter().cycle()) {
        let mut random = Rng::with_seed(seed);
        // A cliff, so that no water is too shallow to cover a sample, with caves behind it.
        let land = terrain(&format!(
            "{shape} loam.world {{ sea_level = 0.01 }} loam.layer('coast', {{ height = x:above(-6.5) * 9.5 - 5.3 }})
            local room = 14 - (x^2 + (loam.altitude + 4)^2 * 3 + z^2):sqrt()
            loam.layer('caves', {{ carve = ((loam.noise3('caves{seed}', {{ scale = 9 }}) - 0.25) * 9):min(room) }})"
        ));
        let mut brush = |size: f64| {
            let place = [random.f64() * 22.0 - 10.0, random.f64() * 7.0 - 6.0, random.f64() * 18.0 - 9.0];
            let size = DVec3::new(random.f64(), random.f64(), random.f64()) * size + 2.0;
            let brush = Brush::with_size(Shape::IN_HAND[random.usize(..3)], at(&land, place), size).unwrap();
            brush.turned(random.f64() * 360.0).unwrap().flooding(random.u8(..4) > 0)
        };
        let mut digs: Vec<_> = (0..22).map(|_| brush(5.0)).collect();
        let dams: Vec<_> = (0..4).map(|_| Edit::Build(brush(6.0), None)).collect();
        let dug = |digs: &[Brush]| edited(&land, digs.iter().copied().map(Edit::Dig).chain(dams.clone()));
        let flooding: Vec<_> = digs.iter().copied().filter(Brush::floods).collect();
        let expected = plain_fill(&dug(&digs), &flooding, at(&land, [0.0, -3.0, 0.0]), 24.0);
        for _ in 0..2 {
            // What the store keeps of earlier floods must not show.
            for count in (1..digs.len()).step_by(7) {
                is_wet(&dug(&digs[..count]), [0.0, -2.0, 0.0]);
            }
            let world = dug(&digs);
            for &(cell, is_flooded) in &expected {
                let found = world.query().flood_at(land.space().point(cell)).map(|(_, level)| level);
                assert_eq!(found, is_flooded.then_some(0.01), "world {seed}, at {cell}");
                counts[usize::from(is_flooded)] += 1;
            }
            random.shuffle(&mut digs);
        }
    }
    assert!(counts.iter().all(|&count| count > 2000), "{counts:?}");
}

#[test]
fn a_channel_fills_a_dam_drains_it_and_a_dry_dig_lets_nothing_in() {
    for shape in SHAPES {
        let land = coast(shape, 0.0);
        let pit = Edit::Dig(block(&land, [30.0, 0.0, 0.0], [9.0, 16.0, 9.0]));
        let mut steps = history(land.space(), [pit].into_iter().chain(channel(&land, [-12.0, 28.0], -2.2)));
        let now = |steps: &crate::edit::History| land.with_edits(steps.edits().clone());
        let wet = |world: &Terrain| [[5.0, -1.0, 0.0], [31.0, -6.5, 0.0]].map(|place| is_wet(world, place));
        let flooded = now(&steps);
        assert_eq!(wet(&flooded), [true, true]);
        assert_eq!([0.0, 9.0].map(|z| level(&flooded, 15.0, z)), [Some(0.0), None]);
        let substances = [-4.0, -1.0, 1.0].map(|y| flooded.query().substance(at(&land, [5.0, y, 0.0])) == "water");
        assert_eq!(substances, [false, true, false]);
        assert!(flooded.query().unedited().water_at(at(&land, [5.0, -1.0, 0.0])).is_none());

        let mut decoder = Decoder::new(land.space());
        decoder.decode(&steps.edits().encode(0..steps.edits().len())).unwrap();
        assert_eq!(wet(&coast(shape, 0.0).with_edits(decoder.edits)), [true, true]);

        steps.begin_step();
        steps.push(Edit::Build(block(&land, [12.0, 0.0, 0.0], [3.0, 8.0, 9.0]), None)).unwrap();
        assert_eq!(wet(&now(&steps)), [true, false]);
        for expected in [[true, true], [true, false], [false, false]] {
            steps.undo();
            assert_eq!(wet(&now(&steps)), expected);
        }

        let dry = Edit::Dig(block(&land, [0.0; 3], [30.0, 9.0, 5.0]));
        let beside = Edit::Dig(block(&land, [10.0, 0.0, 0.0], [4.0, 9.0, 9.0]).flooding(true));
        assert_eq!(wet(&edited(&land, [dry, beside])), [false, false]);
        let flattened = Edit::Flatten(block(&land, [0.0, -2.2, 0.0], [30.0, 14.0, 5.0]).flooding(true), None);
        assert_eq!(wet(&edited(&land, [flattened])), [true, false]);
    }
}

#[test]
fn water_runs_at_least_128_m_and_then_ends() {
    for shape in SHAPES {
        let land = coast(shape, 0.0);
        let world = edited(&land, channel(&land, [-12.0, 268.0], -2.2));
        assert_eq!([60.0, 122.0, 240.0].map(|x| is_wet(&world, [x, -1.0, 0.0])), [true, true, false]);
    }
}

#[test]
fn water_ends_sooner_in_a_maze_of_caves_and_takes_the_nearest_of_each_storey() {
    for (storeys, reaches_far) in [(3, true), (12, false)] {
        // Each storey is 2 m tall and lies 4 m under the last. The first has its middle at -12.5 m.
        let land = terrain(&format!(
            "loam.world {{ sea_level = 0, altitude = {{ -62, 30 }} }}
            loam.layer('pond', {{ height = ((loam.x^2 + loam.z^2):sqrt() - 8):clamp(-3, 4) }})
            for storey = 1, {storeys} do
              loam.layer('storey' .. storey, {{ carve = 1 - (loam.altitude + 8.5 + 4 * storey):abs() }})
            end"
        ));
        let world = edited(&land, [Edit::Dig(block(&land, [3.0, -30.0, 3.0], [3.0, 60.0, 3.0]).flooding(true))]);
        for altitude in [-12.5, -8.5 - 4.0 * f64::from(storeys)] {
            let wet = [40.0, 90.0].map(|way| is_wet(&world, [way, altitude, way]));
            assert_eq!(wet, [true, reaches_far], "{storeys} storeys, at {altitude} m");
        }
    }
}

#[test]
fn water_crosses_a_sill_between_two_samples() {
    let land = coast(SHAPES[0], 0.8);
    let pit = Edit::Dig(block(&land, [10.0, 0.0, 0.0], [6.0, 10.0, 6.0]));
    let behind = |sill| edited(&land, channel(&land, [-12.0, 8.0], sill).into_iter().chain([pit.clone()]));
    assert_eq!([0.5, 0.9].map(|sill| is_wet(&behind(sill), [11.0, -3.0, 0.0])), [true, false]);
    assert_eq!([0.4, 0.7, 0.9].map(|y| is_wet(&behind(0.5), [2.3, y, 0.4])), [false, true, false]);
}

#[test]
fn lava_runs_down_a_shaft_and_along_a_cave() {
    for shape in SHAPES {
        let land = terrain(&format!(
            "{shape} loam.material('rock', {{}}) loam.material('lava', {{ color = '#f40', glow = 1 }})
            local r = (x^2 + z^2):sqrt()
            loam.layer('crater', {{ height = (r - 8):clamp(-3, 4) }})
            loam.layer('cave', {{ carve = (3 - ((loam.altitude + 40)^2 + z^2):sqrt()):min(40 - x:abs()) }})
            loam.water('lava', {{ level = 0, where = r:below(16), material = 'lava' }})"
        ));
        let world = edited(&land, [Edit::Dig(block(&land, [0.0, -20.0, 0.0], [3.0, 40.0, 3.0]).flooding(true))]);
        let far = at(&land, [30.0, -40.0, 0.0]);
        assert_eq!([&land, &world].map(|it| it.query().substance(far).ends_with("lava")), [false, true]);
        assert_eq!(world.query().water_color_at(far).unwrap().0, [0xff, 0x44, 0]);
    }
}

#[test]
fn open_land_fills_if_it_holds_the_water_and_stays_dry_if_it_drains() {
    let brook = "loam.water('brook', { level = -8, where = ((x - 60)^2 + z^2):sqrt():below(9) })
        loam.layer('bed', { height = ((x - 60)^2 + z^2):sqrt():below(8) * -10 })";
    let bowl = "(((x - 40)^2 + z^2):sqrt() - 20):clamp(-15, 3)";
    for shape in SHAPES {
        for (beyond, more, fills) in [(bowl, "", true), ("(20 - x):min(3)", "", false), ("-2", brook, false)] {
            let land = terrain(&format!(
                "{shape} local west, east = x:below(0), x:above(18)
                loam.layer('land', {{ height = west * -4 + east * {beyond} + (1 - west - east) * 3 }})
                loam.water('lake', {{ level = 0, where = ((x + 20)^2 + z^2):sqrt():below(30) + x:below(4) }}) {more}"
            ));
            let world = edited(&land, channel(&land, [-8.0, 32.0], -2.2));
            assert_eq!([14.0, 38.0].map(|x| is_wet(&world, [x, -1.0, 0.0])), [true, fills], "{beyond}");
        }
    }
}

#[test]
fn a_cut_along_a_river_follows_its_fall_and_a_channel_keeps_the_level_of_its_mouth() {
    let land = terrain(
        "loam.layer('slope', { height = 10 - loam.z * 0.06 })
        loam.river('river', { through = { { 0, -200 }, { 0, 200 } }, width = 6, depth = 2 })",
    );
    let cut = Edit::Dig(block(&land, [6.0, 10.0, 0.0], [8.0, 12.0, 80.0]).flooding(true));
    let world = edited(&land, [cut].into_iter().chain(channel(&land, [8.0, 48.0], 5.0)));
    for z in [-36.0, -17.0, 0.0, 5.0, 31.0, 36.0] {
        let river = level(&land, 0.0, z).unwrap();
        assert_eq!(level(&world, 0.0, z), Some(river));
        assert!((level(&world, 8.0, z).unwrap() - river).abs() < 0.15, "at z = {z}");
    }
    assert!((level(&world, 45.0, 0.0).unwrap() - level(&land, 0.0, 0.0).unwrap()).abs() < 0.15);
    assert_eq!([45.0, 70.0].map(|z| level(&world, 8.0, z)), [None; 2]);
}

#[test]
fn where_two_waters_meet_the_higher_counts() {
    let land = terrain(
        "loam.world { sea_level = 0 } loam.layer('land', { height = 6 - loam.x:abs():above(12) * 10 })
        loam.water('lake', { level = 3, where = loam.x:above(5) })",
    );
    let world = edited(&land, channel(&land, [-16.0, 16.0], -2.2));
    assert_eq!([-20.0, -8.0, 8.0].map(|x| level(&world, x, 0.0)), [Some(0.0), Some(3.0), Some(3.0)]);
}

#[test]
fn digs_far_from_water_or_from_a_flood_fill_nothing() {
    let land = coast(SHAPES[0], 0.0);
    let pit = |IVec2 { x, y }| Edit::Dig(block(&land, [x.into(), 2.0, y.into()], [4.0; 3]).flooding(true));
    let pits = (0..50).map(|number| pit(IVec2::new(70 + number % 7 * 9, number / 7 * 9)));
    assert!(!is_wet(&edited(&land, pits.clone()), [70.0, 1.0, 0.0]));
    assert_eq!(land.store().computed(Product::FloodBlock), 0);
    let flooded = channel(&land, [-12.0, 8.0], -2.2);
    assert!(is_wet(&edited(&land, flooded.clone()), [5.0, -1.0, 0.0]));
    let fills = land.store().computed(Product::Flood);
    assert!(is_wet(&edited(&land, flooded.into_iter().chain(pits)), [5.0, -1.0, 0.0]));
    assert_eq!(land.store().computed(Product::Flood), fills);
}

#[test]
fn tiles_share_out_a_globes_columns() {
    let cells = crate::grid::Cells::of(Space::Globe { radius: 60.0 });
    let tiling = cells.tiling();
    let area = super::Disc { centre: DVec3::ZERO, radius: 100.0 };
    let mut count = 0;
    for tile in tiling.roots(area).into_iter().flat_map(super::Tile::children) {
        for local in crate::terrain::HexColumns::locals().filter(|&local| tiling.owns(tile, local)) {
            assert_eq!(tiling.tile(tile.column(local)), tile);
            count += 1;
        }
    }
    assert_eq!(count, 10 * 64 * 64 + 2);
}

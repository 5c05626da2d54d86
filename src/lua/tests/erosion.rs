//! Erosion as a mod sees it: its landforms, its rivers, its fields and its mistakes.

use super::*;
use crate::edit::Edits;
use crate::grid::Point;
use crate::region::{Ending, Product, Store};
use crate::terrain::Terrain;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const RANGES: &str = include_str!("../../../benches/workloads/ranges.lua");
const ERODED: &str = include_str!("../../../benches/workloads/eroded.lua");
const HILLS: &str = "
    loam.world { sea_level = 0 }
    loam.layer('hills', { height = (loam.noise2('hills', { scale = 5000, octaves = 6 }) + 0.5) * 500 })\n";

fn terrain_of(texts: &[(&str, &str)], seed: u64) -> Terrain {
    Terrain::new(loaded(&Request { seed, ..mods(texts) }).blueprint, Edits::default())
}

/// The ground on a square grid, row by row.
fn heights(terrain: &Terrain, corner: [f64; 2], pitch: f64, side: usize) -> Vec<f32> {
    let point = |at: usize| {
        terrain.space().locate([0, 1].map(|axis| corner[axis] + pitch * [at % side, at / side][axis] as f64))
    };
    let tape = Tape::new(&terrain.blueprint().graph, &[terrain.blueprint().ground]);
    tape.sample(&(0..side * side).map(point).collect::<Vec<_>>()).remove(0)
}

/// The side of the grids whose landforms are measured, and their pitch in metres.
const SIDE: usize = 160;
const PITCH: f32 = 64.0;

/// The mean depth of hollows, and the concavity: the power of the catchment by which the median slope falls.
fn landforms(heights: &[f32]) -> [f32; 2] {
    let neighbours = |at: usize| {
        let ways = (0..9).filter(|&way| way != 4).map(move |way| [at % SIDE + way % 3, at / SIDE + way / 3]);
        ways.filter(|&[x, y]| (1..=SIDE).contains(&x) && (1..=SIDE).contains(&y)).map(|[x, y]| (y - 1) * SIDE + x - 1)
    };
    let entry = |level: f32, at: usize| Reverse((level.max(0.0).to_bits(), at));
    let edge = (0..heights.len()).filter(|&at| neighbours(at).count() < 8 || heights[at] < 0.0);
    let mut heap: BinaryHeap<_> = edge.map(|at| entry(heights[at], at)).collect();
    let mut levels = vec![f32::NAN; heights.len()];
    let mut order = Vec::new();
    while let Some(Reverse((bits, at))) = heap.pop() {
        if levels[at].is_nan() {
            levels[at] = f32::from_bits(bits);
            order.push(at);
            heap.extend(neighbours(at).map(|next| entry(heights[next].max(levels[at].next_up()), next)));
        }
    }
    let mut catchments = vec![1u32; heights.len()];
    let mut slopes = vec![Vec::new(); 32];
    for &at in order.iter().rev() {
        let is_diagonal = |next: usize| next % SIDE != at % SIDE && next / SIDE != at / SIDE;
        let slope =
            |next: usize| (levels[at] - levels[next]) / PITCH / if is_diagonal(next) { 2f32.sqrt() } else { 1.0 };
        let receiver = neighbours(at).max_by(|&a, &b| slope(a).total_cmp(&slope(b))).unwrap();
        if slope(receiver) > 0.0 {
            catchments[receiver] += catchments[at];
            slopes[catchments[at].ilog2() as usize].extend((slope(receiver) > 1e-3).then_some(slope(receiver)));
        }
    }
    // A line through each octave's median, from the 4 cells at which channels begin.
    let octaves = slopes.iter_mut().zip(0u8..).skip(2).filter(|(slopes, _)| slopes.len() >= 20);
    let median = |slopes: &mut Vec<f32>| {
        slopes.sort_by(f32::total_cmp);
        slopes[slopes.len() / 2].log2()
    };
    let points: Vec<_> = octaves.map(|(slopes, octave)| (f32::from(octave), median(slopes))).collect();
    let middle = points.iter().map(|point| point.0).sum::<f32>() / points.len() as f32;
    let moment = |of: fn(&(f32, f32)) -> f32| points.iter().map(|point| (point.0 - middle) * of(point)).sum::<f32>();
    let hollows = heights.iter().zip(&levels).map(|(height, level)| level - height.max(0.0)).sum::<f32>();
    [hollows / heights.len() as f32, -moment(|point| point.1) / moment(|point| point.0)]
}

#[test]
fn eroded_ranges_drain_and_are_concave_as_real_mountains_are_and_noise_is_not() {
    for seed in 1..=3 {
        let raw = terrain_of(&[("ranges", RANGES)], seed);
        let eroded = terrain_of(&[("ranges", RANGES), ("eroded", ERODED)], seed);
        // The mountains are the square of 10 km whose lowest corner or middle is highest.
        let coarse = heights(&raw, [-40_960.0; 2], 5120.0, 17);
        let lowest = |at: &usize| [0, 2, 18, 34, 36].map(|step| coarse[at + step] as i32).into_iter().min();
        let best = (0..15 * 17).filter(|at| at % 17 < 15).max_by_key(lowest).unwrap();
        let corner = [best % 17, best / 17].map(|index| index as f64 * 5120.0 - 40_960.0);
        let [before, after] = [&raw, &eroded].map(|terrain| heights(terrain, corner, PITCH.into(), SIDE));

        let [hollows, concavity] = landforms(&after);
        assert!(hollows < 0.5 && (0.25..0.7).contains(&concavity), "seed {seed}: {hollows} m, {concavity}");
        let [hollows, concavity] = landforms(&before);
        assert!(hollows > 0.5 && concavity < 0.25, "seed {seed}, not eroded: {hollows} m, {concavity}");
        // A summit is the highest place within a kilometre. Erosion may move it that far.
        let highest = |heights: &[f32], at: usize| {
            (0..33 * 33).map(|step| heights[at + step / 33 * SIDE + step % 33 - 16 * (SIDE + 1)]).fold(0.0, f32::max)
        };
        let inner = (0..SIDE * SIDE).filter(|at| [at % SIDE, at / SIDE].iter().all(|it| (16..SIDE - 16).contains(it)));
        let summits: Vec<_> = inner.filter(|&at| before[at] == highest(&before, at)).collect();
        assert!(summits.len() > 1, "seed {seed}");
        for at in summits {
            assert!(
                highest(&after, at) > 0.8 * before[at],
                "seed {seed}: {} fell to {}",
                before[at],
                highest(&after, at)
            );
        }
    }
}

/// Checks that each river near some places descends, and is wet along its line. Gives how many points it looked at, and
/// those at which the water is not at the river's own level, or stands over what is beside it.
fn check_rivers(terrain: &Terrain, places: impl IntoIterator<Item = [f64; 2]>) -> (usize, Vec<Point>) {
    let space = terrain.space();
    let query = terrain.query();
    let mut count = 0;
    let mut strays = Vec::new();
    for place in places {
        let Some((points, ending)) = terrain.downstream(space.locate(place)) else { continue };
        assert_ne!(ending, Ending::End);
        for pair in points.windows(2) {
            let [from, to] = [pair[0].at, pair[1].at].map(|at| space.point(at));
            assert!(to.altitude <= from.altitude + 1e-6 && pair[0].at.distance(pair[1].at) <= 8.0, "{pair:?}");
        }
        for (index, pair) in points.windows(2).enumerate().step_by(5) {
            let here = space.point(pair[0].at);
            let level = f64::from(query.water_level(here).unwrap_or_else(|| panic!("it is dry at {here:?}")));
            // In a waterfall the level falls by metres within a voxel.
            let nearby = &points[index.saturating_sub(1)..=index + 1];
            let fall = space.point(nearby[0].at).altitude - space.point(pair[1].at).altitude;
            let across = (space.point(pair[1].at).foot - here.foot).cross(space.up(here.foot)).normalize();
            let holds = |side: f64| {
                let bank = space.point(here.foot + across * side * (f64::from(pair[0].width) / 2.0 + 1.5));
                let water = query.water_level(bank).map_or(f64::MIN, f64::from);
                query.surface(bank).unwrap().altitude.max(water) > here.altitude - 0.3 - 2.0 * fall
            };
            let is_sound = (level - here.altitude).abs() < 0.3 + fall / 4.0 && holds(-1.0) && holds(1.0);
            strays.extend((!is_sound).then_some(here));
            count += 1;
        }
    }
    (count, strays)
}

#[test]
fn rivers_are_wet_from_source_to_mouth_and_held_by_their_banks() {
    for seed in 1..=8 {
        let keys =
            ["lakes = 0.3", "lakes = 1, talus = 60", "strength = 0", "strength = 0, lakes = 1"][seed as usize % 4];
        let text = format!(
            "{HILLS} loam.river('streams', {{ drains = loam.erosion('land', {{ {keys} }}), catchment = 0.4 }})"
        );
        let far = if seed > 4 { 1e7 } else { 0.0 };
        let places = [[5037.0, 4211.0], [-6011.0, 3029.0], [8443.0, -7919.0], [0.0, 0.0]].map(|[x, z]| [x + far, z]);
        let (count, strays) = check_rivers(&terrain_of(&[("hills", &text)], seed), places);
        assert!(count > 60, "seed {seed}: only {count} points");
        // On given land two streams can touch without joining, as the manual says, and their levels then blend.
        let allowed = if keys.starts_with("strength = 0") { count / 50 } else { 0 };
        assert!(strays.len() <= allowed, "seed {seed}, of {count} points: {strays:?}");
    }
}

#[test]
fn a_layer_that_is_not_eroded_comes_afterwards_and_may_read_the_fields() {
    let eroded = format!("{HILLS} local land = loam.erosion('land')\n");
    let plain = world_of(&[("hills", &eroded)]);
    let later =
        format!("{eroded} loam.layer('moss', {{ height = land.wetness * 3, erode = false, before = 'hills' }})");
    let mossy = world_of(&[("hills", &later)]);
    // A later mod's layer is eroded with the rest.
    let lifted = world_of(&[("hills", &eroded), ("lift", "loam.layer('lift', { height = 100 })")]);
    let at = [700.0, 0.0, -300.0];
    assert_eq!(sample(&mossy, "ground", at), sample(&plain, "ground", at) + sample(&plain, "land_wetness", at) * 3.0);
    let change = |world: &Blueprint| sample(world, "land_sediment", at) - sample(world, "land_cut", at);
    let raw = sample(&world_of(&[("hills", HILLS)]), "ground", at);
    assert!((raw + 100.0 + change(&lifted) - sample(&lifted, "ground", at)).abs() < 0.01 && change(&lifted) != 0.0);

    let removed = world_of(&[("hills", &eroded), ("undo", "loam.remove('erosion', 'land')")]);
    assert_eq!((sample(&removed, "ground", at), removed.field("land_cut").is_err()), (raw, true));
}

#[test]
fn a_second_erosion_or_one_that_reads_its_own_result_is_an_error_at_its_line() {
    for (text, line, words) in [
        ("loam.erosion('land')\nloam.erosion('more')", 2, &["only one erosion", "loam.override"][..]),
        ("\nloam.erosion('land', { rain = loam.get('land_wetness') })", 2, &["a cycle", "may read its fields"]),
        ("local land = loam.erosion('land')\nloam.layer('silt', { height = land.sediment })", 2, &["erode = false"]),
        ("\nloam.erosion('land', { talus = loam.altitude })", 2, &["`talus` needs a surface field"]),
        ("local land = loam.erosion('land')\nprint(land.wettness)", 2, &["wetness"]),
        ("loam.erosion('land')\nloam.remove('field', 'land_cut')", 2, &["belongs to the erosion `test:land`"]),
    ] {
        let report = refusal(&mods(&[("test", text)]));
        assert_says(&report, words);
        let mut places = report.place.iter().chain(report.related.iter().map(|(place, _)| place));
        assert!(places.any(|place| place.line == line), "{report}");
    }
}

#[test]
fn a_save_erodes_again_only_if_it_changes_what_erosion_reads() {
    const WORLD: &str = "
        local land = loam.erosion('land', { lakes = 0.3, strength = 1, rain = 1, talus = 45, cell = 256 })
        loam.river('streams', { drains = land, width = { 3, 20 }, catchment = 0.5 })
        loam.layer('moss', { height = land.wetness * 2, erode = false })
        loam.paint('mud', { material = 'clay', where = land.wetness:above(0.8) })";
    let store = Arc::<Store>::default();
    let ground = |text: &str, store: &Arc<Store>| {
        let world = loaded(&Request { store: store.clone(), ..mods(&[("hills", text)]) }).blueprint;
        heights(&Terrain::new(world, Edits::default()), [100.0, 100.0], 30.0, 10)
    };
    let eroded = || [Product::Divides, Product::Basin, Product::Relief].map(|product| store.computed(product));
    let text = format!("{HILLS}{WORLD}");
    ground(&text, &store);
    for (from, to, is_redone) in [
        ("{ 3, 20 }", "{ 4, 18 }", false),
        ("catchment = 0.5", "catchment = 2", false),
        ("above(0.8)", "above(0.7)", false),
        ("wetness * 2", "wetness * 3", false),
        ("* 500", "* 501", true),
        ("sea_level = 0", "sea_level = 9", true),
        ("lakes = 0.3", "lakes = 0.9", true),
        ("strength = 1", "strength = 0.5", true),
        ("rain = 1", "rain = 2", true),
        ("talus = 45", "talus = 30", true),
        ("cell = 256", "cell = 200", true),
    ] {
        let before = eroded();
        let text = text.replace(from, to);
        assert_eq!(ground(&text, &store), ground(&text, &Arc::default()), "{to}");
        assert_eq!(eroded() != before, is_redone, "{to}");
    }
}

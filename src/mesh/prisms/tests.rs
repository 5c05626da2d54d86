use super::*;
use crate::edit::{Brush, Edit, History, Shape};
use crate::grid::{Cell, Cuts};
use crate::mesh::tests::Welded;
use crate::terrain::tests::terrain;
use std::collections::HashSet;
use std::f64::consts::PI;

const HILLS: &str = "loam.layer('hills', { height = loam.noise2('hills', { scale = 30, octaves = 2 }) * 7 })";
const CAVES: &str = "loam.layer('caves', { carve = (loam.noise3('caves', { scale = 14 }) - 0.4) * 20 })";
const PAINTS: &str = "loam.material('rock', { color = '#111' }) loam.material('turf', { color = '#0f0' })
    loam.paint('turf', { material = 'turf', depth = { 0, 0.2 } })";

fn globe(radius: f64, rest: &str) -> (Terrain, HexGrid) {
    (terrain(&format!("loam.world {{ shape = 'globe', radius = {radius} }} {rest}")), HexGrid::new(radius))
}

fn slabs(terrain: &Terrain, patch: Patch, cuts: Cuts) -> [Piece; 2] {
    [-1, 0].map(|slab| piece(terrain, PrismKey { patch, slab, cuts, caves: true }, &|_| true))
}

fn weld<'a>(pieces: impl IntoIterator<Item = &'a Piece>, mesh: impl Fn(&Piece) -> &Mesh) -> Welded {
    let mut welded = Welded::default();
    pieces.into_iter().for_each(|piece| welded.add(mesh(piece), piece.origin));
    welded
}

/// A whole globe at its coarsest, which for the smallest is its full detail.
fn whole(terrain: &Terrain, grid: HexGrid) -> Vec<Piece> {
    Patch::coarsest(grid).flat_map(|patch| slabs(terrain, patch, Cuts::default())).collect()
}

/// The share of the sky that triangles cover, seen from the centre. Those that face it count against.
fn cover(welded: &Welded) -> f64 {
    let angle = |corners: &[DVec3; 3]| {
        let [a, b, c] = corners.map(DVec3::normalize);
        2.0 * a.dot((b - a).cross(c - a)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    welded.0.iter().map(angle).sum::<f64>() / (4.0 * PI)
}

fn dug(terrain: &Terrain, at: DVec3, radius: f64) -> Terrain {
    let mut history = History::default();
    history.set_space(terrain.space());
    history.push(Edit::Dig(Brush::with_radius(Shape::Sphere, at, radius).unwrap())).unwrap();
    terrain.with_edits(history.edits().clone())
}

#[test]
fn a_whole_globe_is_a_watertight_sphere() {
    let (terrain, grid) = globe(40.0, HILLS);
    let welded = weld(&whole(&terrain, grid), |piece| &piece.ground);
    assert!(welded.open_edges().is_empty());
    let bits = |corner: DVec3| (corner + 0.0).to_array().map(f64::to_bits);
    let vertices: HashSet<_> = welded.0.as_flattened().iter().copied().map(bits).collect();
    let edges: HashSet<_> =
        welded.0.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]].map(|it| it.map(bits))).collect();
    assert_eq!(edges.len(), 3 * welded.0.len());
    assert_eq!(vertices.len() + welded.0.len() - edges.len() / 2, 2);
}

#[test]
fn a_bare_globe_has_only_tops_and_the_volume_of_its_ball() {
    let (terrain, grid) = globe(32.0, "");
    let welded = weld(&whole(&terrain, grid), |piece| &piece.ground);
    assert_eq!(welded.0.len(), 4 * (10 * 32 * 32 + 2) - 12);
    assert!((welded.volume() / (4.0 / 3.0 * PI * 32f64.powi(3)) - 1.0).abs() < 1e-3);
}

#[test]
fn every_face_parts_the_cells_that_queries_find() {
    let (terrain, grid) = globe(40.0, &format!("loam.world {{ altitude = {{ -20, 20 }} }} {PAINTS} {HILLS} {CAVES}"));
    let terrain = dug(&terrain, DVec3::Y * 38.0, 6.0);
    let pieces = whole(&terrain, grid);
    assert!(weld(&pieces, |piece| &piece.ground).open_edges().is_empty());
    for piece in &pieces {
        for corners in piece.ground.corners().step_by(199) {
            let [a, b, c] = corners.map(|vertex| piece.origin + vertex.position.as_dvec3());
            let middle = (a + b + c) / 3.0;
            let out = (b - a).cross(c - a).normalize() * 0.02;
            assert_eq!(terrain.query().material(middle + out), None);
            let material = terrain.query().material(middle - out).unwrap();
            assert_eq!(terrain.painter().colors(&[material], |_| middle), [corners[0].color]);
        }
    }
}

#[test]
fn thin_turf_covers_every_top_at_every_level() {
    let (terrain, grid) = globe(400.0, &format!("{PAINTS} {HILLS}"));
    for level in 0..=grid.coarsest_level() {
        let pieces = slabs(&terrain, Patch::containing(grid, DVec3::ONE, level), Cuts::default());
        let vertices: Vec<_> = pieces.iter().flat_map(|piece| &piece.ground.vertices).collect();
        assert!(vertices.len() > 6000 && vertices.iter().all(|vertex| vertex.color == [0, 255, 0, 0]), "level {level}");
    }
}

#[test]
fn land_and_sea_share_the_globe_with_no_overlap() {
    for (radius, sea) in [(40.0, 0.0), (40.0, 1.5), (400.0, -2.3)] {
        let (terrain, grid) = globe(radius, &format!("loam.world {{ sea_level = {sea} }} {HILLS}"));
        let pieces = whole(&terrain, grid);
        let mut land = weld(&pieces, |piece| &piece.ground);
        let water = weld(&pieces, |piece| &piece.water);
        let surface = radius + (sea - 0.5f64).ceil();
        assert!(water.0.as_flattened().iter().all(|corner| (corner.length() - surface).abs() < 0.01));
        land.0.retain(|corners| corners.iter().all(|corner| corner.length() > surface - 0.01));
        assert!(cover(&water) > 0.1 && (cover(&land) + cover(&water) - 1.0).abs() < 1e-4);
    }
}

#[test]
fn levels_meet_with_no_gap_and_no_overlap() {
    let (terrain, grid) = globe(100.0, "loam.world { sea_level = 5 }");
    let mut patches: Vec<_> = Patch::coarsest(grid).collect();
    for (place, level) in [(DVec3::Y + 0.01, 2), (DVec3::Y + 0.01, 1), (DVec3::NEG_ONE, 2), (DVec3::NEG_ONE, 1)] {
        let split = Patch::containing(grid, place, level);
        patches.retain(|&patch| patch != split);
        patches.extend(split.children());
    }
    let pieces = patches.iter().flat_map(|&patch| slabs(&terrain, patch, patch.cuts(grid, |it| patches.contains(&it))));
    // Where levels meet, one side's vertices lie along the other's edges, and rounding them to 1/2048 m leaves slivers
    // that come to about 2e-8 of the globe. A cut cell whose corner misses an edge of the icosahedron makes 1.5e-5.
    let excess = cover(&weld(&pieces.collect::<Vec<_>>(), |piece| &piece.water)) - 1.0;
    assert!(excess.abs() < 1e-7, "the sea covers the globe and {excess:e} more");
}

#[test]
fn a_patch_that_is_cut_all_round_is_closed_by_its_skirt() {
    let (terrain, grid) = globe(400.0, "loam.layer('plain', { height = 9 })");
    let patch = Patch::containing(grid, DVec3::Y, 1);
    let welded = weld(&slabs(&terrain, patch, patch.cuts(grid, |it| it == patch)), |piece| &piece.ground);
    let open = welded.open_edges();
    assert!(!open.is_empty() && open.as_flattened().iter().all(|end| end.length() < 400.0 - 63.0));
}

#[test]
fn from_afar_a_ravine_is_drawn_to_its_bottom_and_a_sealed_cave_is_not() {
    for (top, is_drawn) in [(9.0, true), (-20.0, false)] {
        let carve = format!("(3 - loam.x:abs()):min(loam.altitude + 80):min({top} - loam.altitude)");
        let (terrain, grid) = globe(400.0, &format!("loam.layer('cleft', {{ carve = {carve} }})"));
        let key =
            PrismKey { patch: Patch::containing(grid, DVec3::Z, 0), slab: -3, cuts: Cuts::default(), caves: false };
        let is_empty = |caves| piece(&terrain, PrismKey { caves, ..key }, &|_| true).ground.triangles() == 0;
        assert_eq!([is_empty(false), is_empty(true)], [!is_drawn, false]);
    }
}

#[test]
fn from_the_orbit_of_a_huge_globe_a_shallow_sea_lies_well_clear_of_its_bed() {
    let (terrain, grid) = globe(6_371_000.0, "loam.world { sea_level = 1 }");
    let pieces = slabs(&terrain, Patch::containing(grid, DVec3::ONE, 17), Cuts::default());
    let radii = |welded: Welded| welded.0.into_flattened().into_iter().map(DVec3::length);
    let bed = radii(weld(&pieces, |piece| &piece.ground)).reduce(f64::max).unwrap();
    assert!(radii(weld(&pieces, |piece| &piece.water)).reduce(f64::min).unwrap() > bed + 50.0);
    assert!(pieces.iter().flat_map(|piece| &piece.ground.vertices).all(|vertex| vertex.normal[3] == 127));
}

#[test]
fn plumb_lines_and_rays_stop_at_the_first_prism() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut direction = || (DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5).normalize();
    for radius in [40.0, 6_371_000.0] {
        let (terrain, _) = globe(radius, &format!("{HILLS} {CAVES}"));
        for _ in 0..40 {
            let up = direction();
            let way = direction();
            let top = terrain.query().surface(terrain.space().point(up * radius)).unwrap();
            let from = up * (radius + 9.3);
            assert!(
                top.altitude.fract() == 0.0
                    && terrain.query().raycast(from, -up, 99.0).unwrap().at.distance(top.at) < 1e-4
            );

            let way = (way - up * 1.1).normalize();
            let hit = terrain.query().raycast(from, way, 60.0);
            let clear = hit.as_ref().map_or(60.0, |hit| hit.at.distance(from));
            let passed: Vec<_> = (0..400).map(|step| from + way * clear * f64::from(step) / 400.0).collect();
            assert!(!terrain.query().are_solid(&passed).contains(&true));
            let across = |hit: crate::terrain::Hit| [-1e-4, 1e-4].map(|side| hit.at + hit.normal.as_dvec3() * side);
            assert!(hit.is_none_or(|hit| terrain.query().are_solid(&across(hit)) == [true, false]));
        }
    }
}

#[test]
fn a_small_dig_takes_one_cell() {
    for radius in [40.0, 6_371_000.0] {
        let (whole, grid) = globe(radius, "");
        let cell = grid.cell_at(DVec3::Y * (radius - 0.5));
        let terrain = dug(&whole, grid.centre(cell), 0.4);
        assert_eq!(terrain.query().surface(grid.point(cell)).unwrap().altitude, -1.0);
        let round = grid.neighbours(cell.column);
        let round: Vec<_> = round.iter().map(|&column| grid.centre(Cell { column, ..cell })).collect();
        assert_eq!(terrain.query().are_solid(&round), [true; 5]);
    }
}

#[test]
fn objects_stand_upright_on_dry_tops_and_once() {
    let (terrain, grid) = globe(
        40.0,
        &format!(
            "loam.world {{ sea_level = 0 }} {HILLS}
            loam.model('post', {{ parts = {{ {{ shape = 'box', size = 0.2 }} }} }})
            loam.scatter('posts', {{ model = 'post', spacing = 3 }})"
        ),
    );
    let objects: Vec<_> = whole(&terrain, grid).into_iter().flat_map(|piece| piece.objects).collect();
    assert!(objects.len() > 200);
    assert_eq!(objects.len(), terrain.scatterer().objects(DVec3::ZERO, 60.0).len());
    for Object { at, rotation, .. } in objects {
        let up = at.normalize();
        assert!((rotation * glam::Vec3::Y).as_dvec3().dot(up) > 0.9999);
        assert_eq!(terrain.query().are_solid(&[at - up * 0.01, at + up * 0.01]), [true, false]);
        assert!(terrain.query().water_at(at + up * 0.01).is_none());
    }
}

#[test]
fn objects_on_walls_hold_to_the_sides_of_prisms() {
    let (terrain, _) = globe(
        40.0,
        "loam.layer('cliff', { height = loam.latitude:above(10, 1) * 12 })
        loam.model('peg', { parts = { { shape = 'box', size = 0.2 } } })
        loam.scatter('pegs', { model = 'peg', spacing = 2, surface = 'walls', align = 1 })",
    );
    let pegs = terrain.scatterer().objects(DVec3::ZERO, 60.0);
    assert!(pegs.len() > 10);
    for Object { at, rotation, .. } in pegs {
        let out = (rotation * glam::Vec3::Y).as_dvec3() * 0.002;
        assert_eq!(terrain.query().are_solid(&[at - out, at + out]), [true, false]);
    }
}

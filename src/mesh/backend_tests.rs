//! What every back end must do. [`stamp`] turns it into one back end's tests.

use super::tests::{Welded, ball, round_corner};
use super::{Backend, PieceKey, build_pieces};
use crate::edit::{self, Edit};
use crate::grid::{ChunkKey, Face, Space};
use crate::stream::{self, Quality, View, plan};
use crate::terrain::tests::{CAVES, HILLS, terrain};
use glam::{DVec3, IVec3};

macro_rules! stamp {
    ($backend:expr $(, #[$attribute:meta])?) => {
        $crate::mesh::backend_tests::stamp!(@each $backend, [$(#[$attribute])?],
            a_ball_on_a_chunk_corner_is_watertight_with_the_right_volume
            normals_point_out_of_the_ground
            seams_close_the_cracks_on_every_side_of_finer_chunks
            a_view_has_no_open_edge_before_or_after_a_dig
            a_drawn_view_of_32_km_has_no_open_edge
            pieces_come_back_in_order_and_the_same_in_any_company
        );
    };
    (@each $backend:expr, [$($attribute:tt)*], $name:ident $($rest:ident)*) => {
        #[test]
        $($attribute)*
        fn $name() {
            $crate::mesh::backend_tests::$name($backend);
            assert_eq!($crate::mesh::Backend::take_notice($backend), None);
            assert!(!$crate::mesh::Backend::has_given_up($backend));
        }
        $crate::mesh::backend_tests::stamp!(@each $backend, [$($attribute)*], $($rest)*);
    };
    (@each $backend:expr, $attributes:tt,) => {};
}
pub(crate) use stamp;

pub fn a_ball_on_a_chunk_corner_is_watertight_with_the_right_volume(backend: &dyn Backend) {
    for (corner, level, radius) in [(IVec3::ZERO, 0, 20.0), (IVec3::new(-3, 2, 40), 0, 12.5), (IVec3::ZERO, 2, 90.0)] {
        let centre = (corner * (32 << level)).as_dvec3() + 0.25;
        let welded = Welded::of(backend, &ball(centre, radius), &round_corner(corner, level));
        assert!(welded.open_edges().is_empty());
        let share = welded.volume() / (4.0 / 3.0 * std::f64::consts::PI * radius * radius * radius);
        assert!((0.994..1.0).contains(&share), "{share}");
    }
}

pub fn normals_point_out_of_the_ground(backend: &dyn Backend) {
    for piece in build_pieces(backend, &ball(DVec3::ZERO, 20.0), &round_corner(IVec3::ZERO, 0)) {
        for vertex in &piece.ground.vertices {
            let normal = DVec3::from_array([0, 1, 2].map(|axis| f64::from(vertex.normal[axis]) / 127.0));
            assert!(normal.dot((piece.origin + vertex.position.as_dvec3()).normalize()) > 0.99);
        }
    }
}

pub fn seams_close_the_cracks_on_every_side_of_finer_chunks(backend: &dyn Backend) {
    let terrain = terrain("loam.layer('sponge', { density = loam.noise3('holes', { scale = 19 }) * 300 })");
    for x in [0, 156_250] {
        let centre = ChunkKey { level: 1, index: IVec3::new(x, 0, 0) };
        let mut keys: Vec<_> = centre.children().map(PieceKey::Chunk).collect();
        for face in Face::all() {
            let coarse = centre.neighbour(face);
            let back = Face { positive: !face.positive, ..face };
            keys.extend([PieceKey::Chunk(coarse), PieceKey::Seam(coarse, back)]);
        }
        // The six coarse chunks are open to the outside, but not in the faces that they share with the centre.
        let bounds = centre.bounds();
        let is_crack = |[a, b]: &[DVec3; 2]| {
            let middle = a.midpoint(*b);
            let on_faces = (middle.cmpeq(bounds.min) | middle.cmpeq(bounds.max)).bitmask().count_ones();
            bounds.gap(middle) == DVec3::ZERO && on_faces <= 1
        };
        assert_eq!(Welded::of(backend, &terrain, &keys).open_edges().iter().filter(|edge| is_crack(edge)).count(), 0);
        keys.retain(|key| matches!(key, PieceKey::Chunk(_)));
        assert!(Welded::of(backend, &terrain, &keys).open_edges().iter().any(is_crack));
    }
}

pub fn a_view_has_no_open_edge_before_or_after_a_dig(backend: &dyn Backend) {
    let river = "loam.river('rivers', { scale = 300, width = 12 })
        loam.layer('lumps', { density = loam.noise3('lumps', { scale = 30 }):coarse { 1, 2, 1 } * 3 })";
    let plain = terrain(&format!("{HILLS}{river}"));
    for place in [DVec3::X * -10.0, DVec3::new(1e7 - 10.0, 0.0, -1e7)] {
        let view = View {
            eye: plain.query().surface(Space::Flat.point(place)).unwrap().at,
            distance: 100.0,
            quality: Quality::Medium,
        };
        let mut keys: Vec<_> = plan(&plain, &view).into_iter().map(|planned| planned.key).collect();
        keys.retain(|key| !matches!(key, PieceKey::Chunk(chunk) if !plain.generator().may_have_ground(*chunk)));
        // The holes lie along a line, so that some cross the border between two levels.
        let along = (0..5).map(|hole| view.eye + DVec3::X * (52.0 + 9.0 * f64::from(hole)));
        let holes = along.map(|at| plain.query().surface(Space::Flat.point(at)).unwrap().at);
        let history = edit::tests::history(Space::Flat, holes.map(|at| Edit::Dig(edit::tests::ball(at, 7.3))));
        let dug = plain.with_edits(history.edits().clone());
        let mut counts = Vec::new();
        for terrain in [&plain, &dug] {
            let welded = Welded::of(backend, terrain, &keys);
            let inside = welded.open_edges().into_iter().filter(|edge| edge[0].distance(view.eye) < view.distance);
            assert_eq!(inside.count(), 0, "at {place}");
            counts.push(welded.0.len());
        }
        assert!(counts[0] > 10_000 && counts[0] != counts[1]);
    }
}

/// Each level reads the river, the path and the sites in its own way, so no two are the same field.
pub fn a_drawn_view_of_32_km_has_no_open_edge(backend: &dyn Backend) {
    let terrain = terrain(
        "loam.world { altitude = { -64, 700 } }
         local tors = loam.sites('tors', { spacing = 700 }).distance:below(120, 120) * 150
         loam.layer('land', { height = loam.noise2('land', { scale = 5000, octaves = 3 }) * 200 + 210 + tors })
         loam.river('rivers', { scale = 4000, width = 20 }) loam.path('lanes', { scale = 2500, width = 6 })",
    )
    .for_drawing();
    let eye = terrain.query().surface(Space::Flat.locate([5037.0, 4211.0])).unwrap().at;
    let view = View { eye, distance: 32_000.0, quality: Quality::Medium };
    let keys: Vec<_> = plan(&terrain, &view).into_iter().map(|planned| planned.key).collect();
    let meshed: Vec<_> = keys.into_iter().filter(|key| !matches!(key, PieceKey::Detail(_))).collect();
    let mut welded = Welded::default();
    // As in a view, the pieces that bounds show to be empty are left out.
    for batch in meshed.chunks(64) {
        stream::build(backend, &terrain, batch).iter().for_each(|piece| welded.add(&piece.ground, piece.origin));
    }
    let (inside, rim): (Vec<_>, Vec<_>) =
        welded.open_edges().into_iter().partition(|edge| edge[0].distance(eye) < view.distance);
    assert!(inside.is_empty() && rim.len() > 1000, "{:?}", inside.first());
}

pub fn pieces_come_back_in_order_and_the_same_in_any_company(backend: &dyn Backend) {
    let mut keys = round_corner(IVec3::ZERO, 0);
    keys.insert(3, PieceKey::Seam(ChunkKey { level: 1, index: IVec3::ZERO }, Face { axis: 0, positive: false }));
    let hashes = |keys: &[PieceKey]| -> Vec<_> {
        backend.ground(&terrain(&format!("{HILLS}{CAVES}")), keys).iter().map(|mesh| mesh.hash(DVec3::ZERO)).collect()
    };
    let together = hashes(&keys);
    assert_eq!(together, keys.chunks(2).flat_map(hashes).collect::<Vec<_>>());
    assert!(together.iter().filter(|&&hash| hash != 0).count() > 3);
}

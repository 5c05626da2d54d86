use super::tests::{assert_held, is_top, welded};
use crate::edit::Edit;
use crate::mesh::build_pieces;
use crate::mesh::tests::Welded;
use crate::stream::{Quality, View, plan};
use crate::terrain::flood_tests::{SHAPES, at, block, channel, coast, edited};
use crate::terrain::tests::terrain;
use glam::{DVec2, DVec3, Vec3Swizzles};

/// How many of the triangles lie over or under an x and a z.
fn layers(welded: &Welded, place: DVec2) -> usize {
    let covers = |&&[a, b, c]: &&[DVec3; 3]| {
        let sides = [[a, b], [b, c], [c, a]].map(|[from, to]| (to - from).xz().perp_dot(place - from.xz()));
        sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0)
    };
    welded.0.iter().filter(covers).count()
}

#[test]
fn a_flooded_channel_and_the_sea_are_one_sheet_at_every_level() {
    for sea in [0.0, 0.6] {
        let land = coast(SHAPES[0], sea);
        let world = edited(&land, channel(&land, [-12.0, 24.0], -4.2));
        for level in [0, 1, 2] {
            let welded = welded(&world, level);
            assert_held(&world, &welded, level);
            assert_eq!(welded.0.iter().find(|triangle| !is_top(triangle, sea.into())), None, "at level {level}");
            assert!((-20..22).all(|x| layers(&welded, DVec2::new(f64::from(x) + 0.37, 0.21)) == 1));
        }
    }
}

#[test]
fn a_flooded_tunnel_has_no_faces() {
    let land = coast(SHAPES[0], 0.0);
    let tunnel = Edit::Dig(block(&land, [0.0, -4.0, 0.0], [30.0, 3.0, 3.0]).flooding(true));
    let [before, after] = [&land, &edited(&land, [tunnel])].map(|world| welded(world, 0).0);
    assert_eq!(after.iter().find(|triangle| !before.contains(triangle)), None);
    assert_eq!(after.len(), before.len());
}

#[test]
fn a_channel_meets_a_falling_river_edge_to_edge() {
    let land = terrain(
        "loam.layer('slope', { height = 10 - loam.z * 0.06 })
        loam.river('river', { through = { { -30, -200 }, { 30, 200 } }, width = 6, depth = 2 })",
    );
    let world = edited(&land, channel(&land, [0.0, 24.0], 6.0));
    let welded = welded(&world, 0);
    assert_held(&world, &welded, 0);
    assert!((-2..22).all(|x| layers(&welded, DVec2::new(f64::from(x) + 0.37, 0.21)) == 1));
}

#[test]
fn a_channel_that_opens_on_a_hillside_ends_in_a_wall() {
    let land = terrain(
        "loam.layer('ridge', { height = (loam.x + 6):clamp(-4, 3):min(16 - loam.x) })
        loam.water('lake', { level = 0, where = loam.x:below(4) })",
    );
    let welded = welded(&edited(&land, channel(&land, [-12.0, 24.0], -2.2)), 0);
    let walls: Vec<_> = welded.0.iter().filter(|triangle| !is_top(triangle, 0.0)).collect();
    let is_astray = |corner: &&DVec3| !(15.0..18.0).contains(&corner.x) || corner.y > 0.0;
    assert_eq!(walls.iter().flat_map(|it| it.iter()).find(is_astray), None);
    let facing_east: f64 = walls.iter().map(|[a, b, c]| (b - a).cross(c - a).x / 2.0).sum();
    assert!((5.0 * 2.2..7.0 * 3.5).contains(&facing_east), "{facing_east} m²");
}

#[test]
fn flooded_prisms_have_only_tops() {
    let land = coast(SHAPES[1], 0.0);
    let dig = |floods| edited(&land, [Edit::Dig(block(&land, [3.0, 2.0, 0.0], [30.0, 9.0, 5.0]).flooding(floods))]);
    let areas = [land.clone(), dig(false), dig(true)].map(|world| {
        let view = View { eye: at(&world, [0.0, 5.0, 0.0]), distance: 20.0, quality: Quality::Medium };
        let keys: Vec<_> = plan(&world, &view).iter().map(|planned| planned.key).collect();
        let mut welded = Welded::default();
        build_pieces(&crate::mesh::Cpu, &world, &keys).iter().for_each(|piece| welded.add(&piece.water, piece.origin));
        welded.0.iter().fold([0.0; 2], |[tops, others], &[a, b, c]| {
            let area = (b - a).cross(c - a) / 2.0;
            let is_top = area.normalize().dot(a.normalize()) > 0.9;
            if is_top { [tops + area.length(), others] } else { [tops, others + area.length()] }
        })
    });
    let [whole, dry, flooded] = areas;
    assert!(dry[1] > 5.0 && flooded[1] == 0.0, "{areas:?}");
    assert!((100.0..150.0).contains(&(flooded[0] - whole[0])), "{areas:?}");
}

//! What edits of the ground do to scattered objects.

use crate::edit::tests::{ball, history, random_edit};
use crate::edit::{Brush, Edit, Edits, History, Shape};
use crate::grid::{ChunkKey, Space};
use crate::mesh::{Cpu, PieceKey, build_pieces};
use crate::terrain::{Object, Terrain, tests::terrain};
use fastrand::Rng;
use glam::{DVec3, dvec3};
use std::collections::BTreeSet;

const MEADOW: &str = "
    loam.model('oak', require('loam.trees').oak {}) loam.model('grass', require('loam.plants').grass {})
    loam.scatter('oaks', { model = 'oak', spacing = 9, solid = true })
    loam.scatter('grass', { model = 'grass', spacing = 0.7 })";

/// A level meadow, flat and on a globe, each with one of its trees.
fn meadows() -> [(Terrain, Object); 2] {
    ["loam.layer('plain', { height = 3.3 })", "loam.world { shape = 'globe', radius = 200 }"].map(|land| {
        let terrain = terrain(&format!("{land} {MEADOW}"));
        let home = terrain.space().position(terrain.space().locate([20.0, 20.0]));
        let tree = terrain.scatterer().objects(home, 30.0).into_iter().find(|object| object.solid).unwrap();
        (terrain, tree)
    })
}

fn edited(terrain: &Terrain, edits: impl IntoIterator<Item = Edit>) -> Terrain {
    terrain.with_edits(history(terrain.space(), edits).edits().clone())
}

fn ids(terrain: &Terrain, at: DVec3, radius: f64) -> BTreeSet<u64> {
    terrain.scatterer().objects(at, radius).iter().map(|object| object.id).collect()
}

fn stands(terrain: &Terrain, object: &Object) -> bool {
    ids(terrain, object.at, 0.1).contains(&object.id)
}

/// A box whose centre is some metres east of an object and over it.
fn block(terrain: &Terrain, object: &Object, [east, up]: [f64; 2], size: DVec3) -> Brush {
    let offset = crate::edit::upright(terrain.space(), object.at).as_dmat3() * dvec3(east, up, 0.0);
    Brush::with_size(Shape::Box, object.at + offset, size).unwrap()
}

#[test]
fn a_dug_tree_stays_gone_until_the_dig_is_undone() {
    for (terrain, tree) in meadows() {
        let refills = [Edit::Build(ball(tree.at, 4.0), None), Edit::Flatten(ball(tree.at, 6.0), None)];
        for refill in refills {
            let mut history = history(terrain.space(), [Edit::Dig(ball(tree.at, 2.0)), refill]);
            let has_tree = |history: &History| stands(&terrain.with_edits(history.edits().clone()), &tree);
            assert!(!has_tree(&history));
            assert!(history.undo() && !has_tree(&history));
            assert!(history.undo() && has_tree(&history));
            assert!(history.redo() && history.redo() && !has_tree(&history));
        }
    }
}

#[test]
fn nothing_grows_through_a_floor_and_all_round_it_stays() {
    for (terrain, tree) in meadows() {
        let floor = |up, thickness| block(&terrain, &tree, [0.0, up], dvec3(8.0, thickness, 8.0));
        for edit in [
            Edit::Build(floor(0.0, 1.0), None),
            Edit::Build(floor(-0.5, 1.0), Some("base:planks".into())),
            Edit::Build(floor(0.2, 0.1), None),
            Edit::Flatten(floor(0.7, 6.0), None),
            Edit::Flatten(floor(0.0, 6.0), Some("base:planks".into())),
        ] {
            let floored = edited(&terrain, [edit.clone()]);
            let [before, after] = [&terrain, &floored].map(|it| it.scatterer().objects(tree.at, 12.0));
            let beyond = |objects: &[Object]| objects.iter().filter(|it| it.at.distance(tree.at) > 6.5).count();
            assert!(ids(&terrain, tree.at, 3.5).len() > 20 && ids(&floored, tree.at, 3.5).is_empty(), "{edit:?}");
            assert_eq!(beyond(&before), beyond(&after), "{edit:?}");
        }
    }
}

#[test]
fn ground_that_is_left_where_it_was_keeps_its_objects() {
    for (terrain, tree) in meadows() {
        let brush = ball(tree.at, 4.0);
        let smooth = Edit::smooth(brush, terrain.space(), |positions| terrain.query().densities(positions));
        let buried = Edit::Build(block(&terrain, &tree, [0.0, -3.0], dvec3(8.0, 4.0, 8.0)), None);
        let lofty = Edit::Build(block(&terrain, &tree, [0.0, 12.0], dvec3(8.0, 1.0, 8.0)), None);
        for edit in [smooth, buried, lofty, Edit::Flatten(brush, None), Edit::Paint(brush, "base:sand".into())] {
            assert_eq!(ids(&edited(&terrain, [edit.clone()]), tree.at, 8.0), ids(&terrain, tree.at, 8.0), "{edit:?}");
        }
    }
}

#[test]
fn smoothing_that_fills_a_hollow_takes_what_grew_in_it() {
    let terrain = terrain(&format!("loam.layer('ditch', {{ height = loam.x:abs():min(3) * 1.5 }}) {MEADOW}"));
    let smooth = Edit::smooth(ball(DVec3::ZERO, 5.0), Space::Flat, |positions| terrain.query().densities(positions));
    let smoothed = edited(&terrain, [smooth]);
    let is_buried = |object: &Object| smoothed.query().densities(&[object.at])[0] > 0.2;
    assert!(terrain.scatterer().objects(DVec3::ZERO, 6.0).iter().any(is_buried));
    assert!(!smoothed.scatterer().objects(DVec3::ZERO, 6.0).iter().any(is_buried));
}

#[test]
fn a_wall_or_a_roof_through_its_trunk_takes_a_tree_and_one_beside_it_does_not() {
    for (terrain, tree) in meadows() {
        let built = |at, size| edited(&terrain, [Edit::Build(block(&terrain, &tree, at, size), None)]);
        let wall = dvec3(0.6, 4.0, 8.0);
        assert!(!stands(&built([0.5, 2.0], wall), &tree) && stands(&built([1.8, 2.0], wall), &tree));
        let roofed = built([0.0, 6.0], dvec3(8.0, 0.3, 8.0));
        let trunk = crate::grid::Aabb::around(tree.at, DVec3::ZERO);
        assert!(!roofed.scatterer().solid_objects(&trunk).iter().any(|object| object.id == tree.id));
        assert_eq!(ids(&roofed, tree.at, 3.0).len() + 1, ids(&terrain, tree.at, 3.0).len());
    }
}

#[test]
fn near_and_distant_pieces_lose_the_same_trees() {
    let [(terrain, tree), _] = meadows();
    let roofed = edited(&terrain, [Edit::Build(block(&terrain, &tree, [0.0, 6.0], dvec3(8.0, 1.0, 8.0)), None)]);
    for level in 0..4 {
        let key = PieceKey::Chunk(ChunkKey::containing(tree.at, level));
        let has_tree = |it| build_pieces(&Cpu, it, &[key])[0].objects.iter().any(|object| object.id == tree.id);
        assert_eq!([&terrain, &roofed].map(has_tree), [true, false], "at level {level}");
    }
}

/// The plain rule for digs: an object is gone if the edits have ever lowered the density at its foot.
#[test]
fn digs_take_just_the_objects_whose_ground_they_lower() {
    let [(terrain, _), _] = meadows();
    let mut random = Rng::with_seed(1);
    let mut dig = || Edit::Dig(ball(dvec3(random.f64() * 20.0, random.f64() * 7.0, random.f64() * 20.0), 1.5));
    let dug = edited(&terrain, (0..150).map(|_| dig()));
    let all = terrain.scatterer().objects(DVec3::splat(10.0), 20.0);
    let has_ground = |it: &&Object| dug.transform_at(it.at - DVec3::Y * 1e-3).is_none_or(|it| it.apply(0.0) >= -0.15);
    let expected: BTreeSet<_> = all.iter().filter(has_ground).map(|object| object.id).collect();
    assert!(expected.len() + 50 < all.len());
    assert_eq!(ids(&dug, DVec3::splat(10.0), 20.0), expected);
}

#[test]
fn an_edit_only_takes_objects_away_and_any_history_gives_what_a_cold_start_does() {
    let text = format!("loam.layer('hills', {{ height = loam.noise2('hills', {{ scale = 30 }}) * 4 }}) {MEADOW}");
    let warm = terrain(&text);
    let standing = |terrain: &Terrain, edits: &Edits| ids(&terrain.with_edits(edits.clone()), DVec3::ZERO, 30.0);
    let mut random = Rng::with_seed(2);
    let mut history = History::default();
    // What stood after each number of edits.
    let mut stood = vec![standing(&warm, history.edits())];
    for round in 0..1500 {
        if random.u8(..8) == 0 && history.undo() {
            stood.pop();
            assert_eq!(stood.last(), Some(&standing(&warm, history.edits())));
            continue;
        }
        let mut edits = std::iter::repeat_with(|| random_edit(&mut random, 22.0));
        history.begin_step();
        history.push(edits.find(|edit| !matches!(edit, Edit::Place(..))).unwrap()).unwrap();
        let now = standing(&warm, history.edits());
        assert!(stood.last().is_some_and(|before| now.is_subset(before)));
        assert!(round % 250 != 249 || now == standing(&terrain(&text), history.edits()));
        stood.push(now);
    }
    assert!((100..stood[0].len() - 300).contains(&stood[stood.len() - 1].len()));
}

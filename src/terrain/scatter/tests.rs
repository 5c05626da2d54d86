use super::*;
use crate::edit::tests::{ball, history};
use crate::edit::{Edit, Edits};
use crate::grid::{ChunkKey, Space};
use crate::mesh::{Cpu, PieceKey, build_pieces};
use glam::{IVec3, Vec3};

const HILLS: &str = r##"
    loam.material("rock", { color = "#777" })
    loam.material("turf", { color = "#5a3" })
    loam.layer("hills", { height = loam.noise2("hills", { scale = 90, octaves = 2 }) * 12 })
    loam.paint("turf", { material = "turf", altitude = { 2, math.huge } })
    loam.model("post", { parts = { { shape = "cone", at = { 0, 5, 0 }, size = { 1, 10, 1 } } } })
"##;

/// Two halls, one over the other, either side of a sheer wall at x = 0.
const HALLS: &str = r##"
    loam.world { altitude = { -64, 32 } }
    local halls = (4 - (loam.altitude + 20.3):abs()):max(4 - (loam.altitude + 40.3):abs())
    loam.layer("halls", { carve = halls:min(loam.x:abs() - 3.2) })
    loam.model("post", { parts = { { shape = "box" } } })
"##;

fn terrain(land: &str, rules: &str) -> Terrain {
    Terrain::new(crate::lua::blueprint(&format!("{land}\n{rules}")), Edits::default())
}

impl Terrain {
    /// The objects whose origins lie in `area`, its least sides included and its greatest not.
    fn objects_in(&self, area: &Aabb) -> Vec<Object> {
        let mut objects = self.scatterer().objects_about(area);
        objects.retain(|object| object.at.cmpge(area.min).all() && object.at.cmplt(area.max).all());
        objects
    }
}

fn area(reach: f64) -> Aabb {
    Aabb::around(DVec3::ZERO, DVec3::splat(reach))
}

fn posts(keys: &str) -> Vec<Object> {
    terrain(HILLS, &format!(r#"loam.scatter("posts", {{ model = "post", spacing = 3, {keys} }})"#))
        .objects_in(&area(64.0))
}

fn ids(objects: impl IntoIterator<Item = impl std::borrow::Borrow<Object>>) -> Vec<u64> {
    let mut ids: Vec<_> = objects.into_iter().map(|object| object.borrow().id).collect();
    ids.sort_unstable();
    ids
}

fn gap_from_above(space: Space, a: &Object, b: &Object) -> f64 {
    space.point(a.at).foot.distance(space.point(b.at).foot)
}

fn assert_spaced(space: Space, objects: &[Object], spacing: f64) {
    assert!(objects.len() > 8, "only {} objects", objects.len());
    for (index, a) in objects.iter().enumerate() {
        assert!(objects[..index].iter().all(|b| gap_from_above(space, a, b) >= spacing), "crowded at {}", a.at);
    }
}

fn assert_on_the_ground(terrain: &Terrain, objects: &[Object]) {
    let densities = terrain.query().densities(&objects.iter().map(|object| object.at).collect::<Vec<_>>());
    assert!(densities.iter().all(|density| density.abs() < 0.05), "{densities:?}");
}

fn drawn(terrain: &Terrain, level: u8, chunks: impl Iterator<Item = IVec3>) -> Vec<crate::mesh::Piece> {
    build_pieces(&Cpu, terrain, &chunks.map(|index| PieceKey::Chunk(ChunkKey { level, index })).collect::<Vec<_>>())
}

/// The eight chunks that meet at the corner of this one.
fn corner(chunk: IVec3) -> impl Iterator<Item = IVec3> {
    (0..8).map(move |corner| chunk - IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2))
}

#[test]
fn objects_keep_their_spacing_across_chunks_stand_once_and_touch_the_ground() {
    let terrain = terrain(HILLS, r#"loam.scatter("posts", { model = "post", spacing = 1.5 })"#);
    for chunk in [IVec3::ZERO, IVec3::new(312_500, 0, -312_500)] {
        let objects: Vec<_> = drawn(&terrain, 0, corner(chunk)).into_iter().flat_map(|piece| piece.objects).collect();
        assert_spaced(Space::Flat, &objects, 1.5);
        assert_on_the_ground(&terrain, &objects);
        let all = terrain.objects_in(&Aabb::around(chunk.as_dvec3() * 32.0, DVec3::splat(32.0)));
        assert_eq!(ids(&objects), ids(&all));
        assert!((0.32..0.40).contains(&(all.len() as f64 * 1.5 * 1.5 / 4096.0)));
    }
}

#[test]
fn objects_are_drawn_by_the_chunk_that_draws_their_ground() {
    let rules = r#"loam.scatter("posts", { model = "post", spacing = 3, sink = 40 })"#;
    let pieces = drawn(&terrain(HALLS, rules), 0, [IVec3::ZERO, IVec3::NEG_Y].into_iter());
    assert!(pieces[0].ground.indices.is_empty() && pieces[0].objects.is_empty() && pieces[1].objects.len() > 20);
}

#[test]
fn no_object_hangs_over_ground_too_thin_to_draw() {
    let land = r#"
        loam.world { ground = false }
        loam.layer("shelf", { fill = 1 - (loam.altitude - 100):abs() })
        loam.model("post", { parts = { { shape = "box", size = 10 } } })"#;
    let terrain = terrain(land, r#"loam.scatter("posts", { model = "post", spacing = 9 })"#);
    let count = |level| drawn(&terrain, level, [IVec3::ZERO].into_iter())[0].objects.len();
    assert!(count(2) > 50 && count(3) == 0);
}

#[test]
fn a_player_does_not_start_in_a_tree() {
    let terrain = terrain(HILLS, r#"loam.scatter("posts", { model = "post", spacing = 2, solid = true })"#);
    assert!(terrain.scatterer().objects(terrain.query().spawn(), 2.0).is_empty());
}

#[test]
fn a_filter_keeps_exactly_the_objects_that_meet_it() {
    let all = posts("");
    let land = terrain(HILLS, "");
    let hits = land.query().surfaces(&all.iter().map(|object| Space::Flat.point(object.at)).collect::<Vec<_>>());
    let check = |keys: &str, meets: fn(&crate::terrain::Hit) -> bool| {
        let expected = ids(all.iter().zip(&hits).filter(|(_, hit)| meets(hit.as_ref().unwrap())).map(|pair| pair.0));
        assert!(!expected.is_empty() && expected.len() < all.len(), "{keys}");
        assert_eq!(ids(posts(keys)), expected, "{keys}");
    };
    check("altitude = { -3, 1 }", |hit| (-3.0..=1.0).contains(&hit.altitude));
    check("slope = { 0, 12 }", |hit| hit.slope <= 12.0);
    check(r#"on = "turf""#, |hit| hit.altitude >= 2.0);
    check("where = loam.x:above(10)", |hit| hit.at.x > 10.0);
    check("where = loam.altitude:below(0)", |hit| hit.altitude < 0.0);
}

#[test]
fn where_is_the_share_taken_and_raising_it_moves_nothing() {
    let [all, half, quarter] = ["", "where = 0.5", "where = 0.25"].map(|keys| ids(posts(keys)));
    assert!((half.len() as f64 / all.len() as f64 - 0.5).abs() < 0.06);
    assert!(quarter.iter().all(|id| half.contains(id)) && half.iter().all(|id| all.contains(id)));
}

#[test]
fn objects_stand_in_their_biome_and_at_their_depth_of_water() {
    let rules = r#"
        loam.world { sea_level = 0 }
        loam.biome("east", { where = loam.x:above(0) })
        loam.scatter("dry", { model = "post", spacing = 3, biome = "east" })
        loam.scatter("wet", { model = "post", spacing = 3, water = { 1, 2 } })"#;
    let objects = terrain(HILLS, rules).objects_in(&area(64.0));
    let (dry, wet): (Vec<_>, Vec<_>) =
        objects.iter().partition(|object| object.rule.as_ref().unwrap().ends_with("dry"));
    assert!(!dry.is_empty() && dry.iter().all(|object| object.at.y >= 0.0 && object.at.x >= 0.0));
    assert!(!wet.is_empty() && wet.iter().all(|object| (-2.0..=-1.0).contains(&object.at.y)));
}

#[test]
fn tiles_are_skipped_only_where_every_candidate_would_be_refused() {
    let rules = r#"
        local wide = loam.noise2("wide", { scale = 400 })
        loam.field("wide", wide)
        loam.biome("high", { where = wide:above(0) })
        loam.scatter("posts", { model = "post", spacing = 1.9, KEYS })"#;
    let find = |keys: &str| terrain(HILLS, &rules.replace("KEYS", keys)).objects_in(&area(256.0));
    let all = find("");
    let land = terrain(HILLS, &rules.replace("KEYS", ""));
    let blueprint = land.blueprint();
    let wide = blueprint.fields.iter().find(|(name, _)| name.ends_with("wide")).unwrap().1;
    let points: Vec<_> = all.iter().map(|object| Space::Flat.point(object.at)).collect();
    let values = crate::field::Tape::new(&blueprint.graph, &[*wide]).sample(&points).swap_remove(0);
    let expected = ids(all.iter().zip(values).filter(|pair| pair.1 > 0.0).map(|pair| pair.0));
    assert!((all.len() / 5..all.len() * 4 / 5).contains(&expected.len()));
    assert_eq!(ids(find("where = wide:above(0)")), expected);
    assert_eq!(ids(find(r#"biome = "high""#)), expected);
}

#[test]
fn a_tile_s_order_interleaves_the_bits_of_a_foot() {
    let tile = ScatterTile::containing(DVec3::new(-70.0, 300.0, 1e6), 7);
    let mut random = fastrand::Rng::with_seed(1);
    for bits in [5, 6].repeat(500) {
        let steps = glam::UVec3::from_array([(); 3].map(|()| random.u32(..1 << bits)));
        let foot = tile.bounds().min + (steps.as_dvec3() + 0.5) * f64::from(128 >> bits);
        let digit = |bit: u32| (steps >> bit & 1).dot(glam::UVec3::new(1, 2, 4)) << (3 * bit);
        assert_eq!(tile.order(bits)(foot), (0..u32::from(bits)).map(digit).sum::<u32>());
    }
}

#[test]
fn a_rule_avoids_paths_and_the_objects_that_it_names() {
    let rules = r#"
        loam.path("road", { along = loam.z, width = 6 })
        loam.scatter("trees", { model = "post", spacing = 12, avoid = { road = 10 } })
        loam.scatter("weeds", { model = "post", spacing = 1.5, avoid = { trees = 5 } })"#;
    let objects = terrain(HILLS, rules).objects_in(&area(48.0));
    let (trees, weeds): (Vec<_>, Vec<_>) =
        objects.iter().partition(|object| object.rule.as_ref().unwrap().ends_with("trees"));
    let from_road = |objects: &[&Object]| objects.iter().map(|object| object.at.z.abs()).fold(f64::MAX, f64::min);
    assert!((12.99..25.0).contains(&from_road(&trees)) && (2.99..3.5).contains(&from_road(&weeds)));
    let gaps = trees.iter().flat_map(|tree| weeds.iter().map(|weed| gap_from_above(Space::Flat, tree, weed)));
    assert!((5.0..5.3).contains(&gaps.fold(f64::MAX, f64::min)));
}

#[test]
fn one_object_stands_on_each_site() {
    let rules = r#"
        loam.field("gap", loam.sites("wells", { spacing = 20, where = loam.x:above(0) }).distance)
        loam.scatter("wells", { model = "post", sites = "wells" })"#;
    let terrain = terrain(HILLS, rules);
    let blueprint = terrain.blueprint();
    let objects = terrain.objects_in(&area(128.0));
    assert_spaced(Space::Flat, &objects, 20.0);
    let gap = blueprint.fields.iter().find(|(name, _)| name.ends_with("gap")).unwrap().1;
    let tape = crate::field::Tape::new(&blueprint.graph, &[*gap]);
    assert!(objects.iter().all(|object| tape.sample_at(Space::Flat.point(object.at))[0] < 0.01));
}

#[test]
fn floors_ceilings_and_sheer_walls_are_found_in_caves() {
    let find = |keys: &str| {
        let terrain =
            terrain(HALLS, &format!(r#"loam.scatter("a", {{ model = "post", spacing = 1, align = 1, {keys} }})"#));
        let objects = terrain.objects_in(&Aabb::around(DVec3::ZERO, DVec3::new(12.0, 64.0, 64.0)));
        assert_spaced(Space::Flat, &objects, 1.0);
        assert_on_the_ground(&terrain, &objects);
        objects
    };
    let levels = |objects: &[Object]| objects.iter().map(|object| object.at.y.round() as i32).collect();
    let is = |found: std::collections::BTreeSet<i32>, expected: &[i32]| assert_eq!(Vec::from_iter(found), expected);
    is(levels(&find(r#"surface = "top""#)), &[0]);
    is(levels(&find(r#"surface = "floors""#)), &[-44, -24, 0]);
    is(levels(&find(r#"surface = "floors", altitude = { -30, -10 }"#)), &[-24]);
    let hanging = find(r#"surface = "ceilings""#);
    is(levels(&hanging), &[-36, -16]);
    assert!(hanging.iter().all(|object| (object.rotation * Vec3::Y).y < -0.7));
    let clinging = find(r#"surface = "walls""#);
    assert!(clinging.len() > 50, "{}", clinging.len());
    for object in clinging {
        assert!(
            (object.at.x.abs() - 3.2).abs() < 0.05 && (object.rotation * Vec3::Y).x * object.at.x.signum() as f32 > 0.7
        );
    }
}

#[test]
fn size_and_sink_apply() {
    let plain = posts("");
    let sunk = posts("size = { 2, 3 }, sink = 0.5");
    assert!(plain.iter().zip(&sunk).all(|(a, b)| a.at - DVec3::Y * 0.5 == b.at && (2.0..=3.0).contains(&b.size)));
    assert!(plain.iter().all(|object| (object.rotation * Vec3::Y).abs_diff_eq(Vec3::Y, 1e-5) && object.size == 1.0));
}

#[test]
fn objects_stand_upright_and_apart_all_over_a_globe() {
    let rules = r#"loam.world { shape = "globe", radius = 60 } loam.scatter("posts", { model = "post", spacing = 5 })"#;
    let terrain = terrain(HILLS, rules);
    let space = Space::Globe { radius: 60.0 };
    let objects = terrain.scatterer().objects(DVec3::ZERO, 100.0);
    assert_spaced(space, &objects, 5.0 - 1e-6);
    assert!((0.32..0.40).contains(&(objects.len() as f64 * 25.0 / (4.0 * std::f64::consts::PI * 3600.0))));
    assert!(objects.iter().all(|object| (object.rotation * Vec3::Y).dot(space.up(object.at).as_vec3()) > 0.9999));
    let near = |object: &&Object| object.at.distance(objects[0].at) <= 20.0;
    assert_eq!(ids(terrain.scatterer().objects(objects[0].at, 20.0)), ids(objects.iter().filter(near)));
}

#[test]
fn edits_take_objects_away_and_move_none() {
    let terrain = terrain(HILLS, r#"loam.scatter("posts", { model = "post", spacing = 3, solid = true })"#);
    let before = terrain.scatterer().objects(DVec3::ZERO, 40.0);
    let dug = &before[0];
    let removed = &before[before.len() - 1];
    let edits = [Edit::Dig(ball(dug.at, 2.0)), Edit::remove(removed.id, removed.at).unwrap()];
    let edited = terrain.with_edits(history(Space::Flat, edits).edits().clone());
    assert_eq!(ids(edited.scatterer().objects(DVec3::ZERO, 40.0)), ids(&before[1..before.len() - 1]));
    let beside_its_tip = Aabb::around(dug.at + DVec3::Y * 9.0, DVec3::splat(0.5));
    assert!(ids(terrain.scatterer().solid_objects(&beside_its_tip)).contains(&dug.id));
    assert!(!ids(edited.scatterer().solid_objects(&beside_its_tip)).contains(&dug.id));
}

#[test]
fn distant_pieces_keep_woods_on_their_ground_and_leave_out_grass() {
    let rules = r#"
        loam.layer("lift", { height = 40 })
        loam.scatter("woods", { model = "post", spacing = 6 })
        loam.scatter("grass", { model = "post", spacing = 1, view = 60 })"#;
    let terrain = terrain(HILLS, rules);
    let piece = |level| drawn(&terrain, level, [IVec3::ZERO].into_iter()).remove(0);
    let near = piece(2);
    let far = piece(6);
    let is_tree = |object: &Object| object.rule.as_ref().unwrap().ends_with("woods");
    let bounds = ChunkKey { level: 2, index: IVec3::ZERO }.bounds();
    assert_eq!(ids(&near.objects), ids(terrain.objects_in(&bounds).into_iter().filter(is_tree)));
    assert!(
        (500..6000).contains(&far.objects.len()) && far.objects.iter().all(|tree| is_tree(tree) && tree.size > 1.0)
    );
    for tree in far.objects.iter().step_by(20) {
        let near_it =
            |vertex: &&crate::mesh::Vertex| (vertex.position.as_dvec3() - tree.at).with_y(0.0).length() < 91.0;
        let highest = far.ground.vertices.iter().filter(near_it).map(|vertex| vertex.position.y).fold(0.0, f32::max);
        assert!((f64::from(highest) - 28.0..f64::from(highest)).contains(&tree.at.y));
    }
}

#[test]
fn the_probe_names_the_key_that_refuses_a_place() {
    let rules = r#"
        loam.scatter("anywhere", { model = "post", spacing = 3, where = 0.1 })
        loam.scatter("nowhere", { model = "post", spacing = 3, where = loam.x:above(50) })
        loam.scatter("steep", { model = "post", spacing = 3, slope = { 80, 90 } })"#;
    let terrain = terrain(HILLS, rules);
    let verdicts = terrain.scatterer().verdicts(Default::default());
    assert_eq!([verdicts[0].refusal, verdicts[1].refusal], [None, Some(Refusal::Share(0.0))]);
    assert!(verdicts[2].explain(terrain.blueprint()).ends_with("outside `slope` (80 to 90)"));
}

#[test]
fn the_hash_sees_each_change_and_not_the_draw_distance() {
    let hash = |keys: &str| posts(keys).iter().map(Object::hash).fold(0, u128::wrapping_add);
    assert_eq!(hash(""), hash("view = 50"));
    assert!(["sink = 0.1", "size = { 1, 2 }", "align = 1"].iter().all(|keys| hash(keys) != hash("")));
}

#[test]
fn a_chain_of_rules_that_avoid_each_other_fills_one_tile_of_each() {
    let terrain = crate::terrain::tests::terrain(
        "for i = 1, 15 do
           local avoid = {}
           for earlier = 1, i - 1 do avoid['lamps' .. earlier] = 4 end
           loam.scatter('lamps' .. i, { model = 'lantern', spacing = 12, avoid = avoid })
         end",
    );
    let objects = terrain.scatterer().objects(DVec3::new(64.0, 0.0, 64.0), 60.0);
    assert!(objects.len() > 100);
    assert_eq!(terrain.store().computed(Product::Scatter), 15);

    // Across the borders of tiles too, none is too close to another.
    let objects = terrain.scatterer().objects(DVec3::ZERO, 150.0);
    for (index, object) in objects.iter().enumerate() {
        assert!(objects[..index].iter().all(|other| other.at.distance(object.at) >= 4.0));
    }
}

#[test]
fn a_far_thicket_is_thinned_four_times_as_much() {
    let terrain = crate::terrain::tests::terrain(
        "loam.model('it', require('loam.trees').oak {})\nloam.scatter('all', { model = 'it', spacing = 0.25 })",
    );
    let all = terrain.scatterer().objects_about(&Aabb::around(DVec3::ZERO, DVec3::splat(64.0)));
    let mut drawn = all.clone();
    thin_crowds(&mut drawn, 4.0);
    let footprint = |object: &Object| (object.model.bounds[1] - object.model.bounds[0]) * object.size;
    let cover = drawn.iter().map(footprint).map(|extent| extent.x * extent.z).sum::<f32>() / (128.0 * 128.0);
    assert!((3.5..4.5).contains(&cover), "{} of {} cover it {cover} times", drawn.len(), all.len());
}

#[test]
fn a_view_thins_a_thicket_and_says_so_but_leaves_a_wood_and_a_lawn_alone() {
    for (model, spacing, is_crowded) in
        [("trees').oak", 0.2, true), ("trees').oak", 2.0, false), ("plants').grass", 0.2, false)]
    {
        let terrain = crate::terrain::tests::terrain(&format!(
            "loam.model('it', require('loam.{model} {{}})\nloam.scatter('all', {{ model = 'it', spacing = {spacing} }})"
        ));
        let mut objects = terrain.scatterer().objects_about(&Aabb::around(DVec3::ZERO, DVec3::splat(16.0)));
        let all = objects.len();
        thin_crowds(&mut objects, 1.0);
        assert!(if is_crowded { (200..all / 5).contains(&objects.len()) } else { objects.len() == all });
        let lines: Vec<_> = terrain.scatterer().crowding().into_iter().map(|it| it.place.unwrap().line).collect();
        assert_eq!(lines, if is_crowded { vec![2] } else { vec![] });
    }
}

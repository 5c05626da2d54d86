use super::stroke::Stroke;
use super::*;
use crate::grid::Aabb;
use crate::grid::Lattice;
use fastrand::Rng;
use glam::{DVec3, IVec3, dvec3};

const GLOBE: Space = Space::Globe { radius: 100.0 };

pub fn ball(at: DVec3, radius: f64) -> Brush {
    Brush::with_radius(Shape::Sphere, at, radius).unwrap()
}

/// A history of these edits, each a step.
pub fn history(space: Space, edits: impl IntoIterator<Item = Edit>) -> History {
    let mut history = History::default();
    history.set_space(space);
    for edit in edits {
        history.begin_step();
        history.push(edit).unwrap();
    }
    history
}

fn scattered(random: &mut Rng, spread: f64) -> DVec3 {
    (dvec3(random.f64(), random.f64(), random.f64()) * 2.0 - 1.0) * spread
}

/// An edit of any kind within `spread` metres of the origin.
pub fn random_edit(random: &mut Rng, spread: f64) -> Edit {
    let at = scattered(random, spread);
    let shape = Shape::ALL[random.usize(..Shape::ALL.len())];
    let size = if random.bool() { DVec3::splat(0.5 + random.f64() * 6.0) } else { scattered(random, 3.0) + 3.5 };
    let brush = Brush::with_size(shape, at, size).unwrap().turned(random.f64() * 360.0).unwrap();
    let brush = match shape {
        Shape::Capsule => Brush::capsule(Space::Flat, at, at + scattered(random, 4.0), size.x / 2.0).unwrap(),
        _ => brush,
    };
    let name: Arc<str> = format!("test:thing{}", random.u8(..9)).into();
    match random.u8(..9) {
        0..=2 => Edit::Dig(brush),
        3 => Edit::Build(brush, random.bool().then_some(name)),
        4 => Edit::Paint(brush, name),
        5 => Edit::Flatten(brush, random.bool().then_some(name)),
        6 => Edit::smooth(brush, Space::Flat, |positions| positions.iter().map(|at| (at.x - at.y) as f32).collect()),
        7 => {
            let material = random.bool().then(|| "test:paint".into());
            let placement = Placement { model: name, at, size: 1.5, yaw: 30.0, solid: random.bool(), material };
            Edit::place(at.x.to_bits(), placement).unwrap()
        }
        _ => Edit::remove(random.u64(..50), at).unwrap(),
    }
}

/// The density at a position, by applying every edit in turn with no index, no cache and no composing.
fn plainly(edits: &Edits, position: DVec3, density: f32) -> (f32, Option<u16>) {
    let strokes = edits.journal.since(0).filter_map(|entry| Stroke::new(&entry.edit, entry.material, edits.space));
    strokes.fold((density, None), |(density, material), stroke| {
        let transform = stroke.transform_at(position);
        (transform.apply(density), transform.material.or(material))
    })
}

/// The same edits, with nothing worked out yet.
fn uncached(edits: &Edits) -> Edits {
    let mut decoder = Decoder::new(edits.space);
    decoder.decode(&edits.encode(0..edits.len())).unwrap();
    decoder.edits
}

fn density(edits: &Edits, position: DVec3, unedited: f32) -> f32 {
    edits.transform_at(position).map_or(unedited, |transform| transform.apply(unedited))
}

#[test]
fn transforms_equal_applying_each_edit_in_turn_through_undo_and_redo() {
    let mut random = Rng::with_seed(1);
    let mut history = History::default();
    let lattices = [(-6, 1, IVec3::splat(9)), (-16, 4, IVec3::splat(8)), (0, 2, IVec3::new(9, 1, 9))]
        .map(|(origin, step, size)| Lattice { origin: IVec3::splat(origin), step, size });
    for round in 0..12 {
        for _ in 0..if round == 0 { 2040 } else { random.usize(..12) } {
            history.begin_step();
            history.push(random_edit(&mut random, 20.0)).unwrap();
        }
        (0..random.usize(..12)).for_each(|_| _ = history.undo());
        (0..random.usize(..4)).for_each(|_| _ = history.redo());
        let edits = history.edits();
        for bounds in [-14.0, -3.0, 9.0, 24.0].map(|x| Aabb::around(DVec3::splat(x), DVec3::splat(5.0))) {
            let reaching = edits.journal.since(0).filter(|entry| entry.reach.touches(&(&bounds).into()));
            let newest = reaching.filter(|entry| entry.target == Target::Ground).last();
            assert_eq!(edits.stamp(&bounds), newest.map_or(0, |entry| entry.hash));
        }
        for lattice in &lattices {
            let transforms = edits.transforms(lattice);
            for index in (0..20).map(|_| random.usize(..lattice.count())) {
                let position = lattice.position(lattice.cell(index));
                let transform =
                    transforms.iter().find(|(sample, _)| *sample as usize == index).map(|&(_, transform)| transform);
                assert_eq!(transform, edits.transform_at(position));
                let transform = transform.unwrap_or(DensityTransform::NONE);
                let (expected, material) = plainly(edits, position, 0.7);
                assert!((transform.apply(0.7) - expected).abs() < 1e-4, "{transform:?} at {position}, not {expected}");
                assert_eq!(transform.material, material);
            }
        }
    }
}

#[test]
fn transforms_made_edit_by_edit_equal_those_made_at_once_and_only_the_last_are_kept() {
    let mut random = Rng::with_seed(5);
    let mut history = History::default();
    let lattices = [(-9, 1, IVec3::new(19, 14, 17)), (-12, 3, IVec3::splat(7))].map(|(origin, step, size)| Lattice {
        origin: IVec3::splat(origin),
        step,
        size,
    });
    for _ in 0..120 {
        history.begin_step();
        history.push(random_edit(&mut random, 12.0)).unwrap();
        if random.u8(..5) == 0 {
            history.undo();
        }
        let edits = history.edits();
        let afresh = uncached(edits);
        for lattice in &lattices {
            let positions: Vec<_> = (0..lattice.count()).map(|index| lattice.position(lattice.cell(index))).collect();
            assert_eq!(edits.transforms(lattice), afresh.transforms_at(&positions));
        }
    }
    let memory = &history.edits().memory;
    assert_eq!(
        (memory.0.held(crate::region::Product::EditReplay), memory.0.held(crate::region::Product::EditCheckpoint)),
        (lattices.len(), 0)
    );
}

#[test]
fn an_undo_after_a_long_replay_starts_from_a_checkpoint() {
    use samples::SampleSet;
    let mut random = Rng::with_seed(6);
    let mut history = history(Space::Flat, (0..6000).map(|_| Edit::Dig(ball(scattered(&mut random, 2.0), 2.0))));
    let lattice = Lattice { origin: IVec3::splat(-8), step: 1, size: IVec3::splat(17) };
    history.edits().transforms(&lattice);
    (0..10).for_each(|_| _ = history.undo());
    let edits = history.edits();
    assert_eq!(edits.start(lattice.hash(), lattice.reach(), None).1.len(), 502);
    assert_eq!(edits.transforms(&lattice), uncached(edits).transforms(&lattice));
}

#[test]
fn a_material_past_the_limit_is_refused() {
    let paint = |number: usize| Edit::Paint(ball(DVec3::ZERO, 1.0), format!("a:{number}").into());
    let mut history = history(Space::Flat, (0..Edits::MOST_MATERIALS).map(paint));
    assert_eq!(history.push(paint(Edits::MOST_MATERIALS)), Err(EditError::TooManyMaterials));
    assert_eq!(history.push(paint(0)), Ok(()));
}

#[test]
fn on_a_globe_any_positions_get_their_exact_transforms() {
    let mut random = Rng::with_seed(2);
    let history = history(GLOBE, (0..300).map(|_| random_edit(&mut random, 12.0)));
    let positions: Vec<_> = (0..200).map(|_| scattered(&mut random, 16.0)).collect();
    let transforms = history.edits().transforms_at(&positions);
    assert!(transforms.len() > 50);
    for (index, &position) in (0..).zip(&positions) {
        let transform = transforms.iter().find(|(sample, _)| *sample == index).map(|&(_, transform)| transform);
        assert_eq!(transform, history.edits().transform_at(position));
        assert!(
            (transform.unwrap_or(DensityTransform::NONE).apply(-0.3) - plainly(history.edits(), position, -0.3).0)
                .abs()
                < 1e-4
        );
    }
}

#[test]
fn shapes_are_true_to_their_radius_in_any_density_and_far_out() {
    let mut random = Rng::with_seed(3);
    for centre in [dvec3(0.3, 0.1, -0.4), dvec3(1e7 + 0.5, 20.0, -1e7)] {
        let dug = history(Space::Flat, [Edit::Dig(ball(centre, 4.0))]);
        let built = history(Space::Flat, [Edit::Build(ball(centre, 4.0), Some("a:b".into()))]);
        for _ in 0..200 {
            let way = scattered(&mut random, 1.0).normalize();
            let [inside, outside] = [3.9, 4.02].map(|metres| centre + way * metres);
            for size in [5.0, 1e30, f32::INFINITY] {
                assert!(density(dug.edits(), inside, size) < 0.0 && density(dug.edits(), outside, size) > 0.0);
                assert!(density(built.edits(), inside, -size) > 0.0 && density(built.edits(), outside, -size) < 0.0);
            }
            assert_eq!(built.edits().transform_at(centre + way * 3.97).unwrap().material, Some(0));
            assert_eq!(dug.edits().transform_at(centre + way * 7.8), None);
        }
    }
}

#[test]
fn a_built_and_a_dug_ball_are_meshed_round_at_every_level() {
    use crate::mesh::{Backend, Cpu, PieceKey};
    let empty = crate::lua::blueprint("loam.world { ground = false }");
    let solid = crate::lua::blueprint("loam.layer('rock', { density = 1e9 })");
    for level in 0..5 {
        let chunk = crate::grid::ChunkKey { level, index: IVec3::ZERO };
        let step = f64::from(chunk.step());
        let centre = DVec3::splat(16.3 * step);
        let radius = 4.0 * step;
        for (world, edit) in
            [(&empty, Edit::Build(ball(centre, radius), None)), (&solid, Edit::Dig(ball(centre, radius)))]
        {
            let terrain = crate::terrain::Terrain::new(world.clone(), history(Space::Flat, [edit]).edits().clone());
            let vertices = Cpu.ground(&terrain, &[PieceKey::Chunk(chunk)]).remove(0).vertices;
            let error = |position: glam::Vec3| (position.as_dvec3().distance(centre) - radius).abs();
            assert!(
                vertices.len() > 200 && vertices.iter().all(|vertex| error(vertex.position) < 0.06 * step),
                "{level}"
            );
        }
    }
}

#[test]
fn a_brush_stands_upright_on_a_globe_and_turns_by_its_yaw() {
    let post = Brush::with_size(Shape::Cylinder, dvec3(100.0, 0.0, 0.0), dvec3(2.0, 20.0, 2.0)).unwrap();
    let globe = history(GLOBE, [Edit::Build(post, None)]);
    assert!(density(globe.edits(), dvec3(109.0, 0.0, 0.0), -1.0) > 0.0);
    assert!(density(globe.edits(), dvec3(100.0, 1.5, 0.0), -1.0) < 0.0);

    let beam = Brush::with_size(Shape::Box, DVec3::ZERO, dvec3(20.0, 2.0, 2.0)).unwrap().turned(45.0).unwrap();
    let flat = history(Space::Flat, [Edit::Build(beam, None)]);
    assert!(density(flat.edits(), dvec3(6.0, 0.0, -6.0), -1.0) > 0.0);
    assert!(density(flat.edits(), dvec3(6.0, 0.0, 6.0), -1.0) < 0.0);
}

#[test]
fn flattening_levels_its_brush_and_nothing_else() {
    let history = history(Space::Flat, [Edit::Flatten(ball(dvec3(0.0, 0.5, 0.0), 8.0), None)]);
    let sloping = |x: f64, y: f64| density(history.edits(), dvec3(x, y, 0.0), (x / 2.0 - y) as f32);
    for x in [-6.0, 0.0, 6.0] {
        assert_eq!([sloping(x, 0.0), sloping(x, 1.0)], [0.5, -0.5]);
    }
    assert!(sloping(9.0, 4.0) > 0.0 && sloping(-9.0, -4.0) < 0.0);
}

#[test]
fn smoothing_wears_down_a_spike_and_leaves_a_plain() {
    let smoothed = |ground: fn(DVec3) -> f32, at: DVec3| {
        let edit = Edit::smooth(ball(DVec3::ZERO, 4.0), Space::Flat, |all| all.iter().map(|&at| ground(at)).collect());
        density(history(Space::Flat, [edit]).edits(), at, ground(at))
    };
    assert!(smoothed(|at| (if at.x.hypot(at.z) < 0.8 { 3.0 - at.y } else { -at.y }) as f32, DVec3::Y) < 0.0);
    assert!(smoothed(|at| (at.x * 0.3 - at.y) as f32, dvec3(1.0, 0.3, 1.0)).abs() < 0.02);
    assert!(smoothed(|at| if at.y < 0.0 { 1e30 } else { -1e30 }, dvec3(3.0, -1.0, 0.0)) <= 10.0);
}

#[test]
fn stamps_are_local_and_come_back_on_undo() {
    let [here, there] = [0.0, 100.0].map(|x| Aabb::around(DVec3::X * x, DVec3::splat(16.0)));
    let mut history = history(Space::Flat, [Edit::Dig(ball(DVec3::ZERO, 4.0))]);
    let before = history.edits().clone();
    assert!(before.stamp(&here) != 0 && before.stamp(&there) == 0);
    history.begin_step();
    history.push(Edit::Dig(ball(DVec3::X * 100.0, 4.0))).unwrap();
    assert!(history.edits().stamp(&here) == before.stamp(&here) && history.edits().stamp(&there) != 0);
    assert!(history.undo());
    assert_eq!((history.edits(), history.edits().stamp(&there)), (&before, 0));
}

#[test]
fn a_step_is_undone_whole_and_a_new_edit_ends_redo() {
    let paint = |name: &str| Edit::Paint(ball(DVec3::ZERO, 2.0), name.into());
    let mut history = history(Space::Flat, [paint("a:one"), paint("a:two")]);
    history.push(paint("a:three")).unwrap();
    assert!(history.undo() && history.edits().len() == 1);
    assert!(history.redo() && history.edits().len() == 3 && !history.redo());
    assert!(history.undo() && history.undo() && !history.undo());
    history.push(paint("a:four")).unwrap();
    assert!(!history.redo());
    assert_eq!(history.edits().materials(), ["a:four".into()]);
}

#[test]
fn undo_and_redo_pass_over_lasting_edits() {
    let mut random = Rng::with_seed(5);
    let mut history = History::default();
    // The plain version: each entry is a step, or a lasting edit.
    let mut entries: Vec<(bool, Vec<Edit>)> = Vec::new();
    let mut undone = Vec::new();
    for _ in 0..2000 {
        let edits: Vec<_> = (0..random.usize(1..5)).map(|_| random_edit(&mut random, 50.0)).collect();
        match random.u8(..4) {
            0 => {
                history.begin_step();
                edits.iter().for_each(|edit| history.push(edit.clone()).unwrap());
                entries.push((true, edits));
                undone.clear();
            }
            1 => {
                edits.iter().for_each(|edit| history.push_lasting(edit.clone()).unwrap());
                entries.push((false, edits));
            }
            2 => {
                let newest = entries.iter().rposition(|&(is_step, _)| is_step);
                assert_eq!(history.undo(), newest.is_some());
                undone.extend(newest.map(|index| entries.remove(index)));
            }
            _ => {
                assert_eq!(history.redo(), !undone.is_empty());
                entries.extend(undone.pop());
            }
        }
        assert!(history.edits().since(0).eq(entries.iter().flat_map(|(_, edits)| edits)));
    }
    assert!(history.edits().len() > 1024, "they fill more than one run");
}

#[test]
fn edits_return_with_the_shape_that_they_were_made_on() {
    let mut history = history(Space::Flat, [Edit::Dig(ball(DVec3::ZERO, 4.0))]);
    let flat = history.edits().clone();
    history.set_space(GLOBE);
    assert!(history.edits().is_empty() && !history.undo());
    history.push(Edit::Dig(ball(DVec3::ZERO, 4.0))).unwrap();
    let round = history.edits().clone();
    history.set_space(Space::Globe { radius: 200.0 });
    assert!(history.edits().is_empty());
    for edits in [flat, round] {
        history.set_space(edits.space());
        assert_eq!(history.edits(), &edits);
    }
}

#[test]
fn a_placed_object_goes_when_removed_or_undermined() {
    let lamp = Placement { model: "a:lamp".into(), at: DVec3::ZERO, size: 1.0, yaw: 0.0, solid: false, material: None };
    let dig = |x| Edit::Dig(ball(DVec3::X * x, 2.0));
    let mut history = history(Space::Flat, [dig(0.0), Edit::Place(9, lamp.clone()), dig(3.0)]);
    let area = Aabb::around(DVec3::ZERO, DVec3::ONE);
    let placed = history.edits().placed(&area);
    assert_eq!(placed, [(9, lamp.clone())]);
    for edit in [dig(1.0), Edit::Remove(placed[0].0, lamp.at)] {
        history.begin_step();
        history.push(edit).unwrap();
        assert_eq!(history.edits().placed(&area), []);
        history.undo();
        assert_eq!(history.edits().placed(&area), placed);
    }
}

#[test]
fn like_objects_get_their_own_ids_and_keep_them_behind_other_edits() {
    let lamp = Placement { model: "a:lamp".into(), at: DVec3::ZERO, size: 1.0, yaw: 0.0, solid: false, material: None };
    let mut lamps = History::default();
    for _ in 0..2 {
        lamps.push(Edit::Place(lamps.edits().new_id(&lamp), lamp.clone())).unwrap();
    }
    let area = Aabb::around(DVec3::ZERO, DVec3::ONE);
    let placed = lamps.edits().placed(&area);
    assert_ne!(placed[0].0, placed[1].0);
    lamps.push(Edit::Remove(placed[0].0, lamp.at)).unwrap();

    let mut merged = Decoder::new(Space::Flat);
    merged.decode(&history(Space::Flat, [Edit::Dig(ball(DVec3::X * 9.0, 1.0))]).edits().encode(0..1)).unwrap();
    merged.decode(&lamps.edits().encode(0..3)).unwrap();
    assert_eq!(merged.edits.placed(&area), placed[1..]);
}

#[test]
fn bad_brushes_are_refused() {
    for radius in [0.0, -1.0, 128.5, f64::NAN, f64::INFINITY] {
        assert!(Brush::with_radius(Shape::Box, DVec3::ZERO, radius).unwrap_err().to_string().contains("128 m"));
        assert!(Brush::with_size(Shape::Box, DVec3::ZERO, dvec3(1.0, radius, 1.0)).is_err());
    }
    for x in [f64::NAN, f64::NEG_INFINITY, 1e300] {
        assert!(Brush::with_radius(Shape::Box, DVec3::ZERO.with_x(x), 1.0).is_err());
    }
    assert!(Brush::with_radius(Shape::Box, DVec3::splat(-1e9), 128.0).is_ok());
}

#[test]
fn bytes_give_back_the_edits_and_mutated_ones_never_panic() {
    let mut random = Rng::with_seed(4);
    let history = history(Space::Flat, (0..40).map(|_| random_edit(&mut random, 8.0)));
    let bytes = history.edits().encode(0..40);
    let mut copy = Decoder::new(Space::Flat);
    copy.decode(&bytes).unwrap();
    assert_eq!(&copy.edits, history.edits());
    let mut refused = 0;
    for _ in 0..500 {
        let mut bytes = bytes.clone();
        let mut decoder = Decoder::new(Space::Flat);
        for place in [(); 4].map(|()| random.usize(..bytes.len())) {
            bytes[place] = random.u8(..);
        }
        refused += usize::from(decoder.decode(&bytes).is_err());
        assert!(density(&decoder.edits, scattered(&mut random, 8.0), 1.0).is_finite());
    }
    assert!(refused > 0);
}

#[test]
fn a_brushs_sdf_is_what_digging_leaves_and_its_bounds_hold_its_margin() {
    let mut random = Rng::with_seed(8);
    for space in [Space::Flat, GLOBE] {
        let at = dvec3(60.0, 48.0, 64.0);
        let end = dvec3(4.0, -3.0, 1.0);
        let capsule = Brush::capsule(space, at - end, at + end, 2.0).unwrap();
        assert!((capsule.sdf(space)(at + end * 2.0) - (end.length() as f32 - 2.0)).abs() < 1e-4);
        let sized = |shape| Brush::with_size(shape, at, dvec3(6.0, 9.0, 12.0)).unwrap().turned(30.0).unwrap();
        for brush in [capsule, sized(Shape::Cone), sized(Shape::Wedge)] {
            let dug = history(space, [Edit::Dig(brush)]);
            let sdf = brush.sdf(space);
            // Between whole metres, a flat world blends its edits.
            let near =
                (0..3000).map(|_| at + scattered(&mut random, 10.0).round()).filter(|&position| sdf(position) < 1.9);
            let check = |&position: &DVec3| {
                assert!(brush.bounds(space).contains(position));
                assert!((density(dug.edits(), position, 99.0) - sdf(position)).abs() < 1e-4);
            };
            assert!(near.inspect(check).count() > 100);
        }
    }
}

use super::*;
use crate::lua::{Call, Scene};
use xxhash_rust::xxh3::xxh3_64;

fn ground(world: &World) -> Hit {
    world.surface([3.0, 20.0, 70.0]).unwrap().unwrap()
}

#[test]
fn edits_change_the_ground_and_undo_takes_them_back() {
    for mut world in both_shapes() {
        let natural = ground(&world);
        let snapshot = world.clone();
        let under = [over_ground(&world, -1.5)];
        world.dig(Brush::sphere(natural.position, 4.0)).unwrap();
        assert!((ground(&world).altitude - natural.altitude + 4.0).abs() < 1.0);
        assert!(world.sample("density", &under).unwrap()[0] < 0.0);
        assert!(snapshot.sample("density", &under).unwrap()[0] > 0.0);

        world.build(Brush::cylinder(natural.position, [5.0, 12.0, 5.0]), Some("lamp")).unwrap();
        let pillar = ground(&world);
        assert!((pillar.altitude - natural.altitude - 6.0).abs() < 1.0 && pillar.material == "test:lamp");
        world.extend_step();
        world.paint(Brush::sphere(pillar.position, 3.0), "test:rock").unwrap();
        assert_eq!(ground(&world).material, "test:rock");

        assert!(world.undo() && world.undo() && !world.undo());
        assert_eq!(ground(&world), natural);
        assert!(world.redo() && world.redo() && !world.redo());
        assert_eq!(ground(&world), Hit { material: "test:rock".into(), ..pillar });
    }
}

#[test]
fn edits_are_those_that_a_script_makes() {
    let mut world = world(HILLS);
    let script = "
        world:dig { at = { 1, 10, 2 }, radius = 5 }
        world:build { at = { 4, 12, 2 }, size = { 2, 6, 4 }, shape = 'box', yaw = 30, material = 'lamp' }
        world:paint { at = { 0, 9, 0 }, size = { 8, 6, 4 }, material = 'rock' }
        world:flatten { at = { 9, 10, 0 }, size = { 6, 6, 6 }, shape = 'cylinder' }
        world:smooth { at = { 4, 12, 2 }, radius = 4 }
        world:place { model = 'post', at = { 0, 20, 0 }, size = 2, yaw = 45, solid = true }";
    let runtime = lua::load(&world.loader.0).result.unwrap().runtime;
    let scene = Scene {
        terrain: world.terrain.clone(),
        history: History::default(),
        sim: Default::default(),
        player: DVec3::ZERO,
    };
    let scripted = runtime.run(Call::Console(script.into()), scene, &Default::default()).result.unwrap().history;

    type Edit = fn(&mut World) -> Result<(), Error>;
    let edits: [Edit; 6] = [
        |world| world.dig(Brush::sphere([1.0, 10.0, 2.0], 5.0)),
        |world| world.build(Brush::cuboid([4.0, 12.0, 2.0], [2.0, 6.0, 4.0]).yaw(30.0), Some("lamp")),
        |world| world.paint(Brush::ellipsoid([0.0, 9.0, 0.0], [8.0, 6.0, 4.0]), "rock"),
        |world| world.flatten(Brush::cylinder([9.0, 10.0, 0.0], [6.0; 3]), None),
        |world| world.smooth(Brush::sphere([4.0, 12.0, 2.0], 4.0)),
        |world| world.place(Placement::new("post", [0.0, 20.0, 0.0]).size(2.0).yaw(45.0).solid(true)).map(drop),
    ];
    for edit in edits {
        world.extend_step();
        edit(&mut world).unwrap();
    }
    assert!(scripted.edits().len() == 6 && scripted.edits() == world.history.edits());
}

#[test]
fn a_bad_edit_is_refused_and_changes_nothing() {
    let mut world = world(HILLS);
    let good = Brush::sphere([0.0; 3], 2.0);
    let mut brushes = vec![good.yaw(f64::NAN), good.yaw(f64::INFINITY)];
    for bad in [f64::NAN, f64::INFINITY, -2e9, 1e300] {
        brushes.push(Brush::sphere([0.0, bad, 0.0], 2.0));
        assert!(world.place(Placement::new("post", [bad, 0.0, 0.0])).is_err());
        assert!(world.place(Placement::new("post", [0.0; 3]).size(bad as f32)).is_err());
    }
    for bad in [f64::NAN, f64::INFINITY, 0.0, -1.0, 128.5] {
        brushes.extend([Brush::sphere([0.0; 3], bad), Brush::cuboid([0.0; 3], [1.0, bad, 1.0])]);
    }
    for brush in brushes {
        assert!(world.dig(brush).is_err() && world.smooth(brush).is_err() && world.paint(brush, "rock").is_err());
        assert!(world.build(brush, None).is_err() && world.flatten(brush, None).is_err(), "{brush:?}");
    }
    assert!(world.dig(Brush::sphere([0.0; 3], 500.0)).unwrap_err().to_string().contains("at most 128 m"));
    assert!(world.build(good, Some("rokc")).unwrap_err().to_string().contains("rock"));
    assert!(world.place(Placement::new("psot", [0.0; 3])).unwrap_err().to_string().contains("post"));
    assert!(world.place(Placement::new("post", [0.0; 3]).yaw(f32::NAN)).is_err());
    assert!(!world.undo());
    assert_eq!(world.place(Placement::new("post", [1e9, -1e9, 1e9])).unwrap().position, [1e9, -1e9, 1e9]);
}

#[test]
fn saved_edits_come_back_with_their_steps_on_each_shape() {
    let [mut edited, globe] = both_shapes();
    let mut pits = Vec::new();
    for next in [globe, world(HILLS)] {
        for _ in 0..2 {
            edited.dig(Brush::sphere(ground(&edited).position, 3.0)).unwrap();
        }
        pits.push(ground(&edited));
        edited.adopt(Ok(next)).unwrap();
    }
    let bytes = edited.save_edits();
    for (mut world, pit) in both_shapes().into_iter().zip(pits) {
        let natural = ground(&world);
        world.build(Brush::sphere(natural.position, 9.0), None).unwrap();
        world.restore_edits(&bytes).unwrap();
        assert!(ground(&world) == pit && pit != natural && world.save_edits() == bytes);
        assert!(world.undo() && world.undo() && !world.undo());
        assert_eq!(ground(&world), natural);
    }
}

#[test]
fn damaged_edits_are_refused_and_the_old_ones_stay() {
    let mut world = world(HILLS);
    world.build(Brush::sphere([3.0, 10.0, 70.0], 3.0), Some("lamp")).unwrap();
    let bytes = world.save_edits();
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 4;
        assert!(world.restore_edits(&flipped).is_err() && world.restore_edits(&bytes[..at]).is_err(), "{at}");
    }
    // With its checksum made right, the damage reaches the decoder.
    let mut refusal = |at: usize, patch: &[u8]| {
        let mut forged = bytes[..bytes.len() - 8].to_vec();
        forged[at..][..patch.len()].copy_from_slice(patch);
        forged.extend(xxh3_64(&forged).to_le_bytes());
        world.restore_edits(&forged).unwrap_err().to_string()
    };
    assert!(refusal(0, b"GLTF").contains("not edits") && refusal(8, &[2]).contains("format 2"));
    for radius in [f64::NAN, -1.0, 1.0, 1e300] {
        assert!(refusal(12, &radius.to_le_bytes()).contains("damaged"));
    }
    assert!(refusal(20, &[255; 8]).contains("damaged") && refusal(29, &[255; 8]).contains("damaged"));
    assert_eq!(world.save_edits(), bytes);
}

#[test]
fn only_a_flooding_brush_lets_water_in() {
    let lua = "loam.world { sea_level = 0 } loam.layer('coast', { height = loam.x:clamp(-4, 4) })";
    let channel = Brush::cuboid([5.0, 0.0, 0.0], [20.0, 5.0, 4.0]);
    for (brush, level) in [(channel, None), (channel.flooding(), Some(0.0))] {
        let mut world = world(lua);
        world.dig(brush).unwrap();
        assert_eq!(world.water_level([12.0, 0.0, 0.0]).unwrap(), level);
    }
}

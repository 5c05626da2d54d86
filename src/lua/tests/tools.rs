//! The hotbar's tools at their smallest, and what tools tell the hotbar.

use super::playing::Session;
use super::*;
use crate::edit::Shape;
use crate::grid::Space;
use crate::terrain::Terrain;

/// Rough ground, half of it soft and half of it very hard.
const LAND: &str = "
    loam.material('soil') loam.material('flint', { hardness = 50 })
    loam.paint('flint', { material = 'flint', where = loam.noise2('veins', { scale = 9 }):above(0) })
    loam.layer('land', { height = loam.noise2('land', { scale = 25, octaves = 3 }) * 9 })";

/// The materials round a position, at the places that a mesh is made from: whole metres, or anywhere in a prism.
fn voxels(terrain: &Terrain, round: DVec3) -> Vec<Option<u16>> {
    let (middle, step) = if terrain.space() == Space::Flat { (round.round(), 1.0) } else { (round, 0.4) };
    let offset = |index: i32| DVec3::from([1, 3, 9].map(|stride| f64::from(index / stride % 3 - 1)));
    (0..27).map(|index| terrain.query().material(middle + offset(index) * step).map(|material| material.0)).collect()
}

/// Uses a tool at 200 places, from any side, and counts the uses that changed no voxel.
fn misses(world: &str, tool: &str, shape: Shape, radius: f64) -> usize {
    let mut session = Session::of(&format!("{world} {LAND}"));
    let mut random = fastrand::Rng::with_seed(7);
    let is_miss = |&number: &u32| {
        let before = session.terrain();
        let space = before.space();
        let place = [number % 15, number / 15].map(|step| (f64::from(step) + random.f64() / 3.0) * 6.0 - 45.0);
        let ground = before.query().surface(space.locate(place)).unwrap().at;
        let eye = ground + space.up(ground) * 6.0 + DVec3::from([(); 3].map(|()| random.f64() * 4.0 - 2.0));
        let direction = (ground - eye).normalize();
        let hit = before.query().raycast(eye, direction, 96.0).unwrap();
        let at = hit.at;
        let shape = shape.name().into();
        let with = ToolUse { shape, ..ToolUse::click(Aim { eye, direction, hit: Some(hit) }, radius) };
        session.run(Call::Tool { name: format!("base:{tool}"), alt: false, with }).unwrap();
        let after = session.terrain();
        let [before, after] = [before, after].map(|terrain| voxels(&terrain, at));
        let changes = |(old, new): (&Option<u16>, &Option<u16>)| match tool {
            "dig" => old.is_some() && new.is_none(),
            "build" => old.is_none() && new.is_some(),
            _ => old != new,
        };
        !before.iter().zip(&after).any(changes)
    };
    (0..200).filter(is_miss).count()
}

#[test]
fn each_of_200_uses_of_a_small_brush_leaves_a_mark() {
    for world in ["", "loam.world { shape = 'globe', radius = 100 }"] {
        for tool in ["dig", "build", "paint"] {
            for (shape, radius) in Shape::IN_HAND.map(|shape| (shape, 0.5)).into_iter().chain([(Shape::Sphere, 1.0)]) {
                assert_eq!(misses(world, tool, shape, radius), 0, "{tool} with a {shape:?} of {radius} in `{world}`");
            }
        }
    }
}

#[test]
fn a_tool_says_what_its_right_button_does_unless_an_override_has_changed_that() {
    let text = "
        local function nothing() end
        loam.tool('plain', { on_use = nothing, on_alt = nothing })
        loam.override('tool', 'base:dig', { on_alt = nothing })
        loam.override('tool', 'base:build', { on_alt = nothing, alt_label = 'Rest' })
        loam.override('tool', 'base:flatten', { on_alt = false })
        loam.override('tool', 'base:place', { alt_label = 'Take back' })";
    let labels = |text| {
        let loaded = loaded(&Request::from_text(text));
        let labels = loaded.runtime.tools().iter().map(|tool| tool.alt_label.as_deref().unwrap_or("-"));
        labels.collect::<Vec<_>>().join(", ")
    };
    let building = ["Remove"; 8].join(", ");
    assert_eq!(labels(""), format!("Build, Dig, -, -, Flatten to your feet, Remove, -, {building}"));
    assert_eq!(labels(text), format!("its other use, Rest, -, -, -, Take back, -, its other use, {building}"));
}

#[test]
fn the_tools_that_take_ground_away_let_water_in() {
    for (tool, floods) in [("dig", true), ("flatten", true), ("paint", false)] {
        let mut session =
            Session::of("loam.world { sea_level = 0 } loam.layer('coast', { height = loam.x:clamp(-4, 4) })");
        let eye = DVec3::new(-1.5, 6.0, 0.0);
        let hit = session.terrain().query().raycast(eye, DVec3::NEG_Y, 96.0);
        let with = ToolUse::click(Aim { eye, direction: DVec3::NEG_Y, hit }, 4.0);
        let with = ToolUse { material: "base:stone".into(), ..with };
        session.run(Call::Tool { name: format!("base:{tool}"), alt: false, with }).unwrap();
        assert_eq!(session.terrain().query().water_at(DVec3::new(1.0, -1.0, 0.0)).is_some(), floods, "{tool}");
    }
}

//! Globes, through the commands.

use crate::exports::Scene;
use crate::harness::Sandbox;
use std::collections::BTreeSet;

const MOON: &str = "
    loam.world { shape = 'globe', radius = loam.setting('radius', { default = 40 }), sea_level = 0 }
    loam.material('dust', { color = '#998' })
    loam.layer('hills', { height = loam.noise2('hills', { scale = 30, octaves = 2 }) * 6 })
    loam.model('post', { parts = { { shape = 'box', size = 0.3 } } })
    loam.scatter('posts', { model = 'post', spacing = 6 })";

fn with_moon() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("moon.lua", MOON);
    sandbox
}

#[test]
fn a_whole_globe_exports_watertight_with_euler_characteristic_two() {
    let scene = Scene::export(&with_moon(), "moon.lua");
    assert!(scene.open_ends().is_empty() && !scene.water.is_empty() && !scene.objects.is_empty());
    let corners: BTreeSet<_> = scene.terrain.as_flattened().iter().map(|at| at.map(|x| (x + 0.0).to_bits())).collect();
    // Each triangle has three edges, and each edge two triangles.
    assert_eq!(2 * corners.len() - scene.terrain.len(), 2 * 2);
}

#[test]
fn areas_across_the_date_line_and_up_to_a_pole_meet() {
    let sandbox = with_moon();
    let export = |area| Scene::export(&sandbox, &format!("moon.lua --area {area}"));
    assert_eq!(export("0,140,90,180").joined(export("0,-180,90,-130")), export("0,140,90,230"));
}

#[test]
fn any_order_and_thread_count_give_the_same_hashes() {
    let sandbox = with_moon();
    let hash = |flags| sandbox.loam(&format!("hash moon.lua {flags}")).ok();
    let plain = hash("--threads 1");
    assert_eq!([hash("--threads 3 --order shuffle"), hash("--threads 2 --order reverse")], [plain.as_str(); 2]);
    assert!(plain.lines().zip(hash("--seed 2").lines()).all(|(first, second)| first != second));
}

#[test]
fn fields_are_continuous_across_seams_the_date_line_and_the_poles() {
    let sandbox = with_moon();
    sandbox.write(
        "rings.lua",
        "loam.field('craters', loam.sites('craters', { spacing = 25 }).distance)
        loam.river('rivers', { scale = 120, width = 4 })
        loam.path('paths', { scale = 90, width = 2 })",
    );
    sandbox.write(
        "walk.lua",
        "local function at(latitude, longitude)
          local north, east = math.rad(latitude), math.rad(longitude)
          return loam.vec(math.cos(north) * math.sin(east), math.sin(north), math.cos(north) * math.cos(east)) * 40
        end
        for _, name in ipairs { 'ground', 'craters', 'rivers', 'paths' } do
          for step = 0, 719 do
            local from, to = step / 2, step / 2 + 0.5
            for _, way in ipairs { { at(from, 72), at(to, 72) }, { at(35.26, from), at(35.26, to) } } do
              local change = world:sample(name, way[1]) - world:sample(name, way[2])
              assert(math.abs(change) < (name == 'ground' and 2 or 0.45), name .. ' jumps at ' .. from)
            end
          end
        end",
    );
    sandbox.loam("run walk.lua moon.lua rings.lua").ok();
}

#[test]
fn a_dug_cell_waits_for_its_globe_to_return() {
    let sandbox = with_moon();
    sandbox.write(
        "dig.lua",
        "local hit = world:surface(90, 0)
        local cell = world:cell(hit.at - hit.normal * 0.5)
        assert(#cell.neighbors == 5 and #world:cell(world:surface(10, 20).at).neighbors == 6)
        world:dig { at = cell.at, radius = 0.5 }
        print(hit.altitude - 1)",
    );
    sandbox.write("look.lua", "print(world:surface(90, 0).altitude)");
    let dug = sandbox.loam("run dig.lua moon.lua --save moon.loam").ok();
    sandbox.loam("run dig.lua moon.lua --save moon.loam --set radius=6371000").ok();
    assert_eq!(sandbox.loam("run look.lua moon.lua --save moon.loam").ok(), dug);
}

#[test]
fn a_radius_or_an_area_out_of_range_is_refused_with_its_limit() {
    let sandbox = with_moon();
    sandbox.loam("check moon.lua --set radius=31").fails(1, &["moon.lua:2", "32"]);
    sandbox.loam("check moon.lua --set radius=7000000").fails(1, &["6371000"]);
    let refused = sandbox.loam("hash moon.lua --set radius=6371000 --area 0,0,5,5");
    refused.fails(2, &["too large", "1048576"]);
}

#[test]
fn altitudes_stop_short_of_the_centre_at_ground_that_cannot_be_dug() {
    let sandbox = with_moon();
    sandbox.write(
        "dig.lua",
        "world:dig { at = { 0, 20, 0 }, radius = 30 }
        assert(world:material { 0, 0, 0 } == 'moon:dust')
        assert(world:surface(90, 0).altitude == -36)",
    );
    sandbox.loam("run dig.lua moon.lua").ok();
}

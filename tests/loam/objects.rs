//! Model files and scatter rules as a modder gets them wrong, and the standard library's recipes.

use crate::harness::Sandbox;

const GROVE: &str = r#"
loam.model("sail", { file = "models/sail.gltf" })
loam.scatter("sails", { model = "sail", spacing = 4 })
"#;

/// One triangle, whose corners are in `sail.bin`.
const SAIL: &str = r#"{
  "asset": { "version": "2.0" },
  "nodes": [{ "mesh": 0 }],
  "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
  "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
  "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
  "buffers": [{ "uri": "sail.bin", "byteLength": 36 }]
}"#;

fn corners(height: f32) -> Vec<u8> {
    [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, height, 0.0].iter().flat_map(|number: &f32| number.to_le_bytes()).collect()
}

fn grove() -> Sandbox {
    let sandbox = Sandbox::new().without_adapter();
    sandbox.write("grove/init.lua", GROVE).write("grove/models/sail.gltf", SAIL);
    sandbox.write("grove/models/sail.bin", corners(2.0));
    sandbox
}

#[test]
fn a_bad_model_file_is_named_with_the_line_that_loads_it() {
    let faults = [
        (SAIL[..90].to_string(), "cut short"),
        (SAIL.replace(r#""mesh": 0"#, r#""children": [0]"#), "cycle"),
        (SAIL.replace(r#""bufferView": 0,"#, "").replace(r#""count": 3"#, r#""count": 9000000"#), "2 million"),
        (SAIL.replace("sail.bin", "../../sail.bin"), "outside the mod's folder"),
        (SAIL.replace("sail.bin", "gone.bin"), "gone.bin"),
    ];
    for (text, cause) in faults {
        grove().write("grove/models/sail.gltf", text).loam("check grove").fails(1, &["init.lua:2", "sail.gltf", cause]);
    }
    grove().write("grove/init.lua", GROVE.replace("sail.gltf", "gone.vox")).loam("check grove").fails(1, &["gone.vox"]);
}

#[test]
fn a_models_buffer_reloads_and_a_bad_one_leaves_the_last_good_world() {
    let sandbox = grove();
    let mut running = sandbox.spawn("play grove --view 40 --size 48x32 --events events.jsonl");
    running.event("settled");
    let good = sandbox.picture("loam-preview.png");
    sandbox.write("grove/models/sail.bin", &corners(2.0)[..20]);
    assert_eq!(running.event("error")["line"], 2);
    assert!(sandbox.picture("loam-preview.png") == good);
    sandbox.write("grove/models/sail.bin", corners(3.0));
    running.event("settled");
}

#[test]
fn a_rule_past_a_limit_is_refused() {
    let check = |text: String| grove().write("grove/init.lua", text).loam("check grove");
    check(GROVE.replace("spacing = 4", "spacing = 0.09")).fails(1, &["init.lua:3", "spacing", "0.1"]);
    let chain = r#"for n = 1, 40 do
      loam.scatter("r" .. n, { model = "sail", spacing = 9, avoid = { [n > 1 and "r" .. n - 1 or "sails"] = 1 } })
    end"#;
    check(format!("{GROVE}{chain}")).fails(1, &["init.lua:5", "more than 16"]);
}

#[test]
fn every_recipe_of_the_library_works_with_its_defaults() {
    let all = r#"
        for _, module in ipairs { "trees", "rocks", "plants" } do
          for name, recipe in pairs(require("loam." .. module)) do loam.model(name, recipe()) end
        end
        for name, recipe in pairs(require "loam.terrain") do
          loam.field(name, name == "distance_to" and recipe(30, 40) or recipe(name))
        end"#;
    let script = r#"
        local function span(name)
          local low, high = math.huge, -math.huge
          for step = 0, 1500 do
            local value = world:sample(name, { step * 13, step % 40, step * 7 })
            low, high = math.min(low, value), math.max(high, value)
          end
          return low, high
        end
        local heights = { ridges = 400, mesas = 70, dunes = 6, patches = 1, strata = 1 }
        for name, height in pairs(heights) do
          local low, high = span(name)
          assert(low >= 0 and low < height * 0.2 and high > height * 0.6 and high < height * 1.1, name)
        end
        for _, name in ipairs { "continents", "tunnels" } do
          local low, high = span(name)
          assert(low < 0 and high > 0, name)
        end
        print(world:sample("distance_to", { 0, 9, 0 }))"#;
    assert_eq!(
        Sandbox::new().write("all.lua", all).write("span.lua", script).loam("run span.lua all.lua").ok(),
        "50.0\n"
    );
}

#[test]
fn a_misspelt_option_is_an_error_on_the_line_that_gives_it() {
    let text = "local trees = require 'loam.trees'\n\nloam.model('oak', trees.oak { hieght = 3 })";
    Sandbox::new().write("a.lua", text).loam("check a.lua").fails(1, &["a.lua:3", "hieght", "height, leaves"]);
}

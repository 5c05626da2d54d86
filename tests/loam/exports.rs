//! `loam export`, read back with another crate's parser.

use crate::harness::{Sandbox, repository};
use glam::{DVec3, Vec3};
use serde_json::Value;
use std::process::Command;

/// What a `.glb` holds, in world coordinates and in order.
#[derive(Debug, Default, PartialEq)]
pub struct Scene {
    pub terrain: Vec<[[f64; 3]; 3]>,
    pub water: Vec<[[f64; 3]; 3]>,
    pub objects: Vec<[f64; 3]>,
}

impl Scene {
    /// Exports with these arguments, and reads the file.
    pub fn export(sandbox: &Sandbox, arguments: &str) -> Self {
        sandbox.loam(&format!("export {arguments} -o scene.glb")).ok();
        let bytes = sandbox.read("scene.glb");
        // The parser holds translations as single floats.
        let json: Value = serde_json::from_slice(&gltf::Glb::from_slice(&bytes).unwrap().json).unwrap();
        let file = gltf::Gltf::from_slice(&bytes).unwrap();
        let mut scene = Self::default();
        for node in file.default_scene().unwrap().nodes() {
            let origin: DVec3 = serde_json::from_value(json["nodes"][node.index()]["translation"].clone()).unwrap();
            let triangles = match node.name().unwrap().split(' ').next().unwrap() {
                "terrain" => &mut scene.terrain,
                "water" => &mut scene.water,
                kind => {
                    assert_eq!(kind, "object");
                    scene.objects.push(origin.into());
                    continue;
                }
            };
            for primitive in node.mesh().unwrap().primitives() {
                let reader = primitive.reader(|_| file.blob.as_deref());
                let positions: Vec<_> =
                    reader.read_positions().unwrap().map(|at| origin + Vec3::from(at).as_dvec3()).collect();
                let indices: Vec<_> = reader.read_indices().unwrap().into_u32().collect();
                triangles.extend(
                    indices
                        .as_chunks()
                        .0
                        .iter()
                        .map(|corners: &[_; 3]| corners.map(|at| positions[at as usize].to_array())),
                );
            }
        }
        scene.joined(Self::default())
    }

    pub fn joined(mut self, other: Self) -> Self {
        for (triangles, more) in [(&mut self.terrain, other.terrain), (&mut self.water, other.water)] {
            triangles.extend(more);
            triangles.sort_by(|a, b| a.partial_cmp(b).unwrap());
        }
        self.objects.extend(other.objects);
        self.objects.sort_by(|a, b| a.partial_cmp(b).unwrap());
        self
    }

    /// The ends of the ground's edges that are not run along as often one way as the other.
    pub fn open_ends(&self) -> Vec<DVec3> {
        let mut balance = std::collections::BTreeMap::new();
        for &[a, b, c] in &self.terrain {
            for edge in [[a, b], [b, c], [c, a]] {
                let [from, to] = edge.map(|end| end.map(|metres| (metres + 0.0).to_bits()));
                balance.entry([from.min(to), from.max(to)]).or_insert((0, edge)).0 += from.cmp(&to) as i32;
            }
        }
        balance.into_values().filter(|(count, _)| *count != 0).flat_map(|(_, edge)| edge.map(DVec3::from)).collect()
    }
}

#[test]
fn exports_of_neighbouring_areas_meet() {
    let sandbox = Sandbox::with_isles();
    for x in [0, 10_000_000] {
        let export = |west: i32, east: i32, flags: &str| {
            Scene::export(&sandbox, &format!("isles.lua --area {},-21,{},45 {flags}", x + west, x + east))
        };
        let whole = export(-40, 50, "");
        assert!(whole.terrain.len() > 5000 && !whole.water.is_empty() && whole.objects.len() > 5);
        assert!(export(-40, 0, "").joined(export(0, 13, "")).joined(export(13, 50, "")) == whole);

        let simplified = export(-40, 13, "--simplify 0.3").joined(export(13, 50, "--simplify 0.3"));
        assert!(simplified.terrain.len() * 2 < whole.terrain.len());
        let is_on_the_rim =
            |end: &DVec3| [-40.0, 50.0].contains(&(end.x - f64::from(x))) || [-21.0, 45.0].contains(&end.z);
        assert!(simplified.open_ends().iter().all(is_on_the_rim));
    }
}

#[test]
fn the_levels_seen_from_a_place_have_no_open_edge_within_the_view() {
    let sandbox = Sandbox::with_isles();
    let eye = DVec3::new(-10_000_020.0, 9.0, 30.0);
    let scene = Scene::export(&sandbox, "isles.lua --from -10000020,9,30 --view 260");
    let farthest = scene.terrain.iter().map(|triangle| eye.distance(triangle[0].into())).fold(0.0, f64::max);
    assert!(farthest > 260.0 && !scene.objects.is_empty());
    assert!(scene.open_ends().iter().all(|end| end.distance(eye) > 250.0));
}

#[test]
fn a_heightmap_has_a_pixel_for_each_metre_and_both_ends() {
    let sandbox = Sandbox::new();
    sandbox.write("tilt.lua", "loam.layer('tilt', { height = loam.x * 0.5 + loam.z * 0.25 + 0.1 })");
    let compare = |[low, high]: [f64; 2]| {
        let picture = sandbox.picture("heights.png");
        assert_eq!(picture.size, [81, 11]);
        for (index, &grey) in picture.bytes.as_chunks().0.iter().enumerate() {
            let height = (index % 81) as f64 * 0.5 - 5.0 + (index / 81) as f64 * 0.25 + 5.0 + 0.1;
            let found = low + f64::from(u16::from_be_bytes(grey)) / 65535.0 * (high - low);
            assert!((found - height.clamp(low, high)).abs() < 0.005, "{found} for {height}");
        }
    };
    assert_eq!(sandbox.loam("export tilt.lua -o heights.png --area -10,20,70,30").ok(), "span 0 43\n");
    compare([0.0, 43.0]);
    assert_eq!(sandbox.loam("export tilt.lua -o heights.png --area -10,8,20,70,24,30").ok(), "");
    compare([8.0, 24.0]);
}

#[test]
fn a_models_name_stays_text_in_a_glb() {
    let sandbox = Sandbox::new();
    let name = r#"p\"}]{,é"#;
    sandbox.write("odd.lua", crate::harness::ISLES.replace("\"post\"", &format!("[[{name}]]")));
    sandbox.loam("export odd.lua -o scene.glb --area -20,-20,45,45").ok();
    let file = gltf::Gltf::from_slice(&sandbox.read("scene.glb")).unwrap();
    assert!(file.nodes().any(|node| node.name() == Some(&format!("object odd:{name}"))));
}

#[test]
#[ignore = "needs the Khronos validator, which tests/run installs"]
fn exports_pass_the_khronos_validator() {
    let sandbox = Sandbox::with_isles();
    sandbox.write("globe.lua", "loam.world { shape = 'globe', radius = 32, sea_level = 0 } loam.layer('land', { height = loam.noise2('land', { scale = 30 }) * 5 })");
    sandbox.write("odd \"name\".lua", crate::harness::ISLES);
    for (world, flags) in [
        ("odd \"name\".lua", "--area -20,-20,45,45"),
        ("isles.lua", "--area 0,0,40,40 --simplify 0.05"),
        ("isles.lua", "--from 10000000,5,0 --view 150"),
        ("isles.lua", "--area 0,900,0,8,908,8"),
        ("globe.lua", ""),
        ("meadows", "--area 0,0,64,64"),
    ] {
        let mut export = sandbox.command(&format!("export {flags} -o scene.glb"));
        export.arg(world);
        sandbox.spawn_command(export).finish().ok();
        let script = repository().join("tests/validate-gltf.js");
        let verdict = Command::new("node").arg(script).arg(sandbox.path("scene.glb")).output().unwrap();
        let said = String::from_utf8_lossy(&verdict.stdout) + String::from_utf8_lossy(&verdict.stderr);
        assert!(verdict.status.success(), "{world} {flags}:\n{said}");
    }
}

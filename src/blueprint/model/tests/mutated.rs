//! Files with a few bytes changed, from fixed seeds.

use super::clips::{animate, posed, turning};
use super::compressed::{DRACO_GRIDS, draco_glb, meshopt_glb};
use super::deformed::{morphed, skinned};
use super::gltf::glb;
use super::obj::{MATERIALS, PYRAMID, two_colors};
use super::vox::post;
use super::{load, rounds};
use crate::blueprint::model::{Model, ModelError, Playing};

/// Each mutation of `whole` must give a sound model or an error, and some must give a model.
#[track_caller]
fn mutate(whole: &[u8], load: impl Fn(&[u8]) -> Result<Model, ModelError>) {
    const SIGNS: &[u8] = b"/- \n\\#.e";
    let rounds = rounds();
    let mut random = fastrand::Rng::with_seed(8);
    let mut loaded = 0;
    for _ in 0..rounds {
        let mut bytes = whole.to_vec();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..bytes.len());
            // Another digit leaves text whole, and so reaches the code behind the parser.
            match (bytes[at..].iter().position(u8::is_ascii_digit), random.u8(..8)) {
                (Some(digit), 0..4) => bytes[at + digit] = random.u8(b'0'..=b'9'),
                (_, 4) => bytes[at] = SIGNS[random.usize(..SIGNS.len())],
                _ => bytes[at] = random.u8(..),
            }
        }
        let Ok(model) = load(&bytes) else { continue };
        assert!(model.vertices.iter().all(|vertex| vertex.position.is_finite() && vertex.normal.is_normalized()));
        assert!(model.indices.iter().all(|&index| (index as usize) < model.vertices.len()));
        assert!(model.appearance.submeshes.iter().all(|submesh| submesh.uvs.iter().all(|uv| uv.is_finite())));
        for (clip, info) in model.clips().iter().enumerate() {
            assert!(info.seconds > 0.0 && info.seconds.is_finite() && info.pace.is_none_or(f32::is_normal));
            let playing = Playing { clip, seconds: 0.7 };
            assert_eq!(posed(&model, Some(playing), Some((playing, 0.5))).len(), model.indices.len());
        }
        loaded += 1;
    }
    assert!(loaded > rounds / 50, "{loaded}");
}

#[test]
fn gltf_gives_a_sound_model_or_an_error() {
    mutate(&glb(|_| ()), |bytes| load(&[("a.glb", bytes)]));
    let deformed = glb(|file| {
        skinned(file);
        morphed(file);
    });
    mutate(&deformed, |bytes| load(&[("a.glb", bytes)]));
}

#[test]
fn animated_gltf_gives_a_sound_model_or_an_error() {
    let animated = glb(|file| {
        skinned(file);
        turning(file, "Walk", 2, 1.0);
        animate(file, "Run", (3, "translation"), "CUBICSPLINE", &[0.0, 1.0], &[9.0; 18]);
        animate(file, "Idle", (1, "scale"), "STEP", &[0.5], &[2.0; 3]);
    });
    mutate(&animated, |bytes| load(&[("a.glb", bytes)]));
}

#[test]
fn meshopt_gives_a_sound_model_or_an_error() {
    for wide in [false, true] {
        mutate(&meshopt_glb(wide, |_| ()), |bytes| load(&[("a.glb", bytes)]));
    }
}

#[test]
fn draco_gives_a_sound_model_or_an_error() {
    for (stream, _) in DRACO_GRIDS {
        mutate(stream, |bytes| load(&[("a.glb", &draco_glb(bytes))]));
    }
}

#[test]
fn obj_gives_a_sound_model_or_an_error() {
    let picture = two_colors();
    let obj = format!("{PYRAMID}v 0.1 0 0.2 1 0.5 0\nf 1 2 6 3 4 6 5\n");
    let mtl = format!("{MATERIALS}Ke 0.1 0.2 0.3\nmap_d -o 0.5 0.5 -mm 0 1 -clamp on b.png\n");
    let load =
        |obj: &[u8], mtl: &[u8]| load(&[("a.obj", obj), ("a.mtl", mtl), ("a.png", &picture), ("b.png", &picture)]);
    mutate(obj.as_bytes(), |bytes| load(bytes, mtl.as_bytes()));
    mutate(mtl.as_bytes(), |bytes| load(obj.as_bytes(), bytes));
}

#[test]
fn vox_gives_a_sound_model_or_an_error() {
    mutate(&post("4", 1), |bytes| load(&[("a.vox", bytes)]));
}

mod gltf;
mod parts;
mod pictures;
pub mod specimens;
mod textures;
mod vox;

use self::gltf::glb;
use self::vox::post;
use super::{Model, ModelError};

/// Positive if the triangles close round it and face outwards.
fn volume(model: &Model) -> f32 {
    let corners = |triangle: &[u32; 3]| triangle.map(|index| model.vertices[index as usize].position);
    model.indices.as_chunks().0.iter().map(corners).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

fn assert_bounds(model: &Model, min: [f32; 3], max: [f32; 3]) {
    let [low, high] = model.bounds;
    assert!(low.abs_diff_eq(min.into(), 1e-4) && high.abs_diff_eq(max.into(), 1e-4), "{low} to {high}");
}

fn load(files: &[(&str, &[u8])]) -> Result<Model, ModelError> {
    let find = |path: &str| files.iter().find(|(name, _)| *name == path).map(|(_, bytes)| bytes.to_vec());
    Model::from_file("test:model", files[0].0, None, &mut |path| find(path).ok_or_else(|| "no such file".into()))
}

/// How many times each file is mutated. Set `LOAM_MUTATIONS` for a longer run.
fn rounds() -> usize {
    std::env::var("LOAM_MUTATIONS").map_or(1500, |rounds| rounds.parse().unwrap())
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for (name, whole) in [("a.glb", glb(|_| ())), ("a.vox", post("4", 1))] {
        for length in 0..whole.len() {
            assert!(matches!(load(&[(name, &whole[..length])]), Err(ModelError::Damaged(_))), "{name} at {length}");
        }
    }
}

#[test]
fn mutated_files_give_a_sound_model_or_an_error() {
    let rounds = rounds();
    let mut random = fastrand::Rng::with_seed(8);
    for (name, whole) in [("a.glb", glb(|_| ())), ("a.vox", post("4", 1))] {
        let mut loaded = 0;
        for _ in 0..rounds {
            let mut bytes = whole.clone();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..bytes.len());
                // Another digit leaves the JSON whole, and so reaches the code behind the parser.
                let digit = bytes[at..].iter().position(u8::is_ascii_digit).filter(|_| random.bool());
                bytes[at + digit.unwrap_or(0)] = if digit.is_some() { random.u8(b'0'..=b'9') } else { random.u8(..) };
            }
            let Ok(model) = load(&[(name, &bytes)]) else { continue };
            assert!(model.vertices.iter().all(|vertex| vertex.position.is_finite() && vertex.normal.is_normalized()));
            assert!(model.indices.iter().all(|&index| (index as usize) < model.vertices.len()));
            loaded += 1;
        }
        assert!(loaded > rounds / 50, "{name}: {loaded}");
    }
}

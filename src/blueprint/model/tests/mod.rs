mod clips;
mod compressed;
mod deformed;
mod gltf;
mod limbs;
mod mutated;
mod obj;
mod parts;
mod pictures;
pub mod specimens;
mod textures;
mod vox;

use self::gltf::glb;
use self::vox::post;
use super::{LeftOut, Model, ModelError, ModelFile};

/// Positive if the triangles close round it and face outwards.
fn volume(model: &Model) -> f32 {
    let corners = |triangle: &[u32; 3]| triangle.map(|index| model.vertices[index as usize].position);
    model.indices.as_chunks().0.iter().map(corners).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

fn assert_bounds(model: &Model, min: [f32; 3], max: [f32; 3]) {
    let [low, high] = model.bounds;
    assert!(low.abs_diff_eq(min.into(), 1e-4) && high.abs_diff_eq(max.into(), 1e-4), "{low} to {high}");
}

/// Reads the first of some files.
fn load(files: &[(&str, &[u8])]) -> Result<Model, ModelError> {
    read(files).map(|(model, _)| model)
}

fn left_out(files: &[(&str, &[u8])]) -> String {
    read(files).unwrap().1.to_string()
}

fn read(files: &[(&str, &[u8])]) -> Result<(Model, LeftOut), ModelError> {
    let find = |path: &str| files.iter().find(|(name, _)| *name == path).map(|(_, bytes)| bytes.to_vec());
    let file = ModelFile { path: files[0].0, scale: None, color: None };
    Model::from_file("test:model", &file, &mut |path| find(path).ok_or_else(|| "no such file".into()))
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

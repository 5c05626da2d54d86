//! Pieces as binary glTF. Each is a node at its origin, and objects share their models' meshes.

mod primitive;
mod writer;

use super::{Output, Progress, Survey, WriteError};
use crate::mesh::{Backend, Piece, PieceKey};
use crate::terrain::{Object, Terrain};
use glam::DVec3;
use primitive::{GlbMaterial, Primitive};
use rustc_hash::FxHashMap;
use serde_json::json;
use std::collections::hash_map::Entry;
use std::io;
use writer::GlbWriter;

/// A piece with its meshes in glTF's layout, which the threads make so that the writer need not.
struct Prepared {
    label: String,
    origin: DVec3,
    meshes: [(&'static str, Option<Primitive>); 2],
    objects: Vec<Object>,
}

/// Writes a survey's pieces, with about `simplify` of the ground's triangles, and returns the number of nodes.
pub fn write_glb(
    output: Output,
    survey: &Survey,
    backend: &dyn Backend,
    terrain: &Terrain,
    simplify: Option<f32>,
    progress: Progress,
) -> Result<usize, WriteError> {
    output.fill(|output| {
        let mut writer = GlbWriter::new(output)?;
        let mut models = FxHashMap::default();
        let work = |keys: &[PieceKey]| {
            survey.build(backend, terrain, keys).into_iter().map(|piece| prepare(piece, simplify)).collect::<Vec<_>>()
        };
        survey.walk((backend, terrain), progress, work, |pieces| {
            pieces.into_iter().try_for_each(|piece| add(&mut writer, &mut models, piece))
        })?;
        writer.write(output)
    })
}

fn prepare(mut piece: Piece, simplify: Option<f32>) -> Prepared {
    if let Some(ratio) = simplify.filter(|&ratio| ratio < 1.0 && !matches!(piece.key, PieceKey::Seam(..))) {
        // The user has named a count, so no error is too great.
        piece.ground = piece.ground.simplified(ratio, 1e6);
    }
    let DVec3 { x, y, z } = piece.origin;
    let label = match piece.key {
        PieceKey::Chunk(chunk) => format!("{x} {y} {z} level {}", chunk.level),
        PieceKey::Prisms(_) | PieceKey::Detail(_) => format!("{x:.0} {y:.0} {z:.0}"),
        PieceKey::Seam(chunk, face) => {
            let sign = if face.positive { '+' } else { '-' };
            let axis = ['x', 'y', 'z'][usize::from(face.axis)];
            format!("{x} {y} {z} level {} seam {sign}{axis}", chunk.level)
        }
    };
    let ground = Primitive::of_mesh(&piece.ground, GlbMaterial::Ground);
    let water = Primitive::of_mesh(&piece.water, GlbMaterial::Water);
    Prepared { label, origin: piece.origin, meshes: [("terrain", ground), ("water", water)], objects: piece.objects }
}

/// `models` has the mesh of each model written so far, by its fingerprint.
fn add(writer: &mut GlbWriter, models: &mut FxHashMap<u128, Option<usize>>, piece: Prepared) -> io::Result<()> {
    for (kind, primitive) in piece.meshes {
        if let Some(primitive) = primitive {
            let name = format!("{kind} {}", piece.label);
            let mesh = writer.add_mesh(&name, &primitive)?;
            writer.add_node(&json!({ "name": name, "mesh": mesh, "translation": piece.origin }))?;
        }
    }
    for Object { model, at, rotation, size, .. } in piece.objects {
        let mesh = match models.entry(model.fingerprint) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let mesh = Primitive::of_model(&model).map(|primitive| writer.add_mesh(&model.name, &primitive));
                *new.insert(mesh.transpose()?)
            }
        };
        if let Some(mesh) = mesh {
            let name = format!("object {}", model.name);
            let rotation = rotation.as_dquat().normalize();
            let scale = [size; 3];
            writer.add_node(
                &json!({ "name": name, "mesh": mesh, "translation": at, "rotation": rotation, "scale": scale }),
            )?;
        }
    }
    Ok(())
}

//! Simplified meshes, each checked against pictures of the full model.

use super::compare::Pictures;
use super::cylinder::Cylinder;
use super::{Level, triangles};
use crate::blueprint::{ModelVertex, Submesh};
use glam::{DVec4, Vec2, Vec3};
use meshopt::{SimplifyOptions, SimplifyVertex};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::LazyCell;
use std::sync::Arc;

/// The simplifier's error is halved this many times, from the greatest that is of use, for the first try.
const TRIES: i32 = 5;
/// A mesh with fewer triangles than this is not worth simplifying.
const FEW: usize = 64;
/// The side of a cell for clustering, in allowed errors.
const CELL: f32 = 1.4;
/// A mesh that must grow or shrink by more than this share has lost some of its parts.
const MAX_RESCALE: f32 = 0.05;
/// What the simplifier makes of a change in the normal, the colour and glow, and the texture coordinates.
const WEIGHTS: [f32; 9] = [0.15, 0.15, 0.15, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0];

/// Ever plainer meshes that look like `full`, with errors under `most` metres. Each saves a third of the triangles.
pub fn levels(full: &[Submesh], cylinder: &Cylinder, most: f32) -> Vec<Level> {
    let reference = LazyCell::new(|| Pictures::of(full, cylinder));
    let mut levels = Vec::<Level>::new();
    for halvings in (0..TRIES).rev() {
        let (source, source_error) = levels.last().map_or((full, 0.0), |level| (&level.submeshes[..], level.error));
        let allowed = 0.75 * most / 2f32.powi(halvings);
        if triangles(source) < FEW || allowed <= source_error {
            continue;
        }
        let check = |mut level: Level, most_triangles: usize| {
            crate::cancel::check();
            if !(1..=most_triangles).contains(&triangles(&level.submeshes)) {
                return None;
            }
            level.error = fit(&mut level.submeshes, cylinder, &reference)?.max(level.error).max(source_error);
            (level.error < most).then_some(level)
        };
        let collapsed = collapse_edges(source, allowed - source_error);
        let collapsed = check(Level { error: source_error + collapsed.error, ..collapsed }, triangles(source) * 2 / 3);
        // Clustering is the cruder method, so it must save a third more.
        let best = collapsed.as_ref().map_or(source, |level| &level.submeshes[..]);
        let is_enough = triangles(best) * 2 < triangles(source);
        let clustered = if is_enough { None } else { check(cluster_vertices(full, allowed), triangles(best) * 2 / 3) };
        levels.extend(clustered.or(collapsed));
    }
    levels
}

/// Chords lie inside a curved surface, so simplifying shrinks a model. This scales it back to the area that it had, and
/// returns its [`Pictures::displacement`].
fn fit(submeshes: &mut [Submesh], cylinder: &Cylinder, reference: &Pictures) -> Option<f32> {
    let mut pictures = Pictures::of(submeshes, cylinder);
    let scale = (reference.covered() / pictures.covered()).sqrt();
    if (0.003..MAX_RESCALE).contains(&(scale - 1.0).abs()) {
        for vertex in submeshes.iter_mut().flat_map(|submesh| Arc::make_mut(&mut submesh.vertices)) {
            vertex.position = cylinder.centre.lerp(vertex.position, scale);
        }
        pictures = Pictures::of(submeshes, cylinder);
    }
    pictures.displacement(reference)
}

/// By meshopt's quadric edge collapse, within `allowed` metres. It keeps the borders of colours and of a texture's
/// patches, and moves the vertices that remain to where they fit best.
fn collapse_edges(source: &[Submesh], allowed: f32) -> Level {
    let mut options = SimplifyOptions::ErrorAbsolute | SimplifyOptions::Permissive | SimplifyOptions::PreserveFolds;
    // Or cracks would open between submeshes.
    options.set(SimplifyOptions::LockBorder, source.len() > 1);
    let mut level = Level { submeshes: Vec::new(), error: 0.0 };
    for submesh in source {
        let attributes = |(index, vertex): (usize, &ModelVertex)| {
            let [x, y, z] = vertex.normal.to_array();
            let [red, green, blue, glow] = vertex.color.map(|channel| f32::from(channel) / 255.0);
            let Vec2 { x: u, y: v } = submesh.uvs.get(index).copied().unwrap_or_default();
            [x, y, z, red, green, blue, glow, u, v]
        };
        let mut attributes: Vec<_> = submesh.vertices.iter().enumerate().map(attributes).collect();
        let mut positions: Vec<_> = submesh.vertices.iter().map(|vertex| vertex.position.to_array()).collect();
        let mut indices = submesh.indices.to_vec();
        let mut error = 0.0;
        let count = meshopt::simplify_with_update(
            &mut indices,
            &mut positions,
            attributes.as_flattened_mut(),
            &WEIGHTS,
            size_of_val(&WEIGHTS),
            Some(&uv_seams(submesh)[..]),
            0,
            allowed,
            options,
            Some(&mut error),
        );
        indices.truncate(count);
        let used = renumber(&mut indices, positions.len());
        let vertex = |&index: &usize| {
            let [x, y, z, red, green, blue, glow, ..] = attributes[index];
            ModelVertex {
                position: positions[index].into(),
                normal: Vec3::new(x, y, z).normalize_or(submesh.vertices[index].normal),
                color: [red, green, blue, glow].map(|channel| (channel * 255.0).round() as u8),
            }
        };
        let uv = |&index: &usize| Vec2::from_slice(&attributes[index][7..]);
        level.error = level.error.max(error);
        level.submeshes.extend((count > 0).then(|| Submesh {
            vertices: used.iter().map(vertex).collect(),
            uvs: used.iter().filter(|_| submesh.texture.is_some()).map(uv).collect(),
            indices: indices.into(),
            texture: submesh.texture.clone(),
        }));
    }
    level
}

/// Protects the vertices that share a place but not their texture coordinates. A triangle across such a seam would show
/// whatever lies between the two in the texture.
fn uv_seams(submesh: &Submesh) -> Vec<SimplifyVertex> {
    let mut flags = vec![SimplifyVertex::None; submesh.vertices.len()];
    let mut firsts = FxHashMap::default();
    for (index, (vertex, uv)) in submesh.vertices.iter().zip(submesh.uvs.iter()).enumerate() {
        let first = *firsts.entry((vertex.position + 0.0).to_array().map(f32::to_bits)).or_insert(index);
        if submesh.uvs[first] != *uv {
            flags[first] = SimplifyVertex::Protect;
            flags[index] = SimplifyVertex::Protect;
        }
    }
    flags
}

/// By vertex clustering, for meshes whose triangles do not join up, such as voxels'. The vertices in each cell of a
/// grid move to their mean. A triangle that still has an area keeps its own colours and texture coordinates.
fn cluster_vertices(source: &[Submesh], allowed: f32) -> Level {
    let cell = |vertex: &ModelVertex| (vertex.position / (CELL * allowed)).round().as_ivec3().to_array();
    let mut sums = FxHashMap::<_, DVec4>::default();
    for vertex in source.iter().flat_map(|submesh| submesh.vertices.iter()) {
        *sums.entry(cell(vertex)).or_default() += vertex.position.extend(1.0).as_dvec4();
    }
    let mean = |vertex: &ModelVertex| {
        let sum = sums[&cell(vertex)];
        (sum.truncate() / sum.w).as_vec3()
    };
    let mut level = Level { submeshes: Vec::new(), error: 0.0 };
    let mut kept = FxHashSet::default();
    for submesh in source {
        let mut vertices = Vec::new();
        let mut uvs = Vec::new();
        for triangle in submesh.indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| submesh.vertices[index as usize]);
            let [a, b, c] = corners.each_ref().map(cell);
            if a == b || b == c || c == a || !kept.insert([a, b, c].min([b, c, a]).min([c, a, b])) {
                continue;
            }
            let moved = corners.each_ref().map(mean);
            let normal = (moved[1] - moved[0]).cross(moved[2] - moved[0]).normalize_or(corners[0].normal);
            for (corner, position) in corners.into_iter().zip(moved) {
                level.error = level.error.max((position - corner.position).dot(normal).abs());
                vertices.push(ModelVertex { position, normal, ..corner });
            }
            uvs.extend(triangle.iter().filter_map(|&index| submesh.uvs.get(index as usize).copied()));
        }
        level.submeshes.extend((!vertices.is_empty()).then(|| Submesh {
            indices: (0..vertices.len() as u32).collect(),
            vertices: vertices.into(),
            uvs: uvs.into(),
            texture: submesh.texture.clone(),
        }));
    }
    level
}

/// Numbers the vertices in the order of their first use. Returns their old numbers, which were under `count`.
fn renumber(indices: &mut [u32], count: usize) -> Vec<usize> {
    let mut numbers = vec![None; count];
    let mut used = Vec::new();
    for index in indices {
        let old = *index as usize;
        *index = *numbers[old].get_or_insert_with(|| {
            used.push(old);
            used.len() as u32 - 1
        });
    }
    used
}

//! What the ground is like at a place: its normal, slope, material and biome.

use super::Volume;
use super::cast::{ColumnCasts, Crossing};
use super::columns::Spot;
use super::daylight::daylight;
use super::paint::{Conditions, depth_between, slopes};
use super::{Query, SurfaceSample};
use crate::blueprint::MaterialId;
use glam::{DVec3, Vec3};

/// How far either side of the surface a place is surely in or out of the ground, in metres.
pub(super) const SKIN: f64 = 0.05;

/// Where a ray meets the ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub at: DVec3,
    pub altitude: f64,
    pub normal: Vec3,
    /// In degrees: 0 on a floor, 180 on a ceiling.
    pub slope: f32,
    pub material: MaterialId,
    /// An index into the blueprint's biomes.
    pub biome: Option<usize>,
}

impl ColumnCasts<'_> {
    /// Describes the ground at some of the rays' crossings.
    pub fn hits(&self, crossings: &[Crossing]) -> Vec<Hit> {
        self.query.by_cells().hits(self, crossings)
    }

    /// Describes spots that are on the surface of the smooth fields.
    pub fn hits_at(&self, spots: &[Spot]) -> Vec<Hit> {
        let (normals, slopes) = self.normals_and_slopes(spots);
        let materials = self.surface_materials(spots, &normals, slopes.clone());
        let biomes = self.columns.sample(Volume::Biome, spots);
        let hit = |index: usize| Hit {
            at: self.position(spots[index]),
            altitude: spots[index].altitude,
            normal: normals[index],
            slope: slopes[index],
            material: materials[index],
            biome: (biomes[index] >= 0.0).then_some(biomes[index] as usize),
        };
        (0..spots.len()).map(hit).collect()
    }

    /// The materials at spots on the surface, given their normals and slopes. Those are most of the cost of a hit.
    pub fn surface_materials(&self, spots: &[Spot], normals: &[Vec3], slope: Vec<f32>) -> Vec<MaterialId> {
        let is_natural = !self.query.terrain.program().carves && !self.query.is_edited;
        // The surface is found only to within a millimetre, which must not count as depth.
        let depth = |depth: f32| if f64::from(depth) < SKIN { 0.0 } else { depth };
        let depth =
            if is_natural { vec![0.0; spots.len()] } else { self.depths(spots).into_iter().map(depth).collect() };
        let conditions = Conditions { density: vec![0.0; spots.len()], depth, slope };
        self.materials(spots, &conditions, |index| self.position(spots[index]) - normals[index].as_dvec3() * SKIN)
    }

    /// The materials at spots inside the ground, whose densities are known.
    pub fn buried_materials(&self, spots: &[Spot], density: Vec<f32>) -> Vec<MaterialId> {
        let depth = self.depths(spots).iter().map(|depth| depth.max(0.0)).collect();
        let conditions = Conditions { density, depth, slope: self.normals_and_slopes(spots).1 };
        self.materials(spots, &conditions, |index| self.position(spots[index]))
    }

    /// The painted materials, or those that edits chose at the `inside` of each spot.
    fn materials(&self, spots: &[Spot], conditions: &Conditions, inside: impl Fn(usize) -> DVec3) -> Vec<MaterialId> {
        let mut materials = self.query.terrain.painter().paint(&self.columns, spots, conditions);
        if self.query.is_edited {
            for (index, material) in materials.iter_mut().enumerate() {
                let transform = self.painting_transform(spots[index].column, inside(index));
                *material = transform
                    .and_then(|transform| self.query.terrain.painter().chosen(&transform))
                    .unwrap_or(*material);
            }
        }
        materials
    }

    /// The `depth` field at each spot: the metres under the land's surface, before any carving or edit.
    pub fn depths(&self, spots: &[Spot]) -> Vec<f32> {
        self.columns.sample(Volume::Depth, spots)
    }

    /// The unit normal and the slope in degrees at each spot, by central differences a metre to each side.
    pub(super) fn normals_and_slopes(&self, spots: &[Spot]) -> (Vec<Vec3>, Vec<f32>) {
        let space = self.query.terrain.space();
        let level_axes = |up: DVec3| if up == DVec3::Y { (DVec3::X, DVec3::Z) } else { up.any_orthonormal_pair() };
        let mut ups = Vec::with_capacity(spots.len());
        let mut round = Vec::with_capacity(spots.len());
        let positions_round = |spot: Spot| {
            let at = self.position(spot);
            let up = space.up(at);
            let (first, second) = level_axes(up);
            (up, [at + first, at - first, at + second, at - second])
        };
        for &spot in spots {
            let (up, [a, b, c, d]) = positions_round(spot);
            ups.push(up);
            round.push([space.point(a), space.point(b), space.point(c), space.point(d)]);
        }
        let mut round = self.query.terrain.program().lone_density.sample(round.as_flattened()).swap_remove(0);
        self.query.apply_edits(&mut round, |index| positions_round(spots[index / 4]).1[index % 4]);
        let stacked = |&Spot { column, altitude }: &Spot| {
            [Spot { column, altitude: altitude + 1.0 }, Spot { column, altitude: altitude - 1.0 }]
        };
        let stacked = self.densities(spots.iter().map(stacked).collect::<Vec<_>>().as_flattened());

        let mut normals = Vec::with_capacity(spots.len());
        let mut gradients = Vec::with_capacity(spots.len());
        for ((&up, &[a, b, c, d]), &[above, below]) in ups.iter().zip(round.as_chunks().0).zip(stacked.as_chunks().0) {
            let (first, second) = level_axes(up);
            let level = first * f64::from(b - a) + second * f64::from(d - c);
            normals.push((level + up * f64::from(below - above)).normalize_or(up).as_vec3());
            gradients.push((level.as_vec3(), below - above));
        }
        (normals, slopes(gradients.into_iter()))
    }
}

impl Query<'_> {
    /// The normal and surface sample where the surface crosses each of some edges, of which there is at least one.
    /// An edge is its solid end, its airy end, and how far between them the crossing is.
    pub fn surface_samples(self, edges: &[(DVec3, DVec3, f32)]) -> Vec<(Vec3, SurfaceSample)> {
        let places = edges.iter().flat_map(|&(solid, air, share)| [solid.lerp(air, share.into()), solid, air]);
        let points: Vec<_> = places.map(|position| self.space().point(position)).collect();
        let casts = self.cast_columns(&points);
        let spots = |which: usize| -> Vec<_> {
            (which..points.len()).step_by(3).map(|column| Spot { column, altitude: points[column].altitude }).collect()
        };
        let solid = casts.depths(&spots(1));
        let air = casts.depths(&spots(2));
        let depth = (0..edges.len()).map(|edge| depth_between([solid[edge], air[edge]], edges[edge].2)).collect();
        let (normals, slope) = casts.normals_and_slopes(&spots(0));
        let conditions = Conditions { density: vec![0.0; edges.len()], depth, slope };
        let materials = casts.materials(&spots(0), &conditions, |edge| edges[edge].0);
        let airs = spots(2);
        let daylight = daylight(&casts.columns, &conditions.depth, |edge| airs[edge]);
        let surface_samples =
            materials.into_iter().zip(daylight).map(|(material, daylight)| SurfaceSample { material, daylight });
        normals.into_iter().zip(surface_samples).collect()
    }
}

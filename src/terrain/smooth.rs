//! Point queries on smooth ground, whose surface is where the density is 0.

use super::bracket::{Bracket, refine};
use super::cast::{ColumnCasts, Crossing};
use super::cells::CellQueries;
use super::paint::Conditions;
use super::{Hit, Query, Spot};
use crate::blueprint::MaterialId;
use glam::DVec3;
use std::borrow::Cow;

/// Within this density of 0, a probe counts a place as on the surface.
pub(super) const SURFACE: f32 = 0.05;

/// Metres between a ray's samples. It can miss ground that is thinner.
const RAY_STEP: f64 = 0.25;

/// How many of a ray's samples are taken at once. Each batch starts on the last sample of the one before.
const RAY_BATCH: usize = 128;

pub(super) struct Smooth;

impl CellQueries for Smooth {
    fn are_solid(&self, query: Query, positions: &[DVec3]) -> Vec<bool> {
        query.densities(positions).into_iter().map(|density| density > 0.0).collect()
    }

    fn material(&self, query: Query, position: DVec3) -> Option<MaterialId> {
        let points = [query.space().point(position)];
        let cast = query.cast_columns(&points);
        let spots = [Spot { column: 0, altitude: points[0].altitude }];
        let density = cast.densities(&spots);
        (density[0] > 0.0).then(|| cast.buried_materials(&spots, density)[0])
    }

    /// Ray marching with a fixed step, since a density is no true signed distance (SDF) that could size the steps.
    fn raycast(&self, query: Query, from: DVec3, direction: DVec3, reach: f64) -> Option<Hit> {
        let densities = |distances: &mut dyn Iterator<Item = f64>| {
            query.densities(&distances.map(|distance| from + direction * distance).collect::<Vec<_>>())
        };
        let distance_of = |step: usize| (step as f64 * RAY_STEP).min(reach);
        let mut starts = (0..).step_by(RAY_BATCH - 1).take_while(|&step| step as f64 * RAY_STEP <= reach);
        let distance = starts.find_map(|start| {
            let samples = densities(&mut (start..start + RAY_BATCH).map(distance_of));
            let inside = samples.iter().position(|&density| density > 0.0)?;
            let Some(outside) = inside.checked_sub(1) else { return Some(0.0) };
            let bracket = Bracket::new([outside, inside].map(|step| (distance_of(start + step), samples[step])));
            Some(refine(vec![bracket], |tries| densities(&mut tries.iter().map(|&(_, distance)| distance)))[0])
        })?;
        let points = [query.space().point(from + direction * distance)];
        query.cast_columns(&points).hits_at(&[Spot { column: 0, altitude: points[0].altitude }]).pop()
    }

    fn sample_spots<'s>(&self, spots: &'s [Spot]) -> Cow<'s, [Spot]> {
        Cow::Borrowed(spots)
    }

    fn crossing_altitudes(&self, casts: &ColumnCasts, brackets: &[(usize, Bracket)]) -> Vec<f64> {
        let spot = |&(index, altitude): &(usize, f64)| Spot { column: brackets[index].0, altitude };
        refine(brackets.iter().map(|&(_, bracket)| bracket).collect(), |tries| {
            casts.densities(&tries.iter().map(spot).collect::<Vec<_>>())
        })
    }

    fn hits(&self, casts: &ColumnCasts, crossings: &[Crossing]) -> Vec<Hit> {
        casts.hits_at(&crossings.iter().map(|crossing| crossing.spot).collect::<Vec<_>>())
    }

    fn snap_to_wall(&self, _: Query, hit: Hit) -> Option<Hit> {
        Some(hit)
    }

    fn conditions(&self, query: Query, position: DVec3) -> Conditions {
        let points = [query.space().point(position)];
        let spots = [Spot { column: 0, altitude: points[0].altitude }];
        let cast = query.cast_columns(&points);
        let density = cast.densities(&spots)[0];
        let depth = cast.depths(&spots)[0];
        let snap = |value: f32| vec![if density < SURFACE && value < SURFACE { 0.0 } else { value.max(0.0) }];
        Conditions { density: snap(density), depth: snap(depth), slope: cast.normals_and_slopes(&spots).1 }
    }

    fn inside(&self, hit: &Hit) -> DVec3 {
        hit.at
    }

    fn is_ground(&self, density: f32) -> bool {
        density > -SURFACE
    }
}

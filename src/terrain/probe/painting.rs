//! Which paint won at a place, and why the others did not.

use super::{ProbeBuilder, Reading};
use crate::blueprint::{Definition, Kind, MaterialId};
use crate::field::{Field, Given, Leaf, Tape, load_position};
use crate::grid::Point;
use crate::terrain::paint::Conditions;
use crate::terrain::smooth::SURFACE;
use glam::DVec3;

/// How some ground came by its material.
#[derive(Clone, Debug)]
pub struct Painting {
    pub altitude: f64,
    pub depth: f32,
    pub slope: f32,
    pub material: String,
    pub paints: Vec<Reading<Outcome>>,
    /// Where the material comes from if no paint won.
    pub otherwise: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Won,
    /// It matches, but a later paint or an edit covers it.
    Covered,
    /// The keys that the place does not meet.
    Missed(Vec<&'static str>),
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Won => f.write_str("wins"),
            Self::Covered => f.write_str("matches, but is covered"),
            Self::Missed(keys) if keys[..] == [""] => f.write_str("has no `on` to cover a fill, a bed or a path"),
            Self::Missed(keys) => {
                let keys: Vec<_> = keys.iter().filter(|key| !key.is_empty()).map(|key| format!("`{key}`")).collect();
                write!(f, "misses on {}", keys.join(", "))
            }
        }
    }
}

impl ProbeBuilder<'_> {
    pub(super) fn painting(&self, at: DVec3) -> Painting {
        let point = self.terrain.cells.sample_point(at);
        let conditions = self.terrain.cells.queries().conditions(self.terrain.query(), at);
        let paints: Vec<_> =
            self.terrain.blueprint.outline.iter().filter(|it| it.kind == Kind::Paint && !it.muted).collect();
        let tests = paints.iter().flat_map(|paint| &paint.tests).map(|&(_, test)| test);
        let mut results = self
            .sample_painted(&tests.chain([self.terrain.blueprint.paint]).collect::<Vec<_>>(), point, &conditions)
            .into_iter();
        let judge = |paint: &&Definition| {
            let mut missed: Vec<_> =
                paint.tests.iter().zip(&mut results).filter(|test| test.1 < 0.5).map(|test| test.0.0).collect();
            missed.dedup();
            Reading::of(paint, if missed.is_empty() { Outcome::Covered } else { Outcome::Missed(missed) })
        };
        let mut paints: Vec<_> = paints.iter().map(judge).collect();
        let painted = MaterialId(results.next().unwrap_or_default() as u16);
        let inside = self.terrain.space().position(point.with_altitude(point.altitude - f64::from(SURFACE)));
        let chosen = self.terrain.transform_at(inside).and_then(|transform| self.terrain.painter().chosen(&transform));
        let winner = paints.iter_mut().rfind(|paint| paint.value == Outcome::Covered && chosen.is_none());
        let otherwise = match winner.map(|winner| winner.value = Outcome::Won) {
            Some(()) => None,
            None if chosen.is_some() => Some("the player put it there"),
            None if painted.0 == 0 => Some("no paint matches, so it has the first material"),
            None => Some("it is the material of a fill, a river's bed or a path"),
        };
        let material = self.terrain.material_name(chosen.unwrap_or(painted)).into();
        Painting {
            altitude: point.altitude,
            depth: conditions.depth[0],
            slope: conditions.slope[0],
            material,
            paints,
            otherwise,
        }
    }

    /// Samples fields that read the given ones, as painting does.
    fn sample_painted(&self, fields: &[Field], point: Point, conditions: &Conditions) -> Vec<f32> {
        let graph = &self.terrain.blueprint.graph;
        let mut columns = Vec::new();
        let tape = Tape::over_columns(graph, fields, true, &mut columns);
        let columns = Tape::new(graph, &columns).sample_at(point);
        let rows = tape.run(1, &mut |leaf, _, out| match leaf {
            Leaf::Position(..) => load_position(&[point], leaf, out),
            Leaf::Column(index) => out[0] = columns[index],
            Leaf::Given(Given::Density) => out[0] = conditions.density[0],
            Leaf::Given(Given::Depth) => out[0] = conditions.depth[0],
            Leaf::Given(Given::Slope) => out[0] = conditions.slope[0],
        });
        rows.concat()
    }
}

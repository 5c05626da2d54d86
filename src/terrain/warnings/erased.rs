//! Fills that a ring's `clearance` erases, such as the deck of a bridge.

use super::Review;
use super::search::Search;
use crate::blueprint::{Clearances, HinderedLayer, Kind, Lint};
use crate::field::{Field, Tape, Threshold};
use crate::grid::Point;
use crate::source::Report;

/// How often points go from a fill to the rings and back. Such alternating projections close in on where the two meet.
const ROUNDS: usize = 2;

/// A fill counts as erased where it would have made the density at least this. Less is only its fringe.
const SOLID: f32 = 0.05;

/// The most points that go from one fill to the rings.
const SEEKERS: usize = 48;

impl Review<'_> {
    pub(super) fn erased_fills(&self) -> Vec<Report> {
        let blueprint = self.blueprint();
        let Some(clearances) = &blueprint.clearances else { return Vec::new() };
        let starts = std::cell::LazyCell::new(|| self.over_rings(clearances));
        let warn = |layer: &HinderedLayer| {
            let definition = blueprint.named(Kind::Layer, &layer.name).filter(|it| it.heeds(Lint::Erased))?;
            let point = self.erased_at(clearances, layer, layer.fill?, &starts)?;
            let clearance = clearances.narrowest_at(&blueprint.graph, point)?;
            let ring = blueprint.named(clearance.kind, &clearance.name)?;
            let message = format!(
                "the `clearance` of the {} `{}` erases the fill `{}` at {}, altitude {:.1}",
                ring.kind,
                ring.name,
                layer.name,
                self.terrain.space().describe(point),
                point.altitude
            );
            let role = format!("volume layers fade out within {} m of this", clearance.metres);
            let fix = format!("give the {} `clearance = 0`, or keep the fill away from it", ring.kind);
            let warning = Report::warning(message).with_related(&ring.place, role).with_fix(fix);
            blueprint.warn(definition, Lint::Erased, warning)
        };
        clearances.layers.iter().filter_map(warn).collect()
    }

    /// Points just over the ground, on rings wherever one is near.
    fn over_rings(&self, clearances: &Clearances) -> Vec<Point> {
        let mut search = Search::new(self.blueprint());
        let mut points: Vec<_> = self.centres().step_by(2).collect();
        search.approach(Threshold { field: clearances.distance, value: 0.5 }, &mut points);
        let grounds = self.sample_apart(&[self.blueprint().ground], &points, 1).swap_remove(0);
        let raised = |(point, ground): (Point, f32)| point.with_altitude(f64::from(ground) + 4.0 * search.random.f64());
        points.into_iter().zip(grounds).map(raised).collect()
    }

    /// A place that a fill would have made solid, but for a ring.
    fn erased_at(
        &self,
        clearances: &Clearances,
        layer: &HinderedLayer,
        fill: Field,
        starts: &[Point],
    ) -> Option<Point> {
        let blueprint = self.blueprint();
        let graph = &blueprint.graph;
        let mut search = Search::new(blueprint);
        let roots: Vec<_> = layer.weight.into_iter().chain([fill]).collect();
        let shape = Tape::new(graph, &roots);
        let densities = Tape::new(graph, &[layer.unhindered, layer.after]);
        let inside = |points: Vec<Point>| {
            let rows = shape.sample(&points);
            let is_inside = |&(index, _): &(usize, Point)| rows.iter().all(|row| row[index] > 0.0);
            points.into_iter().enumerate().filter(is_inside).map(|(_, point)| point).collect::<Vec<_>>()
        };
        let erased = |points: &[Point]| {
            let rows = densities.sample(points);
            (0..points.len()).find(|&index| rows[0][index] >= SOLID && rows[1][index] <= 0.0).map(|index| points[index])
        };

        let mut points = search.wander(starts, graph.thresholds(&roots, blueprint.ground));
        points.extend(starts);
        search.random.shuffle(&mut points);
        for _ in 0..ROUNDS {
            search.approach(Threshold { field: fill, value: 2.0 * SOLID }, &mut points);
            points = inside(search.spray(&points));
            search.random.shuffle(&mut points);
            points = self.nearest_to_rings(clearances, points);
            if let Some(point) = erased(&points) {
                return Some(point);
            }
            search.approach(Threshold { field: clearances.remoteness, value: 0.0 }, &mut points);
            if let Some(point) = erased(&inside(search.spray(&points))) {
                return Some(point);
            }
        }
        None
    }

    /// The few points that are nearest to rings, seen from above.
    fn nearest_to_rings(&self, clearances: &Clearances, mut points: Vec<Point>) -> Vec<Point> {
        points.truncate(16 * SEEKERS);
        let distances = Tape::new(&self.blueprint().graph, &[clearances.distance]).sample(&points).swap_remove(0);
        let mut ranked: Vec<_> = distances.into_iter().zip(points).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.into_iter().take(SEEKERS).map(|(_, point)| point).collect()
    }
}

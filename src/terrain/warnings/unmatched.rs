//! Paints, scatter and creatures that match nowhere.
//!
//! Nearly all match in the first batch of the wide sample. Only for the others is the world [searched](super::search).

use super::search::Search;
use super::{CLUSTER, Review};
use crate::blueprint::{Definition, Distribution, Effect, Kind, Lint, Scatter};
use crate::field::{Field, Interval, Tape, Threshold};
use crate::grid::{Aabb, Point};
use crate::source::Report;
use crate::terrain::scatter::{Refusal, Verdict};
use fastrand::Rng;
use glam::DVec3;

const BATCH: usize = 256;

/// A paint that has not matched yet, with its mask.
type IdlePaint<'a> = (&'a Definition, Field);

impl Review<'_> {
    pub(super) fn unmatched_paints(&self) -> Vec<Report> {
        let blueprint = self.blueprint();
        let mask = |paint: &Definition| if let Effect::Match(mask) = paint.effect { Some(mask) } else { None };
        let paints = blueprint.outline.iter().filter(|paint| paint.heeds(Lint::Unmatched));
        let mut idle: Vec<_> = paints.filter_map(|paint| Some((paint, mask(paint)?))).collect();
        self.try_paints(&mut idle, &self.points);
        if idle.iter().any(|&(_, mask)| blueprint.graph.as_constant(mask).is_none()) {
            self.try_paints(&mut idle, &Search::new(blueprint).spray(self.landmarks()));
        }
        let warn = |(paint, mask): IdlePaint| {
            let mut idle = vec![(paint, mask)];
            // The test with no key only keeps it off fills, beds and paths.
            let tests: Vec<_> = paint.tests.iter().filter(|test| !test.0.is_empty()).map(|test| test.1).collect();
            if blueprint.graph.as_constant(mask).is_none() {
                self.try_paints(
                    &mut idle,
                    &self.round_thresholds(blueprint.graph.thresholds(&tests, blueprint.ground)),
                );
            }
            let message = format!("the paint `{}` never matches in a wide sample of the world", idle.pop()?.0.name);
            let fix = "check its ranges, `on` and `where`; `loam probe` shows the values at a place";
            blueprint.warn(paint, Lint::Unmatched, Report::warning(message).with_fix(fix))
        };
        idle.into_iter().filter_map(warn).collect()
    }

    /// Drops the paints that match at some points, or in the ground over and under them.
    fn try_paints(&self, idle: &mut Vec<IdlePaint>, points: &[Point]) {
        let blueprint = self.blueprint();
        let mut random = Rng::with_seed(0);
        for batch in points.chunks(BATCH) {
            let mut places = self.open_to_any(idle, batch);
            if places.is_empty() {
                continue;
            }
            places.extend(self.points_in_ground(&places, &mut random));
            let outputs: Vec<_> = idle.iter().map(|&(_, mask)| mask).chain([blueprint.density]).collect();
            let mut rows = Tape::new(&blueprint.graph, &outputs).sample(&places);
            let densities = rows.pop().unwrap_or_default();
            let mut matched =
                rows.iter().map(|row| row.iter().zip(&densities).any(|(&on, &density)| on > 0.5 && density > 0.0));
            idle.retain(|_| matched.next() != Some(true));
        }
    }

    /// The points whose columns meet all the surface tests of some paint. Those cost far less than finding the ground.
    fn open_to_any(&self, paints: &[IdlePaint], points: &[Point]) -> Vec<Point> {
        let graph = &self.blueprint().graph;
        let mut is_open = vec![false; points.len()];
        for (paint, _) in paints {
            let tests: Vec<_> = paint.tests.iter().map(|test| test.1).filter(|&test| graph.is_surface(test)).collect();
            let rows = Tape::new(graph, &tests).sample(points);
            for (index, is_open) in is_open.iter_mut().enumerate() {
                *is_open |= rows.iter().all(|row| row[index] > 0.5);
            }
            if !is_open.contains(&false) {
                break;
            }
        }
        points.iter().zip(is_open).filter(|&(_, is_open)| is_open).map(|(&point, _)| point).collect()
    }

    /// Just inside floors and ceilings on these vertical rays, and at all sorts of depths behind them.
    fn points_in_ground(&self, points: &[Point], random: &mut Rng) -> Vec<Point> {
        let mut crossings = self.terrain.query().unedited().cast_columns(points).crossings(Interval::EVERYTHING);
        random.shuffle(&mut crossings);
        let mut inside = Vec::new();
        for crossing in crossings.iter().take(4 * BATCH) {
            let point = points[crossing.spot.column];
            let inwards = if crossing.is_floor { -1.0 } else { 1.0 };
            let depths = [0.02, libm::exp2(random.f64() * 12.0 - 2.0)];
            inside.extend(depths.map(|depth| point.with_altitude(crossing.spot.altitude + inwards * depth)));
        }
        inside
    }

    pub(super) fn unmatched_scatter(&self, rule: usize) -> Option<Report> {
        let blueprint = self.blueprint();
        let scatter = blueprint.rule(rule);
        let kind = if rule < blueprint.scatters.len() { Kind::Scatter } else { Kind::Creature };
        let definition = blueprint.named(kind, &scatter.name).filter(|it| it.heeds(Lint::Unmatched))?;
        let mut refusal = None;
        self.try_scatter(rule, &self.points, &mut refusal)?;
        self.try_scatter(rule, &Search::new(blueprint).spray(self.landmarks()), &mut refusal)?;
        self.try_scatter(rule, &self.round_thresholds(self.scatter_thresholds(scatter)), &mut refusal)?;
        let why = Verdict { rule, refusal: refusal.or(Some(Refusal::NoSite)) }.explain(blueprint);
        let message = format!("the {kind} `{}` never matches in a wide sample of the world", scatter.name);
        let warning = Report::warning(message).with_fix(format!("at one of the places tried, {why}"));
        blueprint.warn(definition, Lint::Unmatched, warning)
    }

    /// `None` if a rule could stand at one of the points, or on a site near one. Otherwise it notes the first refusal.
    fn try_scatter(&self, rule: usize, points: &[Point], refusal: &mut Option<Refusal>) -> Option<()> {
        let mut places = points.to_vec();
        if let Distribution::Sites { disk, .. } = self.blueprint().rule(rule).distribution {
            let area = |point: &Point| Aabb::around(point.foot, DVec3::splat(2.0 * disk.spacing()));
            let sites = points.iter().step_by(CLUSTER / 2).flat_map(|point| disk.within(&area(point)));
            places = sites.map(|candidate| Point { foot: candidate.foot, altitude: 0.0 }).collect();
            let mut seen = rustc_hash::FxHashSet::default();
            places.retain(|site| seen.insert(site.foot.to_array().map(f64::to_bits)));
        }
        for batch in places.chunks(BATCH) {
            refusal.get_or_insert(self.terrain.scatterer().refusal(rule, batch)?);
        }
        Some(())
    }

    /// The thresholds of all the fields that a rule's keys test.
    fn scatter_thresholds(&self, scatter: &Scatter) -> Vec<Threshold> {
        let blueprint = self.blueprint();
        let mut roots = Vec::from_iter(scatter.share);
        if let Distribution::Sites { mask, .. } = scatter.distribution {
            roots.extend(mask);
        }
        roots.extend((!scatter.biomes.is_empty()).then_some(blueprint.biome));
        roots.extend((!scatter.on.is_empty()).then_some(blueprint.paint));
        roots.extend(blueprint.waters.iter().filter(|_| scatter.water.is_some()).map(|water| water.extent));
        let mut thresholds = blueprint.graph.thresholds(&roots, blueprint.ground);
        let altitudes = scatter.altitude.into_iter().flat_map(|range| [range.high, range.low]);
        let on_ground = altitudes.map(|value| Threshold { field: blueprint.ground, value });
        thresholds.extend(on_ground.filter_map(|threshold| blueprint.graph.innermost(threshold)));
        thresholds
    }

    /// Places on and round a definition's thresholds, sought from all over the world.
    fn round_thresholds(&self, thresholds: Vec<Threshold>) -> Vec<Point> {
        let mut search = Search::new(self.blueprint());
        let starts: Vec<_> = self.landmarks().iter().copied().chain(self.centres()).collect();
        let found = search.wander(&starts, thresholds);
        search.spray(&found)
    }
}

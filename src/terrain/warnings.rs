//! What is probably a mistake in a world, though it loads: found by sampling it widely.

use super::Terrain;
use super::scatter::Verdict;
use crate::blueprint::{Definition, Distribution, Effect, Kind};
use crate::cancel::Cancel;
use crate::field::{Field, Interval, Tape};
use crate::grid::{Aabb, Point, Space};
use crate::source::Report;
use fastrand::Rng;
use glam::DVec3;
use rayon::prelude::*;

/// How far from the origin a flat world is sampled, in metres.
const REACH: f64 = 10_000.0;
/// Samples come in clusters, because rings and sites are worked out a tile at a time.
const CLUSTERS: usize = 512;
const CLUSTER: usize = 16;
const CLUSTER_REACH: f64 = 60.0;
const BATCH: usize = 256;
/// A shore that rises more than this many metres looks like a wall.
const TALL_DAM: f32 = 10.0;

impl Terrain {
    /// Paints and scatter that match nowhere, ground outside the altitude range, and lakes that need a tall dam. It
    /// takes up to a few seconds. With any definition muted, the others are not judged.
    pub fn warnings(&self) -> Vec<Report> {
        if self.blueprint.outline.iter().any(|definition| definition.muted) {
            return Vec::new();
        }
        let points = self.wide_sample();
        let mut warnings = self.scatterer().crowding();
        warnings.extend(self.cut_off_ground(&points));
        warnings.extend(self.tall_dams(&points));
        warnings.extend(self.idle_paints(&points));
        warnings.extend((0..self.blueprint.scatters.len()).filter_map(|rule| self.idle_scatter(rule, &points)));
        warnings
    }

    /// Closer together near the origin, where a modder looks first; even all over a globe.
    fn wide_sample(&self) -> Vec<Point> {
        let space = self.space();
        let mut random = Rng::with_seed(0);
        let mut signed = || random.f64() * 2.0 - 1.0;
        let mut points = Vec::with_capacity(CLUSTERS * CLUSTER);
        for _ in 0..CLUSTERS {
            let centre = space.locate(match space {
                Space::Flat => {
                    let reach = REACH * signed().powi(2);
                    [signed() * reach, signed() * reach]
                }
                Space::Globe { .. } => [libm::asin(signed()).to_degrees(), signed() * 180.0],
            });
            let near = |_| centre.foot + DVec3::new(signed(), signed(), signed()) * CLUSTER_REACH;
            points.extend((0..CLUSTER).map(near).map(|position| space.point(position).with_altitude(0.0)));
        }
        points
    }

    /// A row of values for each field. Each cluster is sampled by itself, so that it pays only for the features near it.
    fn sample_clusters(&self, fields: &[Field], points: &[Point]) -> Vec<Vec<f32>> {
        let tape = Tape::new(&self.blueprint.graph, fields);
        let cancel = Cancel::current();
        let clusters: Vec<_> =
            points.par_chunks(CLUSTER).map(|cluster| cancel.enter(|| tape.sample(cluster))).collect();
        (0..fields.len()).map(|field| clusters.iter().flat_map(|rows| &rows[field]).copied().collect()).collect()
    }

    fn cut_off_ground(&self, points: &[Point]) -> Option<Report> {
        let blueprint = &self.blueprint;
        let [low, high] = blueprint.world.altitude;
        let excess = |height: f32| (height - high).max(low - height);
        let range = blueprint.graph.range(blueprint.ground);
        if !blueprint.world.ground || excess(range.low) <= 0.0 && excess(range.high) <= 0.0 {
            return None;
        }
        let (point, height) = extreme(points, &self.sample_clusters(&[blueprint.ground], points)[0], excess)
            .filter(|&(_, h)| excess(h) > 0.0)?;
        let added = |definition: &Definition| {
            let Effect::Height { before, after } = definition.effect else { return None };
            let heights = Tape::new(&blueprint.graph, &[before, after]).sample_at(point);
            Some(((heights[1] - heights[0]) * (height - low).signum(), definition.place.clone()))
        };
        let most = blueprint.outline.iter().filter_map(added).max_by(|a, b| a.0.total_cmp(&b.0));
        let message = format!(
            "the surface leaves the world's `altitude`, {low} to {high}, and is cut flat: it reaches {height:.0} m at {}",
            self.space().describe(point)
        );
        let fix = "widen the range with `loam.world { altitude = { low, high } }`, or scale this layer down";
        Some(Report { place: most.map(|(_, place)| place), ..Report::warning(message).with_fix(fix) })
    }

    fn tall_dams(&self, points: &[Point]) -> Vec<Report> {
        let lake = |it: &Definition| if let Effect::Lake { dam } = it.effect { Some(dam) } else { None };
        let (lakes, dams): (Vec<_>, Vec<_>) =
            self.blueprint.outline.iter().filter_map(|it| Some((it, lake(it)?))).unzip();
        let warn = |(lake, dam): (&Definition, Vec<f32>)| {
            let (point, metres) = extreme(points, &dam, |metres| metres).filter(|&(_, metres)| metres > TALL_DAM)?;
            let at = self.space().describe(point);
            let report = Report::warning(format!("the lake `{}` needs a dam {metres:.0} m tall at {at}", lake.name));
            Some(
                report
                    .at(&lake.place)
                    .with_fix("lower its `level`, or keep its `where` to land that is near that level"),
            )
        };
        lakes.into_iter().zip(self.sample_clusters(&dams, points)).filter_map(warn).collect()
    }

    fn idle_paints(&self, points: &[Point]) -> Vec<Report> {
        let blueprint = &self.blueprint;
        let paints = blueprint.outline.iter().filter(|definition| definition.kind == Kind::Paint);
        let mut idle: Vec<_> = paints
            .filter_map(|paint| if let Effect::Match(mask) = paint.effect { Some((paint, mask)) } else { None })
            .collect();
        let mut random = Rng::with_seed(0);
        for batch in points.chunks(BATCH) {
            if idle.is_empty() {
                break;
            }
            let outputs: Vec<_> = idle.iter().map(|&(_, mask)| mask).chain([blueprint.density]).collect();
            let mut rows = Tape::new(&blueprint.graph, &outputs).sample(&self.points_in_ground(batch, &mut random));
            let densities = rows.pop().unwrap_or_default();
            let mut matched =
                rows.iter().map(|row| row.iter().zip(&densities).any(|(&on, &density)| on > 0.5 && density > 0.0));
            idle.retain(|_| matched.next() != Some(true));
        }
        let warn = |(paint, _): (&Definition, _)| {
            Report::warning(format!("the paint `{}` never matches in a wide sample of the world", paint.name))
                .at(&paint.place)
                .with_fix("check its ranges, `on` and `where`; `loam probe` shows the values at a place")
        };
        idle.into_iter().map(warn).collect()
    }

    /// Just inside floors and ceilings on these vertical rays, and at all sorts of depths behind them.
    fn points_in_ground(&self, points: &[Point], random: &mut Rng) -> Vec<Point> {
        let mut crossings = self.query().unedited().cast_columns(points).crossings(Interval::EVERYTHING);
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

    fn idle_scatter(&self, rule: usize, points: &[Point]) -> Option<Report> {
        let scatter = &self.blueprint.scatters[rule];
        let on_sites = match scatter.distribution {
            Distribution::Spacing(_) => Vec::new(),
            Distribution::Sites { disk, .. } => {
                let area = |point: &Point| Aabb::around(point.foot, DVec3::splat(2.0 * disk.spacing()));
                let sites = points.iter().step_by(CLUSTER).flat_map(|point| disk.within(&area(point)));
                sites.map(|candidate| Point { foot: candidate.foot, altitude: 0.0 }).collect()
            }
        };
        let mut refusal = None;
        for batch in if on_sites.is_empty() { points } else { &on_sites }.chunks(BATCH) {
            let found = self.scatterer().refusal(rule, batch)?;
            refusal.get_or_insert(found);
        }
        let why = Verdict { rule, refusal }.explain(&self.blueprint);
        let report =
            Report::warning(format!("the scatter `{}` never matches in a wide sample of the world", scatter.name));
        Some(Report { place: scatter.place.clone(), ..report.with_fix(format!("at one of the places tried, {why}")) })
    }
}

/// The point at which the `score` of some values is highest, with the value there.
fn extreme(points: &[Point], values: &[f32], score: impl Fn(f32) -> f32) -> Option<(Point, f32)> {
    points.iter().copied().zip(values.iter().copied()).max_by(|a, b| score(a.1).total_cmp(&score(b.1)))
}

#[cfg(test)]
mod tests {
    use crate::lua::{Load, Request, load, shipped_mods};
    use crate::terrain::{Terrain, tests::terrain};

    const LAND: &str = "loam.layer('hills', { height = loam.noise2('hills', { scale = 200 }) * 30 })\n";

    fn warnings(lua: &str) -> Vec<String> {
        terrain(&format!("{LAND}{lua}")).warnings().iter().map(ToString::to_string).collect()
    }

    #[test]
    fn each_kind_is_reported_at_its_line() {
        for (lua, expected) in [
            ("loam.paint('snow', { material = 'snow', altitude = { 100, 200 } })", "2: the paint `test:snow` never"),
            ("loam.paint('roof', { material = 'snow', surface = 'ceilings' })", "2: the paint `test:roof` never"),
            ("loam.scatter('lamps', { model = 'lantern', on = 'ice' })", "2: the scatter `test:lamps` never"),
            ("loam.layer('peak', { height = 3000 })", "2: the surface leaves the world's `altitude`"),
            ("loam.layer('pit', { height = -600 })", "2: the surface leaves the world's `altitude`"),
            ("loam.water('tarn', { level = 60, where = loam.x:above(0) })", "2: the lake `test:tarn` needs a dam"),
        ] {
            let warnings = warnings(lua);
            assert!(warnings.len() == 1 && warnings[0].contains(expected), "{lua}: {warnings:?}");
        }
    }

    #[test]
    fn shipped_mods_have_none() {
        for name in shipped_mods() {
            let Load { result, mut warnings, .. } = load(&Request { mods: vec![name.into()], ..Request::default() });
            warnings.extend(Terrain::new(result.unwrap().blueprint, Default::default()).warnings());
            assert_eq!(warnings, [], "{name}");
        }
    }

    #[test]
    fn what_is_rare_deep_or_in_caves_is_found() {
        let lua = "
            loam.layer('caves', { carve = (loam.noise3('caves', { scale = 40 }) - 0.6) * 20 })
            loam.paint('peaks', { material = 'snow', altitude = { 24, 200 } })
            loam.paint('seam', { material = 'slate', depth = { 100, 110 } })
            loam.paint('roof', { material = 'ice', surface = 'ceilings' })
            loam.sites('camps', { spacing = 3000 })
            loam.scatter('lamps', { model = 'lantern', sites = 'camps', where = loam.get('near') })
            loam.field('near', loam.sites('camps2', { spacing = 50 }).distance:below(40))";
        assert_eq!(warnings(lua), [""; 0]);
    }
}

//! Ground that leaves the world's altitudes, and lakes that need a tall dam.

use super::{CLUSTER, Review};
use crate::blueprint::{Definition, Effect, Lint};
use crate::field::Tape;
use crate::grid::Point;
use crate::source::Report;

/// A shore that rises more than this many metres looks like a wall.
const TALL_DAM: f32 = 10.0;

impl Review<'_> {
    /// The worse of the highest and the lowest ground, if it is out of range and no mod means that.
    pub(super) fn cut_off_ground(&self) -> Option<Report> {
        let blueprint = self.blueprint();
        let [low, high] = blueprint.world.altitude;
        let excess = |height: f32| (height - high).max(low - height);
        let range = blueprint.graph.range(blueprint.ground);
        if !blueprint.world.ground || excess(range.low) <= 0.0 && excess(range.high) <= 0.0 {
            return None;
        }
        let heights = self.sample_apart(&[blueprint.ground], &self.points, CLUSTER).swap_remove(0);
        let mut ends = [self.extreme(&heights, |height| height)?, self.extreme(&heights, |height| -height)?];
        ends.sort_by(|a, b| excess(b.1).total_cmp(&excess(a.1)));
        ends.into_iter().filter(|&(_, height)| excess(height) > 0.0).find_map(|(at, height)| self.cut_off(at, height))
    }

    /// Blames the layer that has moved the ground farthest that way.
    fn cut_off(&self, point: Point, height: f32) -> Option<Report> {
        let blueprint = self.blueprint();
        let [low, high] = blueprint.world.altitude;
        let added = |definition: &Definition| {
            let Effect::Height { before, after } = definition.effect else { return None };
            let heights = Tape::new(&blueprint.graph, &[before, after]).sample_at(point);
            Some((heights[1] - heights[0]) * (height - low).signum())
        };
        let layers = blueprint.outline.iter().filter_map(|layer| Some((added(layer)?, layer)));
        let message = format!(
            "the surface leaves the world's `altitude`, {low} to {high}, and is cut flat: it reaches {height:.0} m at {}",
            self.terrain.space().describe(point)
        );
        let fix = "widen the range with `loam.world { altitude = { low, high } }`, or scale this layer down";
        let warning = Report::warning(message).with_fix(fix);
        match layers.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, layer)) => blueprint.warn(layer, Lint::CutOff, warning),
            None => Some(warning),
        }
    }

    pub(super) fn tall_dams(&self) -> Vec<Report> {
        let blueprint = self.blueprint();
        let dam = |lake: &Definition| if let Effect::Lake { dam } = lake.effect { Some(dam) } else { None };
        let lakes = blueprint.outline.iter().filter(|lake| lake.heeds(Lint::Dam));
        let (lakes, dams): (Vec<_>, Vec<_>) = lakes.filter_map(|lake| Some((lake, dam(lake)?))).unzip();
        let warn = |(lake, dam): (&Definition, Vec<f32>)| {
            let (point, metres) = self.extreme(&dam, |metres| metres).filter(|&(_, metres)| metres > TALL_DAM)?;
            let at = self.terrain.space().describe(point);
            let warning = Report::warning(format!("the lake `{}` needs a dam {metres:.0} m tall at {at}", lake.name))
                .with_fix("lower its `level`, or keep its `where` to land that is near that level");
            blueprint.warn(lake, Lint::Dam, warning)
        };
        lakes.into_iter().zip(self.sample_apart(&dams, &self.points, CLUSTER)).filter_map(warn).collect()
    }

    /// The point of the wide sample at which the `score` of some values is highest, with the value there.
    fn extreme(&self, values: &[f32], score: impl Fn(f32) -> f32) -> Option<(Point, f32)> {
        self.points.iter().copied().zip(values.iter().copied()).max_by(|a, b| score(a.1).total_cmp(&score(b.1)))
    }
}

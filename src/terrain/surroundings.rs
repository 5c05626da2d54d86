//! Point queries about what a place is in the midst of: water, air, or a cave.

use super::water::WaterColumn;
use super::{FloodRun, Query, Spot};
use crate::blueprint::{Color, Water};
use crate::grid::Point;
use glam::DVec3;
use smallvec::SmallVec;

/// The most metres under its level that a column is searched for room to hold water.
const DEEPEST_SEARCH: usize = 4096;

/// How many metres under the land's surface a place must be to count as underground.
const UNDERGROUND: f32 = 3.0;

impl<'a> Query<'a> {
    /// The water at a position.
    pub fn water_at(self, position: DVec3) -> Option<&'a Water> {
        let terrain = self.terrain;
        if terrain.blueprint.waters.is_empty() {
            return None;
        }
        let points = [terrain.cells.sample_point(position)];
        let cast = self.cast_columns(&points);
        let spot = Spot { column: 0, altitude: points[0].altitude };
        let holders = terrain.water_columns(&cast.columns).map(|columns| columns.at(0).holds(spot.altitude));
        let natural = terrain.blueprint.waters.iter().zip(holders).filter(|&(_, holds)| holds).last();
        let water = natural.map(|(water, _)| water).or_else(|| Some(self.flood_at(points[0])?.0))?;
        (cast.densities(&[spot])[0] <= 0.0).then_some(water)
    }

    /// The water that a flood has brought to a point if that is not in the ground, and its level.
    pub fn flood_at(self, point: Point) -> Option<(&'a Water, f32)> {
        let cells = self.terrain.cells;
        let runs = self.flood_runs(point).into_iter();
        let runs = runs.filter(|run| run.filled(cells).holds(cells.sample_altitude(point.altitude)));
        let highest = runs.max_by(|a, b| a.level.total_cmp(&b.level))?;
        Some((&self.terrain.blueprint.waters[usize::from(highest.body)], highest.level))
    }

    fn flood_runs(self, point: Point) -> SmallVec<[FloodRun; 4]> {
        if self.is_edited { self.terrain.floods().over(point.foot) } else { SmallVec::new() }
    }

    /// The colour of the water at a position, if there is any.
    pub fn water_color_at(self, position: DVec3) -> Option<Color> {
        let [red, green, blue, _] =
            self.terrain.painter().water_colors(self.water_at(position)?, 1, |_| position).pop()?;
        Some(Color([red, green, blue]))
    }

    /// The level of the highest water over or under a point. Water that the ground leaves no room for does not count.
    pub fn water_level(self, point: Point) -> Option<f32> {
        let points = [point];
        let cast = self.cast_columns(&points);
        let has_room = |water_column: &WaterColumn| {
            let top = f64::from(water_column.level.next_down().min(water_column.level - 1e-3));
            let altitudes = (0..DEEPEST_SEARCH).map(|down| top - down as f64).take_while(|&at| water_column.holds(at));
            let spots: Vec<_> = altitudes.map(|altitude| Spot { column: 0, altitude }).collect();
            let is_filled = |spot: &Spot| water_column.holds(self.terrain.cells.sample_altitude(spot.altitude));
            let has_air = |spots: &[Spot]| {
                cast.densities(spots).iter().zip(spots).any(|(&density, spot)| density <= 0.0 && is_filled(spot))
            };
            spots.chunks(64).any(has_air)
        };
        let water_columns = self.terrain.water_columns(&cast.columns).map(|columns| columns.at(0));
        let floods = self.flood_runs(point).into_iter().filter(|run| has_room(&run.filled(self.terrain.cells)));
        let natural = water_columns.filter(has_room).map(|water_column| water_column.level);
        natural.chain(floods.map(|run| run.level)).reduce(f32::max)
    }

    /// What is at a position: a material's full name, `water` or `air`.
    pub fn substance(self, position: DVec3) -> &'a str {
        match self.material(position).map(Some).or_else(|| self.water_at(position).map(|water| water.material)) {
            Some(Some(material)) => self.terrain.material_name(material),
            Some(None) => "water",
            None => "air",
        }
    }

    /// Whether a position is roofed over, and well under the land's surface: in a cave or a mine, and not in a gorge
    /// or beneath a floating island.
    pub fn is_underground(self, position: DVec3) -> bool {
        let points = [self.space().point(position)];
        let cast = self.cast_columns(&points);
        let altitude = points[0].altitude;
        cast.depths(&[Spot { column: 0, altitude }])[0] > UNDERGROUND
            && cast.tops().first().is_some_and(|top| top.spot.altitude > altitude)
    }
}

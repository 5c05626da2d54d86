//! The spans of open space in some columns, between two altitudes.

use crate::field::Interval;
use crate::grid::Point;
use crate::terrain::{Spot, Terrain};

/// A stretch of a column that is not ground. All are altitudes.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// Infinite where that is beyond the sampled altitudes.
    pub floor: f32,
    pub ceiling: f32,
    /// The level of its water, or -∞.
    pub water: f32,
    /// Where that water ends below, which can be over the floor of a dry mine.
    pub bed: f32,
    /// Whether the floor bends too sharply here to be interpolated.
    pub is_rough: bool,
}

pub struct SpanColumns {
    /// Column by column, and from the top down.
    pub spans: Vec<Span>,
    /// Where each column's spans start, and then where the last one's end.
    starts: Vec<u32>,
}

impl SpanColumns {
    /// `altitudes` are whole metres. Floods are looked up only if some `may_be_flooded`.
    pub fn sample(terrain: &Terrain, points: &[Point], altitudes: [f64; 2], may_be_flooded: bool) -> Self {
        let casts = terrain.query().cast_columns(points);
        let crossings = casts.crossings(Interval::new(altitudes[0] as f32, altitudes[1] as f32));
        let tops: Vec<_> = (0..points.len()).map(|column| Spot { column, altitude: altitudes[1] }).collect();
        let top_densities = casts.densities(&tops);
        let waters: Vec<_> = terrain.water_columns(&casts.columns).filter(|water| water.is_present()).collect();
        let mut crossings = crossings.iter().peekable();
        let mut spans = Vec::with_capacity(points.len());
        let mut starts = vec![0];
        for (column, density) in top_densities.into_iter().enumerate() {
            let floods = if may_be_flooded { terrain.floods().over(points[column].foot) } else { Default::default() };
            let mut add = |floor: f32, ceiling: f32| {
                let mut span = Span { floor, ceiling, water: f32::NEG_INFINITY, bed: floor, is_rough: false };
                let flooded = floods.iter().map(|run| run.filled(terrain.cells()));
                for water in waters.iter().map(|water| water.at(column)).chain(flooded) {
                    let [bed, level] =
                        [water.floor, water.level].map(|it| terrain.cells().floor_nearest(it.into()) as f32);
                    if water.extent > 0.0 && floor.max(bed) < ceiling.min(level) {
                        // A flood that fills a hole in a lake's bed joins that lake.
                        let is_joined = bed <= span.water && span.bed <= level;
                        span.bed = floor.max(if is_joined { bed.min(span.bed) } else { bed });
                        span.water = if is_joined { level.max(span.water) } else { level };
                    }
                }
                spans.push(span);
            };
            let mut ceiling = (density <= 0.0).then_some(f32::INFINITY);
            while let Some(crossing) = crossings.next_if(|crossing| crossing.spot.column == column) {
                let altitude = crossing.spot.altitude as f32;
                if crossing.is_floor {
                    add(altitude, ceiling.take().unwrap_or(f32::INFINITY));
                } else {
                    ceiling = Some(altitude);
                }
            }
            if let Some(ceiling) = ceiling {
                add(f32::NEG_INFINITY, ceiling);
            }
            starts.push(spans.len() as u32);
        }
        Self { spans, starts }
    }

    /// The indices of a column's spans.
    #[inline]
    pub fn indices(&self, column: usize) -> std::ops::Range<usize> {
        self.starts[column] as usize..self.starts[column + 1] as usize
    }

    /// The span of a column that holds an altitude, or else comes nearest to it.
    #[inline]
    pub fn nearest(&self, column: usize, altitude: f32) -> Option<&Span> {
        let distance = |span: &Span| (span.floor - altitude).max(altitude - span.ceiling);
        self.spans[self.indices(column)].iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

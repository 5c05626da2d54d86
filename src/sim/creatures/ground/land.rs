//! A tile's ground and water.
//!
//! Smooth ground is sampled on a square lattice, and interpolated. Prisms are sampled one by one, and so are exact.

use super::columns::{Span, SpanColumns};
use super::tiles::TileArea;
use crate::grid::{Cells, Column, HexGrid, Point};
use crate::terrain::Terrain;
use glam::{DVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

/// Lattice steps along a tile's side. Edits have sharp edges and thin walls, so a tile with any takes twice as many.
const STEPS: usize = 16;

/// A floor is rough where its second difference exceeds this many metres. Interpolating across a crease errs by a
/// quarter of that difference at most.
const ROUGH: f32 = 0.25;

/// Samples along a tile's side by which its prisms are found. The narrowest prism is wider than two of their steps.
const PRISM_PROBES: i32 = 48;

/// How far over a point its span is sought, in metres, so that a floor beside the feet counts as theirs.
const KNEES: f32 = 0.3;

pub struct Land {
    columns: SpanColumns,
    layout: Layout,
}

enum Layout {
    /// Rows along x, from the least x and z. `pitch` is in metres.
    Lattice {
        corner: DVec2,
        pitch: f64,
        steps: usize,
    },
    Prisms {
        grid: HexGrid,
        indices: FxHashMap<Column, u32>,
    },
}

/// The open space over a foot, from the spans of the columns round it. All are altitudes.
pub struct Room {
    /// Interpolated. It is -∞ if there is none in the tile.
    pub floor: f64,
    pub highest_floor: f64,
    /// The floor's gradient. It is huge at the edge of a drop.
    pub rise: Vec3,
    /// The lowest.
    pub ceiling: f64,
    /// The lowest and the highest level among the columns, with -∞ for a dry one.
    pub water: [f64; 2],
    /// The highest bed of water that has air under it, or -∞.
    pub bed: f64,
    pub is_rough: bool,
    /// Whether the floor tells nothing of that a stride away: it is rough, or made of prisms.
    pub is_uneven: bool,
}

impl Land {
    pub fn sample(terrain: &Terrain, area: &TileArea, is_edited: bool, is_flooded: bool) -> Self {
        let point = |foot| Point { foot, altitude: 0.0 };
        let Cells::Prisms(grid) = terrain.cells() else {
            let steps = if is_edited { 2 * STEPS } else { STEPS };
            let place = |index: usize| DVec2::new((index % (steps + 1)) as f64, (index / (steps + 1)) as f64);
            let feet = (0..(steps + 1).pow(2)).map(|index| area.foot(place(index) / steps as f64));
            let points: Vec<_> = feet.map(point).collect();
            let mut columns = SpanColumns::sample(terrain, &points, area.altitudes, is_flooded);
            mark_rough(&mut columns, steps, is_edited);
            let layout = Layout::Lattice { corner: points[0].foot.xz(), pitch: TileArea::SIDE / steps as f64, steps };
            return Self { columns, layout };
        };
        let mut indices = FxHashMap::default();
        let mut points = Vec::new();
        for y in -2..=PRISM_PROBES + 2 {
            for x in -2..=PRISM_PROBES + 2 {
                let column = grid.column_at(area.foot(DVec2::new(x.into(), y.into()) / f64::from(PRISM_PROBES)));
                indices.entry(column).or_insert_with(|| {
                    points.push(point(grid.foot(column)));
                    points.len() as u32 - 1
                });
            }
        }
        Self {
            columns: SpanColumns::sample(terrain, &points, area.altitudes, is_flooded),
            layout: Layout::Prisms { grid, indices },
        }
    }

    /// The room that is nearest to a point, over or under it. There is none if a column is ground all through the tile.
    #[inline]
    pub fn room(&self, point: Point) -> Option<Room> {
        let span = |column: usize| self.columns.nearest(column, point.altitude as f32 + KNEES);
        match self.layout {
            Layout::Prisms { grid, ref indices } => {
                let span = span(*indices.get(&grid.column_at(point.foot))? as usize)?;
                Some(Room { is_uneven: true, ..Room::among(&[span], span.floor, Vec3::ZERO) })
            }
            Layout::Lattice { corner, pitch, steps } => {
                let place = (point.foot.xz() - corner) / pitch;
                let cell = place.as_uvec2().min(glam::UVec2::splat(steps as u32 - 1));
                let first = cell.y as usize * (steps + 1) + cell.x as usize;
                let spans = [span(first)?, span(first + 1)?, span(first + steps + 1)?, span(first + steps + 2)?];
                let [a, b, c, d] = spans.map(|span| span.floor);
                if !(a + b + c + d).is_finite() {
                    return Some(Room::among(&spans, a.max(b).max(c).max(d), Vec3::splat(1e6)));
                }
                let share = (place - cell.as_dvec2()).as_vec2();
                let near = a + (b - a) * share.x;
                let far = c + (d - c) * share.x;
                // The steeper of each two parallel edges, so that a whole cell is too steep or is not.
                let steeper = |first: f32, second: f32| if first.abs() > second.abs() { first } else { second };
                let rise = Vec3::new(steeper(b - a, d - c), 0.0, steeper(c - a, d - b)) / pitch as f32;
                Some(Room::among(&spans, near + (far - near) * share.y, rise))
            }
        }
    }
}

impl Room {
    #[inline]
    fn among(spans: &[&Span], floor: f32, rise: Vec3) -> Self {
        let highest =
            |of: fn(&Span) -> f32| f64::from(spans.iter().map(|span| of(span)).fold(f32::NEG_INFINITY, f32::max));
        let is_rough = spans.iter().any(|span| span.is_rough);
        Self {
            floor: floor.into(),
            highest_floor: highest(|span| span.floor),
            rise,
            ceiling: -highest(|span| -span.ceiling),
            water: [-highest(|span| -span.water), highest(|span| span.water)],
            bed: highest(|span| if span.bed > span.floor + 0.05 { span.bed } else { f32::NEG_INFINITY }),
            is_rough,
            is_uneven: is_rough,
        }
    }
}

fn mark_rough(columns: &mut SpanColumns, steps: usize, is_edited: bool) {
    let row = steps + 1;
    for column in 0..row * row {
        for index in columns.indices(column) {
            let altitude = columns.spans[index].floor + KNEES;
            let floor = |column| columns.nearest(column, altitude).map_or(f32::NAN, |span| span.floor);
            // On the tile's border, the nearest three columns in a line stand in.
            let is_even = |stride: usize| {
                let along = column / stride % row;
                let middle = column - along * stride + along.clamp(1, steps - 1) * stride;
                (floor(middle - stride) - 2.0 * floor(middle) + floor(middle + stride)).abs() <= ROUGH
            };
            columns.spans[index].is_rough = is_edited || !(is_even(1) && is_even(row));
        }
    }
}

//! The edits along each of a batch of vertical lines, gathered with one search of the journal.
//!
//! A map casts a million rays, and most edits are far from most of them. With a short list for each ray, a stride or a
//! sample that no edit reaches costs next to nothing, and one that a few reach needs no brick.

use super::index::{Index, Reach};
use super::journal::{Entry, Target};
use super::quad::Quad;
use super::stroke::Stroke;
use super::{DensityTransform, Edit, Edits};
use crate::grid::{Aabb, Cells, Point, Space};
use glam::{DVec3, Vec4};

/// Gathering gives up once there are this many edits for each column, plus [`SPARE`]. Lists are made anew for each
/// batch, so among very many edits the remembered stamps and bricks are cheaper.
const MOST_EDITS: usize = 16;

/// The same for the entries in all the lists together.
const MOST_LISTED: usize = 256;

/// What even a lone column may gather.
const SPARE: usize = 128;

/// A position that more edits than this reach is read from a brick, whose cost does not grow with them.
const MOST_REPLAYED: usize = 12;

/// How many columns in a row share one search of the gathered edits.
const GROUP: usize = 8;

/// For each of some columns, the ground edits that reach it.
pub struct ColumnEdits<'a> {
    edits: &'a Edits,
    feet: Vec<DVec3>,
    /// Oldest first.
    gathered: Vec<Gathered<'a>>,
    /// Rising indices into `gathered`, one column after another.
    lists: Vec<u16>,
    /// Where each column's list starts, and then where the last one ends.
    starts: Vec<u32>,
}

/// An edit, and where it matters.
struct Gathered<'a> {
    stroke: Stroke<'a>,
    /// Holds every position whose transform it has a part in.
    reach: Aabb,
    /// The feet and the altitudes of its core, strictly inside which lie all positions whose sign it can change.
    core_feet: Aabb,
    core_altitudes: [f64; 2],
    /// Whether it can turn air to ground, and ground to air.
    can_fill: bool,
    can_empty: bool,
}

impl<'a> Gathered<'a> {
    /// Why the core holds: at a sample outside its brush, an edit raises `low` to a negative number at most, lowers
    /// `high` to a positive number at least, and leaves `scale` and `offset` alone. Such a transform keeps every sign,
    /// and so does any blend of them. So a sign can change only in a cell that has a corner inside the brush.
    fn new(entry: &'a Entry, space: Space) -> Option<Self> {
        let brush = entry.edit.brush()?;
        // The centimetre covers the rounding of distances in `f32`.
        let shape = Aabb::around(brush.at, brush.extent(space).as_dvec3() + 0.01);
        let core = Aabb { min: shape.min.ceil() - 1.0, max: shape.max.floor() + 1.0 };
        let reshapes = matches!(entry.edit, Edit::Flatten(..) | Edit::Smooth(..));
        Some(Self {
            stroke: Stroke::new(&entry.edit, entry.material, space)?,
            reach: Aabb { min: entry.reach.min.as_dvec3(), max: entry.reach.max.as_dvec3() },
            core_feet: space.feet(&core),
            core_altitudes: space.altitudes(&core),
            can_fill: reshapes || matches!(entry.edit, Edit::Build(..)),
            can_empty: reshapes || matches!(entry.edit, Edit::Dig(_)),
        })
    }
}

impl<'a> ColumnEdits<'a> {
    /// The edits over and under some points between two altitudes, unless there are too many to be worth listing.
    /// Its answers hold only between those altitudes.
    pub fn gather(edits: &'a Edits, points: &[Point], altitudes: [f64; 2]) -> Option<Self> {
        let space = edits.space;
        let feet: Vec<_> = points.iter().map(|point| point.foot).collect();
        let ends = points.iter().flat_map(|point| altitudes.map(|end| space.position(point.with_altitude(end))));
        let Aabb { min, max } = Aabb::enclosing(ends);
        // A line's width at altitude 0 grows in proportion to the distance from a globe's centre.
        let width = edits.cells.grain();
        let widest = width * (1.0 + altitudes[1].max(0.0) / space.curvature_radius());
        let most = (MOST_EDITS * feet.len() + SPARE).min(u16::MAX.into());
        let touching = edits.touching(Target::Ground, Reach::covering(min - widest, max + widest));
        let entries: Vec<_> = touching.take(most + 1).collect();
        if entries.len() > most {
            return None;
        }
        let gathered: Vec<_> = entries.iter().rev().filter_map(|(_, entry)| Gathered::new(entry, space)).collect();
        let footprint = |edit: &Gathered| {
            let Aabb { min, max } = space.feet(&edit.reach);
            Aabb { min: min - width, max: max + width }
        };
        let footprints: Vec<_> = gathered.iter().map(footprint).collect();
        let (lists, starts) = list(&footprints, &feet)?;
        Some(Self { edits, feet, gathered, lists, starts })
    }

    /// Whether no edit reaches a column.
    pub fn is_clear(&self, column: usize) -> bool {
        self.starts[column] == self.starts[column + 1]
    }

    /// Whether an edit may turn a column's ground to air, or else its air to ground, between two altitudes.
    pub fn may_flip(&self, column: usize, [low, high]: [f64; 2], is_solid: bool) -> bool {
        self.flipping(column, is_solid).any(|[bottom, top]| bottom < high && low < top)
    }

    /// The altitude from which upwards no edit adds ground to a column. It is minus infinity if none adds any.
    pub fn highest_fill(&self, column: usize) -> f64 {
        self.flipping(column, false).map(|[_, top]| top).fold(f64::NEG_INFINITY, f64::max)
    }

    /// [`Edits::transform_at`], bit for bit. It is fast if the position's foot is within the cells' grain of the column's.
    pub fn transform_at(&self, column: usize, position: DVec3) -> Option<DensityTransform> {
        let edits = self.edits;
        let reaching = || self.of(column).filter(|edit| edit.reach.contains(position));
        let is_beside =
            edits.space.point(position).foot.distance_squared(self.feet[column]) > edits.cells.grain().powi(2);
        match reaching().count() {
            count if is_beside || count > MOST_REPLAYED => edits.transform_at(position),
            0 => None,
            _ => replay(edits.cells, reaching().map(|edit| &edit.stroke), position),
        }
    }

    fn of(&self, column: usize) -> impl Iterator<Item = &Gathered<'a>> {
        let list = &self.lists[self.starts[column] as usize..self.starts[column + 1] as usize];
        list.iter().map(|&index| &self.gathered[usize::from(index)])
    }

    /// The altitudes within which each of a column's edits may flip its ground, or else its air.
    fn flipping(&self, column: usize, is_solid: bool) -> impl Iterator<Item = [f64; 2]> {
        let can_flip = move |edit: &&Gathered| if is_solid { edit.can_empty } else { edit.can_fill };
        let over_column = move |edit: &&Gathered| edit.core_feet.contains(self.feet[column]);
        self.of(column).filter(can_flip).filter(over_column).map(|edit| edit.core_altitudes)
    }
}

/// The [`ColumnEdits::lists`] of the footprints that hold each foot, and their starts, unless they grow too long.
fn list(footprints: &[Aabb], feet: &[DVec3]) -> Option<(Vec<u16>, Vec<u32>)> {
    let index = Index::new(footprints.iter().map(Reach::from).zip(0..=u16::MAX).collect());
    let mut lists = Vec::new();
    let mut starts = Vec::with_capacity(feet.len() + 1);
    let mut near = Vec::new();
    starts.push(0);
    for group in feet.chunks(GROUP) {
        near.clear();
        index.search(&Reach::from(&Aabb::enclosing(group.iter().copied())), &mut |number| near.push(number));
        near.sort_unstable();
        for &foot in group {
            lists.extend(near.iter().filter(|&&number| footprints[usize::from(number)].contains(foot)));
            starts.push(lists.len() as u32);
        }
        if lists.len() > MOST_LISTED * feet.len() + SPARE {
            return None;
        }
    }
    Some((lists, starts))
}

/// What some strokes, oldest first, do at a position, if they do anything.
fn replay<'a>(
    cells: Cells,
    strokes: impl Iterator<Item = &'a Stroke<'a>>,
    position: DVec3,
) -> Option<DensityTransform> {
    if cells != Cells::Smooth {
        let mut quad = Quad::NONE;
        strokes.for_each(|stroke| stroke.extend(&mut quad, stroke.offsets(position)));
        return quad.reached_at(0);
    }
    // The cell's corners, in the order that a blend takes them.
    let mut quads = [Quad::NONE; 2];
    let first = position.floor();
    for stroke in strokes {
        let near = (first - stroke.centre()).as_vec3();
        let far = (first + 1.0 - stroke.centre()).as_vec3();
        let xs = Vec4::new(near.x, far.x, near.x, far.x);
        let ys = Vec4::new(near.y, near.y, far.y, far.y);
        stroke.extend(&mut quads[0], [xs, ys, Vec4::splat(near.z)]);
        stroke.extend(&mut quads[1], [xs, ys, Vec4::splat(far.z)]);
    }
    Quad::blend(&quads, position - first)
}

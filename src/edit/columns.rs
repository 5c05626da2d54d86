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
    /// Rising indices into `gathered`.
    reaching: Lists<u16>,
    cores: Lists<Core>,
}

/// A list for each column, one after another.
struct Lists<T> {
    items: Vec<T>,
    /// Where each list starts, and then where the last one ends.
    starts: Vec<u32>,
}

/// An edit, and where it matters.
struct Gathered<'a> {
    stroke: Stroke<'a>,
    /// Holds every position whose transform it has a part in.
    reach: Aabb,
    /// Its *core*: strictly inside this lie all positions whose sign or material it can change.
    core_bounds: Aabb,
    core_feet: Aabb,
    core: Core,
    paints: bool,
}

/// What an edit can do to the signs in a column that passes through its core.
#[derive(Clone, Copy)]
struct Core {
    altitudes: [f64; 2],
    /// Whether it can turn air to ground, and ground to air.
    can_fill: bool,
    can_empty: bool,
}

impl<T> Lists<T> {
    fn new(columns: usize) -> Self {
        let mut starts = Vec::with_capacity(columns + 1);
        starts.push(0);
        Self { items: Vec::new(), starts }
    }

    fn end_column(&mut self) {
        self.starts.push(self.items.len() as u32);
    }

    #[inline]
    fn of(&self, column: usize) -> &[T] {
        &self.items[self.starts[column] as usize..self.starts[column + 1] as usize]
    }
}

impl<'a> Gathered<'a> {
    /// Why the core holds: at a sample outside its brush, an edit raises `low` to a negative number at most, lowers
    /// `high` to a positive number at least, and leaves `scale` and `offset` alone. Such a transform keeps every sign,
    /// and so does any blend of them. So a sign can change only in a cell that has a corner inside the brush.
    /// Only such a corner is given a material, too.
    fn new(entry: &'a Entry, space: Space) -> Option<Self> {
        let brush = entry.edit.brush()?;
        // The centimetre covers the rounding of distances in `f32`.
        let shape = Aabb::around(brush.at, brush.extent(space).as_dvec3() + 0.01);
        let core = Aabb { min: shape.min.ceil() - 1.0, max: shape.max.floor() + 1.0 };
        let reshapes = matches!(entry.edit, Edit::Flatten(..) | Edit::Smooth(..));
        Some(Self {
            stroke: Stroke::new(&entry.edit, entry.material, space)?,
            reach: Aabb { min: entry.reach.min.as_dvec3(), max: entry.reach.max.as_dvec3() },
            core_bounds: core,
            core_feet: space.feet(&core),
            core: Core {
                altitudes: space.altitudes(&core),
                can_fill: reshapes || matches!(entry.edit, Edit::Build(..)),
                can_empty: reshapes || matches!(entry.edit, Edit::Dig(_)),
            },
            paints: entry.material.is_some(),
        })
    }
}

impl<'a> ColumnEdits<'a> {
    /// The edits over and under some points between two altitudes, unless there are too many to be worth listing.
    /// Its answers hold only between those altitudes.
    pub fn gather(edits: &'a Edits, points: &[Point], altitudes: [f64; 2]) -> Option<Self> {
        let space = edits.space;
        let feet: Vec<_> = points.iter().map(|point| point.foot).collect();
        let groups: Vec<_> = feet.chunks(GROUP).map(|group| Aabb::enclosing(group.iter().copied())).collect();
        let width = edits.cells.grain();
        let widened = |Aabb { min, max }| Aabb { min: min - width, max: max + width };
        let area = space.above(&widened(groups.iter().copied().reduce(Aabb::union)?), altitudes);
        let most = (MOST_EDITS * feet.len() + SPARE).min(u16::MAX.into());
        let touching = edits.touching(Target::Ground, Reach::from(&area));
        let entries: Vec<_> = touching.take(most + 1).collect();
        if entries.len() > most {
            return None;
        }
        let gathered: Vec<_> = entries.iter().rev().filter_map(|(_, entry)| Gathered::new(entry, space)).collect();
        let footprints: Vec<_> = gathered.iter().map(|edit| widened(space.feet(&edit.reach))).collect();
        let index = Index::new(footprints.iter().map(Reach::from).zip(0..=u16::MAX).collect());

        let mut reaching = Lists::new(feet.len());
        let mut cores = Lists::new(feet.len());
        let mut near = Vec::new();
        for (group, bounds) in feet.chunks(GROUP).zip(&groups) {
            near.clear();
            index.search(&Reach::from(bounds), &mut |number| near.push(number));
            near.sort_unstable();
            for &foot in group {
                for &number in near.iter().filter(|&&number| footprints[usize::from(number)].contains(foot)) {
                    let edit = &gathered[usize::from(number)];
                    reaching.items.push(number);
                    if edit.core_feet.contains(foot) {
                        cores.items.push(edit.core);
                    }
                }
                reaching.end_column();
                cores.end_column();
            }
            if reaching.items.len() > MOST_LISTED * feet.len() + SPARE {
                return None;
            }
        }
        Some(Self { edits, feet, gathered, reaching, cores })
    }

    /// Whether no edit reaches a column.
    #[inline]
    pub fn is_clear(&self, column: usize) -> bool {
        self.reaching.of(column).is_empty()
    }

    /// Whether an edit may turn a column's ground to air, or else its air to ground, between two altitudes.
    #[inline]
    pub fn may_flip(&self, column: usize, [low, high]: [f64; 2], is_solid: bool) -> bool {
        self.cores.of(column).iter().any(|&Core { altitudes: [bottom, top], can_fill, can_empty }| {
            (bottom < high) & (low < top) & if is_solid { can_empty } else { can_fill }
        })
    }

    /// The altitude from which upwards no edit adds ground to a column. It is minus infinity if none adds any.
    #[inline]
    pub fn highest_fill(&self, column: usize) -> f64 {
        let fills = self.cores.of(column).iter().filter(|core| core.can_fill);
        fills.map(|core| core.altitudes[1]).fold(f64::NEG_INFINITY, f64::max)
    }

    /// Whether an edit may have chosen the material at a position in or near a column.
    pub fn may_paint(&self, column: usize, position: DVec3) -> bool {
        !self.covers(column, position) || self.of(column).any(|edit| edit.paints && edit.core_bounds.contains(position))
    }

    /// [`Edits::transform_at`], bit for bit. It is fast if the position is within the cells' grain of the column.
    pub fn transform_at(&self, column: usize, position: DVec3) -> Option<DensityTransform> {
        let reaching = || self.of(column).filter(|edit| edit.reach.contains(position));
        let is_crowded = self.reaching.of(column).len() > MOST_REPLAYED && reaching().count() > MOST_REPLAYED;
        if is_crowded || !self.covers(column, position) {
            return self.edits.transform_at(position);
        }
        let mut strokes = reaching().map(|edit| &edit.stroke).peekable();
        strokes.peek()?;
        replay(self.edits.cells, strokes, position)
    }

    /// Whether a column's list has all the edits that reach a position.
    #[inline]
    fn covers(&self, column: usize, position: DVec3) -> bool {
        let grain = self.edits.cells.grain();
        self.edits.space.point(position).foot.distance_squared(self.feet[column]) <= grain * grain
    }

    #[inline]
    fn of(&self, column: usize) -> impl Iterator<Item = &Gathered<'a>> {
        self.reaching.of(column).iter().map(|&index| &self.gathered[usize::from(index)])
    }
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

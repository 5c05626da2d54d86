//! A globe's columns: a Goldberg polyhedron of hexagons and twelve pentagons.
//!
//! Their centres are the points of a triangle lattice, drawn on an icosahedron with N steps to an edge and projected
//! from its centre. Their corners are the centroids of the lattice's triangles.
//!
//! The icosahedron is cut into five *roots*, each a strip of four faces from pole to pole. Unfolded, a root is a
//! parallelogram with axial coordinates: x runs from 0 to N towards the south-west, and y from 0 to 2N towards the
//! south-east. With the axes drawn square, and the icosahedron's vertices named:
//!
//! ```text
//!          y = 0     N      2N
//!   x = 0  north --- c ----- d        a and c lie at 26.6° north, 72° apart,
//!            |  0  / |  2  / |        and b and d at 26.6° south, 36° east of those.
//!            |  /  1 |  /  3 |        The next root eastwards has this one's c and d
//!   x = N    a ----- b --- south      as its a and b.
//! ```
//!
//! A root owns its sides y = 0 and x = N, and leaves the other two to the next root eastwards. That gives each root
//! N · 2N columns, and with the two poles there are 10N² + 2.

mod icosahedron;
mod patch;
#[cfg(test)]
mod tests;

#[cfg(test)]
pub use patch::Cuts;
pub use patch::{Patch, PrismKey};

use super::{CHUNK, Point, Space};
use glam::{DVec2, DVec3, IVec2};

/// The steps to a column's neighbours, counter-clockwise seen from above. The axes are 60° apart.
pub const STEPS: [IVec2; 6] = [IVec2::X, IVec2::Y, IVec2::new(-1, 1), IVec2::NEG_X, IVec2::NEG_Y, IVec2::new(1, -1)];

/// A name of a column. One on a root's border has several, of which [`HexGrid::owner`] picks one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Column {
    pub root: u8,
    pub at: IVec2,
}

/// A prism one metre tall, from the altitude `layer` up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub column: Column,
    pub layer: i32,
}

impl Cell {
    pub fn raised(self, layers: i32) -> Self {
        Self { layer: self.layer.saturating_add(layers), ..self }
    }
}

/// The wall between two columns, which lies in a plane through the globe's centre.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    pub beyond: Column,
    /// The unit vector to the end that comes second counter-clockwise.
    pub corner: DVec3,
    /// The plane's unit normal, towards the column beyond.
    pub outward: DVec3,
}

/// The five or six columns round one, counter-clockwise seen from above.
#[derive(Clone, Copy, Debug)]
pub struct Neighbours {
    columns: [Column; 6],
    count: usize,
}

impl std::ops::Deref for Neighbours {
    type Target = [Column];

    fn deref(&self) -> &[Column] {
        &self.columns[..self.count]
    }
}

/// The columns of a globe at one level of detail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HexGrid {
    pub radius: f64,
    /// Steps along an edge of the icosahedron.
    pub n: i32,
}

impl HexGrid {
    /// The grid whose columns are about a metre across.
    ///
    /// An edge of the icosahedron spans 1.107 radians, so 1.1 · radius steps would each be a metre. N must be 32 · 2^k
    /// for patches to nest, and the nearest such is the first whose 1.5 N, halfway to the next, is not less.
    pub fn new(radius: f64) -> Self {
        let mut n = CHUNK;
        while 1.5 * f64::from(n) < 1.1 * radius && n < 1 << 23 {
            n *= 2;
        }
        Self { radius, n }
    }

    /// The grid with columns `2^level` times as wide. Their centres are among this one's.
    pub fn coarser(self, level: u8) -> Self {
        Self { n: self.n >> level, ..self }
    }

    /// The level at which a root is two patches.
    pub fn coarsest_level(self) -> u8 {
        (self.n / CHUNK).ilog2() as u8
    }

    /// The most metres between the centres of neighbours, at altitude 0.
    ///
    /// An edge of a unit icosahedron is 1.0515 long. Projection enlarges a step most at the middle of a face, which is
    /// only 0.7947 from the centre, and 1.0515 / 0.7947 is 1.323.
    pub fn pitch(self) -> f64 {
        1.33 * self.radius / f64::from(self.n)
    }

    /// The one name that stands for a column, given any that lies within its root.
    ///
    /// All five roots share the poles: the first owns the north, and the last the south. In the module's picture, a
    /// root's edges north-c, c-d and d-south are the next root's north-a, a-b and b-south, which the other three arms
    /// map in that order.
    pub fn owner(self, column: Column) -> Column {
        let n = self.n;
        let IVec2 { x, y } = column.at;
        let next = |x, y| Column { root: (column.root + 1) % 5, at: IVec2::new(x, y) };
        match (x, y) {
            (0, 0) => Column { root: 0, ..column },
            _ if (x, y) == (n, 2 * n) => Column { root: 4, ..column },
            (0, _) if y <= n => next(y, 0),
            (0, _) => next(n, y - n),
            _ if y == 2 * n => next(n, n + x),
            _ => column,
        }
    }

    /// The neighbours of a column, by their owners' names.
    pub fn neighbours(self, column: Column) -> Neighbours {
        let n = self.n;
        let column = self.owner(column);
        let mut around = Neighbours { columns: [column; 6], count: 0 };
        for (turn, step) in (0..).zip(STEPS) {
            let neighbour = match column.at {
                IVec2::ZERO => Column { root: turn % 5, at: IVec2::X },
                at if at.y == 2 * n => Column { root: 4 - turn % 5, at: at - IVec2::Y },
                at => self.owner(self.wrap_west(column.root, at + step)),
            };
            // Round a pentagon, two of the six steps lead to one column.
            if !around.contains(&neighbour) {
                around.columns[around.count] = neighbour;
                around.count += 1;
            }
        }
        around
    }

    /// Carries a place that may be one step past a side that its root owns into the root to the west.
    ///
    /// Each arm unfolds the western root against one edge, and undoes what [`HexGrid::owner`] does along it. Past
    /// north-a that is a turn of 60° about the north pole, past a-b a shift, and past b-south a turn about the south.
    fn wrap_west(self, root: u8, at: IVec2) -> Column {
        let n = self.n;
        let IVec2 { x, y } = at;
        let west = |x, y| Column { root: (root + 4) % 5, at: IVec2::new(x, y) };
        match (x > n, y) {
            (_, ..0) => west(-y, x + y),
            (true, _) if y < n => west(x - n, y + n),
            (true, _) => west(x + y - 2 * n, 3 * n - x),
            (false, _) => Column { root, at },
        }
    }

    /// A column's *spoke*: the vector from the globe's centre to its lattice point on a very large icosahedron.
    ///
    /// It has whole coordinates, the same by each of the column's names, so sums of spokes are exact. That of three
    /// neighbours points at the corner between them, with the same bits whichever of them asks: meshes have no cracks.
    pub fn spoke(self, column: Column) -> DVec3 {
        icosahedron::spoke(self.n, column)
    }

    /// A column's centre at altitude 0.
    pub fn foot(self, column: Column) -> DVec3 {
        self.spoke(column).normalize() * self.radius
    }

    /// The unit vectors to a column's corners. Corner `i` lies between neighbours `i` and `i + 1`.
    pub fn corners(self, column: Column) -> impl Iterator<Item = DVec3> {
        let centre = self.spoke(column);
        let around = self.neighbours(column);
        let spoke = move |index: usize| self.spoke(around[index % around.len()]);
        (0..around.len()).map(move |index| (centre + spoke(index) + spoke(index + 1)).normalize())
    }

    /// The column over or under a position, by its owner's name.
    pub fn column_at(self, position: DVec3) -> Column {
        let (root, at) = icosahedron::locate(self.n, position);
        let at = nearest(at);
        let column = self.owner(Column { root, at: at.clamp(IVec2::ZERO, IVec2::new(self.n, 2 * self.n)) });
        if [at.x, at.y, at.x + at.y].iter().all(|along| along % self.n != 0) {
            return column;
        }
        // The column is on an edge of the icosahedron. Its sides there run straight between corners that lie in two
        // faces, so they are not quite where `nearest` has them: test their planes.
        let direction = position.normalize_or(DVec3::Y);
        self.sides(column)
            .find(|side| side.outward.dot(direction - side.corner) > 0.0)
            .map_or(column, |side| side.beyond)
    }

    /// A column's five or six sides.
    pub fn sides(self, column: Column) -> impl Iterator<Item = Side> {
        let around = self.neighbours(column);
        let mut corners = [DVec3::ZERO; 6];
        corners.iter_mut().zip(self.corners(column)).for_each(|(slot, corner)| *slot = corner);
        (0..around.len()).map(move |index| {
            let corner = corners[index];
            let before = corners[(index + around.len() - 1) % around.len()];
            // This is before × corner, without the cancellation between two nearly equal vectors.
            Side { beyond: around[index], corner, outward: (corner - before).cross(corner).normalize() }
        })
    }

    pub fn cell_at(self, position: DVec3) -> Cell {
        Cell { column: self.column_at(position), layer: (position.length() - self.radius).floor() as i32 }
    }

    /// A cell's centre, where fields decide what it holds.
    pub fn point(self, cell: Cell) -> Point {
        Point { foot: self.foot(cell.column), altitude: f64::from(cell.layer) + 0.5 }
    }

    pub fn centre(self, cell: Cell) -> DVec3 {
        Space::Globe { radius: self.radius }.position(self.point(cell))
    }
}

/// The lattice point whose hexagon holds a place.
///
/// The lines from a triangle's centroid to the middles of its sides are where two barycentric weights are equal, and
/// they are the hexagons' sides too. So it is the corner with the most weight. The diagonal x + y = 1 cuts a unit square
/// into two triangles, with their apexes at (0, 0) and (1, 1).
fn nearest(at: DVec2) -> IVec2 {
    let corner = at.floor();
    let within = at - at.floor();
    let (weight, apex) = match within.element_sum() - 1.0 {
        excess if excess < 0.0 => (-excess, IVec2::ZERO),
        excess => (excess, IVec2::ONE),
    };
    let beside = within - f64::from(apex.x) * weight;
    let nearer = if beside.x > beside.y { IVec2::X } else { IVec2::Y };
    corner.as_ivec2() + if weight >= beside.max_element() { apex } else { nearer }
}

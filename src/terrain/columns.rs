//! The surface fields of a set of columns, evaluated once for every altitude in them.

use super::program::Program;
use crate::field::{Axis, Given, Interval, Leaf, Part, Tape};
use crate::grid::{Lattice, Point};

/// A place in one of a set of columns.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub column: usize,
    pub altitude: f64,
}

/// Every leaf that is the same all the way up a column, with one value for each column.
pub struct Columns {
    /// The three parts of the foot's x, y and z, then the program's surface fields.
    rows: Vec<Vec<f32>>,
    /// The least and greatest of each row.
    hulls: Vec<Interval>,
}

const FOOT_ROWS: usize = 9;

impl Columns {
    /// The columns through some points, of which there is at least one. See [`Tape::blurred`] for `pitch`.
    pub fn through(program: &Program, points: &[Point], pitch: f64) -> Self {
        Self::new(&program.columns.blurred(pitch), |axis, part| {
            points.iter().map(|point| part.of(axis.of(point))).collect()
        })
    }

    /// The columns of a lattice, numbered as its lowest layer is.
    pub fn of(program: &Program, lattice: &Lattice) -> Self {
        let width = lattice.size.x as usize;
        let rows = lattice.size.z as usize;
        Self::new(&program.columns, |axis, part| {
            let along = |cell: usize| part.of(lattice.position(glam::IVec3::splat(cell as i32))[axis as usize]);
            match axis {
                Axis::X => (0..width).map(along).collect::<Vec<_>>().repeat(rows),
                Axis::Z => (0..rows).map(|z| vec![along(z); width]).collect::<Vec<_>>().concat(),
                _ => vec![0.0; width * rows],
            }
        })
    }

    fn new(tape: &Tape, foot: impl Fn(Axis, Part) -> Vec<f32>) -> Self {
        let mut rows: Vec<_> = (0..FOOT_ROWS).map(|row| foot(Axis::ALL[row / 3], Part::ALL[row % 3])).collect();
        let fields = tape.run(rows[0].len(), &mut |leaf, first, out| {
            out.copy_from_slice(&rows[Self::index(leaf)][first..][..out.len()]);
        });
        rows.extend(fields);
        Self { hulls: rows.iter().map(|row| Interval::around(row)).collect(), rows }
    }

    fn index(leaf: Leaf) -> usize {
        match leaf {
            Leaf::Position(axis, part) => 3 * axis as usize + part as usize,
            Leaf::Column(index) => FOOT_ROWS + index,
            Leaf::Given(_) => unreachable!("given fields vary up a column"),
        }
    }

    /// The values of a leaf other than the altitude and the given fields.
    pub fn row(&self, leaf: Leaf) -> &[f32] {
        &self.rows[Self::index(leaf)]
    }

    /// The least and greatest of a row.
    pub fn hull(&self, leaf: Leaf) -> Interval {
        self.hulls[Self::index(leaf)]
    }

    /// The value of such a leaf, if it is the same in all the columns.
    pub fn constant(&self, leaf: Leaf) -> Option<f32> {
        let Interval { low, high } = self.hulls[Self::index(leaf)];
        (low == high).then_some(low)
    }

    pub fn bytes(&self) -> usize {
        self.rows.len() * size_of_val(&self.rows[0][..])
    }

    /// A tape's first output at each spot.
    pub fn sample(&self, tape: &Tape, spots: &[Spot]) -> Vec<f32> {
        self.sample_given(tape, spots, &|_| &[])
    }

    /// The same in every column at each of some altitudes, one layer after another.
    pub fn sample_layers(&self, tape: &Tape, altitudes: &[f64]) -> Vec<f32> {
        let count = self.rows[0].len();
        let mut rows = tape.run(count * altitudes.len(), &mut |leaf, mut first, mut out| {
            while !out.is_empty() {
                let layer = first / count;
                let column = first % count;
                let (lanes, rest) = out.split_at_mut(out.len().min(count - column));
                match leaf {
                    Leaf::Position(Axis::Altitude, part) => lanes.fill(part.of(altitudes[layer])),
                    _ => lanes.copy_from_slice(&self.row(leaf)[column..][..lanes.len()]),
                }
                first = first + lanes.len();
                out = rest;
            }
        });
        rows.swap_remove(0)
    }

    /// [`Columns::sample`] for a tape that reads given fields, which have one value for each spot.
    pub fn sample_given<'a>(&self, tape: &Tape, spots: &[Spot], given: &dyn Fn(Given) -> &'a [f32]) -> Vec<f32> {
        let mut rows = tape.run(spots.len(), &mut |leaf, first, out| {
            let spots = &spots[first..];
            match leaf {
                Leaf::Position(Axis::Altitude, part) => part.fill(out, spots.iter().map(|spot| spot.altitude)),
                Leaf::Given(kind) => out.copy_from_slice(&given(kind)[first..][..out.len()]),
                _ if let Some(value) = self.constant(leaf) => out.fill(value),
                _ => {
                    let row = self.row(leaf);
                    out.iter_mut().zip(spots).for_each(|(out, spot)| *out = row[spot.column]);
                }
            }
        });
        rows.swap_remove(0)
    }

    /// Bounds on a tape's first output over all the columns, between two altitudes.
    pub fn bounds(&self, tape: &Tape, altitudes: Interval) -> Interval {
        tape.bounds(1, &mut |leaf, out| {
            out[0] =
                if let Leaf::Position(Axis::Altitude, _) = leaf { altitudes } else { self.hulls[Self::index(leaf)] }
        })[0]
    }

    /// Bounds on it over each of some stretches: a column, and the altitudes in it. There is at least one.
    pub fn stretch_bounds(&self, tape: &Tape, stretches: &[(usize, Interval)]) -> Vec<Interval> {
        tape.bounds(stretches.len(), &mut |leaf, out| {
            let lanes = out.iter_mut().zip(stretches);
            if let Leaf::Position(Axis::Altitude, _) = leaf {
                lanes.for_each(|(out, stretch)| *out = stretch.1);
            } else {
                let row = self.row(leaf);
                lanes.for_each(|(out, stretch)| *out = Interval::at(row[stretch.0]));
            }
        })
    }
}

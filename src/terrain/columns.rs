//! The surface fields of a set of columns, evaluated once for every altitude in them.

use super::local_program::{LocalProgram, Outputs};
use super::program::{Program, Volume};
use crate::field::{Axis, Given, Interval, Leaf, Part, Step, Tape, load_position};
use crate::grid::{Aabb, Lattice, Point};
use crate::region::Stored;
use std::sync::{Arc, OnceLock};

/// A place in one of a set of columns.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub column: usize,
    pub altitude: f64,
}

/// Every leaf that is the same all the way up a column, with one value for each column.
pub struct Columns {
    /// The three parts of the foot's x, y and z, then the program's surface fields.
    rows: Vec<ColumnValues>,
    /// By [`Volume`], restricted to these columns.
    volumes: [Arc<Tape>; 4],
    /// The surface fields that only water needs, and their rows once it has been asked about.
    water: (Vec<usize>, OnceLock<Vec<ColumnValues>>),
    /// The box of their feet, and their pitch. A tape for the water is made from these when it is needed: kept here, it
    /// would keep an earlier load's maps and images alive.
    footprint: (Aabb, f64),
}

const FOOT_ROWS: usize = 9;

/// A value for each column.
#[derive(Clone)]
pub(super) struct ColumnValues {
    /// It is empty where only water reads a field that is constant or does not matter.
    values: Vec<f32>,
    /// The least and greatest.
    pub hull: Interval,
    /// That of the field, unless the row only stands in for one that does not matter here.
    fingerprint: Option<u128>,
}

impl ColumnValues {
    fn new(values: Vec<f32>, fingerprint: Option<u128>) -> Self {
        Self { hull: Interval::around(&values), values, fingerprint }
    }

    /// For a field that is constant here or does not matter, given its bounds.
    fn stand_in(range: Interval, count: usize) -> Self {
        let value = if range.high <= 0.0 { range.high } else { range.low.max(0.0) };
        Self { values: vec![value; count], hull: Interval::at(value), fingerprint: None }
    }

    pub fn at(&self, column: usize) -> f32 {
        self.values.get(column).copied().unwrap_or(self.hull.low)
    }
}

impl Stored for Columns {
    fn bytes(&self) -> usize {
        let values = self.rows.iter().map(|row| row.values.len()).sum::<usize>() + self.water.0.len() * self.count();
        // A tape that only they and their local program hold was restricted for these columns.
        let tapes = self.volumes.iter().filter(|tape| Arc::strong_count(tape) <= 4);
        let steps: usize = tapes.map(|tape| tape.steps.len()).sum();
        values * size_of::<f32>() + size_of_val(&self.rows[..]) + steps * size_of::<Step>()
    }
}

impl Columns {
    /// The columns through some points, of which there is at least one. See [`Tape::blurred`] for `pitch`.
    ///
    /// They take what fields they can from `earlier`, which another program made for the same points.
    pub fn through(program: &Program, points: &[Point], pitch: f64, earlier: Option<&Self>) -> Self {
        let feet = Aabb::enclosing(points.iter().map(|point| point.foot));
        Self::new(program, (feet, pitch), earlier, |axis, part| {
            let mut row = vec![0.0; points.len()];
            load_position(points, Leaf::Position(axis, part), &mut row);
            row
        })
    }

    /// The columns of a lattice, numbered as its lowest layer is.
    pub fn of(program: &Program, lattice: &Lattice) -> Self {
        Self::of_after(program, lattice, None)
    }

    /// The same, with `earlier` as in [`Columns::through`].
    pub(super) fn of_after(program: &Program, lattice: &Lattice, earlier: Option<&Self>) -> Self {
        let width = lattice.size.x as usize;
        let rows = lattice.size.z as usize;
        let Aabb { min, max } = lattice.bounds();
        Self::new(program, (Aabb { min: min.with_y(0.0), max: max.with_y(0.0) }, 0.0), earlier, |axis, part| {
            let along = |cell: usize| part.of(lattice.position(glam::IVec3::splat(cell as i32))[axis as usize]);
            match axis {
                Axis::X => (0..width).map(along).collect::<Vec<_>>().repeat(rows),
                Axis::Z => (0..rows).map(|z| vec![along(z); width]).collect::<Vec<_>>().concat(),
                _ => vec![0.0; width * rows],
            }
        })
    }

    fn new(
        program: &Program,
        (feet, pitch): (Aabb, f64),
        earlier: Option<&Self>,
        foot: impl Fn(Axis, Part) -> Vec<f32>,
    ) -> Self {
        let fingerprints = &program.column_fingerprints;
        let known: Vec<_> = fingerprints.iter().map(|&field| earlier?.find(field)).collect();
        let local = if earlier.is_none() && pitch == 0.0 {
            LocalProgram::shared(program, feet)
        } else {
            Arc::new(LocalProgram::new(program, feet, pitch, |field| known[field].is_some()))
        };
        let LocalProgram { ranges, ground, water, volumes } = &*local;

        let mut rows = Vec::with_capacity(FOOT_ROWS + known.len());
        rows.extend((0..FOOT_ROWS).map(|row| ColumnValues::new(foot(Axis::ALL[row / 3], Part::ALL[row % 3]), None)));
        let count = rows[0].values.len();
        for (field, known) in known.into_iter().enumerate() {
            // The GPU runs the whole tapes, so it reads even the fields that do not matter.
            let is_filled = field < program.ground_fields && ground.indices.binary_search(&field).is_err();
            rows.push(
                known
                    .cloned()
                    .unwrap_or_else(|| ColumnValues::stand_in(ranges[field], if is_filled { count } else { 0 })),
            );
        }
        let mut columns =
            Self { rows, volumes: volumes.clone(), water: (water.clone(), OnceLock::new()), footprint: (feet, pitch) };
        for (&field, row) in ground.indices.iter().zip(columns.compute(program, ground)) {
            columns.rows[FOOT_ROWS + field] = row;
        }
        columns
    }

    fn compute(&self, program: &Program, outputs: &Outputs) -> Vec<ColumnValues> {
        let rows = outputs.tape.run(self.count(), &mut |leaf, first, out| {
            out.copy_from_slice(&self.row(leaf)[first..][..out.len()]);
        });
        let row = |(values, &field): (_, &usize)| ColumnValues::new(values, Some(program.column_fingerprints[field]));
        rows.into_iter().zip(&outputs.indices).map(row).collect()
    }

    /// The row that was computed for the field with this fingerprint, if one was.
    fn find(&self, field: u128) -> Option<&ColumnValues> {
        self.rows.iter().chain(self.water.1.get().into_iter().flatten()).find(|row| row.fingerprint == Some(field))
    }

    fn count(&self) -> usize {
        self.rows[0].values.len()
    }

    fn index(leaf: Leaf) -> usize {
        match leaf {
            Leaf::Position(axis, part) => 3 * axis as usize + part as usize,
            Leaf::Column(index) => FOOT_ROWS + index,
            Leaf::Given(_) => unreachable!("given fields vary up a column"),
        }
    }

    /// The values of a leaf that a volume tape reads, other than the altitude and the given fields.
    pub fn row(&self, leaf: Leaf) -> &[f32] {
        &self.rows[Self::index(leaf)].values
    }

    /// The row of one of a water's fields. Where there is none of that water, or no edge to it, only the sign of its
    /// extent is true.
    pub(super) fn water_row(&self, program: &Program, field: usize) -> &ColumnValues {
        let (fields, rows) = &self.water;
        let (feet, pitch) = self.footprint;
        let is_known = |field: usize| self.rows[FOOT_ROWS + field].fingerprint.is_some();
        let compute = || self.compute(program, &Outputs::new(program, feet, pitch, fields.clone(), is_known));
        match fields.binary_search(&field) {
            Ok(index) => &rows.get_or_init(compute)[index],
            Err(_) => &self.rows[FOOT_ROWS + field],
        }
    }

    /// The least and greatest of a row.
    pub fn hull(&self, leaf: Leaf) -> Interval {
        self.rows[Self::index(leaf)].hull
    }

    /// The value of such a leaf, if it is the same in all the columns.
    pub fn constant(&self, leaf: Leaf) -> Option<f32> {
        let Interval { low, high } = self.hull(leaf);
        (low == high).then_some(low)
    }

    /// A tape for a volume field that holds in these columns.
    pub fn tape(&self, volume: Volume) -> &Tape {
        &self.volumes[volume as usize]
    }

    /// A volume field at each spot.
    pub fn sample(&self, volume: Volume, spots: &[Spot]) -> Vec<f32> {
        self.sample_given(volume, spots, &|_| &[])
    }

    /// The same in every column at each of some altitudes, one layer after another.
    pub fn sample_layers(&self, volume: Volume, altitudes: &[f64]) -> Vec<f32> {
        let count = self.count();
        let mut rows = self.tape(volume).run(count * altitudes.len(), &mut |leaf, mut first, mut out| {
            while !out.is_empty() {
                let layer = first / count;
                let column = first % count;
                let (lanes, rest) = out.split_at_mut(out.len().min(count - column));
                match leaf {
                    Leaf::Position(Axis::Altitude, part) => lanes.fill(part.of(altitudes[layer])),
                    _ => lanes.copy_from_slice(&self.row(leaf)[column..][..lanes.len()]),
                }
                first += lanes.len();
                out = rest;
            }
        });
        rows.swap_remove(0)
    }

    /// [`Columns::sample`] for a field that reads given fields, which have one value for each spot.
    pub fn sample_given<'a>(&self, volume: Volume, spots: &[Spot], given: &dyn Fn(Given) -> &'a [f32]) -> Vec<f32> {
        let mut rows = self.tape(volume).run(spots.len(), &mut |leaf, first, out| {
            let spots = &spots[first..];
            match leaf {
                Leaf::Position(Axis::Altitude, part) => part.fill(out, spots, |spot| spot.altitude),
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

    /// Bounds on a volume field over all the columns, between two altitudes.
    pub fn bounds(&self, volume: Volume, altitudes: Interval) -> Interval {
        let range = |leaf| if let Leaf::Position(Axis::Altitude, _) = leaf { altitudes } else { self.hull(leaf) };
        self.tape(volume).bounds_in_one(range)
    }

    /// Bounds on it over each of some stretches: a column, and the altitudes in it. There is at least one.
    pub fn stretch_bounds(&self, volume: Volume, stretches: &[(usize, Interval)]) -> Vec<Interval> {
        self.tape(volume).bounds(stretches.len(), &mut |leaf, out| {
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

//! Stacks of like cells.

use crate::region::Stored;

/// The cells from the altitude `low` up to `high`, in whole metres.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub low: i32,
    pub high: i32,
}

/// For each of some columns, runs that rise and do not overlap.
#[derive(Clone, Debug, Default)]
pub struct Runs {
    runs: Vec<Run>,
    /// Where each column's runs end.
    ends: Vec<u32>,
}

impl Stored for Runs {
    fn bytes(&self) -> usize {
        self.runs.capacity() * size_of::<Run>() + self.ends.capacity() * size_of::<u32>()
    }
}

impl Runs {
    /// Adds a run to the column being listed.
    pub fn push(&mut self, run: Run) {
        self.runs.push(run);
    }

    pub fn end_column(&mut self) {
        self.ends.push(self.runs.len() as u32);
    }

    pub fn of(&self, column: usize) -> &[Run] {
        let start = column.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.runs[start as usize..self.ends[column] as usize]
    }
}

/// Visits the parts of `run` that none of `covers` has, from the bottom up. The covers rise.
pub fn uncovered(run: Run, covers: &[Run], mut visit: impl FnMut(Run)) {
    let mut low = run.low;
    for cover in covers.iter().take_while(|cover| cover.low < run.high) {
        if cover.low > low {
            visit(Run { low, high: cover.low });
        }
        low = low.max(cover.high);
    }
    if low < run.high {
        visit(Run { low, high: run.high });
    }
}

//! Running a tape at some of a chunk's samples.

use super::columns::Columns;
use crate::field::{Axis, Leaf, Part, Shortcuts, SimdLevel, Tape};
use crate::grid::{LAYER, Lattice, SIDE};

/// A chunk's samples, and their columns.
pub struct Sampler<'a> {
    pub lattice: Lattice,
    pub columns: &'a Columns,
}

impl Sampler<'_> {
    /// A tape's first output at the samples with some numbers, where the shortcuts hold.
    pub fn sample(&self, tape: &Tape, shortcuts: &Shortcuts, numbers: &[u16]) -> Vec<f32> {
        if numbers.is_empty() {
            return Vec::new();
        }
        let mut rows = tape.run_shortened(shortcuts, numbers.len(), &mut |leaf, first, out| {
            SimdLevel::active().widen(
                #[inline(always)]
                || self.load(leaf, &numbers[first..], out),
            );
        });
        rows.swap_remove(0)
    }

    #[inline(always)]
    fn load(&self, leaf: Leaf, numbers: &[u16], out: &mut [f32]) {
        const ROW: u16 = SIDE as u16;
        let Lattice { origin, step, .. } = self.lattice;
        let metres = |origin: i32, cell: u16| origin + i32::from(cell) * step;
        let sector = |cell: u16| Part::Sector.of_whole(metres(origin.y, cell));
        match leaf {
            Leaf::Position(Axis::Altitude, Part::Sector) if sector(0) == sector(ROW - 1) => out.fill(sector(0)),
            Leaf::Position(Axis::Altitude, part) => place(part, numbers, |at| metres(origin.y, at / (ROW * ROW)), out),
            _ if let Some(value) = self.columns.constant(leaf) => out.fill(value),
            Leaf::Position(Axis::X, part) => place(part, numbers, |at| metres(origin.x, at % ROW), out),
            Leaf::Position(Axis::Z, part) => place(part, numbers, |at| metres(origin.z, at / ROW % ROW), out),
            _ => {
                let row = &self.columns.row(leaf)[..LAYER];
                each(numbers, |at| row[usize::from(at % (ROW * ROW))], out);
            }
        }
    }
}

/// Works out a part of one coordinate. In vectors that is quicker than looking it up.
#[inline(always)]
fn place(part: Part, numbers: &[u16], metres: impl Fn(u16) -> i32, out: &mut [f32]) {
    match part {
        Part::Sector => each(numbers, |at| Part::Sector.of_whole(metres(at)), out),
        Part::Local => each(numbers, |at| Part::Local.of_whole(metres(at)), out),
        Part::Metres => each(numbers, |at| Part::Metres.of_whole(metres(at)), out),
    }
}

#[inline(always)]
fn each(numbers: &[u16], value: impl Fn(u16) -> f32, out: &mut [f32]) {
    for (out, &number) in out.iter_mut().zip(numbers) {
        *out = value(number);
    }
}

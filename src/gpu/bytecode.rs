//! A terrain's program, as the device runs it.

use super::code::{Code, Unsupported};
use crate::field::{Given, Leaf, Op, Tape};
use crate::terrain::Terrain;
use crate::terrain::Volume;

/// Where each tape begins, in instructions; 0 for one that is not needed. Mirrors `Tapes` in batch.wgsl.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Tapes {
    density: u32,
    depth: u32,
    paint: u32,
    slope: u32,
}

pub struct Bytecode {
    pub code: Code,
    pub tapes: Tapes,
    /// The program's surface fields that the tapes read, in the order that they know them by.
    pub columns: Vec<usize>,
    /// The surface fields that the slope reads, if coarse voxels need it.
    pub slope_columns: Option<Tape>,
}

impl Bytecode {
    /// `first` is where the code will start in the inputs, in instructions. It fails if one thread could take more than
    /// `most_work` steps.
    pub fn new(terrain: &Terrain, first: usize, most_work: usize) -> Result<Self, Unsupported> {
        let program = terrain.program();
        let blueprint = terrain.blueprint();
        let mut code = Code::default();
        let mut columns = Vec::new();
        let mut work = 0usize;
        let mut add = |tape: &Tape, runs: usize| {
            let start = (first + code.instructions.len()) as u32;
            work = work.saturating_add(code.add(tape)?.saturating_mul(runs));
            Ok(start)
        };
        // The busiest thread paints a vertex. It runs the depth at both ends of an edge, or the density if there is no
        // tape for the depth. For daylight it then runs the density at two places overhead.
        let mut tapes = Tapes::default();
        let density_runs = if program.carves { 2 } else { 4 };
        tapes.density = add(&renumbered(program.tape(Volume::Density), &mut columns), density_runs)?;
        if program.carves {
            tapes.depth = add(&renumbered(program.tape(Volume::Depth), &mut columns), 2)?;
        }
        tapes.paint = add(&renumbered(program.tape(Volume::Paint), &mut columns), 1)?;
        let mut slope_columns = None;
        if program.tape(Volume::Paint).reads(Leaf::Given(Given::Slope)) {
            let mut fields = Vec::new();
            tapes.slope =
                add(&Tape::over_columns(&blueprint.graph, &[blueprint.fields["slope"]], false, &mut fields), 1)?;
            slope_columns = Some(Tape::new(&blueprint.graph, &fields));
        }
        if work > most_work {
            return Err(Unsupported::Work(most_work));
        }
        Ok(Self { code, tapes, columns, slope_columns })
    }
}

/// The tape, with its columns numbered by their place in `used`, so that no others need be sent.
fn renumbered(tape: &Tape, used: &mut Vec<usize>) -> Tape {
    let mut tape = tape.clone();
    for step in &mut tape.steps {
        if let Op::Leaf(Leaf::Column(column)) = &mut step.op {
            *column = used.iter().position(|known| known == column).unwrap_or_else(|| {
                used.push(*column);
                used.len() - 1
            });
        }
    }
    tape
}

//! Compiles tapes to bytecode for the register machine in shaders/compute/tape.wgsl.
//!
//! An [`Instruction`] is four 32-bit words:
//!
//! | word | holds |
//! |---|---|
//! | 0 | the opcode in bits 0 to 7, the register to write in bits 8 to 15, and flags from bit 16 |
//! | 1, 2 | the registers to read, a byte each, lowest first |
//! | 3 | an immediate: an `f32`'s bits, an index, or four bytes that describe a noise or a coarse field |
//!
//! `POSITION` keeps its [`Part`] in word 2, and `BLEND` how many instructions to jump back. `NOISE` is followed by data
//! in the shape of instructions: one with its range, and three for each octave.

use crate::field::{Axis, Binary, CellOutput, Coarse, Leaf, Noise, NoiseKind, Op, Part, Step, Tape, Ternary, Unary};

/// Each thread's registers. With [`THREADS`] they fill the 16 KiB of workgroup memory that every adapter has.
pub const REGISTERS: u32 = 64;
pub const THREADS: u32 = 64;

/// A flag in word 0: the second argument is the immediate, and not a register.
const CONSTANT_B: u32 = 1 << 16;
/// A flag in word 0: the noise is not warped, so it reads the thread's own position, and no registers.
const NOISE_IN_PLACE: u32 = 1 << 17;
/// A flag in the last byte of a coarse field's immediate, above the bits of its three axes: it is not warped.
const COARSE_IN_PLACE: u8 = 8;
/// How many registers a coarse field's loop keeps, and the offsets among them of its sum and its corner's position.
/// tape.wgsl lists them all.
const LOOP_REGISTERS: u32 = 13;
const BLEND_SUM: u32 = 3;
const CORNER_POSITION: u32 = 4;
/// A flat world's axes, in the shader's order.
const AXES: [Axis; 3] = [Axis::X, Axis::Altitude, Axis::Z];

pub type Instruction = [u32; 4];

/// Declares an enum that the shader knows too, as constants.
macro_rules! shared {
    ($kind:ident { $($name:ident)* }) => {
        #[derive(Clone, Copy, PartialEq)]
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "these are the shader's names")]
        enum $kind { $($name),* }

        impl $kind {
            fn wgsl() -> String {
                [$(format!("const {} = {}u;", stringify!($name), Self::$name as u32)),*].join(" ")
            }
        }
    };
}

// The order matters. The interpreter runs every opcode below `NOISE` in a tight inner loop, through `cheap_operation`,
// so those must take a few machine instructions and never jump. Those from `SQRT` to `CARRY` go to `costly_operation`.
shared!(Opcode {
    CONSTANT COPY POSITION COLUMN GIVEN NEG ABS SQUARE FLOOR ADD SUB MUL MIN MAX AT_LEAST SELECT MIX NOISE
    CORNER BLEND SQRT SIN COS EXP DIV REM POW ATAN2 WRAP CARRY RETURN
});
shared!(Kernel { SIMPLEX PERLIN VALUE CELL_DISTANCE CELL_EDGE CELL_VALUE });

/// The numbers that the shader needs to read instructions.
pub fn wgsl() -> String {
    use crate::field::Fractal::{Fbm, Ridged};
    let opcodes = Opcode::wgsl();
    let kernels = Kernel::wgsl();
    let fbm = Fbm as u32;
    let ridged = Ridged as u32;
    format!(
        "{opcodes} {kernels} const FBM = {fbm}u; const RIDGED = {ridged}u; const REGISTERS = {REGISTERS}u;
         const THREADS = {THREADS}u; const CONSTANT_B = {CONSTANT_B}u; const NOISE_IN_PLACE = {NOISE_IN_PLACE}u;
         const COARSE_IN_PLACE = {COARSE_IN_PLACE}u;"
    )
}

/// Why a world cannot run in the shader.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unsupported {
    #[error("its fields hold more than {REGISTERS} values at once")]
    Registers,
    #[error("its fields take more than {0} steps for a voxel")]
    Work(usize),
    #[error("it reads an image, ring or site inside a `warp` or `coarse` that varies with altitude")]
    Map,
    #[error("its surface fields do not fit the adapter's buffers")]
    Inputs,
}

/// Instructions for some tapes, one after another.
#[derive(Default)]
pub struct Code {
    pub instructions: Vec<Instruction>,
}

/// Where a tape that is being written keeps its registers and finds its position.
struct Scope {
    base: u32,
    /// The first register that it does not use.
    end: u32,
    /// The first register of the position, inside a coarse field.
    position: Option<u32>,
    /// For each register, the constant or leaf that it should hold, if no instruction has loaded that yet. Loads are
    /// put off since many are never needed: a constant can be an immediate, and a noise can read the position itself.
    unloaded: Vec<Option<Unloaded>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Unloaded {
    Constant(f32),
    Leaf(Leaf),
}

impl Code {
    /// Adds a tape that returns its first output. Returns its work: roughly, the interpreter's steps for one run.
    pub fn add(&mut self, tape: &Tape) -> Result<usize, Unsupported> {
        let (output, work) = self.write(tape, 0, None)?;
        self.push(Opcode::RETURN, 0, &[output], 0);
        Ok(work)
    }

    /// Returns the register of the first output, and the work.
    fn write(&mut self, tape: &Tape, base: u32, position: Option<u32>) -> Result<(u32, usize), Unsupported> {
        let end = base + tape.registers as u32;
        if end > REGISTERS {
            return Err(Unsupported::Registers);
        }
        let mut scope = Scope { base, end, position, unloaded: vec![None; tape.registers] };
        let mut work = 0usize;
        for step in &tape.steps {
            work = work.saturating_add(self.step(step, &mut scope)?);
        }
        Ok((self.load(&mut scope, tape.outputs[0]), work))
    }

    fn step(&mut self, step: &Step, scope: &mut Scope) -> Result<usize, Unsupported> {
        let mut work = 1;
        let mut unloaded = None;
        match &step.op {
            Op::Constant(value) => unloaded = Some(Unloaded::Constant(*value)),
            Op::Leaf(leaf) => unloaded = Some(Unloaded::Leaf(*leaf)),
            Op::Binary(op) => self.binary(*op, step, scope),
            Op::Map(..) => return Err(Unsupported::Map),
            Op::Unary(op) => self.simple(unary(*op), step, scope),
            Op::Ternary(Ternary::Select) => self.simple(Opcode::SELECT, step, scope),
            Op::Ternary(Ternary::Mix) => self.simple(Opcode::MIX, step, scope),
            Op::Given(_) => self.simple(Opcode::COPY, step, scope),
            Op::Noise(noise) => work = self.noise(noise, step, scope),
            Op::Coarse(coarse) => work = self.coarse(coarse, step, scope)?,
        }
        scope.unloaded[step.out as usize] = unloaded;
        Ok(if let Some(Unloaded::Constant(_)) = unloaded { 0 } else { work })
    }

    /// The shader's register for one of a tape's, with its value in it.
    fn load(&mut self, scope: &mut Scope, register: u32) -> u32 {
        let out = scope.base + register;
        match scope.unloaded[register as usize].take() {
            Some(Unloaded::Constant(value)) => _ = self.push(Opcode::CONSTANT, out, &[], value.to_bits()),
            Some(Unloaded::Leaf(leaf)) => self.leaf(leaf, out, scope),
            None => {}
        }
        out
    }

    fn load_all(&mut self, scope: &mut Scope, registers: &[u32]) -> Vec<u32> {
        registers.iter().map(|&register| self.load(scope, register)).collect()
    }

    /// An instruction that reads all its arguments from registers.
    fn simple(&mut self, opcode: Opcode, step: &Step, scope: &mut Scope) {
        let arguments = self.load_all(scope, &step.arguments);
        self.push(opcode, scope.base + step.out, &arguments, 0);
    }

    /// A constant second argument becomes the immediate. So does a constant first one, if the two can be swapped.
    fn binary(&mut self, op: Binary, step: &Step, scope: &mut Scope) {
        let [mut a, mut b] = [step.arguments[0], step.arguments[1]];
        let is_symmetric = matches!(op, Binary::Add | Binary::Mul | Binary::Min | Binary::Max);
        if is_symmetric && matches!(scope.unloaded[a as usize], Some(Unloaded::Constant(_))) {
            (a, b) = (b, a);
        }
        let Some(Unloaded::Constant(constant)) = scope.unloaded[b as usize] else {
            return self.simple(binary(op), step, scope);
        };
        let a = self.load(scope, a);
        self.push(binary(op), scope.base + step.out, &[a], constant.to_bits())[0] |= CONSTANT_B;
    }

    fn leaf(&mut self, leaf: Leaf, out: u32, scope: &Scope) {
        match leaf {
            Leaf::Column(index) => _ = self.push(Opcode::COLUMN, out, &[], index as u32),
            Leaf::Given(kind) => _ = self.push(Opcode::GIVEN, out, &[], kind as u32),
            Leaf::Position(axis, part) => match (AXES.iter().position(|&known| known == axis), scope.position) {
                (None, _) => _ = self.push(Opcode::CONSTANT, out, &[], 0),
                (Some(axis), None) => self.push(Opcode::POSITION, out, &[], axis as u32)[2] = part as u32,
                (Some(axis), Some(first)) => {
                    _ = self.push(Opcode::COPY, out, &[first + 3 * axis as u32 + part as u32], 0)
                }
            },
        }
    }

    fn noise(&mut self, noise: &Noise, step: &Step, scope: &mut Scope) -> usize {
        let (kernel, work) = match noise.kind {
            NoiseKind::Simplex => (Kernel::SIMPLEX, 1),
            NoiseKind::Perlin => (Kernel::PERLIN, 2),
            NoiseKind::Value => (Kernel::VALUE, 2),
            NoiseKind::Cellular(CellOutput::Distance) => (Kernel::CELL_DISTANCE, 4),
            NoiseKind::Cellular(CellOutput::Edge) => (Kernel::CELL_EDGE, 7),
            NoiseKind::Cellular(CellOutput::Value) => (Kernel::CELL_VALUE, 4),
        };
        let form = [kernel as u8, noise.fractal as u8, noise.dimensions as u8, noise.octaves.len() as u8];
        let unwarped =
            AXES.map(|axis| [Part::Sector, Part::Local].map(|part| Some(Unloaded::Leaf(Leaf::Position(axis, part)))));
        let read = step.arguments.iter().map(|&register| &scope.unloaded[register as usize]);
        let is_in_place = scope.position.is_none() && read.eq(unwarped.as_flattened());
        let arguments = if is_in_place { Vec::new() } else { self.load_all(scope, &step.arguments) };
        let instruction = self.push(Opcode::NOISE, scope.base + step.out, &arguments, u32::from_le_bytes(form));
        instruction[0] |= if is_in_place { NOISE_IN_PLACE } else { 0 };
        self.instructions.push([noise.range.low.to_bits(), noise.range.high.to_bits(), 0, 0]);
        for octave in &noise.octaves {
            let [x, y, z] = octave.phase;
            let [salt_x, salt_y, salt_z] = octave.salt;
            self.instructions.extend([
                [octave.per_sector as u32, octave.shift, octave.unit.to_bits(), octave.per_metre.to_bits()],
                [x, y, z, octave.weight].map(f32::to_bits),
                [salt_x, salt_y, salt_z, 0],
            ]);
        }
        1 + work * noise.octaves.len()
    }

    /// The shader cannot recurse, so the inner tape is written in place, in a loop over the corners of the cell.
    fn coarse(&mut self, coarse: &Coarse, step: &Step, scope: &mut Scope) -> Result<usize, Unsupported> {
        let exact_parts = AXES.map(|axis| [0, 1].map(|part| step.arguments[3 * axis as usize + part]));
        let position = self.load_all(scope, exact_parts.as_flattened());
        let [x, y, z] = AXES.map(|axis| coarse.steps[axis as usize].ilog2() as u8);
        let read = (0..3).filter(|&axis| coarse.varies_along(AXES[axis])).fold(0, |bits, axis| bits | 1 << axis);
        let form = u32::from_le_bytes([
            x,
            y,
            z,
            read | if step.in_place && scope.position.is_none() { COARSE_IN_PLACE } else { 0 },
        ]);

        let state = scope.end;
        self.push(Opcode::CONSTANT, state, &[], 0);
        let top = self.instructions.len();
        self.push(Opcode::CORNER, state, &position, form);
        let (value, work) = self.write(&coarse.inner, state + LOOP_REGISTERS, Some(state + CORNER_POSITION))?;
        let back = (self.instructions.len() + 1 - top) as u32;
        self.push(Opcode::BLEND, state, &[value], form)[2] = back;
        self.push(Opcode::COPY, scope.base + step.out, &[state + BLEND_SUM], 0);
        Ok(work.saturating_add(2).saturating_mul(1 << read.count_ones()))
    }

    fn push(&mut self, opcode: Opcode, out: u32, arguments: &[u32], constant: u32) -> &mut Instruction {
        let bytes = arguments.iter().rfold(0, |bytes, &register| bytes << 8 | u64::from(register));
        self.instructions.push_mut([opcode as u32 | out << 8, bytes as u32, (bytes >> 32) as u32, constant])
    }
}

fn unary(op: Unary) -> Opcode {
    match op {
        Unary::Neg => Opcode::NEG,
        Unary::Abs => Opcode::ABS,
        Unary::Square => Opcode::SQUARE,
        Unary::Floor => Opcode::FLOOR,
        Unary::Sqrt => Opcode::SQRT,
        Unary::Sin => Opcode::SIN,
        Unary::Cos => Opcode::COS,
        Unary::Exp => Opcode::EXP,
    }
}

fn binary(op: Binary) -> Opcode {
    match op {
        Binary::Add => Opcode::ADD,
        Binary::Sub => Opcode::SUB,
        Binary::Mul => Opcode::MUL,
        Binary::Div => Opcode::DIV,
        Binary::Rem => Opcode::REM,
        Binary::Pow => Opcode::POW,
        Binary::Min => Opcode::MIN,
        Binary::Max => Opcode::MAX,
        Binary::Atan2 => Opcode::ATAN2,
        Binary::AtLeast => Opcode::AT_LEAST,
        Binary::Wrap => Opcode::WRAP,
        Binary::Carry => Opcode::CARRY,
    }
}

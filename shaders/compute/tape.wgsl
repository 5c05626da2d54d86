// The bytecode interpreter. src/gpu/code.rs compiles tapes for it, and declares the opcodes and flags ahead of these
// files.
//
// All threads of a workgroup run the same instruction at the same time, so nothing here diverges.

// Four words each. The first holds the operation and the register written, the next two the registers read, a byte
// each, and the last a constant. A noise is followed by its range and its octaves.
@group(0) @binding(0) var<storage, read> code: array<vec4u>;

// Indexing a private array by a variable would spill it to slow memory.
var<workgroup> registers: array<f32, REGISTERS * THREADS>;
var<private> lane: u32;

// Where a tape is run, and the values of its leaves there.
struct SamplePoint {
    // Whole sectors of 1024 m, and metres into them.
    sector: vec3f,
    local: vec3f,
    metres: vec3f,
    // Where the column's first value is in `inputs`, and how far apart its values are.
    column: u32,
    stride: u32,
    // Density, depth and slope.
    given: vec3f,
    // Along each axis, a power of two in metres that divides the coordinate in every thread; 0 if none is known. A
    // coarse field whose step is no greater than this need not interpolate along that axis.
    alignment: vec3u,
}

fn load(slot: u32) -> f32 {
    return registers[(slot & (REGISTERS - 1u)) * THREADS + lane];
}

fn store(slot: u32, value: f32) {
    registers[(slot & (REGISTERS - 1u)) * THREADS + lane] = value;
}

fn load_three(first: u32, second: u32, third: u32) -> vec3f {
    return vec3f(load(first), load(second), load(third));
}

fn fractal_noise(at: u32, instruction: vec4u, point: SamplePoint) -> f32 {
    let form = unpack4xU8(instruction.w);
    let is_3d = form.z == 3u;
    var sectors = point.sector;
    var local = point.local;
    if (instruction.x & NOISE_IN_PLACE) == 0u {
        sectors = load_three(instruction.y, instruction.y >> 16u, instruction.z);
        local = load_three(instruction.y >> 8u, instruction.y >> 24u, instruction.z >> 8u);
    }
    var sector = vec3i(clamp(sectors, vec3f(-1e9), vec3f(1e9)));
    if form.x == SIMPLEX {
        sector = 3 * sector + (sector.x + sector.y + select(0, sector.z, is_3d));
        local = local * 3.0 + (local.x + local.y + select(0.0, local.z, is_3d));
    }
    var sum = 0.0;
    for (var octave = 0u; octave < form.w; octave++) {
        // As `Octave` in src/field/noise/lattice.rs: the lattice, the phase and weight, and the salt.
        let lattice = code[at + 2u + 3u * octave];
        let phase = bitcast<vec4f>(code[at + 3u + 3u * octave]);
        let whole_sectors = sector * bitcast<i32>(lattice.x);
        let rest = vec3f(whole_sectors & vec3i((1 << lattice.y) - 1));
        let cells = fma(local, vec3f(bitcast<f32>(lattice.w)), fma(rest, vec3f(bitcast<f32>(lattice.z)), phase.xyz));
        let index = (whole_sectors >> vec3u(lattice.y)) + vec3i(floor(cells));
        let key = bitcast<vec3u>(index) * STRIDES + code[at + 4u + 3u * octave].xyz;
        let value = octave_of(form.x, Cell(key, cells - floor(cells), is_3d));
        let folded = abs(value) * 2.0 - 1.0;
        sum = fma(select(select(folded, -folded, form.y == RIDGED), value, form.y == FBM), phase.w, sum);
    }
    let range = bitcast<vec2f>(code[at + 1u].xy);
    return max(min(sum, range.y), range.x);
}

// A coarse field is a loop round its inner tape: CORNER moves to a corner of the cell, and BLEND adds its share. They
// keep these registers, counted from the one that they name.
const CORNER_NUMBER = 0u;
const CORNER_WEIGHT = 1u;
const FIRST_VALUE = 2u;
const BLEND_SUM = 3u;
// The sector, local part and metres of x, the altitude and z.
const CORNER_POSITION = 4u;

// A bit for each axis along which a thread may lie between the lattice's points.
fn coarse_axes(form: vec4u, alignment: vec3u) -> u32 {
    let aligned = alignment >= (vec3u(1u) << form.xyz) & vec3<bool>((form.w & COARSE_IN_PLACE) != 0u);
    return form.w & dot(vec3u(!aligned), vec3u(1u, 2u, 4u));
}

fn enter_corner(state: u32, instruction: vec4u) {
    let step = vec3f(vec3u(1u) << unpack4xU8(instruction.w).xyz);
    let corner = vec3f((vec3u(u32(load(state + CORNER_NUMBER))) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
    let cells = load_three(instruction.y >> 8u, instruction.y >> 24u, instruction.z >> 8u) / step;
    let across = cells - floor(cells);
    let weights = select(1.0 - across, across, corner > vec3f(0.0));
    let moved = (floor(cells) + corner) * step;
    let carry = floor(moved / 1024.0);
    let sector = load_three(instruction.y, instruction.y >> 16u, instruction.z) + carry;
    let local = moved - carry * 1024.0;
    store(state + CORNER_WEIGHT, weights.x * weights.y * weights.z);
    for (var axis = 0u; axis < 3u; axis++) {
        store(state + CORNER_POSITION + 3u * axis, sector[axis]);
        store(state + CORNER_POSITION + 3u * axis + 1u, local[axis]);
        store(state + CORNER_POSITION + 3u * axis + 2u, sector[axis] * 1024.0 + local[axis]);
    }
}

// Adds one corner's share, and returns whether corners are left. The sum is the first corner's value plus each other's
// weighted difference from it. So a corner with no weight adds exactly nothing, and leaving it out changes no bit.
// `(corner - axes) & axes` is the next subset of the bits of `axes`.
fn blend_corner(state: u32, value: f32, axes: u32) -> bool {
    let corner = u32(load(state + CORNER_NUMBER));
    let first = select(load(state + FIRST_VALUE), value, corner == 0u);
    store(state + FIRST_VALUE, first);
    store(state + BLEND_SUM, select(fma(value - first, load(state + CORNER_WEIGHT), load(state + BLEND_SUM)), value, corner == 0u));
    store(state + CORNER_NUMBER, f32((corner - axes) & axes));
    return corner != axes;
}

// The opcodes from SQRT to CARRY. They are long and seldom run, so they stay out of the inner loop.
fn costly_operation(operation: u32, a: f32, b: f32) -> f32 {
    switch operation {
        case SQRT: { return root(a); }
        case SIN, COS: { return sine(a, select(0.0, 0.5, operation == COS)); }
        case EXP: { return min(two_to_the(a * 1.442695), LIMIT); }
        case DIV: { return divide(a, b); }
        case REM: { return remainder(a, b); }
        case POW: { return within(power(a, b), LIMIT); }
        case ATAN2: { return angle_of(a, b); }
        case WRAP: { return shift(a, b).y; }
        // CARRY
        default: { return shift(a, b).x; }
    }
}

// The opcodes below NOISE, which take a few machine instructions each.
fn cheap_operation(instruction: vec4u, point: SamplePoint) -> f32 {
    let a = load(instruction.y);
    let b = second_argument(instruction);
    switch instruction.x & 0xffu {
        case CONSTANT: { return bitcast<f32>(instruction.w); }
        case POSITION: {
            let part = select(select(point.metres, point.local, instruction.z == 1u), point.sector, instruction.z == 0u);
            return pick(part, instruction.w);
        }
        case COLUMN: { return bitcast<f32>(inputs[point.column + instruction.w * point.stride]); }
        case GIVEN: { return pick(point.given, instruction.w); }
        case NEG: { return -a; }
        case ABS: { return abs(a); }
        case SQUARE: { return min(a * a, LIMIT); }
        case FLOOR: { return floor(a); }
        case ADD: { return within(a + b, LIMIT); }
        case SUB: { return within(a - b, LIMIT); }
        case MUL: { return within(a * b, LIMIT); }
        case MIN: { return min(a, b); }
        case MAX: { return max(a, b); }
        case AT_LEAST: { return f32(a >= b); }
        case SELECT, MIX: {
            let c = load(instruction.y >> 16u);
            let mixed = within(within(a * (1.0 - c), LIMIT) + within(b * c, LIMIT), LIMIT);
            return select(select(c, b, a >= 0.5), mixed, (instruction.x & 0xffu) == MIX);
        }
        // COPY
        default: { return a; }
    }
}

fn pick(values: vec3f, index: u32) -> f32 {
    return select(select(values.z, values.y, index == 1u), values.x, index == 0u);
}

fn second_argument(instruction: vec4u) -> f32 {
    return select(load(instruction.y >> 8u), bitcast<f32>(instruction.w), (instruction.x & CONSTANT_B) != 0u);
}

// The value of the tape that begins at `start`.
fn run(start: u32, point: SamplePoint) -> f32 {
    var at = start;
    loop {
        // Cheap operations have a loop to themselves, since a software adapter pays for every branch in one.
        var instruction = code[at];
        while (instruction.x & 0xffu) < NOISE {
            at++;
            // Fetched first, so that it is on its way while this one runs.
            let next = code[at];
            store(instruction.x >> 8u, cheap_operation(instruction, point));
            instruction = next;
        }
        let out = instruction.x >> 8u;
        let a = load(instruction.y);
        if (instruction.x & 0xffu) == RETURN {
            return a;
        }
        switch instruction.x & 0xffu {
            case NOISE: {
                store(out, fractal_noise(at, instruction, point));
                at += 1u + 3u * (instruction.w >> 24u);
            }
            case CORNER: { enter_corner(out, instruction); }
            case BLEND: {
                let again = blend_corner(out, a, coarse_axes(unpack4xU8(instruction.w), point.alignment));
                at -= select(0u, instruction.z, again);
            }
            default: { store(out, costly_operation(instruction.x & 0xffu, a, second_argument(instruction))); }
        }
        at++;
    }
    return 0.0;
}

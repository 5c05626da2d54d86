// A batch of lattices, and their densities. The files of this folder are joined into one module. In every kernel, the
// workgroup's y is the job.

// Mirrors `Job` in src/gpu/batch.rs, which says what each field is.
struct Job {
    origin: vec3i,
    step: u32,
    size: vec3u,
    samples: u32,
    columns: u32,
    slope_columns: u32,
    transforms: u32,
    transform_count: u32,
    is_chunk: u32,
    vertex_count: u32,
    vertices: u32,
    indices: u32,
    layers: vec2u,
    plain: vec2f,
}

// Mirrors `Tapes` in src/gpu/bytecode.rs.
struct Tapes {
    density: u32,
    depth: u32,
    paint: u32,
    slope: u32,
}

struct Batch {
    tapes: Tapes,
    jobs: array<Job>,
}

// These two and `code` are one buffer, read as three types.
@group(0) @binding(1) var<storage, read> inputs: array<u32>;
@group(0) @binding(2) var<storage, read> batch: Batch;
@group(0) @binding(3) var<storage, read_write> samples: array<f32>;

// A transform is all that the edits do to one sample: its density becomes `clamp(scale · density + offset, low, high)`.
// Its words are the sample's index, those four floats, and a material. A job's transforms are sorted by sample.
const TRANSFORM_WORDS = 6u;

// Samples are numbered along x, then z, then y.
fn cell_of(job: Job, sample: u32) -> vec3u {
    let row = sample / job.size.x;
    return vec3u(sample - row * job.size.x, row / job.size.z, row % job.size.z);
}

fn point_at(job: Job, cell: vec3u) -> SamplePoint {
    let position = job.origin + vec3i(cell * job.step);
    let column = job.columns + cell.z * job.size.x + cell.x;
    let sector = vec3f(position >> vec3u(10u));
    return SamplePoint(sector, vec3f(position & vec3i(1023)), vec3f(position), column, job.size.x * job.size.z, vec3f(0.0), vec3u(job.step));
}

// Chunks and seams both get their densities here, so that those they share have the same bits.
@compute @workgroup_size(THREADS)
fn sample_densities(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let job = batch.jobs[id.y];
    lane = thread;
    let layer = job.size.x * job.size.z;
    if id.x >= layer * job.size.y {
        return;
    }
    var density = select(job.plain.y, job.plain.x, id.x < layer * job.layers.x);
    if id.x >= layer * job.layers.x && id.x < layer * job.layers.y {
        density = run(batch.tapes.density, point_at(job, cell_of(job, id.x)));
    }
    samples[job.samples + id.x] = density;
}

@compute @workgroup_size(THREADS)
fn apply_transforms(@builtin(global_invocation_id) id: vec3u) {
    let job = batch.jobs[id.y];
    if id.x < job.transform_count {
        let at = job.transforms + id.x * TRANSFORM_WORDS;
        let transform = bitcast<vec4f>(vec4u(inputs[at + 1u], inputs[at + 2u], inputs[at + 3u], inputs[at + 4u]));
        let sample = job.samples + inputs[at];
        samples[sample] = min(max(transform.x * samples[sample] + transform.y, transform.z), transform.w);
    }
}

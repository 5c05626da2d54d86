// Marching cubes, as src/mesh/march.rs has it. One thread takes a row of 33 samples along x, as bits.
//
// A chunk's lattice has an apron: its core is the samples from 1 to 33 along each axis.

const SIDE = 35u;
const CORE = 33u;
const STEPS = vec3u(1u, SIDE * SIDE, SIDE);
const VERTEX_WORDS = 5u;

struct Row {
    // Which of the first 32 samples are solid, and which of the last 32.
    solid: vec2u,
    // Its first vertex and index in its chunk.
    vertex: u32,
    index: u32,
}

@group(0) @binding(4) var<storage, read_write> rows: array<Row>;
// Each job's vertices, then its indices.
@group(0) @binding(5) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> meshes: array<u32>;
// For each case, 15 edges and how many of them are used, a byte each. An edge is 3 · corner + axis.
@group(0) @binding(7) var<storage, read> cases: array<vec4u, 256>;

fn row_at(job: u32, y: u32, z: u32) -> u32 {
    return (job * CORE + y) * CORE + z;
}

fn core_sample(cell: vec3u) -> u32 {
    return dot(cell + 1u, STEPS);
}

// The edges from a row's samples that the surface crosses. Its vertices are numbered by axis, then along x.
struct Crossed {
    // Along each axis, from the first 32 samples.
    first: vec3u,
    // From the last one: 0 or 1.
    last: vec3u,
}

fn crossed(job: u32, y: u32, z: u32) -> Crossed {
    let here = rows[row_at(job, y, z)].solid;
    let up = here ^ rows[row_at(job, min(y + 1u, CORE - 1u), z)].solid;
    let on = here ^ rows[row_at(job, y, min(z + 1u, CORE - 1u))].solid;
    return Crossed(vec3u(here.x ^ here.y, up.x, on.x), vec3u(0u, up.y, on.y) >> vec3u(31u));
}

fn vertices_by_axis(edges: Crossed) -> vec3u {
    return countOneBits(edges.first) + edges.last;
}

// The four rows round a row of cells, as their first 32 samples and their last 32.
struct Cells {
    low: vec4u,
    high: vec4u,
    // The cells that the surface passes through.
    mixed: u32,
}

fn cells_of(job: u32, y: u32, z: u32) -> Cells {
    if y == CORE - 1u || z == CORE - 1u {
        return Cells();
    }
    let near = vec4u(rows[row_at(job, y, z)].solid, rows[row_at(job, y + 1u, z)].solid);
    let far = vec4u(rows[row_at(job, y, z + 1u)].solid, rows[row_at(job, y + 1u, z + 1u)].solid);
    let some = near | far;
    let every = near & far;
    let mixed = (some.x | some.y | some.z | some.w) & ~(every.x & every.y & every.z & every.w);
    return Cells(vec4u(near.xz, far.xz), vec4u(near.yw, far.yw), mixed);
}

fn case_at(cells: Cells, x: u32) -> vec4u {
    let pairs = (cells.low >> vec4u(x) & vec4u(1u)) + (cells.high >> vec4u(x) & vec4u(1u)) * 2u;
    return cases[dot(pairs, vec4u(1u, 4u, 16u, 64u))];
}

@compute @workgroup_size(THREADS)
fn find_signs(@builtin(global_invocation_id) id: vec3u) {
    let job = batch.jobs[id.y];
    if id.x < CORE * CORE && job.is_chunk != 0u {
        let first = job.samples + core_sample(vec3u(0u, id.x / CORE, id.x % CORE));
        var solid = 0u;
        for (var x = 0u; x < 32u; x++) {
            solid |= u32(samples[first + x] > 0.0) << x;
        }
        rows[id.y * CORE * CORE + id.x].solid = vec2u(solid, solid >> 1u | u32(samples[first + 32u] > 0.0) << 31u);
    }
}

// Allots each row its run of the chunk's vertices and indices.
@compute @workgroup_size(THREADS)
fn allot(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= CORE * CORE || batch.jobs[id.y].is_chunk == 0u {
        return;
    }
    let y = id.x / CORE;
    let z = id.x % CORE;
    let cells = cells_of(id.y, y, z);
    var indices = 0u;
    for (var left = cells.mixed; left != 0u; left &= left - 1u) {
        indices += case_at(cells, firstTrailingBit(left)).w >> 24u;
    }
    let vertices = dot(vertices_by_axis(crossed(id.y, y, z)), vec3u(1u));
    if vertices + indices > 0u {
        rows[row_at(id.y, y, z)].vertex = atomicAdd(&counts[2u * id.y], vertices);
        rows[row_at(id.y, y, z)].index = atomicAdd(&counts[2u * id.y + 1u], indices);
    }
}

fn vertex_on(job: u32, cell: vec3u, axis: u32) -> u32 {
    let edges = crossed(job, cell.y, cell.z);
    let earlier_axes = dot(vertices_by_axis(edges), vec3u(u32(axis > 0u), u32(axis > 1u), 0u));
    let earlier = select((1u << (cell.x & 31u)) - 1u, ~0u, cell.x == 32u);
    return rows[row_at(job, cell.y, cell.z)].vertex + earlier_axes + countOneBits(edges.first[axis] & earlier);
}

// Writes the triangles, and leaves in each vertex the edge that it lies on: 4 · sample + axis.
@compute @workgroup_size(THREADS)
fn connect(@builtin(global_invocation_id) id: vec3u) {
    let job = batch.jobs[id.y];
    if id.x >= CORE * CORE || job.vertex_count == 0u {
        return;
    }
    let y = id.x / CORE;
    let z = id.x % CORE;
    let row = rows[row_at(id.y, y, z)];
    let edges = crossed(id.y, y, z);
    var vertex = job.vertices + row.vertex * VERTEX_WORDS;
    for (var axis = 0u; axis < 3u; axis++) {
        for (var left = edges.first[axis]; left != 0u; left &= left - 1u) {
            meshes[vertex] = 4u * core_sample(vec3u(firstTrailingBit(left), y, z)) + axis;
            vertex += VERTEX_WORDS;
        }
        if edges.last[axis] != 0u {
            meshes[vertex] = 4u * core_sample(vec3u(32u, y, z)) + axis;
            vertex += VERTEX_WORDS;
        }
    }

    let cells = cells_of(id.y, y, z);
    var index = job.indices + row.index;
    for (var left = cells.mixed; left != 0u; left &= left - 1u) {
        let x = firstTrailingBit(left);
        let triangles = case_at(cells, x);
        for (var corner = 0u; corner < (triangles.w >> 24u); corner++) {
            let edge = triangles[corner / 4u] >> (8u * (corner % 4u)) & 0xffu;
            let start = vec3u(edge / 3u) >> vec3u(0u, 1u, 2u) & vec3u(1u);
            meshes[index] = vertex_on(id.y, vec3u(x, y, z) + start, edge % 3u);
            index++;
        }
    }
}

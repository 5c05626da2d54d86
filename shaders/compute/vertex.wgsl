// Each vertex's place and normal, as src/mesh/march.rs has them, and its paint, as src/terrain/paint.rs has it.

// As in src/terrain/daylight.rs.
const DUSK = vec2f(3.0, 12.0);
const OVERHEAD = vec2f(0.9, 0.5);
const IN_THE_OPEN = 100u;

// A density as a `Voxel` keeps it, in 128ths of a voxel's width.
fn packed(job: Job, sample: u32) -> i32 {
    let density = samples[job.samples + sample];
    let size = min(abs(density) * bitcast<f32>((127u - firstTrailingBit(job.step)) << 23u), 63.5);
    let large = bitcast<f32>((bitcast<u32>(size) + 0x10000u) & 0xfffe0000u) * 128.0;
    let magnitude = i32(select(large, size * 128.0 + 0.5, size < 0.5));
    return select(-magnitude, max(magnitude, 1), density > 0.0);
}

// How far along an edge the surface crosses it, from its ends' packed densities: `|start| / |start - end|`, rounded to
// a whole 1024th from 1 to 1023. It is in integers, so that it is exactly what the CPU makes of the same voxels in a
// seam.
fn crossing(start: i32, end: i32) -> f32 {
    let span = u32(abs(start - end));
    return f32(clamp((2048u * u32(abs(start)) + span) / (2u * span), 1u, 1023u)) / 1024.0;
}

// The density's gradient by central differences, negated so that it points out of the ground.
fn downhill(job: Job, at: u32) -> vec3f {
    let behind = vec3i(packed(job, at - STEPS.x), packed(job, at - STEPS.y), packed(job, at - STEPS.z));
    return vec3f(behind - vec3i(packed(job, at + STEPS.x), packed(job, at + STEPS.y), packed(job, at + STEPS.z)));
}

// Where a sample's transform is in `inputs`, or 0 if it has none.
fn find_transform(job: Job, sample: u32) -> u32 {
    var low = 0u;
    var high = job.transform_count;
    while low < high {
        let middle = (low + high) / 2u;
        if inputs[job.transforms + middle * TRANSFORM_WORDS] < sample {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    let at = job.transforms + low * TRANSFORM_WORDS;
    return select(0u, at, low < job.transform_count && inputs[at] == sample);
}

// The one of a solid sample's six neighbours that has the least density.
fn emptiest_neighbour(job: Job, solid: u32) -> u32 {
    var air = solid + STEPS.y;
    var others = array(solid + STEPS.x, solid - STEPS.x, solid + STEPS.z, solid - STEPS.z, solid - STEPS.y);
    for (var index = 0; index < 5; index++) {
        air = select(air, others[index], samples[job.samples + others[index]] < samples[job.samples + air]);
    }
    return air;
}

// In degrees: 0 on a floor, 90 on a wall and 180 on a ceiling.
fn lattice_slope(job: Job, solid: u32) -> f32 {
    let at = job.samples + solid;
    let ahead = vec3f(samples[at + STEPS.x], samples[at + STEPS.y], samples[at + STEPS.z]);
    let rise = ahead - vec3f(samples[at - STEPS.x], samples[at - STEPS.y], samples[at - STEPS.z]);
    return min(degrees(angle_of(root(min(dot(rise.xz, rise.xz), 1e38)), -rise.y)), 180.0);
}

fn raised(point: SamplePoint, metres: f32) -> SamplePoint {
    let moved = shift(point.local.y, metres);
    var higher = point;
    higher.sector.y += moved.x;
    higher.local.y = moved.y;
    higher.metres.y += metres;
    higher.alignment.y = 0u;
    return higher;
}

// Daylight from 127 down to 0, at `depth` metres under the uncarved surface.
fn under_a_roof(depth: f32) -> u32 {
    let dark = saturate((depth - DUSK.x) / DUSK.y);
    return u32(127.0 - 127.0 * dark * dark * (3.0 - 2.0 * dark));
}

// The material and the daylight of a solid sample beside the surface.
fn surface_sample(job: Job, solid: u32) -> vec2u {
    let air = emptiest_neighbour(job, solid);
    let share = divide(samples[job.samples + solid], samples[job.samples + solid] - samples[job.samples + air]);
    let transform = find_transform(job, solid);
    let solid_point = point_at(job, cell_of(job, solid));
    let air_point = point_at(job, cell_of(job, air));
    var surface = raised(solid_point, (f32(air / STEPS.y) - f32(solid / STEPS.y)) * f32(job.step) * share);
    surface.given.z = lattice_slope(job, solid);
    let depth_tape = select(batch.tapes.depth, batch.tapes.density, batch.tapes.depth == 0u && job.transform_count > 0u);

    // Shader compilers inline each call of the interpreter, so one call in a loop makes all six runs. Turns 0 and 1
    // take the depth at the solid and the air sample, 2 the slope, 3 the paint, and 4 and 5 the density overhead, for
    // daylight.
    var solid_depth = 0.0;
    var is_open = true;
    var material = 0u;
    for (var turn = 0u; turn < 6u; turn++) {
        var tape = depth_tape;
        var point = surface;
        switch turn {
            case 0u: { point = solid_point; }
            case 1u: { point = air_point; }
            case 2u: {
                tape = select(0u, batch.tapes.slope, job.slope_columns != 0u && transform == 0u);
                point.column += job.slope_columns - job.columns;
            }
            case 3u: { tape = batch.tapes.paint; }
            default: {
                is_open &= under_a_roof(surface.given.y) < IN_THE_OPEN;
                tape = select(0u, batch.tapes.density, is_open);
                point = raised(air_point, surface.given.y * select(OVERHEAD.y, OVERHEAD.x, turn == 4u));
            }
        }
        if tape != 0u {
            let value = run(tape, point);
            switch turn {
                case 0u: { solid_depth = value; }
                case 1u: { surface.given.y = select(0.0, max(mix(solid_depth, value, share), 0.0), value > 0.0); }
                case 2u: { surface.given.z = value; }
                case 3u: { material = u32(value); }
                default: { is_open = value <= 0.0; }
            }
        }
    }
    let chosen = inputs[transform + TRANSFORM_WORDS - 1u];
    let daylight = select(under_a_roof(surface.given.y), IN_THE_OPEN, is_open);
    return vec2u(select(material, chosen, transform != 0u && chosen != NO_MATERIAL), daylight);
}

// A vertex's colour is left holding its material.
@compute @workgroup_size(THREADS)
fn paint_vertices(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let job = batch.jobs[id.y];
    lane = thread;
    if id.x >= job.vertex_count {
        return;
    }
    let at = job.vertices + id.x * VERTEX_WORDS;
    let along = vec3u(vec3u(meshes[at] % 4u) == vec3u(0u, 1u, 2u));
    let start = meshes[at] / 4u;
    let end = start + dot(along, STEPS);
    let ends = vec2i(packed(job, start), packed(job, end));
    let share = crossing(ends.x, ends.y);
    let position = (vec3f(cell_of(job, start)) - 1.0 + vec3f(along) * share) * f32(job.step);
    let outward = mix(downhill(job, start), downhill(job, end), share) + vec3f(along) * f32(ends.x - ends.y) * 1e-3;
    let normal = select(vec3f(0.0, 1.0, 0.0), normalize(outward), dot(outward, outward) > 0.0);
    let painted = surface_sample(job, select(end, start, ends.x > 0));

    meshes[at] = bitcast<u32>(position.x);
    meshes[at + 1u] = bitcast<u32>(position.y);
    meshes[at + 2u] = bitcast<u32>(position.z);
    meshes[at + 3u] = pack4x8snorm(vec4f(normal, 0.0)) | painted.y << 24u;
    meshes[at + 4u] = painted.x;
}

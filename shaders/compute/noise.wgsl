// One octave of each noise, as src/field/noise has them. In two dimensions the third axis is left out.

const STRIDES = vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
const SCRAMBLE = 0x2c1b3c6du;
const JITTER = 0.34;

// A cell of an octave's lattice, and a place in it from 0 to 1.
struct Cell {
    key: vec3u,
    within: vec3f,
    is_3d: bool,
}

fn hash(key: vec3u, is_3d: bool) -> u32 {
    return (key.x ^ key.y ^ select(0u, key.z, is_3d)) * SCRAMBLE;
}

fn stir(hash: u32) -> u32 {
    let bits = (hash ^ (hash >> 15u)) * STRIDES.y;
    return bits ^ (bits >> 16u);
}

// From -1 to 1.
fn signed_share(bits: u32) -> f32 {
    return f32(bitcast<i32>(bits)) * (1.0 / 2147483648.0);
}

// The dot product of `offset` and a random gradient.
fn gradient_dot(hash: u32, offset: vec3f, is_3d: bool) -> f32 {
    let flipped = bitcast<vec3f>(bitcast<vec3u>(offset) ^ (vec3u(hash, hash << 1u, hash << 2u) & vec3u(0x80000000u)));
    if is_3d {
        return flipped.x + flipped.y + flipped.z;
    }
    let pair = select(flipped.xy, flipped.yx, (hash & 0x20000000u) != 0u);
    return fma(pair.x, 0.9238795, pair.y * 0.38268343);
}

fn add_corner(sum: f32, key: vec3u, offset: vec3f, is_3d: bool) -> f32 {
    let across = fma(-offset.y, offset.y, fma(-offset.x, offset.x, 0.5));
    let falloff = max(select(across, fma(-offset.z, offset.z, across), is_3d), 0.0);
    let square = falloff * falloff;
    return fma(square * square, gradient_dot(hash(key, is_3d), offset, is_3d), sum);
}

fn simplex_3(cell: Cell) -> f32 {
    let at = cell.within;
    let first = fma(vec3f(at.x + at.y + at.z), vec3f(-1.0 / 6.0), at);
    let xy = at.x >= at.y;
    let yz = at.y >= at.z;
    let xz = at.x >= at.z;
    let one = vec3<bool>(xy & xz, !xy & yz, !(xz | yz));
    let two = vec3<bool>(xy | xz, !xy | yz, !(xz & yz));
    let next = cell.key + STRIDES;
    var sum = add_corner(0.0, cell.key, first, true);
    sum = add_corner(sum, select(cell.key, next, one), first + 1.0 / 6.0 - vec3f(one), true);
    sum = add_corner(sum, select(cell.key, next, two), first + 2.0 / 6.0 - vec3f(two), true);
    return add_corner(sum, next, first - 0.5, true) * 62.0;
}

fn simplex_2(cell: Cell) -> f32 {
    let at = cell.within;
    let first = fma(vec3f(at.x + at.y), vec3f(-0.2), at);
    let one = vec3<bool>(at.x >= at.y, at.x < at.y, false);
    let next = cell.key + STRIDES;
    var sum = add_corner(0.0, cell.key, first, false);
    sum = add_corner(sum, select(cell.key, next, one), first + 0.2 - vec3f(one), false);
    return add_corner(sum, next, first - 0.6, false) * 102.4;
}

// Perlin noise with `gradients`, and value noise without.
fn interpolated(cell: Cell, gradients: bool) -> f32 {
    let t = cell.within;
    let ease = t * t * t * fma(t, fma(t, vec3f(6.0), vec3f(-15.0)), vec3f(10.0));
    var faces = vec2f(0.0);
    for (var z = 0u; z <= u32(cell.is_3d); z++) {
        var corners = vec4f(0.0);
        for (var corner = 0u; corner < 4u; corner++) {
            let step = vec3u(corner & 1u, corner >> 1u, z);
            let bits = hash(cell.key + STRIDES * step, cell.is_3d);
            corners[corner] = select(signed_share(stir(bits)), gradient_dot(bits, t - vec3f(step), cell.is_3d), gradients);
        }
        let lines = fma(corners.yw - corners.xz, ease.xx, corners.xz);
        faces[z] = fma(lines.y - lines.x, ease.y, lines.x);
    }
    let value = select(faces.x, fma(faces.y - faces.x, ease.z, faces.x), cell.is_3d);
    return value * select(1.0, select(1.5, 0.87, cell.is_3d), gradients);
}

struct CellPoint {
    bits: u32,
    // From this point to the place that is sampled, in cells.
    offset: vec3f,
}

fn cell_point(cell: Cell, neighbour: i32) -> CellPoint {
    let step = vec3i(neighbour % 3, neighbour / 3 % 3, neighbour / 9) - 1;
    let bits = stir(hash(cell.key + STRIDES * bitcast<vec3u>(step), cell.is_3d));
    let stray = vec3f(signed_share(bits), signed_share(bits << 10u), signed_share(bits << 20u));
    let offset = cell.within - vec3f(step) - fma(stray, vec3f(JITTER), vec3f(0.5));
    return CellPoint(bits, vec3f(offset.xy, select(0.0, offset.z, cell.is_3d)));
}

fn square_length(offset: vec3f) -> f32 {
    return fma(offset.z, offset.z, fma(offset.y, offset.y, offset.x * offset.x));
}

fn cellular(cell: Cell, kind: u32) -> f32 {
    let neighbours = select(9, 27, cell.is_3d);
    var nearest = CellPoint();
    var least = 100.0;
    var index = 0;
    for (var neighbour = 0; neighbour < neighbours; neighbour++) {
        let other = cell_point(cell, neighbour);
        if square_length(other.offset) < least {
            least = square_length(other.offset);
            nearest = other;
            index = neighbour;
        }
    }
    if kind != CELL_EDGE {
        return select(sqrt(least), signed_share(stir(nearest.bits)), kind == CELL_VALUE);
    }
    var edge = 1.46;
    for (var neighbour = 0; neighbour < neighbours; neighbour++) {
        let offset = cell_point(cell, neighbour).offset;
        let apart = sqrt(square_length(offset - nearest.offset));
        edge = select(edge, min(edge, (square_length(offset) - least) / (apart + apart)), neighbour != index);
    }
    return edge;
}

fn octave_of(kind: u32, cell: Cell) -> f32 {
    switch kind {
        case SIMPLEX: {
            if cell.is_3d {
                return simplex_3(cell);
            }
            return simplex_2(cell);
        }
        case PERLIN, VALUE: { return interpolated(cell, kind == PERLIN); }
        default: { return cellular(cell, kind); }
    }
}

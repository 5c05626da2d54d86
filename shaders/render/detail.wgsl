// The detail map of a flat world: its topmost ground from above, finer than the far meshes. Each level has texels twice
// as far apart as the last, in a disc round the eye twice as wide. src/terrain/detail/texel.rs gives a texel's fields.

// The outer share of a level's disc, in which it gives way to the next.
const DETAIL_BLEND = 0.25;
const DETAIL_TILE = 64;
// Mirror `Texel::VOID` and `Texel::LINE_REACH`.
const VOID = -1e9;
const LINE_REACH = 3.0;

struct DetailWindow {
    // In texels from the corner of the window's first tile.
    eye: vec2f,
    first_slot: vec2i,
    // A bit for each tile of the window that is there, row by row.
    present: array<vec4u, 3>,
}

struct DetailUniforms {
    // 0 on a globe.
    levels: u32,
    // The radius of each disc, in tiles.
    tiles: i32,
    eye_altitude: f32,
    @align(16) windows: array<DetailWindow, 10>,
}

@group(3) @binding(0) var<uniform> detail_map: DetailUniforms;
@group(3) @binding(1) var detail_ground: texture_2d_array<u32>;
@group(3) @binding(2) var detail_cover: texture_2d_array<u32>;

// The four texels round a place.
struct DetailCell {
    // The first of them in the textures, or negative if its tile is not there.
    texel: vec2i,
    // How far across the cell the place lies, from 0 to 1.
    across: vec2f,
}

// `p` is x and z in metres from the eye.
fn detail_cell(level: i32, p: vec2f) -> DetailCell {
    let at = detail_map.windows[level].eye + p / f32(1 << u32(level));
    let cell = vec2i(floor(at));
    let tile = cell >> vec2u(6u);
    let width = 2 * detail_map.tiles + 1;
    let bit = u32(clamp(tile.y * width + tile.x, 0, 383));
    let word = detail_map.windows[level].present[bit >> 7u][(bit >> 5u) & 3u];
    if any(tile < vec2i(0)) || any(tile >= vec2i(width)) || (word & (1u << (bit & 31u))) == 0u {
        return DetailCell(vec2i(-1), vec2f(0.0));
    }
    let slot = vec2i(vec2u(tile + detail_map.windows[level].first_slot) % u32(width));
    return DetailCell(slot * (DETAIL_TILE + 1) + (cell & vec2i(DETAIL_TILE - 1)), fract(at));
}

// The radius of the finest level's disc, in metres.
fn detail_radius() -> f32 {
    return f32(detail_map.tiles * DETAIL_TILE);
}

// The height of the ground or water over the eye, from the coarsest level. Then 1, or 0 if that is not known.
fn detail_surface(p: vec2f) -> vec2f {
    let level = i32(detail_map.levels) - 1;
    let cell = detail_cell(level, p);
    var heights: vec4f;
    for (var corner = 0; corner < 4; corner++) {
        let texel = textureLoad(detail_ground, max(cell.texel, vec2i(0)) + vec2i(corner & 1, corner >> 1u), level, 0);
        let height = bitcast<f32>(texel.x) + max(f32(bitcast<i32>(texel.w << 16u) >> 16u) / 64.0, 0.0);
        heights = vec4f(heights.yzw, height);
    }
    let rows = mix(heights.xz, heights.yw, cell.across.x);
    let is_known = cell.texel.x >= 0 && all(heights > vec4f(0.5 * VOID));
    return select(vec2f(0.0), vec2f(mix(rows.x, rows.y, cell.across.y) - detail_map.eye_altitude, 1.0), is_known);
}

struct Detail {
    // 0 where the map has nothing to tell.
    weight: f32,
    // Metres above the eye.
    height: f32,
    // Then the glow.
    color: vec4f,
    // 1 where the colour varies with altitude.
    bedded: f32,
    normal: vec3f,
    // In metres, and negative on dry land.
    depth: f32,
    // Its colour, then the share of the pixel that it covers.
    water: vec4f,
    water_glow: f32,
    // Its colour times its cover, then how many times over it covers the ground.
    canopy: vec4f,
}

fn decode_565(bits: u32) -> vec3f {
    return decode_srgb(vec3f(vec3u(bits >> 11u, bits >> 5u, bits) & vec3u(31u, 63u, 31u)) / vec3f(31.0, 63.0, 31.0));
}

// The share that each corner has of a pixel `blur` texels wide. Across the border of a material the shares change within
// that pixel, and not over the cell: each material's signed distance to its border is interpolated, and the greatest wins.
fn corner_shares(bilinear: vec4f, materials: vec4u, borders: vec4f, blur: f32) -> vec4f {
    if all(materials == materials.xxxx) {
        return bilinear;
    }
    let same = mat4x4f(vec4f(materials == materials.xxxx), vec4f(materials == materials.yyyy), vec4f(materials == materials.zzzz), vec4f(materials == materials.wwww));
    let weighted = bilinear * borders;
    let inside = 2.0 * (same * weighted) - dot(weighted, vec4f(1.0));
    let best = max(max(inside.x, inside.y), max(inside.z, inside.w));
    let shares = bilinear / max(same * bilinear, vec4f(1e-6)) * saturate(1.0 - (best - inside) / blur);
    return mix(shares / max(dot(shares, vec4f(1.0)), 1e-6), bilinear, ramp(0.6, 1.6, blur));
}

// `across` and `down` are how far `p` moves with one pixel.
fn detail_level(level: i32, p: vec2f, across: vec2f, down: vec2f) -> Detail {
    var detail: Detail;
    let cell = detail_cell(level, p);
    if cell.texel.x < 0 {
        return detail;
    }
    let step = f32(1 << u32(level));
    let a = textureLoad(detail_ground, cell.texel, level, 0);
    let b = textureLoad(detail_ground, cell.texel + vec2i(1, 0), level, 0);
    let c = textureLoad(detail_ground, cell.texel + vec2i(0, 1), level, 0);
    let d = textureLoad(detail_ground, cell.texel + vec2i(1, 1), level, 0);
    let f = cell.across;
    let bilinear = vec4f(1.0 - f.x, f.x, 1.0 - f.x, f.x) * vec4f(1.0 - f.y, 1.0 - f.y, f.y, f.y);
    let heights = bitcast<vec4f>(vec4u(a.x, b.x, c.x, d.x));
    if any(heights <= vec4f(VOID)) {
        return detail;
    }
    detail.weight = 1.0;
    detail.height = dot(heights - detail_map.eye_altitude, bilinear);

    let third = vec4u(a.z, b.z, c.z, d.z);
    let blur = max(sqrt(0.5 * (dot(across, across) + dot(down, down))) / step, 0.02);
    let shares = corner_shares(bilinear, (third >> vec4u(16u)) & vec4u(255u), vec4f(third >> vec4u(24u)) / 255.0, blur);
    let color = mat4x4f(unpack4x8unorm(a.y), unpack4x8unorm(b.y), unpack4x8unorm(c.y), unpack4x8unorm(d.y)) * shares;
    detail.color = vec4f(decode_srgb(color.rgb), color.a);
    detail.bedded = dot(vec4f((third >> vec4u(24u)) & vec4u(1u)), shares);
    let lean = (mat4x4f(unpack4x8snorm(a.z), unpack4x8snorm(b.z), unpack4x8snorm(c.z), unpack4x8snorm(d.z)) * bilinear).xy;
    detail.normal = vec3f(lean.x, sqrt(max(1.0 - dot(lean, lean), 0.0)), lean.y);

    // The shore is where the depth is 0, and its gradient tells how much of the pixel lies beyond that.
    let fourth = vec4u(a.w, b.w, c.w, d.w);
    let depths = vec4f(bitcast<vec4i>(fourth << vec4u(16u)) >> vec4u(16u)) / 64.0;
    let deepening = vec2f(mix(depths.y - depths.x, depths.w - depths.z, f.y), mix(depths.z - depths.x, depths.w - depths.y, f.x)) / step;
    detail.depth = dot(depths, bilinear);
    let deepest = max(max(depths.x, depths.y), max(depths.z, depths.w));
    if deepest > 0.0 {
        let water = select(select(d.w, c.w, depths.z == deepest), select(b.w, a.w, depths.x == deepest), max(depths.x, depths.y) == deepest);
        let spread = abs(dot(deepening, across)) + abs(dot(deepening, down));
        detail.water = vec4f(decode_565(water >> 16u), saturate(0.5 + detail.depth / max(spread, 1e-4)));
        detail.water_glow = f32(water & 1u);
    }

    let e = textureLoad(detail_cover, cell.texel, level, 0).xy;
    let g = textureLoad(detail_cover, cell.texel + vec2i(1, 0), level, 0).xy;
    let h = textureLoad(detail_cover, cell.texel + vec2i(0, 1), level, 0).xy;
    let i = textureLoad(detail_cover, cell.texel + vec2i(1, 1), level, 0).xy;
    let fifth = vec4u(e.x, g.x, h.x, i.x);
    let covers = vec4f(fifth >> vec4u(24u)) / 128.0 * shares;
    if any(covers > vec4f(0.0)) {
        let colors = mat4x3f(decode_565(e.y >> 16u), decode_565(g.y >> 16u), decode_565(h.y >> 16u), decode_565(i.y >> 16u));
        detail.canopy = vec4f(colors * covers, dot(covers, vec4f(1.0)));
    }

    // The way from a straight line is linear in the place, so interpolating it finds a line of any thinness. It also
    // passes through 0 midway between two lines, but there the corners are all far from either.
    let widths = (fifth >> vec4u(16u)) & vec4u(255u);
    if all(widths > vec4u(0u)) {
        let ways = mat4x2f(unpack4x8snorm(e.x).xy, unpack4x8snorm(g.x).xy, unpack4x8snorm(h.x).xy, unpack4x8snorm(i.x).xy) * LINE_REACH;
        let way = ways * bilinear;
        let lengths = vec4f(length(ways[0]), length(ways[1]), length(ways[2]), length(ways[3]));
        let gap = max(length(way), dot(lengths, bilinear) - 0.72) * step;
        let nearest = select(select(i, h, f.x < 0.5), select(g, e, f.x < 0.5), f.y < 0.5);
        let half_width = f32((nearest.x >> 16u) & 127u) / 127.0 * step;
        let aside = normalize(select(ways[0], ways[3], lengths.w > lengths.x) + 1e-6);
        let pixel = abs(dot(aside, across)) + abs(dot(aside, down));
        let covered = saturate((min(gap + 0.5 * pixel, half_width) - max(gap - 0.5 * pixel, -half_width)) / pixel);
        let color = decode_565(nearest.y & 0xffffu);
        detail.canopy *= 1.0 - covered;
        if (nearest.x & 0x800000u) == 0u {
            detail.color = mix(detail.color, vec4f(color, 0.0), covered);
        } else if covered > detail.water.a {
            detail.water = vec4f(color, covered);
            detail.depth = max(detail.depth, clamp(0.3 * half_width, 2.0, 3.0));
        }
    }
    return detail;
}

// What the map says at `p`, from the level that suits its distance. It must be called in uniform control flow.
fn detail_at(p: vec3f) -> Detail {
    let across = dpdx(p.xz);
    let down = dpdy(p.xz);
    var detail: Detail;
    if detail_map.levels == 0u {
        return detail;
    }
    // In a small picture, texels should still be no smaller than pixels.
    let wanted = max(length(p) / detail_radius(), min(length(across), length(down)));
    let last = i32(detail_map.levels) - 1;
    let level = clamp(i32(ceil(log2(max(wanted, 0.5)))), 0, last);
    detail = detail_level(level, p.xz, across, down);
    let onward = max(ramp(1.0 - DETAIL_BLEND, 1.0, wanted / f32(1 << u32(level))), 1.0 - detail.weight);
    if onward > 0.0 && level < last {
        let next = detail_level(level + 1, p.xz, across, down);
        let t = onward * next.weight;
        let wet = mix(detail.water.a, next.water.a, t);
        let water = mix(detail.water.rgb, next.water.rgb, t * next.water.a / max(wet, 1e-6));
        detail = Detail(
            max(detail.weight, next.weight), mix(detail.height, next.height, t), mix(detail.color, next.color, t),
            mix(detail.bedded, next.bedded, t), mix(detail.normal, next.normal, t), mix(detail.depth, next.depth, t), vec4f(water, wet),
            max(detail.water_glow, next.water_glow), mix(detail.canopy, next.canopy, t));
    }
    return detail;
}

// Impostors: a far object is one quad that faces the eye or the light, and shows a blend of the three nearest of its
// model's baked views. src/render/lod/impostor.rs bakes them, and says what the textures hold.

// These mirror src/render/lod/impostor.rs.
const IMPOSTOR_VIEWS = vec2f(24.0, 15.0);
const IMPOSTOR_CELL = 32.0;
const IMPOSTOR_MIPS = 4.0;
// Added to the mip level before it is rounded down. Without MSAA a soft outline turns to speckles, so it is sharper.
const IMPOSTOR_BIAS = select(-0.6, 0.0, SAMPLES > 1);
// How far a shadow's caster is moved from the light, in radii, since its depths are those of another direction.
const IMPOSTOR_SHADOW_BIAS = 0.12;

@group(2) @binding(0) var impostor_colors: texture_2d_array<f32>;
@group(2) @binding(1) var impostor_shapes: texture_2d_array<f32>;
@group(2) @binding(2) var impostor_glows: texture_2d_array<f32>;

// Mirrors `ImpostorVertex` in src/render/model_vertices.rs.
struct ImpostorVertex {
    @location(0) centre: vec3f,
    // The bounding cylinder's radius and half its height, the radius of the model's foot, and its slenderness.
    @location(1) extent: vec4f,
    @location(2) corner: vec2f,
    // The layer, and 1 if anything glows.
    @location(15) layer: vec2u,
}

// A corner of the quad through the model's centre.
struct Billboard {
    p: vec3f,
    // Its place in the grid of views.
    view: vec2f,
    // These are in metres: the bounding sphere's radius, a texel's longer side, and how far the foot juts forward.
    radius: f32,
    texel: f32,
    foot: f32,
}

// Half the height of the outline of a cylinder with a radius and a half height.
fn frame_height(extent: vec2f, elevation: f32) -> f32 {
    return dot(extent, abs(vec2f(sin(elevation), cos(elevation))));
}

const IMPOSTOR_ROW_ANGLE = 0.5 * TAU / (IMPOSTOR_VIEWS.y - 1.0);

// Mirrors `Cylinder::elevation`.
fn row_elevation(row: f32, slenderness: f32) -> f32 {
    let even = row * IMPOSTOR_ROW_ANGLE - 0.25 * TAU;
    return atan2(sin(even) * slenderness, abs(cos(even)) + 1e-6);
}

// The row of views under an elevation, plus the weight of the next. Both are stretched to one frame, so each is
// weighted by its own frame's height too: that blends their areas, and not their shares of a frame.
fn view_row(extent: vec4f, elevation: f32) -> f32 {
    let even = atan2(sin(elevation), abs(cos(elevation)) * extent.w + 1e-6);
    let row = clamp(floor((even + 0.25 * TAU) / IMPOSTOR_ROW_ANGLE), 0.0, IMPOSTOR_VIEWS.y - 2.0);
    let low = row_elevation(row, extent.w);
    let high = row_elevation(row + 1.0, extent.w);
    let below = frame_height(extent.xy, low) * (high - elevation);
    let above = frame_height(extent.xy, high) * (elevation - low);
    return row + clamp(above / (below + above), 0.0, 0.999);
}

fn billboard(vertex: ImpostorVertex, instance: Instance, faces_eye: bool) -> Billboard {
    let root = from_eye(instance, vec3f(0.0));
    let size = drawn_size(instance, root);
    let turn = normalize(instance.rotation);
    let centre = root + rotate(turn, vertex.centre) * size;
    let towards = rotate(turn * vec4f(-1.0, -1.0, -1.0, 1.0), select(frame.key, -normalize(centre), faces_eye));
    let sideways = towards.xz + vec2f(0.0, 1e-6);
    let level = length(sideways);
    let right = vec3f(sideways.y, 0.0, -sideways.x) / level;
    let extent = vertex.extent.xyz * size;
    let elevation = atan2(towards.y, level);
    let reach = vec2f(extent.x, frame_height(extent.xy, elevation));
    let offset = vertex.corner * reach;
    let column = fract(atan2(sideways.x, sideways.y) / TAU) * IMPOSTOR_VIEWS.x;
    return Billboard(
        centre + rotate(turn, right * offset.x + cross(towards, right) * offset.y),
        vec2f(column, view_row(vertex.extent, elevation)),
        length(extent.xy),
        2.0 * max(reach.x, reach.y) / IMPOSTOR_CELL,
        extent.z * level,
    );
}

// Where a place in a view's cell is in the atlas. It keeps half a texel from the next cell.
fn atlas_uv(view: vec2f, uv: vec2f, mip: f32) -> vec2f {
    let margin = vec2f(0.5 * exp2(mip) / IMPOSTOR_CELL);
    let cell = vec2f(select(view.x, 0.0, view.x >= IMPOSTOR_VIEWS.x), view.y);
    return (cell + clamp(uv, margin, 1.0 - margin)) / IMPOSTOR_VIEWS;
}

struct Impostor {
    @builtin(position) clip: vec4f,
    @location(0) p: vec3f,
    @location(1) @interpolate(perspective, centroid) uv: vec2f,
    // Its place in the grid of views, its radius and its texel.
    @location(2) @interpolate(flat) view: vec4f,
    @location(3) @interpolate(flat) rotation: vec4f,
    // Then a random number.
    @location(4) @interpolate(flat) tint: vec4f,
    @location(5) @interpolate(flat) light: vec2f,
    @location(6) @interpolate(flat) layer: vec2u,
}

@vertex
fn impostor_vertex(vertex: ImpostorVertex, instance: Instance) -> Impostor {
    let quad = billboard(vertex, instance, true);
    // It slides towards the eye as far as the front of its foot, or the ground would cut that off.
    let slid = quad.p * max(1.0 - quad.foot / length(from_eye(instance, vec3f(0.0))), 0.5);
    return Impostor(
        project * vec4f(slid, 1.0),
        quad.p,
        vertex.corner * 0.5 + 0.5,
        vec4f(quad.view, quad.radius, quad.texel),
        normalize(instance.rotation),
        vec4f(object_tint(instance), chance(instance).x),
        object_light(instance),
        vertex.layer,
    );
}

// The corners of the triangle of the grid of views that holds a direction, as places in the atlas, and their weights.
struct ViewBlend {
    a: vec2f,
    b: vec2f,
    c: vec2f,
    weights: vec3f,
    mip: f32,
    layer: u32,
}

fn blend_views(atlas: texture_2d_array<f32>, blend: ViewBlend) -> vec4f {
    return textureSampleLevel(atlas, clamped, blend.a, blend.layer, blend.mip) * blend.weights.x
        + textureSampleLevel(atlas, clamped, blend.b, blend.layer, blend.mip) * blend.weights.y
        + textureSampleLevel(atlas, clamped, blend.c, blend.layer, blend.mip) * blend.weights.z;
}

@fragment
fn impostor_fragment(in: Impostor) -> Masked {
    let minification = log2(length(dpdy(in.p)) / in.view.w + 1e-6);
    let mip = clamp(floor(minification + IMPOSTOR_BIAS), 0.0, IMPOSTOR_MIPS - 1.0);
    let cell = floor(in.view.xy);
    let f = in.view.xy - cell;
    let blend = ViewBlend(
        atlas_uv(cell, in.uv, mip),
        atlas_uv(cell + select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), f.x > f.y), in.uv, mip),
        atlas_uv(cell + 1.0, in.uv, mip),
        vec3f(1.0 - max(f.x, f.y), abs(f.x - f.y), min(f.x, f.y)),
        mip,
        in.layer.x,
    );
    let color = blend_views(impostor_colors, blend);
    // Rounding at random keeps the mean coverage. Each object picks other samples, so that those of a wood add up.
    let random = hash(vec3f(in.clip.xy, in.tint.w * 997.0));
    // With one sample, a magnified outline needs less of that, and would be speckled by more.
    let dither = select(clamp(0.6 + 0.3 * minification, 0.35, 0.98), 0.98, SAMPLES > 1);
    let samples = coverage_mask(color.a, 0.5 + dither * (random.x - 0.5), u32(random.y * 64.0));
    if samples == 0u {
        discard;
    }
    let shape = blend_views(impostor_shapes, blend) / color.a;
    var glow = 0.0;
    if in.layer.y != 0u {
        glow = saturate(blend_views(impostor_glows, blend).r / color.a);
    }
    let p = in.p - normalize(in.p) * shape.w * in.view.z;
    let tinted = vec4f(color.rgb / color.a * in.tint.rgb, glow);
    // Where the normals within a texel differ, their mean is short, and less of the sun falls on them.
    let flatness = clamp(length(shape.xyz), 0.5, 1.0);
    let facing = vec4f(rotate(in.rotation, shape.xyz), flatness);
    return Masked(shade_object(p, facing, tinted, in.light, in.clip.xy), samples);
}

struct ImpostorShadow {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    // The nearest view, and the radius as a difference of depth in the cascade.
    @location(1) @interpolate(flat) view: vec3f,
    @location(2) @interpolate(flat) layer: u32,
}

@vertex
fn impostor_shadow(vertex: ImpostorVertex, instance: Instance) -> ImpostorShadow {
    let quad = billboard(vertex, instance, false);
    let radius = (project * vec4f(frame.key * quad.radius, 0.0)).z;
    let view = vec3f(round(quad.view), radius);
    return ImpostorShadow(project * vec4f(quad.p, 1.0), vertex.corner * 0.5 + 0.5, view, vertex.layer.x);
}

// With the model's own depths, a crown shades its trunk but not its own sunny side.
@fragment
fn impostor_shadow_fragment(in: ImpostorShadow) -> @builtin(frag_depth) f32 {
    let uv = atlas_uv(in.view.xy, in.uv, 0.0);
    let coverage = textureSampleLevel(impostor_colors, clamped, uv, in.layer, 0.0).a;
    if coverage < 0.45 {
        discard;
    }
    let depth = textureSampleLevel(impostor_shapes, clamped, uv, in.layer, 0.0).w / coverage;
    return saturate(in.clip.z + (depth - IMPOSTOR_SHADOW_BIAS) * in.view.z);
}

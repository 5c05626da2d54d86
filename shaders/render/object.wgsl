// Instanced models, which bend in the wind and shrink away at their draw distance.

// Its holes have an alpha under one half, at every mip level.
@group(2) @binding(0) var base_color: texture_2d<f32>;
@group(2) @binding(1) var base_color_sampler: sampler;

struct Object {
    @builtin(position) clip: vec4f,
    @location(0) p: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) color: vec4f,
    // The daylight, and how thin it is.
    @location(3) @interpolate(flat) light: vec2f,
}

// Gusts roll over the land, and each plant flutters at its own pace within them.
fn wind(root: vec3f, phase: f32) -> vec3f {
    let gust = noise((root + frame.eye_wrapped) / 16.0 - frame.weather.wind_time * vec3f(0.25, 0.0625, 0.125)).x;
    let beat = TAU * (fract(frame.weather.wind_time * 0.4375) + phase);
    let push = vec3f(0.9, 0.2, 0.45) * (gust - 0.3 + 0.25 * gust * sin(beat)) + vec3f(-0.05, 0.1, 0.1) * sin(2.0 * beat);
    let up = up_at(root);
    return (push - up * dot(push, up)) * frame.weather.sway;
}

fn chance(instance: Instance) -> vec3f {
    return hash(instance.fraction.xyz * 311.0 + vec3f(instance.cell & vec3i(63)));
}

fn drawn_size(instance: Instance, root: vec3f) -> f32 {
    return instance.size * ramp(1.0, 0.85, length(root) / instance.view);
}

fn place_vertex(position: vec3f, instance: Instance) -> vec3f {
    let root = from_eye(instance, vec3f(0.0));
    let bent = wind(root, chance(instance).x) * instance.bend * position.y * position.y;
    return root + (rotate(normalize(instance.rotation), position) + bent) * drawn_size(instance, root);
}

// What sways is alive, and no two plants are quite the same colour.
fn object_tint(instance: Instance) -> vec3f {
    let random = chance(instance) - 0.5;
    return 1.0 + f32(instance.bend > 0.0) * (random.y * 0.26 + random.z * vec3f(0.2, 0.0, -0.1));
}

// The daylight, and how thin it is.
fn object_light(instance: Instance) -> vec2f {
    return vec2f(instance.fraction.w, f32(instance.bend > 0.0) * mix(0.12, 0.75, saturate(instance.bend * 3.0)));
}

// `facing` is a normal and then the length to give it, and `color` ends with the glow.
fn shade_object(p: vec3f, facing: vec4f, color: vec4f, light: vec2f, pixel: vec2f) -> vec4f {
    let own = normalize(facing.xyz + vec3f(0.0, 1e-4, 0.0));
    // Thin plants take some of the ground's shading, or a meadow would sparkle.
    let normal = normalize(own + up_at(p) * light.y * 1.2) * facing.w;
    return shade(weathered(Surface(p, normal, own, color.rgb, color.a, light.x, light.y), 1.0), pixel);
}

fn object_of(position: vec3f, normal: vec3f, color: vec4f, instance: Instance) -> Object {
    let p = place_vertex(position, instance);
    let tinted = vec4f(decode_srgb(color.rgb) * object_tint(instance), color.a);
    return Object(project * vec4f(p, 1.0), p, rotate(instance.rotation, normal), tinted, object_light(instance));
}

@vertex
fn object_vertex(vertex: Vertex, instance: Instance) -> Object {
    return object_of(vertex.position, vertex.normal.xyz, vertex.color, instance);
}

@vertex
fn object_shadow(vertex: Vertex, instance: Instance) -> @builtin(position) vec4f {
    return project * vec4f(place_vertex(vertex.position, instance), 1.0);
}

@fragment
fn object_fragment(in: Object) -> @location(0) vec4f {
    return shade_object(in.p, vec4f(in.normal, 1.0), in.color, in.light, in.clip.xy);
}

// Alpha to coverage is done here and not by the device, since the picture's alpha holds the daylight.
struct Masked {
    @location(0) color: vec4f,
    @builtin(sample_mask) samples: u32,
}

// A mask with a share of a pixel's samples, starting at sample `start`. `rounding`, from 0 up to 1, is added to their
// number before it is rounded down.
fn coverage_mask(coverage: f32, rounding: f32, start: u32) -> u32 {
    let samples = u32(SAMPLES);
    let run = ((1u << u32(saturate(coverage) * f32(SAMPLES) + rounding)) - 1u) << (start % samples);
    return (run | (run >> samples)) & ((1u << samples) - 1u);
}

// Mirrors `TexturedVertex` in src/render/model_vertices.rs.
struct TexturedVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec4f,
    @location(2) color: vec4f,
    @location(15) uv: vec2f,
}

struct TexturedObject {
    @builtin(position) clip: vec4f,
    @location(0) p: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) color: vec4f,
    @location(3) @interpolate(flat) light: vec2f,
    // This one stays within the triangle, and so within its patch of a palette. The other has sound derivatives.
    @location(4) @interpolate(perspective, centroid) uv: vec2f,
    @location(5) centre_uv: vec2f,
}

@vertex
fn textured_vertex(vertex: TexturedVertex, instance: Instance) -> TexturedObject {
    let object = object_of(vertex.position, vertex.normal.xyz, vertex.color, instance);
    return TexturedObject(object.clip, object.p, object.normal, object.color, object.light, vertex.uv, vertex.uv);
}

@fragment
fn textured_fragment(in: TexturedObject) -> Masked {
    let texel = textureSampleGrad(base_color, base_color_sampler, in.uv, dpdx(in.centre_uv), dpdy(in.centre_uv));
    // The edge of a hole is one pixel wide, however large the texels are.
    let slope = length(vec2f(dpdx(texel.a), dpdy(texel.a)));
    let samples = coverage_mask((texel.a - 0.5) / clamp(slope, 1e-3, 1.0) + 0.5, 0.5, 0u);
    if samples == 0u {
        discard;
    }
    let color = in.color * vec4f(texel.rgb, 1.0);
    return Masked(shade_object(in.p, vec4f(in.normal, 1.0), color, in.light, in.clip.xy), samples);
}

@vertex
fn textured_shadow(vertex: TexturedVertex, instance: Instance) -> Pixel {
    return Pixel(project * vec4f(place_vertex(vertex.position, instance), 1.0), vertex.uv);
}

@fragment
fn textured_shadow_fragment(in: Pixel) {
    if textureSample(base_color, base_color_sampler, in.uv).a < 0.5 {
        discard;
    }
}

// What every pass shares. The files of this folder are joined into one module, after the preset's constants
// (src/render/preset.rs). Positions are metres from the eye, and colours are linear.

// Mirrors `Frame` in src/render/frame.rs.
struct FrameUniforms {
    eye_cell: vec3i,
    // In seconds. It wraps at 4096, so give whatever moves a speed that is a multiple of 1/128.
    time: f32,
    eye_fraction: vec3f,
    // Where the pieces end.
    edge: f32,
    // The eye, wrapped at 32768 m. Noise of it is seamless at scales that are powers of two, up to 1024 m.
    eye_wrapped: vec3f,
    // Above the sea, or above altitude 0.
    altitude: f32,
    forward: vec3f,
    haze: f32,
    // From the middle of the picture to its right and top edges, one metre ahead.
    right: vec3f,
    // Of a globe, to its sea; 0 when flat.
    radius: f32,
    top: vec3f,
    // How high a globe's air reaches.
    atmosphere: f32,
    up: vec3f,
    lamp: f32,
    sun: vec3f,
    underground: f32,
    // Towards what casts the shadows: the sun, or the moon.
    key: vec3f,
    light_count: u32,
    sky_color: vec3f,
    underwater: f32,
    water_color: vec3f,
    brush_shape: u32,
    brush_reach: vec3f,
    // 1 if the target does not encode sRGB itself.
    encode: f32,
    brush_at: vec4f,
    brush_rotation: vec4f,
    // The share of light that haze takes in each metre, at sea level.
    extinction: f32,
    // The width of a pixel, one metre ahead.
    pixel: f32,
    // Clouds form where their noise is this many standard deviations over its mean.
    cloud_threshold: f32,
    // In metres above the eye.
    cloud_base: f32,
    // Where the eye is under the drifting clouds, in metres.
    cloud_offset: vec3f,
    cascade_count: i32,
    cascades: array<mat4x4f, 6>,
    lights: array<PointLight, 128>,
    // To the maps in shelter.wgsl. Their count is 0 if nothing is built nearby.
    sky_views: array<mat4x4f, SKY_VIEWS>,
    sky_view_count: u32,
    // From a direction in the world to the same among the stars.
    to_stars: vec4f,
    weather: WeatherUniforms,
}

struct PointLight {
    at: vec3f,
    reach: f32,
    color: vec4f,
}

@group(0) @binding(0) var<uniform> frame: FrameUniforms;
// To clip space: the eye's, or a cascade's in a shadow pass.
@group(0) @binding(1) var<uniform> project: mat4x4f;
@group(0) @binding(2) var white_noise: texture_3d<f32>;
@group(0) @binding(3) var repeating: sampler;
@group(0) @binding(4) var clamped: sampler;
// A piece that is changing its level of detail has the pixels whose `dither` lies between these two.
@group(0) @binding(5) var<uniform> fade_band: vec4f;
override FADES = false;

// What passes over the screen read: two earlier pictures, and how far ahead of the eye each pixel's ground lies.
@group(2) @binding(0) var first: texture_2d<f32>;
@group(2) @binding(1) var second: texture_2d<f32>;
@group(2) @binding(2) var distances: texture_2d<f32>;

const TAU = 6.2831853;
const NEAR = 0.1;
// The distance of the sky.
const FAR = 1e9;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec4f,
    @location(2) color: vec4f,
}

// Mirrors `Instance` in src/render/instance.rs.
struct Instance {
    @location(3) cell: vec3i,
    @location(4) fraction: vec4f,
    @location(5) rotation: vec4f,
    @location(6) size: f32,
    @location(7) view: f32,
    @location(8) bend: f32,
}

// Whole metres are subtracted as integers, which keeps the picture steady however far out the eye is.
fn from_eye(instance: Instance, offset: vec3f) -> vec3f {
    return (vec3f(instance.cell - frame.eye_cell) + offset) + (instance.fraction.xyz - frame.eye_fraction);
}

fn rotate(turn: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v);
}

fn up_at(p: vec3f) -> vec3f {
    if frame.radius == 0.0 {
        return frame.up;
    }
    return normalize(frame.up * (frame.radius + frame.altitude) + p);
}

// Four smooth noises from 0 to 1, which repeat every 32 units.
fn noise(p: vec3f) -> vec4f {
    let f = fract(p);
    return textureSampleLevel(white_noise, repeating, fract((floor(p) + 0.5) / 32.0) + f * f * (3.0 - 2.0 * f) / 32.0, 0.0);
}

// Turns and doubles a noise's argument for its next octave. Whole numbers keep it seamless where the eye wraps.
fn next_octave(p: vec3f) -> vec3f {
    return vec3f(2.0 * p.x + p.z, 2.0 * p.y + 7.0, 2.0 * p.z - p.x);
}

fn hash(p: vec3f) -> vec3f {
    var q = fract(p * vec3f(0.1031, 0.1030, 0.0973));
    q += dot(q, q.yxz + 33.33);
    return fract((q.xxy + q.yxx) * q.zyx);
}

// From 0 to 1, and spread evenly over any few pixels: interleaved gradient noise.
fn dither(pixel: vec2f) -> f32 {
    return fract(52.98292 * fract(dot(pixel, vec2f(0.0671106, 0.0058372))));
}

fn decode_srgb(c: vec3f) -> vec3f {
    return c * (c * (c * 0.305306 + 0.682171) + 0.012523);
}

fn luminance(c: vec3f) -> f32 {
    return dot(c, vec3f(0.2126, 0.7152, 0.0722));
}

// 0 at `low` and 1 at `high`, eased. They may come in either order.
fn ramp(low: f32, high: f32, x: f32) -> f32 {
    let t = saturate((x - low) / (high - low));
    return t * t * (3.0 - 2.0 * t);
}

struct Pixel {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn whole_screen(@builtin(vertex_index) index: u32) -> Pixel {
    let uv = vec2f(f32(index & 2u), f32(index << 1u & 2u));
    return Pixel(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

// The point one metre ahead that a place on the screen shows.
fn ray(uv: vec2f) -> vec3f {
    return frame.forward + frame.right * (uv.x * 2.0 - 1.0) + frame.top * (1.0 - uv.y * 2.0);
}

fn distance_at(uv: vec2f) -> f32 {
    let size = vec2i(textureDimensions(distances));
    return textureLoad(distances, clamp(vec2i(uv * vec2f(size)), vec2i(0), size - 1), 0).r;
}

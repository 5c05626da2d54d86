// From light to pixels: bloom, tone mapping, and smoothed edges where there is no multisampling.

const EXPOSURE = 1.0;
const BLOOM_STRENGTH = 0.16;

@group(2) @binding(3) var occlusion: texture_2d<f32>;

// Four taps round `uv`, each `spread` texels off along both axes.
fn blurred(uv: vec2f, spread: f32) -> vec3f {
    let step = spread / vec2f(textureDimensions(first));
    let upper = textureSampleLevel(first, clamped, uv - step, 0.0) + textureSampleLevel(first, clamped, uv + vec2f(step.x, -step.y), 0.0);
    let lower = textureSampleLevel(first, clamped, uv + step, 0.0) + textureSampleLevel(first, clamped, uv - vec2f(step.x, -step.y), 0.0);
    return (upper.rgb + lower.rgb) * 0.25;
}

// By day only what is brighter than white blooms; in the dark, whatever glows does.
@fragment
fn bloom_start_fragment(in: Pixel) -> @location(0) vec4f {
    let color = clamp(blurred(in.uv, 1.0), vec3f(0.0), vec3f(8.0));
    let threshold = mix(0.3, 1.05, daytime(dot(frame.sun, frame.up)) * (1.0 - frame.underground));
    return vec4f(color * ramp(threshold, threshold + 1.0, max(color.r, max(color.g, color.b))), 0.0);
}

@fragment
fn bloom_blur_fragment(in: Pixel) -> @location(0) vec4f {
    return vec4f(blurred(in.uv, 1.0), 0.0);
}

// Leaves darker colours as the mod wrote them, and rolls bright ones off towards white.
fn tone_map(light: vec3f) -> vec3f {
    let knee = 0.6;
    let over = max(light - knee, vec3f(0.0));
    let each = min(light, vec3f(knee)) + over * (1.0 - knee) / (over + 1.0 - knee);
    let peak = max(max(light.r, light.g), max(light.b, 1e-5));
    let same_hue = light * max(each.r, max(each.g, each.b)) / peak;
    return mix(same_hue, each, 0.65);
}

fn brightness_at(uv: vec2f) -> f32 {
    return sqrt(saturate(luminance(textureSampleLevel(first, clamped, uv, 0.0).rgb)));
}

// Blurs along whatever edge runs through the pixel.
fn smoothed(uv: vec2f) -> vec4f {
    let half = 0.5 / vec2f(textureDimensions(first));
    let falling = brightness_at(uv + half) - brightness_at(uv - half);
    let rising = brightness_at(uv + vec2f(half.x, -half.y)) - brightness_at(uv - vec2f(half.x, -half.y));
    let along = vec2f(rising - falling, rising + falling);
    let step = clamp(along / (min(abs(along.x), abs(along.y)) + 0.06), vec2f(-2.0), vec2f(2.0)) * half * 0.6;
    return (textureSampleLevel(first, clamped, uv + step, 0.0) + textureSampleLevel(first, clamped, uv - step, 0.0)) * 0.5;
}

fn encode_srgb(c: vec3f) -> vec3f {
    return select(1.055 * pow(c, vec3f(1.0 / 2.4)) - 0.055, c * 12.92, c < vec3f(0.0031308));
}

@fragment
fn finish_fragment(in: Pixel) -> @location(0) vec4f {
    var scene = textureLoad(first, vec2i(in.clip.xy), 0);
    if SAMPLES == 1 {
        scene = smoothed(in.uv);
    }
    var light = max(scene.rgb, vec3f(0.0));
    if OCCLUSION_TAPS > 0 {
        let kept = textureSampleLevel(occlusion, clamped, in.uv, 0.0).r;
        // Bright things shine by themselves or stand in the sun, and lose less.
        light *= mix(1.0, kept, saturate(scene.a + 1.0) / (1.0 + luminance(light)));
    }
    if BLOOM {
        light += textureSampleLevel(second, clamped, in.uv, 0.0).rgb * BLOOM_STRENGTH;
    }
    let off_centre = in.uv - 0.5;
    light *= EXPOSURE * (1.0 - 0.22 * dot(off_centre, off_centre));
    // Half a step of noise keeps gradients from banding.
    let color = encode_srgb(saturate(tone_map(light))) + (hash(in.clip.xyx).x - 0.5) / 255.0;
    let linear = select(pow((abs(color) + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color < vec3f(0.04045));
    return vec4f(select(linear, color, frame.encode > 0.0), 1.0);
}

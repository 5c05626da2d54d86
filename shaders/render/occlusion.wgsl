// Ambient occlusion from the depth buffer, at half the picture's size.

const OCCLUSION_STRENGTH = 1.7;

@group(2) @binding(3) var depths: DepthBuffer;

// The farthest sample stands for a pixel, so that water behind the edge of a leaf keeps its depth.
@fragment
fn distance_fragment(in: Pixel) -> @location(0) vec4f {
    var depth = 1.0;
    for (var index = 0; index < SAMPLES; index++) {
        depth = min(depth, textureLoad(depths, vec2i(in.clip.xy), index));
    }
    return vec4f(select(FAR, min(NEAR / depth, FAR), depth > 0.0));
}

fn point_at(pixel: vec2f) -> vec3f {
    let uv = (floor(pixel) + 0.5) / vec2f(textureDimensions(distances));
    return ray(uv) * distance_at(uv);
}

// The shorter step to a neighbour, which is the one less likely to cross an outline.
fn tangent(pixel: vec2f, p: vec3f, step: vec2f) -> vec3f {
    let after = point_at(pixel + step) - p;
    let before = p - point_at(pixel - step);
    return normalize(select(before, after, dot(after, after) < dot(before, before)));
}

// The share of light that is kept, and the logarithm of the distance.
@fragment
fn occlusion_fragment(in: Pixel) -> @location(0) vec4f {
    let pixel = floor(in.clip.xy) * 2.0;
    let p = point_at(pixel);
    let ahead = dot(p, frame.forward);
    let normal = normalize(cross(tangent(pixel, p, vec2f(0.0, 1.0)), tangent(pixel, p, vec2f(1.0, 0.0))));
    // It reaches under a bush close by, and across a gully far off.
    let reach = 1.0 + ahead * 0.035;
    let spread = min(reach / (ahead * length(frame.top)), 0.25) * 0.5 * f32(textureDimensions(distances).y);
    // Each pixel of a 4 by 4 tile turns the spiral of taps another way, and the blur takes in one whole tile.
    let tile = vec2u(in.clip.xy) & vec2u(3u);
    let turn = f32((tile.x * 4u + tile.y) * 7u & 15u) / 16.0;
    var hidden = 0.0;
    for (var tap = 0; tap < OCCLUSION_TAPS; tap++) {
        let angle = f32(tap) * 2.39996 + turn * TAU;
        let out = (f32(tap) + fract(turn * 5.0) + 0.5) / f32(max(OCCLUSION_TAPS, 1));
        let to_tap = point_at(pixel + 0.5 + vec2f(cos(angle), sin(angle)) * (1.5 + spread * out)) - p;
        let gap = length(to_tap) + 1e-4;
        hidden += saturate(dot(to_tap, normal) / gap - 0.12) * ramp(2.0 * reach, 0.8 * reach, gap);
    }
    // It darkens the finished picture, so it must not show through what lies in front.
    let may_be_clouded = CLOUD_STEPS > 0 && frame.radius == 0.0 && frame.cloud_base < max(p.y, 0.0);
    let veil = (1.0 - haze(p)) * (1.0 - edge_fog(p)) * (1.0 - mist(p)) * select(1.0, ramp(500.0, 200.0, ahead), may_be_clouded);
    let clear = mix(1.0, veil, in_air()) * (1.0 - 0.8 * frame.underwater);
    let kept = exp(-OCCLUSION_STRENGTH * clear * clear * hidden / f32(max(OCCLUSION_TAPS, 1)));
    return vec4f(select(1.0, kept, ahead < FAR * 0.5), log2(ahead), 0.0, 0.0);
}

@fragment
fn occlusion_blur_fragment(in: Pixel) -> @location(0) vec4f {
    let pixel = vec2i(in.clip.xy);
    let last = vec2i(textureDimensions(first)) - 1;
    let centre = textureLoad(first, pixel, 0).y;
    var sum = vec2f(0.0);
    for (var tap = 0; tap < 16; tap++) {
        let other = textureLoad(first, clamp(pixel + vec2i(tap % 4, tap / 4) - 2, vec2i(0), last), 0).xy;
        sum += vec2f(other.x, 1.0) * ramp(0.25, 0.05, abs(other.y - centre));
    }
    return vec4f(sum.x / sum.y);
}

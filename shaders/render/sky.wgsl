// The sky behind everything: its gradient, the sun and moon, stars and clouds.

// The share of the sky under cloud, roughly.
const CLOUD_COVER = 0.44;
const CLOUD_HEIGHT = 1500.0;

fn stars(direction: vec3f) -> vec3f {
    let p = direction * 110.0;
    let random = hash(floor(p));
    let gap = length(fract(p) - 0.25 - 0.5 * random.zxy);
    let size = max(length(fwidth(p)) * 0.6, 0.07);
    let tint = mix(vec3f(0.7, 0.8, 1.0), vec3f(1.0, 0.85, 0.7), random.y);
    return tint * ramp(min(size, 0.25), 0.0, gap) * (0.1 + 2.0 * pow(random.x, 9.0)) * f32(random.z > 0.55);
}

fn disc(direction: vec3f, centre: vec3f, radius: f32) -> f32 {
    return ramp(radius * 1.06, radius * 0.94, length(direction - centre));
}

fn cloud_density(p: vec3f) -> f32 {
    let second = next_octave(p);
    let third = next_octave(second);
    let detail = 0.13 * noise(third).z + 0.06 * noise(next_octave(third)).w;
    return 0.55 * noise(p).x + 0.26 * noise(second).y + detail - (1.0 - CLOUD_COVER);
}

// Their colour, and how much of the sky they hide.
fn clouds(direction: vec3f) -> vec4f {
    let rise = dot(frame.sun, frame.up);
    let height = elevation(direction);
    let across = direction - frame.up * dot(direction, frame.up);
    // The layer curves down to the horizon, and rises with the eye so that no peak pokes through it.
    let overhead = frame.eye_wrapped - select(vec3f(0.0), vec3f(0.0, frame.eye_wrapped.y, 0.0), frame.radius == 0.0);
    let p = (overhead + across * CLOUD_HEIGHT / (max(height, 0.0) + 0.16)) / 1024.0 - vec3f(frame.time / 128.0, 0.0, 0.0);
    let density = cloud_density(p);
    let towards_light = normalize(frame.key - across * 0.8);
    let lit = saturate(0.72 + 4.5 * (density - cloud_density(p + 0.13 * (towards_light - frame.up * dot(towards_light, frame.up)))) - 2.0 * density);
    let shaded = mix(zenith(rise), horizon(rise, 0.3), 0.72) * 0.92;
    let sunlit = sunlight(rise + 0.07) * 0.62 + shaded * 0.5 + MOONLIGHT * 0.2 * (1.0 - daytime(rise));
    return vec4f(mix(shaded, sunlit, lit), ramp(0.0, 0.055, density) * ramp(0.02, 0.22, height) * 0.94);
}

@fragment
fn sky_fragment(in: Pixel) -> @location(0) vec4f {
    let direction = normalize(ray(in.uv));
    let rise = dot(frame.sun, frame.up);
    let air = in_air();
    let above = mix(1.0, ramp(-0.01, 0.03, elevation(direction)), air);
    var color = backdrop(direction);
    color += stars(direction) * above * ramp(0.07, 0.015, luminance(color));
    color += mix(vec3f(1.3, 1.2, 1.05), sunlight(rise + 0.04), air) * 9.0 * disc(direction, frame.sun, 0.021) * above;
    let moon = vec3f(0.95, 1.0, 1.1) * (0.75 + 0.5 * noise(direction * 90.0).x) * disc(direction, -frame.sun, 0.024);
    color += moon * above * air * ramp(0.05, -0.1, rise);
    if CLOUDS {
        let cloud = clouds(direction);
        color = mix(color, cloud.rgb, cloud.a * air * air);
    }
    // Under ground, what lies level or below can only be a cave that is too far off to be meshed.
    color = mix(color, CAVE_AIR, frame.underground * ramp(0.0, -0.05, dot(direction, frame.up)));
    if frame.underwater > 0.0 {
        color = through_water(color, direction * 1000.0);
    }
    return vec4f(color, 1.0 - frame.underground);
}

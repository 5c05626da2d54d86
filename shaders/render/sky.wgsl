// The sky behind everything: the sun, moon and stars on its gradient.

fn stars(direction: vec3f) -> vec3f {
    let p = rotate(frame.to_stars, direction) * 110.0;
    let random = hash(floor(p));
    let gap = length(fract(p) - 0.25 - 0.5 * random.zxy);
    let size = max(frame.pixel * 90.0, 0.07);
    let tint = mix(vec3f(0.7, 0.8, 1.0), vec3f(1.0, 0.85, 0.7), random.y);
    return tint * ramp(min(size, 0.25), 0.0, gap) * (0.1 + 2.0 * pow(random.x, 9.0)) * f32(random.z > 0.55);
}

fn disc(direction: vec3f, centre: vec3f, radius: f32) -> f32 {
    return ramp(radius * 1.06, radius * 0.94, length(direction - centre));
}

// `clouds` are those in that direction.
fn sky(direction: vec3f, clouds: vec4f) -> vec3f {
    let rise = dot(frame.sun, frame.up);
    let air = in_air();
    let above = mix(1.0, ramp(-0.01, 0.03, elevation(direction)), air) * (1.0 - frame.weather.overcast);
    var color = backdrop(direction);
    color += stars(direction) * above * ramp(0.07, 0.015, luminance(color));
    color += mix(vec3f(1.3, 1.2, 1.05), sunlight(rise + 0.04), air) * 9.0 * disc(direction, frame.sun, 0.021) * above;
    let moon = vec3f(0.95, 1.0, 1.1) * (0.75 + 0.5 * noise(rotate(frame.to_stars, direction) * 90.0).x) * disc(direction, -frame.sun, 0.024);
    color += moon * above * air * ramp(0.05, -0.1, rise);
    return mix(color, clouds.rgb, clouds.a);
}

@fragment
fn sky_fragment(in: Pixel) -> @location(0) vec4f {
    let direction = normalize(ray(in.uv));
    var color = fogged_sky(direction, sky(direction, clouds_along(direction, FAR, true).all));
    // Under ground, what lies level or below can only be a cave that is too far off to be meshed.
    color = mix(color, CAVE_AIR, frame.underground * ramp(0.0, -0.05, dot(direction, frame.up)));
    if frame.underwater > 0.0 {
        color = through(water_to(direction * 1000.0), color);
    }
    return vec4f(color, 1.0 - frame.underground);
}

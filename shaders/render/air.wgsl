// What lies between the eye and a surface: haze, mist, clouds, fog, or water.

// The metres of altitude over which haze thins by a factor of e.
const HAZE_HEIGHT = 1400.0;
// The metres through the thickest mist that hide most of what is behind it, and those over which its top thins out.
const MIST_DEPTH = 650.0;
const MIST_TOP = 16.0;
// How far round a place the land is looked at, to tell whether that lies in a valley.
const VALLEY_REACH = 520.0;

// What happens to light on its way to the eye. A colour arrives as `color * kept + added`.
struct Air {
    kept: vec3f,
    added: vec3f,
}

fn through(air: Air, color: vec3f) -> vec3f {
    return color * air.kept + air.added;
}

// The same air, with a veil in front of it that hides a `share` behind its `color`.
fn veiled(air: Air, color: vec3f, share: f32) -> Air {
    return Air(air.kept * (1.0 - share), mix(air.added, color, share));
}

fn mix_air(a: Air, b: Air, t: f32) -> Air {
    return Air(mix(a.kept, b.kept, t), mix(a.added, b.added, t));
}

// The mean over some heights of a density that is 1 below 0, and above that falls by a factor of e in each unit.
fn mean_density(a: f32, b: f32) -> f32 {
    let ends = vec2f(min(a, b), max(a, b) + 0.01);
    let integrals = min(ends, vec2f(0.0)) - exp(-max(ends, vec2f(0.0)));
    return (integrals.y - integrals.x) / (ends.y - ends.x);
}

// The share of the light from `p` that haze replaces.
fn haze(p: vec3f) -> f32 {
    let altitudes = max(frame.altitude + vec2f(0.0, dot(p, frame.up)), vec2f(0.0)) / HAZE_HEIGHT;
    return 1.0 - exp(-length(p) * frame.extinction * (0.2 + 0.8 * mean_density(altitudes.x, altitudes.y)));
}

// Thin haze is bluer than the horizon, as it is over real hills.
fn haze_color(direction: vec3f, rise: f32, thickness: f32) -> vec3f {
    let behind = backdrop(direction);
    return mix(mix(behind, zenith(rise), 0.62), behind, thickness * thickness);
}

// The share of the light from `p` that mist replaces. It gathers towards dawn, up to a level between the lowest and the
// mean of the land round about, and the morning sun clears it.
fn mist(p: vec3f) -> f32 {
    let amount = ramp(0.0, 0.3, frame.sun.x) * ramp(-0.5, -0.15, frame.sun.y) * ramp(0.46, 0.16, frame.sun.y) * min(frame.haze, 1.0);
    if amount <= 0.0 || detail_map.levels == 0u {
        return 0.0;
    }
    var sum = vec2f(0.0);
    var lowest = FAR;
    for (var tap = 0; tap < 7; tap++) {
        let angle = f32(tap) * 2.39996;
        let aside = vec2f(cos(angle), sin(angle)) * sqrt(f32(tap) / 6.0) * min(VALLEY_REACH, 0.15 * frame.edge);
        let surface = detail_surface(p.xz + aside);
        sum += vec2f(surface.x, 1.0) * surface.y;
        lowest = min(lowest, select(FAR, surface.x, surface.y > 0.0));
    }
    if sum.y == 0.0 {
        return 0.0;
    }
    let wisps = noise((p + frame.eye_wrapped) / 256.0 + vec3f(frame.weather.wind_time / 128.0, 0.0, 0.0));
    let top = mix(lowest, sum.x / sum.y, 0.55) + (wisps.x - 0.6) * 30.0;
    // That level holds only nearby, and not at all out over the valley that a slope is seen from.
    let path = min(length(p), 3.0 * VALLEY_REACH);
    let heights = (vec2f(p.y, p.y + abs(p.y) * path / length(p)) - top) / MIST_TOP;
    return 1.0 - exp(-amount * path / MIST_DEPTH * mean_density(heights.x, heights.y));
}

fn mist_color(direction: vec3f) -> vec3f {
    let sunward = dot(direction, frame.sun) * 0.5 + 0.5;
    let sky = mix(horizon(frame.sun.y, sunward), zenith(frame.sun.y), 0.3);
    return mix(sky, vec3f(luminance(sky)), 0.35) + sunlight(frame.sun.y) * (0.12 + 0.2 * pow(saturate(sunward), 6.0));
}

// 1 where the pieces end.
fn edge_fog(p: vec3f) -> f32 {
    return ramp(0.82, 1.0, length(p) / frame.edge);
}

// The colour of water with nothing behind it.
fn murk(water: vec3f, daylight: f32) -> vec3f {
    let rise = dot(frame.sun, frame.up);
    return water * ((zenith(rise) * 0.25 + sunlight(rise) * 0.35 + 0.03) * daylight + 0.02);
}

// From an eye that is under water.
fn water_to(p: vec3f) -> Air {
    let tint = frame.water_color / max(max(frame.water_color.r, frame.water_color.g), max(frame.water_color.b, 0.01));
    let kept = exp(-(length(p) + 2.0) * (0.045 + 0.11 * (1.0 - tint)));
    let lighter = 1.0 + 0.6 * dot(normalize(p), frame.up);
    return Air(kept, murk(frame.water_color, 1.0 - 0.9 * frame.underground) * lighter * (1.0 - kept));
}

// From the eye to `p`, which has this much daylight.
fn air_to(p: vec3f, daylight: f32) -> Air {
    return air_between(p, daylight, 0.0);
}

// The same where `p` is `inside` a room, from 0 to 1. There is no fog if the eye is in that room too.
fn air_between(p: vec3f, daylight: f32, inside: f32) -> Air {
    if frame.underwater > 0.0 {
        return water_to(p);
    }
    let clear = Air(vec3f(1.0), vec3f(0.0));
    let distance = length(p);
    let direction = p / distance;
    let rise = dot(frame.sun, up_at(p));
    let thickness = haze(p);
    let faded = edge_fog(p);
    let clouds = clouds_along(direction, distance, faded > 0.0);
    var air = veiled(veiled(clear, mist_color(direction), mist(p)), haze_color(direction, rise, thickness), thickness);
    air = veiled(air, clouds.before.rgb, clouds.before.a);
    if faded > 0.0 {
        // The last land turns into all that the sky would show there, so it leaves no outline.
        air = veiled(air, sky(direction, clouds.all), faded);
    }
    if frame.radius > 0.0 {
        let grazing = 1.0 - saturate(-dot(direction, up_at(p)));
        let height = length(frame.up * (frame.radius + frame.altitude) + p) - frame.radius;
        let under = ramp(frame.atmosphere * 2.0, frame.atmosphere * 0.5, height);
        let from_orbit = veiled(clear, limb_color(rise), (0.05 + 0.7 * grazing * grazing * grazing) * under);
        air = mix_air(from_orbit, air, in_air());
    }
    if frame.weather.fog > 0.0 {
        let fog = fog_along(direction, distance);
        let share = mix(fog.a, fog_along(direction, CLOUDS_END).a, faded);
        var in_one_room = inside * ramp(20.0, 10.0, distance);
        if in_one_room > 0.0 {
            in_one_room *= indoors(vec3f(0.0), frame.up);
        }
        air = veiled(air, fog.rgb, share * (1.0 - in_one_room));
    }
    let in_cave = veiled(clear, CAVE_AIR, max(1.0 - exp(-distance * frame.haze / 160.0), faded));
    // A cave's mouth is still hazy from outside.
    return mix_air(air, in_cave, (1.0 - daylight) * max(frame.underground, ramp(80.0, 20.0, distance)));
}

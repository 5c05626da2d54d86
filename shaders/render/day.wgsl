// The colours of the day, and of the clear sky. `rise` is the sine of the sun's height over a place's own horizon, so a
// globe has all its hours at once.

const NIGHT_ZENITH = vec3f(0.004, 0.008, 0.026);
const NIGHT_HORIZON = vec3f(0.018, 0.030, 0.068);
const MOONLIGHT = vec3f(0.10, 0.15, 0.27);
const CAVE_AIR = vec3f(0.010, 0.018, 0.036);

fn daytime(rise: f32) -> f32 {
    return ramp(-0.22, 0.22, rise);
}

// 1 while the sun is at the horizon.
fn twilight(rise: f32) -> f32 {
    return ramp(-0.24, -0.02, rise) * ramp(0.40, 0.02, rise);
}

fn sunlight(rise: f32) -> vec3f {
    let low = mix(vec3f(1.50, 0.42, 0.12), vec3f(1.62, 1.00, 0.48), ramp(0.0, 0.18, rise));
    return mix(low, vec3f(1.26, 1.14, 0.93), ramp(0.12, 0.62, rise)) * ramp(-0.05, 0.05, rise) * clearness();
}

// From the sun, or at night the moon.
fn key_light(rise: f32) -> vec3f {
    let moon = MOONLIGHT * ramp(-0.05, -0.2, rise) * clearness();
    return select(sunlight(rise), moon, dot(frame.key, frame.sun) < 0.0);
}

fn zenith(rise: f32) -> vec3f {
    let day = daytime(rise);
    let tint = mix(vec3f(0.95), vec3f(0.85, 0.58, 0.66), twilight(rise));
    return dulled(mix(NIGHT_ZENITH, frame.sky_color * tint, day * sqrt(day)), 1.4);
}

// `sunward` is 1 towards the sun and 0 away from it.
fn horizon(rise: f32, sunward: f32) -> vec3f {
    let day = daytime(rise);
    let pale = mix(frame.sky_color, vec3f(0.86, 0.90, 0.92) * min(1.0, 3.2 * luminance(frame.sky_color) + 0.1), 0.66);
    let dusk = mix(vec3f(0.46, 0.33, 0.46), vec3f(1.25, 0.52, 0.17), sunward * sunward) * (0.3 + 0.8 * day);
    return dulled(mix(mix(NIGHT_HORIZON, pale, day * day), dusk, twilight(rise) * 0.88), 0.9);
}

// 1 at the bottom of the air, and 0 in orbit.
fn in_air() -> f32 {
    if frame.radius == 0.0 {
        return 1.0;
    }
    return ramp(frame.atmosphere * 1.6, frame.atmosphere * 0.3, frame.altitude);
}

// The sine of a direction's height over the horizon, which sinks as the eye rises from a globe.
fn elevation(direction: vec3f) -> f32 {
    let height = max(frame.altitude, 0.0);
    let dip = sqrt(height * (2.0 * frame.radius + height)) / max(frame.radius + height, 1.0);
    return dot(direction, frame.up) + select(dip, 0.0, frame.radius == 0.0);
}

// The sky from under it, without clouds, stars or the sun's disc.
fn sky_gradient(direction: vec3f) -> vec3f {
    let rise = dot(frame.sun, frame.up);
    let height = elevation(direction);
    let sunward = dot(direction, frame.sun) * 0.5 + 0.5;
    let blue = 1.0 - exp(-max(height, 0.0) * 4.6) + 0.3 * ramp(0.0, -0.7, height);
    let halo = 0.10 * pow(saturate(sunward), 12.0) + 0.22 * pow(saturate(sunward), 220.0);
    return mix(horizon(rise, sunward), zenith(rise), blue) + sunlight(rise + 0.03) * halo;
}

// The light that a globe's air scatters where the sun stands at `rise`, seen from outside.
fn limb_color(rise: f32) -> vec3f {
    return mix(zenith(rise + 0.08) * 1.25, horizon(rise + 0.08, 0.8), 0.3);
}

// The ring of air round a globe.
fn limb(direction: vec3f) -> vec3f {
    let eye = frame.up * (frame.radius + frame.altitude);
    let lowest = eye + direction * max(-dot(eye, direction), 0.0);
    let height = max(length(lowest) - frame.radius, 0.0) / frame.atmosphere;
    // With no ground to stop it, a ray takes the light of the place where it meets the globe.
    let met = lowest - direction * sqrt(max(frame.radius * frame.radius - dot(lowest, lowest), 0.0));
    return limb_color(dot(normalize(met), frame.sun)) * exp(-3.2 * height) * ramp(1.5, 0.6, height) * 1.15;
}

// What the farthest things fade into.
fn backdrop(direction: vec3f) -> vec3f {
    if frame.radius == 0.0 {
        return sky_gradient(direction);
    }
    return mix(limb(direction), sky_gradient(direction), in_air());
}

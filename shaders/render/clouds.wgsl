// Clouds. A flat world has a slab of cumulus at a fixed altitude, through which rays are marched, so land can stand in
// it or above it. A globe is too small for that, and has them painted on its sky.

// The width of their chief noise, and the thickness of the slab, in metres. Their widest noise is four times this.
const CLOUD_SIZE = 2048.0;
const CLOUD_THICKNESS = 900.0;
// The share of the slab in which a cloud thins out to its flat base.
const CLOUD_FOOT = 0.09;
// Optical depth for each metre and each unit of density.
const CLOUD_OPACITY = 0.03;
// At this distance, samples are twice as far apart as at the eye.
const CLOUD_SHELLS = 2800.0;
// Clouds have faded out at this distance.
const CLOUDS_END = 60000.0;

// Clouds along a ray, each as a colour and the share that it hides.
struct Clouds {
    // Those that are nearer than some surface, and those out to the sky.
    before: vec4f,
    all: vec4f,
}

fn cloud_place(p: vec3f) -> vec3f {
    return (vec3f(p.x, 0.0, p.z) + frame.cloud_offset) / CLOUD_SIZE;
}

// Positive under a cloud, and greater under a taller one. It is in standard deviations of the noise.
fn cloud_cover(at: vec3f) -> f32 {
    let second = next_octave(at);
    let sum = 0.3 * noise(at / 4.0).w + 0.55 * noise(at).x + 0.33 * noise(second).y;
    return (sum - 0.59) / 0.15 - frame.cloud_threshold;
}

// Positive within a cloud: flat below, and rounded above. `height` runs from 0 to 1 through the slab.
fn cloud_body(cover: f32, height: f32) -> f32 {
    return min(cover, 2.4) - 2.9 * height * height - 7.0 * max(CLOUD_FOOT - height, 0.0) * (1.0 + max(cover, 0.0));
}

// Billows, which add to the body or eat into it.
fn cloud_billows(at: vec3f, height: f32, distance: f32) -> f32 {
    let p = next_octave(next_octave(at + vec3f(0.0, height * 0.4, 0.0)));
    let finer = next_octave(p);
    let finest = (noise(next_octave(finer)).x - 0.5) * ramp(14000.0, 5000.0, distance);
    return 1.0 * (noise(p).z - 0.5) + 0.6 * (noise(finer).w - 0.5) + 0.36 * finest;
}

fn cloud_color(lit: f32, height: f32) -> vec3f {
    let rise = dot(frame.sun, frame.up);
    let shaded = mix(zenith(rise), horizon(rise, 0.3), 0.68) * (0.66 + 0.4 * height);
    return shaded * (1.0 - 0.35 * lit) + (sunlight(rise + 0.05) * 0.72 + MOONLIGHT * 0.25 * (1.0 - daytime(rise)) * clearness()) * lit;
}

// Adds what lies behind to a sum of colours that are multiplied by their shares.
fn behind(sum: vec4f, color: vec3f, depth: f32) -> vec4f {
    return sum + vec4f(color, 1.0) * (1.0 - sum.a) * (1.0 - exp(-depth));
}

// From a sum to a colour and its share, as seen through the haze from `p`.
fn hazy_cloud(sum: vec4f, p: vec3f) -> vec4f {
    let thickness = haze(p);
    let color = mix(sum.rgb / max(sum.a, 1e-4), haze_color(normalize(p), frame.sun.y, thickness), thickness);
    return vec4f(color, saturate(sum.a / 0.98) * ramp(CLOUDS_END, 0.4 * CLOUDS_END, length(p)));
}

fn marched_clouds(direction: vec3f, distance: f32, to_the_sky: bool) -> Clouds {
    var clouds: Clouds;
    let climb = select(direction.y, 1e-5, abs(direction.y) < 1e-5);
    let faces = (frame.cloud_base + vec2f(0.0, CLOUD_THICKNESS)) / climb;
    let end = min(max(faces.x, faces.y), select(distance, CLOUDS_END, to_the_sky));
    var t = max(min(faces.x, faces.y), 0.0);
    if t >= end {
        return clouds;
    }
    var stride = 0.0;
    var last = -0.01;
    // The distance of the first clouds, weighted by how much they hide.
    var seen_at = vec2f(t, 1.0) * 1e-4;
    for (var step = 0; step < CLOUD_STEPS; step++) {
        let at = cloud_place(direction * t);
        let height = (climb * t - frame.cloud_base) / CLOUD_THICKNESS;
        let cover = cloud_cover(at);
        var density = cloud_body(cover, height);
        if density > -0.7 {
            density += cloud_billows(at, height, t) * ramp(-0.7, -0.35, density);
        }
        if max(density, last) > 0.0 {
            // The density is taken to be linear over the stride. Otherwise each sample would show as a slice.
            let ends = max(vec2f(last, density), vec2f(0.0));
            let mean = 0.5 * (ends.x + ends.y) * (ends.x + ends.y) / (abs(last) + abs(density));
            let depth = mean * stride * CLOUD_OPACITY * ramp(100.0, 900.0, t);
            let lit_at = at + vec3f(frame.key.x, 0.0, frame.key.z) * 260.0 / CLOUD_SIZE;
            let lit_height = height + frame.key.y * 260.0 / CLOUD_THICKNESS;
            let shading = cloud_body(cloud_cover(lit_at), lit_height) + cloud_billows(lit_at, lit_height, FAR);
            let color = cloud_color(exp(-1.5 * max(shading + 0.25, 0.0)), height);
            let hidden = clouds.all.a;
            clouds.all = behind(clouds.all, color, depth);
            clouds.before = behind(clouds.before, color, depth * saturate(1.0 + (distance - t) / max(stride, 1.0)));
            seen_at += vec2f(t, 1.0) * (clouds.all.a - hidden);
        }
        if t >= end || clouds.all.a > 0.98 {
            break;
        }
        // Samples lie on shells round the eye, which are farther apart with the distance. Counted from the slab's face,
        // they would lie in level sheets, and comb a cloud's sides. Clear air and the last steps skip some shells.
        let shells = 1.4 * f32(max(CLOUD_STEPS, 1));
        let shell = shells * log(1.0 + t / CLOUD_SHELLS);
        let clear = -260.0 * max(density, cloud_body(cover, max(height, CLOUD_FOOT)));
        let skipped = max(clear * shells / (CLOUD_SHELLS + t), 6.0 * f32(step) / shells);
        let next = floor(shell + max(skipped, 1.0) + 0.01);
        stride = min(CLOUD_SHELLS * (exp(next / shells) - 1.0), end) - t;
        t += stride;
        last = density;
    }
    let p = direction * max(seen_at.x / seen_at.y, 1.0);
    return Clouds(hazy_cloud(clouds.before, p), hazy_cloud(clouds.all, p));
}

// A thin sheet of them that curves down to the horizon, for a globe's sky and for reflections.
fn painted_clouds(origin: vec3f, direction: vec3f) -> vec4f {
    let height = elevation(direction);
    let across = direction - frame.up * dot(direction, frame.up);
    var at = cloud_place(origin + across * (frame.cloud_base - origin.y + 150.0) / (max(height, 0.0) + 0.02));
    if frame.radius > 0.0 {
        at = cloud_place(vec3f(0.0)) + across * 1.3 / (max(height, 0.0) + 0.16);
    }
    let density = cloud_cover(at) + cloud_billows(at, 0.0, 0.0);
    let lit = saturate(0.75 + 0.9 * (density - cloud_cover(at + 0.1 * (frame.key - frame.up * dot(frame.key, frame.up)))) - 0.45 * density);
    return vec4f(cloud_color(lit, 0.6), ramp(0.0, 0.45, density) * ramp(0.02, 0.22, height) * 0.94);
}

// `to_the_sky` asks for `all` as well as those that are nearer than `distance`.
fn clouds_along(direction: vec3f, distance: f32, to_the_sky: bool) -> Clouds {
    var clouds: Clouds;
    if CLOUD_STEPS > 0 && frame.radius == 0.0 {
        clouds = marched_clouds(direction, distance, to_the_sky);
    } else if CLOUD_STEPS > 0 && to_the_sky {
        clouds.all = painted_clouds(vec3f(0.0), direction);
        clouds.all.a *= in_air() * in_air();
    }
    return clouds;
}

// How much of the key light gets past them to `p`.
fn cloud_shadow(p: vec3f) -> f32 {
    let under = frame.cloud_base + 0.25 * CLOUD_THICKNESS - p.y;
    if CLOUD_STEPS == 0 || frame.radius > 0.0 || under < -0.4 * CLOUD_THICKNESS {
        return 1.0;
    }
    let at = cloud_place(p + frame.key * max(under, 0.0) / max(frame.key.y, 0.1));
    let density = cloud_cover(at) + noise(next_octave(next_octave(at))).z - 0.5;
    // A low sun shines in under them.
    let strength = ramp(0.03, 0.25, frame.key.y) * ramp(-0.4 * CLOUD_THICKNESS, 0.0, under);
    return 1.0 - 0.72 * strength * ramp(0.0, 0.6, density);
}

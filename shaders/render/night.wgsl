// Models' night lights: windows and lamps that come on one by one at dusk. See src/render/night_lights.rs.

// The sines of the sun's height at which the first comes on, and at which the last is on.
const DUSK = vec2f(0.1, -0.12);
// The share of dusk that one takes to come on.
const DUSK_FADE = 0.03;
// A far light is grown to this radius, in pixels.
const LEAST_LIGHT = 0.8;
// Within these distances a pane clears, and shows the room behind it.
const PANE_CLEARS = vec2f(9.0, 2.0);

// Mirrors `NightVertex` in src/render/night_lights.rs.
struct NightVertex {
    // Then the light's radius.
    @location(0) centre: vec4f,
    // From the centre. Then 1 for a pane.
    @location(1) offset: vec4f,
    // Then the glow.
    @location(2) color: vec4f,
}

struct NightLight {
    @builtin(position) clip: vec4f,
    // Then its opacity.
    @location(0) @interpolate(perspective, centroid) color: vec4f,
}

@vertex
fn night_vertex(vertex: NightVertex, instance: Instance) -> NightLight {
    let root = from_eye(instance, vec3f(0.0));
    let luck = chance(instance);
    let dusk = (dot(frame.sun, up_at(root)) - DUSK.x) / (DUSK.y - DUSK.x);
    let start = luck.y * (1.0 - DUSK_FADE);
    var opacity = ramp(start, start + DUSK_FADE, dusk) * drawn_size(instance, root) / instance.size;

    let centre = place_vertex(vertex.centre.xyz, instance);
    let distance = length(centre);
    let radius = vertex.centre.w * instance.size;
    let growth = max(LEAST_LIGHT * frame.pixel * distance / radius, 1.0);
    // As it grows it comes forward, or its own wall would hide it.
    let forward = min(2.0 * (growth - 1.0) * radius / distance, 0.5);
    let p = centre * (1.0 - forward) + rotate(normalize(instance.rotation), vertex.offset.xyz) * instance.size * growth;
    opacity *= inverseSqrt(growth) * (1.0 - 0.8 * vertex.offset.w * ramp(PANE_CLEARS.x, PANE_CLEARS.y, distance));

    // No two windows are quite alike: some are dimmer, and those are redder.
    let dimming = vertex.offset.w * luck.z * vec3f(0.35, 0.5, 0.62);
    let color = decode_srgb(vertex.color.rgb) * GLOW * vertex.color.a * (1.0 - dimming);
    return NightLight(project * vec4f(p, 1.0), vec4f(through(air_to(centre, instance.fraction.w), color), opacity));
}

@fragment
fn night_fragment(in: NightLight) -> @location(0) vec4f {
    return in.color;
}

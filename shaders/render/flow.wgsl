// Water that has a current: ripples that drift, rapids and falls. Where the current is 0 it looks as still water does.
//
// This is flow mapping. A pattern is carried along by the current for one period and then starts again, since it would
// otherwise shear without end. Two copies, half a period apart, each fade out as they start again.

// In seconds. It divides the time at which `frame.time` wraps.
const FLOW_PERIOD = 1.0;
// The speeds, in m/s, between which rapids turn white.
const RAPIDS = vec2f(1.0, 4.0);
// The sines of the slopes between which rapids become a fall.
const FALLS = vec2f(0.35, 0.8);

// Mirrors the end of `FlowVertex` in src/render/flowing.rs.
struct Flow {
    // The velocity in m/s, then how much a fall upstream churns the water.
    @location(9) current: vec4f,
    @location(10) particle: u32,
}

struct Flowing {
    @builtin(position) clip: vec4f,
    @location(0) p: vec3f,
    @location(1) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) color: vec4f,
    @location(3) @interpolate(perspective, centroid) current: vec4f,
}

@vertex
fn flowing_vertex(vertex: Vertex, flow: Flow, instance: Instance) -> Flowing {
    let p = water_position(vertex, instance);
    let color = vec4f(decode_srgb(vertex.color.rgb), vertex.color.a);
    return Flowing(project * vec4f(p, 1.0), p, vertex.normal.xyz, color, flow.current);
}

// One copy of the pattern, round 0: ripples, then foam that is drawn out along the `way` of the current.
fn carried(world: vec3f, way: vec3f, footprint: f32) -> vec4f {
    let waves = noise(next_octave(world / 2.0)) - 0.5;
    let fine = noise(next_octave(world.zyx * 2.0)) - 0.5;
    var streaks = 0.0;
    var threads = 0.0;
    for (var tap = -1.5; tap < 2.0; tap += 1.0) {
        streaks += noise(next_octave(world + way * tap * 0.45)).w - 0.5;
        threads += noise(next_octave(world * 4.0 + way * tap * 0.5)).w - 0.5;
    }
    let near = ramp(0.4, 0.04, footprint);
    let far = ramp(2.0, 0.2, footprint);
    let foam = (streaks * 0.3 + waves.w * 0.4) * far + (threads * 0.26 + fine.w * 0.25) * near;
    return vec4f(waves.xyz * far + fine.xyz * 0.7 * near, foam);
}

// The long streaks of a fall, round 0. They all sink at one speed, so they need no second copy.
fn falling(world: vec3f, footprint: f32) -> f32 {
    let size = abs(frame.up);
    let upright = step(vec3f(max(size.x, max(size.y, size.z))), size);
    let sunk = (world + upright * sign(frame.up) * frame.time * 10.0) * mix(vec3f(1.0), vec3f(0.125), upright);
    let broad = noise(sunk).x - 0.5;
    let narrow = noise(sunk * 4.0).y - 0.5;
    let drops = noise(sunk * mix(vec3f(8.0), vec3f(32.0), upright)).z - 0.5;
    return broad * ramp(3.0, 0.4, footprint) + narrow * 0.8 * ramp(0.8, 0.1, footprint) + drops * 0.4 * ramp(0.2, 0.03, footprint);
}

@fragment
fn flowing_fragment(in: Flowing) -> @location(0) vec4f {
    let footprint = pixel_footprint(in.p);
    let facet = normalize(cross(dpdy(in.p), dpdx(in.p)) + frame.up * 1e-12);
    let world = in.p + frame.eye_wrapped;
    let up = up_at(in.p);
    let velocity = in.current.xyz;
    let churn = saturate(in.current.w);
    let speed = length(velocity);
    let way = velocity / max(speed, 1e-3);
    let moving = ramp(0.0, 0.3, speed);

    // Neighbouring places start again at different times, or the whole river would pulse.
    let phases = fract(frame.time / FLOW_PERIOD + noise(world / 4.0).x + vec2f(0.0, 0.5));
    let weights = 1.0 - abs(2.0 * phases - 1.0);
    let shifts = (phases - 0.5) * FLOW_PERIOD * min(speed, RAPIDS.y);
    let early = carried(world - way * shifts.x, way, footprint);
    let late = carried(world - way * shifts.y + 11.0, way, footprint);
    // Dividing by the length keeps the contrast of the blend steady.
    let pattern = (early * weights.x + late * weights.y) / length(weights);

    // The mesh's normals are upright, so the slope is that of the triangle.
    let fall = ramp(FALLS.x, FALLS.y, length(cross(facet, up))) * ramp(0.5, 1.5, speed);
    let normal = normalize(mix(in.normal, facet, fall) + up * 1e-3) * length(in.normal);

    let rough = max(0.55 * ramp(RAPIDS.x, RAPIDS.y, speed) + 0.05 * moving, 0.95 * sqrt(churn));
    // Where the pattern is too fine to see, the edge of the foam widens, which leaves its mean.
    let soft = mix(0.3, 0.6, ramp(0.1, 1.5, footprint));
    let foam = ramp(-soft, soft, pattern.w + 1.15 * rough - 0.58) * ramp(0.0, 0.15, rough);
    let streaks = falling(world, footprint);
    let white = mix(0.9 * foam, saturate(0.85 + 1.2 * streaks), fall);
    let brightness = mix(0.72 + 0.3 * pattern.w, 0.7 + 0.45 * streaks, fall);

    let ripple = mix(ripples(in.p, footprint), pattern * (0.9 + 1.8 * rough), moving);
    return shade_water_mesh(Water(in.clip, in.p, normal, in.color), footprint, Stirring(ripple, white, brightness));
}

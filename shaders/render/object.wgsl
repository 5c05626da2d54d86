// Instanced models, which bend in the wind and shrink away at their draw distance.

struct Object {
    @builtin(position) clip: vec4f,
    @location(0) p: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) color: vec4f,
    // The daylight, and how thin it is.
    @location(3) @interpolate(flat) light: vec2f,
}

// Gusts roll over the land, and each plant flutters at its own pace within them.
fn wind(root: vec3f, phase: f32) -> vec3f {
    let gust = noise((root + frame.eye_wrapped) / 16.0 - frame.time * vec3f(0.25, 0.0625, 0.125)).x;
    let beat = TAU * (fract(frame.time * 0.4375) + phase);
    let push = vec3f(0.9, 0.2, 0.45) * (gust - 0.3 + 0.25 * gust * sin(beat)) + vec3f(-0.05, 0.1, 0.1) * sin(2.0 * beat);
    let up = up_at(root);
    return push - up * dot(push, up);
}

fn chance(instance: Instance) -> vec3f {
    return hash(instance.fraction.xyz * 311.0 + vec3f(instance.cell & vec3i(63)));
}

fn place(vertex: Vertex, instance: Instance) -> vec3f {
    let root = from_eye(instance, vec3f(0.0));
    let size = instance.size * ramp(1.0, 0.85, length(root) / instance.view);
    let bent = wind(root, chance(instance).x) * instance.bend * vertex.position.y * vertex.position.y;
    return root + (rotate(normalize(instance.rotation), vertex.position) + bent) * size;
}

@vertex
fn object_vertex(vertex: Vertex, instance: Instance) -> Object {
    let p = place(vertex, instance);
    let normal = rotate(instance.rotation, vertex.normal.xyz);
    // What sways is alive, and no two plants are quite the same colour.
    let alive = f32(instance.bend > 0.0);
    let random = chance(instance) - 0.5;
    let tint = 1.0 + alive * (random.y * 0.26 + random.z * vec3f(0.2, 0.0, -0.1));
    let color = vec4f(decode_srgb(vertex.color.rgb) * tint, vertex.color.a);
    let thin = alive * mix(0.12, 0.75, saturate(instance.bend * 3.0));
    return Object(project * vec4f(p, 1.0), p, normal, color, vec2f(instance.fraction.w, thin));
}

@vertex
fn object_shadow(vertex: Vertex, instance: Instance) -> @builtin(position) vec4f {
    return project * vec4f(place(vertex, instance), 1.0);
}

@fragment
fn object_fragment(in: Object) -> @location(0) vec4f {
    let own = normalize(in.normal + vec3f(0.0, 1e-4, 0.0));
    // Thin plants take some of the ground's shading, or a meadow would sparkle.
    let normal = normalize(own + up_at(in.p) * in.light.y * 1.2);
    return shade(Surface(in.p, normal, own, in.color.rgb, in.color.a, in.light.x, in.light.y), in.clip.xy);
}

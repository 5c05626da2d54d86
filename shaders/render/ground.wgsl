// The ground: flat facets, in the colours of their vertices.

// How much more than they really do the facets lean from the smooth surface.
const FACET_RELIEF = 1.35;
// How much neighbouring facets differ in brightness.
const FACET_GRAIN = 0.05;
// 0 blends colours across a facet, and 1 gives it a single one.
const FACET_COLOR = 0.55;

struct Ground {
    @builtin(position) clip: vec4f,
    @location(0) p: vec3f,
    // Then the daylight.
    @location(1) @interpolate(perspective, centroid) normal: vec4f,
    // Then the glow.
    @location(2) @interpolate(perspective, centroid) color: vec4f,
    @location(3) @interpolate(flat) facet_color: vec4f,
    // A random phase, and 0 on a seam between levels, whose slivers stand upright and must not show.
    @location(4) @interpolate(flat) facet: vec2f,
}

@vertex
fn ground_vertex(vertex: Vertex, instance: Instance) -> Ground {
    let p = from_eye(instance, vertex.position);
    let color = vec4f(decode_srgb(vertex.color.rgb), vertex.color.a);
    let facet = vec2f(hash(vertex.position * 17.0).x * TAU, instance.size);
    return Ground(project * vec4f(p, 1.0), p, vertex.normal, color, color, facet);
}

@vertex
fn ground_shadow(vertex: Vertex, instance: Instance) -> @builtin(position) vec4f {
    return project * vec4f(from_eye(instance, vertex.position), 1.0);
}

// The normal of the triangle under a pixel, on the side of the eye.
fn facet_normal(p: vec3f) -> vec3f {
    return normalize(cross(normalize(dpdy(p)), normalize(dpdx(p))));
}

@fragment
fn ground_fragment(in: Ground) -> @location(0) vec4f {
    let smooth_normal = normalize(in.normal.xyz + vec3f(0.0, 1e-4, 0.0));
    let facet = select(smooth_normal, facet_normal(in.p), in.facet.y > 0.0);
    let normal = normalize(mix(smooth_normal, facet, FACET_RELIEF));
    let grain = 1.0 + FACET_GRAIN * in.facet.y * sin(in.facet.x + dot(facet, vec3f(31.0, 17.0, 43.0)));
    // Far facets are large on the screen, and would turn a snow line into squares.
    let color = mix(in.color, in.facet_color, FACET_COLOR * mix(0.55, 1.0, ramp(500.0, 150.0, length(in.p))));
    let surface = Surface(in.p, normal, smooth_normal, color.rgb * grain, color.a, saturate(in.normal.w), 0.0);
    return mark_brush(shade(surface, in.clip.xy), in.p);
}

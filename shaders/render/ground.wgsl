// The ground. Near the eye it has flat facets, and farther off the normals of the detail map. It takes its colours from
// that map, and from its vertices wherever the map does not describe it: on cliffs, in caves, and round edits.

// How much more than they really do the facets lean from the smooth surface.
const FACET_RELIEF = 1.35;
// How much neighbouring facets differ in brightness.
const FACET_GRAIN = 0.05;
// 0 blends colours across a facet, and 1 gives it a single one.
const FACET_COLOR = 0.55;
// The distances between which facets give way to the detail map, in metres, and how many times as far that is on a cliff.
const FACETS_END = vec2f(70.0, 260.0);
const CLIFF_FACETS = 4.0;
// How far crags tilt steep ground where its facets have ended, and how much they vary its brightness.
const CRAG_RELIEF = 0.3;
const CRAG_GRAIN = 0.14;
// How far across a triangle from the land to a wall the wall's colour begins.
const BUILT_EDGE = 0.2;

struct Ground {
    // Water is drawn on the same triangles, and must get the same depths.
    @builtin(position) @invariant clip: vec4f,
    @location(0) p: vec3f,
    // Then the daylight.
    @location(1) @interpolate(perspective, centroid) normal: vec4f,
    // Then the glow.
    @location(2) @interpolate(perspective, centroid) color: vec4f,
    @location(3) @interpolate(flat) facet_color: vec4f,
    // A random phase, and 0 on a seam between levels, whose slivers stand upright and must not show.
    @location(4) @interpolate(flat) facet: vec2f,
    // 1 where edits reach.
    @location(5) @interpolate(perspective, centroid) edited: f32,
    // The width of its voxels, in metres.
    @location(6) @interpolate(flat) voxel: f32,
    // 1 where an edit gave the material, and `color` times that.
    @location(7) @interpolate(perspective, centroid) built: f32,
    @location(8) @interpolate(perspective, centroid) built_color: vec4f,
}

@vertex
fn ground_vertex(vertex: Vertex, instance: Instance) -> Ground {
    let p = from_eye(instance, vertex.position);
    let color = vec4f(decode_srgb(vertex.color.rgb), vertex.color.a);
    let facet = vec2f(hash(vertex.position * 17.0).x * TAU, instance.size);
    let normal = vec4f(vertex.normal.xyz, abs(vertex.normal.w));
    let edited = f32(vertex.normal.w < 0.0);
    let built = edited * f32(u32(round(normal.w * 127.0)) & 1u);
    return Ground(project * vec4f(p, 1.0), p, normal, color, color, facet, edited, instance.view, built, color * built);
}

@vertex
fn ground_shadow(vertex: Vertex, instance: Instance) -> @builtin(position) vec4f {
    return project * vec4f(from_eye(instance, vertex.position), 1.0);
}

// The normal of the triangle under a pixel, on the side of the eye.
fn facet_normal(p: vec3f) -> vec3f {
    return normalize(cross(normalize(dpdy(p)), normalize(dpdx(p))));
}

// How well the detail map describes the ground at a pixel, from 0 to 1. It knows only the topmost ground as the mods made
// it, and is stretched on a cliff, which near the eye has finer vertices.
fn detail_fit(in: Ground, detail: Detail) -> f32 {
    let distance = length(in.p);
    let upward = in.normal.y / max(length(in.normal.xyz), 1e-4);
    let steepest = mix(0.42, 0.12, ramp(64.0, 256.0, distance));
    let slack = 2.0 * max(in.voxel, distance / 32.0);
    let is_topmost = ramp(2.0 * slack, slack, abs(in.p.y - detail.height));
    return detail.weight * is_topmost * ramp(steepest, steepest + 0.12, upward) * ramp(0.4, 0.7, in.normal.w) * ramp(0.9, 0.1, in.edited);
}

// Lays woods over a surface. Seen from the side, trees hide far more of the ground than from above.
fn under_canopy(ground: Surface, canopy: vec4f, fit: f32) -> Surface {
    var surface = ground;
    if canopy.a * fit > 0.004 {
        let distance = length(ground.p);
        let facing = max(-dot(ground.p, ground.normal) / distance, 0.12);
        // Crowns, and farther off clumps of them: always a few pixels wide, in two sizes that hand over.
        let octave = log2(clamp(distance / 400.0, 4.0, 256.0));
        let at = (ground.p + frame.eye_wrapped) / exp2(floor(octave));
        let lumps = mix(noise(at), noise(at / 2.0), fract(octave)) - 0.5;
        let hidden = (1.0 - exp(-canopy.a * (1.0 + 0.9 / facing) * exp(2.5 * lumps.w))) * fit;
        surface.color = mix(ground.color, canopy.rgb / canopy.a * (0.5 + 0.45 * lumps.y), hidden);
        surface.normal = normalize(ground.normal + vec3f(lumps.x, 0.0, lumps.z) * 1.3 * hidden);
    }
    return surface;
}

// The map sees steep ground edge on, and so blurs it. Crags stand in for what is lost: upright facets that are always
// some pixels wide, in sizes that hand over. It gives a push on the normal, then a factor on the colour.
fn crags(p: vec3f, normal: vec3f, amount: f32) -> vec4f {
    let steep = amount * ramp(0.84, 0.62, normal.y);
    if steep <= 0.0 {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }
    let octave = log2(clamp(length(p) / 60.0, 2.0, 255.0));
    let world = (p + frame.eye_wrapped) * vec3f(1.0, 0.5, 1.0);
    var sum = vec4f(0.0);
    for (var size = 0; size < 3; size++) {
        let weight = select(select(1.0, fract(octave), size == 2), 1.0 - fract(octave), size == 0);
        let facets = noise(next_octave(world / exp2(floor(octave) + f32(size) + 1.0))) - 0.5;
        sum += weight * clamp(facets * (4.0 + 5.0 * f32(size)), vec4f(-0.5), vec4f(0.5));
    }
    return vec4f(sum.xyz * steep * CRAG_RELIEF, 1.0 + sum.w * steep * CRAG_GRAIN);
}

// The vertices' colour. Where built ground meets the land, the two are taken apart again, and part along a sharp line
// near the land's end of the triangle. So no turf climbs a wall.
fn vertex_color(in: Ground) -> vec4f {
    let blur = fwidth(in.built);
    if in.built > 0.001 && in.built < 0.999 {
        let land = (in.color - in.built_color) / (1.0 - in.built);
        return saturate(mix(land, in.built_color / in.built, ramp(-blur, blur + 1e-4, in.built - BUILT_EDGE)));
    }
    // Far facets are large on the screen, and would turn a snow line into squares.
    return mix(in.color, in.facet_color, FACET_COLOR * mix(0.55, 1.0, ramp(500.0, 150.0, length(in.p))));
}

@fragment
fn ground_fragment(in: Ground) -> @location(0) vec4f {
    let distance = length(in.p);
    let detail = detail_at(in.p);
    let fit = detail_fit(in, detail);
    let smooth_normal = normalize(in.normal.xyz + vec3f(0.0, 1e-4, 0.0));
    let facet = select(smooth_normal, facet_normal(in.p), in.facet.y > 0.0);
    let cliff = ramp(0.8, 0.6, smooth_normal.y);
    let smoothed = fit * ramp(FACETS_END.x, FACETS_END.y, distance / mix(1.0, CLIFF_FACETS, cliff));
    let relief = normalize(mix(normalize(mix(smooth_normal, facet, FACET_RELIEF)), detail.normal, smoothed));
    let crag = crags(in.p, relief, smoothed);
    let normal = normalize(relief + crag.xyz);
    let grain = FACET_GRAIN * in.facet.y * sin(in.facet.x + dot(facet, vec3f(31.0, 17.0, 43.0))) * (1.0 - smoothed);
    // From above, a cliff's beds fall between the texels. Its vertices lie in level rows, and keep them level.
    let color = mix(vertex_color(in), detail.color, fit * (1.0 - detail.bedded * ramp(0.92, 0.8, smooth_normal.y)));
    let surface = Surface(in.p, normal, smooth_normal, color.rgb * (crag.w + grain), color.a, saturate(in.normal.w), 0.0);
    let dry_land = ramp(0.3, 0.0, detail.depth * detail.weight);
    return mark_brush(shade(weathered(under_canopy(surface, detail.canopy, fit), dry_land), in.clip.xy), in.p);
}

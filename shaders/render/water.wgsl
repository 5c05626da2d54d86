// Water and lava, drawn over a finished picture (`first`) of what lies behind them.

// The depth of water that hides most of its bed, in metres.
const CLARITY = 3.2;
const RIPPLE = 0.16;
// The distances between which shores and depths pass from the meshes to the detail map, in metres.
const MESH_SHORES_END = vec2f(70.0, 130.0);
// How far a new flood rises, in metres, and in how many seconds.
const RISE = 3.0;
const RISE_TIME = 1.4;

struct Water {
    @builtin(position) clip: vec4f,
    @location(0) p: vec3f,
    @location(1) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) color: vec4f,
}

// Where a vertex of the water is. A new flood's starts low, and slows as it comes up. See src/render/rising.rs.
fn water_position(vertex: Vertex, instance: Instance) -> vec3f {
    let p = from_eye(instance, vertex.position);
    if instance.bend == 0.0 || vertex.normal.w >= 0.0 {
        return p;
    }
    let seconds = (instance.bend - 1.0 - frame.time + 6144.0) % 4096.0 - 2048.0;
    let left = saturate(seconds / RISE_TIME);
    return p - up_at(p) * RISE * left * left;
}

@vertex
fn water_vertex(vertex: Vertex, instance: Instance) -> Water {
    let p = water_position(vertex, instance);
    return Water(project * vec4f(p, 1.0), p, vertex.normal.xyz, vec4f(decode_srgb(vertex.color.rgb), vertex.color.a));
}

// What moves on the water at a pixel.
struct Stirring {
    // As `ripples` gives it.
    ripple: vec4f,
    // How much of the pixel is white water, and how bright that is.
    white: f32,
    brightness: f32,
}

// How ripples tilt the surface, and a noise for foam. Each size fades out before it is smaller than a pixel.
fn ripples(p: vec3f, footprint: f32) -> vec4f {
    let world = p + frame.eye_wrapped;
    let time = frame.weather.wind_time;
    let swell = noise(world / 16.0 + time * vec3f(0.0625, 0.125, 0.0)) - 0.5;
    let waves = noise(next_octave(world / 4.0) - time * vec3f(0.375, 0.5, 0.125)) - 0.5;
    let fine = noise(next_octave(world.zyx) + time * vec3f(0.25, 0.875, -0.5)) - 0.5;
    var sum = swell * 0.35 * ramp(30.0, 4.0, footprint) + waves * ramp(3.0, 0.3, footprint) + fine * 0.55 * ramp(0.6, 0.05, footprint);
    sum *= 0.25 + 0.75 * frame.weather.sway;
    if frame.weather.rain > 0.0 {
        let patter = noise(next_octave(world * 4.0) + frame.time * vec3f(0.5, 7.0, 0.25)) - 0.5;
        sum += patter * 2.2 * sqrt(frame.weather.rain) * ramp(0.25, 0.03, footprint) * uncovered(p + frame.up * 0.5, 1.0, 0.0);
    }
    return sum;
}

fn screen_place(p: vec3f) -> vec3f {
    let clip = project * vec4f(p, 1.0);
    return vec3f(clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5, clip.w);
}

// What the picture shows along a ray from `p`, and how far to trust that.
fn mirrored(p: vec3f, direction: vec3f) -> vec4f {
    var before = 0.0;
    var after = 0.3 + length(p) * 0.015;
    let growth = pow(max(frame.edge / after, 2.0), 1.0 / f32(max(REFLECTION_STEPS, 1)));
    var found = false;
    for (var step = 0; step < REFLECTION_STEPS; step++) {
        let at = screen_place(p + direction * after);
        if at.z < NEAR || any(at.xy != saturate(at.xy)) {
            break;
        }
        let behind = at.z - distance_at(at.xy);
        if behind > 0.0 && behind < (after - before) * 2.0 {
            found = true;
            break;
        }
        before = after;
        after *= growth;
    }
    for (var step = 0; step < 4 && found; step++) {
        let middle = (before + after) * 0.5;
        let at = screen_place(p + direction * middle);
        if at.z > distance_at(at.xy) {
            after = middle;
        } else {
            before = middle;
        }
    }
    let uv = screen_place(p + direction * after).xy;
    let margin = min(uv, 1.0 - uv);
    let color = textureSampleLevel(first, clamped, uv, 0.0).rgb;
    return select(vec4f(0.0), vec4f(color, ramp(0.0, 0.015, margin.x) * ramp(0.0, 0.08, margin.y)), found);
}

// Plates of dark crust drift on it, parted by bright cracks, and it cools at the shore.
fn lava(p: vec3f, color: vec4f, depth: f32, footprint: f32) -> vec3f {
    let world = (p + frame.eye_wrapped) / 4.0;
    let drift = noise(world / 2.0 + frame.time * vec3f(0.0, 0.0390625, 0.0));
    let plates = noise(next_octave(world / 2.0) + drift.xyz * 1.2 + frame.time * vec3f(0.0234375, 0.0, 0.0));
    let crack = ramp(0.11, 0.0, min(abs(plates.x - 0.5), abs(plates.y - 0.5)));
    let heat = mix(0.5, saturate(crack * 0.65 + ramp(0.3, 0.85, drift.w) * 0.6), ramp(3.0, 0.4, footprint));
    let hot = heat * (0.35 + 0.65 * ramp(0.0, 0.5, depth));
    let core = color.rgb + luminance(color.rgb) * 0.45 * hot * hot * sqrt(color.rgb);
    return core * mix(0.5, 0.1 + 1.5 * GLOW * hot * hot, color.a);
}

// The sky shows through a window overhead; beyond it, the surface mirrors the deep.
fn from_below(p: vec3f, normal: vec3f, uv: vec2f, tilt: vec3f) -> vec3f {
    let direction = normalize(p);
    let window = ramp(0.35, 0.7, abs(dot(direction, normal)));
    let overhead = sky_gradient(normalize(direction + tilt * 3.0)) * (1.0 - frame.underground);
    let shore = textureSampleLevel(first, clamped, uv + tilt.xz * 0.1, 0.0).rgb;
    return through(water_to(p), mix(shore * 1.2, overhead * 1.3, window * f32(distance_at(uv) >= FAR)));
}

// About the width of a pixel on a surface, in metres.
fn pixel_footprint(p: vec3f) -> f32 {
    return sqrt(length(dpdx(p)) * length(dpdy(p)));
}

// The mesh of the water. Far off, the detail map gives its shores and its depth.
@fragment
fn water_fragment(in: Water) -> @location(0) vec4f {
    let footprint = pixel_footprint(in.p);
    return shade_water_mesh(in, footprint, Stirring(ripples(in.p, footprint), 0.0, 0.0));
}

fn shade_water_mesh(in: Water, footprint: f32, stirring: Stirring) -> vec4f {
    let detail = detail_at(in.p);
    let distance = length(in.p);
    // The map knows only the water that lies on the topmost ground. That is not under an island, nor in a cave.
    // Nor does it know floods, whose normals come at half their length.
    let slack = distance / 16.0;
    let is_mapped = ramp(2.0 * slack, slack, abs(detail.height + max(detail.depth, 0.0) - in.p.y)) * f32(in.normal.y > 0.9);
    let fit = detail.weight * is_mapped * ramp(MESH_SHORES_END.x, MESH_SHORES_END.y, distance) * (1.0 - frame.underground) * (1.0 - frame.underwater);
    let cover = mix(1.0, detail.water.a, fit);
    if cover <= 0.0 {
        discard;
    }
    return shade_water(in, footprint, vec2f(detail.depth, fit), cover, stirring);
}

// Water that the detail map has, on ground whose mesh does not dip under it.
@fragment
fn water_on_ground_fragment(in: Ground) -> @location(0) vec4f {
    let footprint = pixel_footprint(in.p);
    let detail = detail_at(in.p);
    let cover = detail.water.a * detail_fit(in, detail) * ramp(MESH_SHORES_END.x, MESH_SHORES_END.y, length(in.p));
    if cover <= 0.0 || frame.underwater > 0.0 {
        discard;
    }
    let water = Water(in.clip, in.p, frame.up, vec4f(detail.water.rgb, detail.water_glow));
    return shade_water(water, footprint, vec2f(detail.depth, 1.0), cover, Stirring(ripples(in.p, footprint), 0.0, 0.0));
}

// `mapped` is the depth that the detail map gives, and how far to trust it. The water has `cover` of the pixel.
fn shade_water(in: Water, footprint: f32, mapped: vec2f, cover: f32, stirring: Stirring) -> vec4f {
    let uv = in.clip.xy / vec2f(textureDimensions(first));
    let direction = normalize(in.p);
    let level = normalize(in.normal);
    let ripple = stirring.ripple;
    let tilt = (ripple.xyz - level * dot(ripple.xyz, level)) * RIPPLE;
    let normal = normalize(faceForward(level, direction, level) + tilt);
    let up = up_at(in.p);
    let rise = dot(frame.sun, up);

    // With multisampling, a triangle seen edge on can be shaded at a point far outside it. Its position may then lie
    // behind the eye and its colour be negative, so `ahead` and `tint` are clamped, or the pixel would be NaN.
    let ahead = max(dot(in.p, frame.forward), NEAR);

    // The bed, bent by the ripples unless that would show something that stands in front of the water.
    let stretch = length(in.p) / ahead;
    let steepness = abs(dot(direction, up));
    let drawn = min(max(distance_at(uv) - ahead, 0.0) * stretch, 1e5);
    let thickness = mix(drawn, max(mapped.x, 0.0) / max(steepness, 0.02), mapped.y);
    let depth = mix(drawn * steepness, max(mapped.x, 0.0), mapped.y);
    let bent = uv + vec2f(dot(tilt, frame.right), dot(tilt, frame.forward)) * min(thickness, 2.0) / (ahead + 4.0);
    let bed = textureSampleLevel(first, clamped, select(uv, bent, distance_at(bent) > ahead), 0.0);
    let daylight = saturate(bed.a);

    let sun = key_light(rise) * shadow(in.p, up, daylight, in.clip.xy);
    let ambient = mix(CAVE_LIGHT, sky_light(up, up, rise), daylight * daylight);
    let light = sun * saturate(dot(up, frame.key)) + ambient + local_light(in.p, up, 1.0) * (1.0 - 0.75 * daylight);
    let tint = saturate(in.color.rgb / max(max(in.color.r, in.color.g), max(in.color.b, 0.01)));
    let path = min(mix(depth, thickness, 0.25), 200.0) / CLARITY;
    let kept = exp(-path * (0.55 + 1.9 * (1.0 - sqrt(tint))));
    let shallow = in.color.rgb * vec3f(0.9, 1.4, 1.0);
    let body = mix(in.color.rgb * vec3f(0.32, 0.44, 0.56), shallow * 0.7, exp(-path * 0.3)) * light;
    let air = air_to(in.p, daylight);

    var bounce = reflect(direction, normal);
    bounce = normalize(bounce + up * max(0.02 - dot(bounce, up), 0.0));
    let near_things = mirrored(in.p, normalize(mix(reflect(direction, level), bounce, 0.45)));
    var open_sky = mix(limb_color(rise) * 0.5, sky_gradient(bounce), in_air());
    if CLOUD_STEPS > 0 && frame.radius == 0.0 && in.p.y < frame.cloud_base {
        let clouds = painted_clouds(in.p, normalize(mix(reflect(direction, level), bounce, 0.22)));
        open_sky = mix(open_sky, clouds.rgb, 0.55 * clouds.a);
    }
    let reflection = mix(mix(CAVE_AIR, fogged_sky(bounce, open_sky), daylight * daylight), near_things.rgb, near_things.a);
    let fresnel = 0.03 + 0.72 * pow(1.0 - saturate(-dot(direction, normal)), 5.0);
    let gloss = mix(900.0, 90.0, ramp(0.1, 3.0, footprint));
    let glint = sun * pow(saturate(dot(bounce, frame.key)), gloss) * sqrt(gloss) * 0.08;

    let shore = ramp(0.0, 0.12, depth);
    var color = mix(mix(through(air, body), bed.rgb, kept), through(air, reflection), fresnel * shore) + glint * shore * air.kept;
    let lapping = 0.16 + 0.14 * ripple.w + 0.04 * sin(TAU * fract(frame.time * 0.25));
    let foam = ramp(lapping, lapping * 0.6, depth) * ramp(0.0, 0.03, depth) * ramp(1.2, 0.2, footprint);
    color = mix(color, through(air, light * 0.8), foam * 0.42);
    if stirring.white > 0.0 {
        // Light scatters through foam, so its shaded side is not dark.
        let foam_light = light + sun * (0.25 + 0.6 * saturate(dot(normal, frame.key)) - saturate(dot(up, frame.key)));
        // Its duller parts are thin: they take the water's tint, and fray where it meets the ground.
        let dense = ramp(0.45, 0.85, stirring.brightness);
        let white = foam_light * stirring.brightness * mix(mix(tint, vec3f(1.0), 0.65), vec3f(1.0), dense);
        color = mix(color, through(air, white), stirring.white * ramp(0.0, mix(0.6, 0.05, dense), thickness));
    }
    color = mix(color, air.added, edge_fog(in.p) * edge_fog(in.p) * daylight * in_air());
    if in.color.a > 0.0 {
        color = through(air, lava(in.p, in.color, depth, footprint));
    } else if frame.underwater > 0.0 {
        color = from_below(in.p, normal, uv, tilt);
    }
    // The last pass spares negative pixels the occlusion of their bed.
    return vec4f(mix(bed.rgb, color, cover), -1.0);
}

@fragment
fn copy_fragment(in: Pixel) -> @location(0) vec4f {
    return textureLoad(first, vec2i(in.clip.xy), 0);
}

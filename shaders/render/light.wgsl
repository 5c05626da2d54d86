// The light that falls on a surface: sun or moon and their shadows, the sky, the lamp, and things that glow.

@group(1) @binding(0) var shadow_maps: texture_depth_2d_array;
@group(1) @binding(1) var nearer: sampler_comparison;

const LAMP_COLOR = vec3f(1.0, 0.80, 0.55);
const CAVE_LIGHT = vec3f(0.052, 0.062, 0.095);
// How bright a material with a `glow` of 1 is.
const GLOW = 2.2;

// How much of the key light reaches `p`, from 0 to 1. Where the cascades cannot tell, its daylight stands in.
fn shadow(p: vec3f, normal: vec3f, daylight: f32, pixel: vec2f) -> f32 {
    // Cascades hand over in a dithered band, which costs one look-up where a blend would cost two.
    let border = 0.98 - 0.1 * dither(pixel);
    var cascade = 0;
    for (; cascade < frame.cascade_count - 1; cascade++) {
        let at = frame.cascades[cascade] * vec4f(p, 1.0);
        if max(abs(at.x), abs(at.y)) < border && at.z > 0.001 {
            break;
        }
    }
    let facing = saturate(dot(normal, frame.key));
    let texel = 1.0 / f32(textureDimensions(shadow_maps).x);
    let texel_metres = 2.0 * texel / length(transpose(frame.cascades[cascade])[0].xyz);
    let lifted = p + (normal * (0.8 + 1.4 * (1.0 - facing)) + frame.key * 0.6) * texel_metres;
    let at = (frame.cascades[cascade] * vec4f(lifted, 1.0)).xyz;
    let uv = at.xy * vec2f(0.5, -0.5) + 0.5;
    var lit = 0.0;
    for (var tap = 0; tap < SHADOW_TAPS * SHADOW_TAPS; tap++) {
        let offset = vec2f(vec2i(tap % SHADOW_TAPS, tap / SHADOW_TAPS)) - f32(SHADOW_TAPS - 1) * 0.5;
        lit += textureSampleCompareLevel(shadow_maps, nearer, uv + offset * texel, cascade, at.z);
    }
    // Only the last cascade fades at its rim. The others would let a dotted line of sun through a roof.
    let rim = ramp(0.9, 1.0, max(abs(at.x), abs(at.y))) * f32(cascade == frame.cascade_count - 1);
    let outside = max(rim, f32(at.z <= 0.0));
    let open = ramp(0.0, 0.35, daylight);
    // A low sun would shine into caves from beyond the last piece of their roof.
    let trusted = max(open, ramp(0.1, 0.3, dot(frame.key, up_at(p))));
    return mix(lit / f32(SHADOW_TAPS * SHADOW_TAPS) * trusted, open, outside) * cloud_shadow(p);
}

// From the sky above, and from sunlit ground below.
fn sky_light(normal: vec3f, up: vec3f, rise: f32) -> vec3f {
    let dome = mix(zenith(rise), horizon(rise, dot(normal, frame.sun) * 0.4 + 0.5), 0.45);
    let strength = (0.70 + 0.45 * twilight(rise)) * (1.0 + OVERCAST_GLOW * frame.weather.overcast);
    let above = mix(dome, vec3f(luminance(dome)), 0.3) * strength + vec3f(0.022, 0.032, 0.062);
    let below = above * 0.42 + sunlight(rise) * vec3f(0.15, 0.135, 0.085) * saturate(rise + 0.2);
    return mix(below, above, dot(normal, up) * 0.5 + 0.5);
}

// A globe's shadows are always the sun's, so on its night side the moon casts none.
fn globe_moonlight(normal: vec3f, rise: f32) -> vec3f {
    if frame.radius == 0.0 {
        return vec3f(0.0);
    }
    return MOONLIGHT * (ramp(-0.05, -0.2, rise) * saturate(-dot(normal, frame.sun)) * in_air() * clearness());
}

// From the lamp, and from whatever glows nearby. Neither casts a shadow. `gain` is a factor on the second.
fn local_light(p: vec3f, normal: vec3f, gain: f32) -> vec3f {
    // Held beside the eye, so that it brings out shapes.
    let to_lamp = normalize(frame.right) * 0.5 - frame.up * 0.2 - p;
    let beam = 0.45 + 0.9 * ramp(0.72, 0.96, dot(normalize(p), frame.forward));
    let falloff = ramp(70.0, 25.0, length(to_lamp)) / (1.0 + dot(to_lamp, to_lamp) / 70.0);
    var light = LAMP_COLOR * frame.lamp * beam * falloff * (0.15 + saturate(dot(normal, normalize(to_lamp))));
    for (var index = 0u; index < frame.light_count; index++) {
        let glow = frame.lights[index];
        let to_glow = (glow.at - p) / glow.reach;
        let squared = dot(to_glow, to_glow);
        let window = saturate(1.0 - squared);
        let facing = saturate(dot(normal, to_glow) * inverseSqrt(squared + 1e-4) * 0.7 + 0.3);
        light += glow.color.rgb * (gain * window * window * facing / (1.0 + 14.0 * squared));
    }
    return light;
}

struct Surface {
    p: vec3f,
    normal: vec3f,
    // Without facets. Shadows are looked up along it.
    smooth_normal: vec3f,
    color: vec3f,
    glow: f32,
    daylight: f32,
    // How much light passes through, as through leaves.
    thin: f32,
}

// The colour that reaches the eye, and the surface's daylight for the water over it.
fn shade(surface: Surface, pixel: vec2f) -> vec4f {
    if FADES && (dither(pixel) < fade_band.x || dither(pixel) >= fade_band.y) {
        discard;
    }
    let up = up_at(surface.p);
    let rise = dot(frame.sun, up);
    let facing = dot(surface.normal, frame.key);
    let diffuse = mix(saturate(facing), 0.35 + 0.5 * abs(facing), surface.thin);
    let lifted = normalize(mix(surface.smooth_normal, frame.key, surface.thin * 0.6) + up * 0.01);
    let direct = key_light(rise) * diffuse * shadow(surface.p, lifted, surface.daylight, pixel);
    let cave = CAVE_LIGHT * (0.8 + 0.35 * dot(surface.normal, normalize(up + vec3f(0.5, 0.0, 0.3))));
    let inside = indoors(surface.p, surface.smooth_normal);
    let let_in = mix(vec3f(1.0), INDOOR_TINT * mix(INDOOR_LIGHT.x, INDOOR_LIGHT.y, daytime(rise)), inside);
    let from_above = sky_light(surface.normal, up, rise) * let_in + globe_moonlight(surface.normal, rise) * (1.0 - inside);
    let ambient = mix(cave, from_above, surface.daylight * surface.daylight);
    // An eye that is used to the day hardly sees a lamp.
    let dazzle = 1.0 - 0.75 * surface.daylight * daytime(rise) * (1.0 - inside);
    let lit = direct + ambient + local_light(surface.p, surface.normal, mix(1.0, INDOOR_LAMPS, inside)) * dazzle;
    let shine = GLOW * dazzle * (0.7 + 0.3 * abs(dot(surface.normal, normalize(surface.p))));
    let color = surface.color * (lit * (1.0 - 0.6 * surface.glow) + shine * surface.glow);
    return vec4f(through(air_between(surface.p, surface.daylight, inside), color), surface.daylight);
}

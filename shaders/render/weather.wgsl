// What weather does to the sky, the air and the ground. In clear weather nothing here changes a colour.

// The share of the sun that an overcast sky takes, and how much brighter the sky's own light is then.
const OVERCAST_SHADE = 0.9;
const OVERCAST_GLOW = 0.75;
// The metres above the eye over which fog thins by a factor of e.
const FOG_HEIGHT = 160.0;
const SNOW_COLOR = vec3f(0.86, 0.89, 0.94);
// How much darker soaked ground is.
const WET_SHADE = 0.4;

// Mirrors `TEXEL` in src/render/precipitation.rs.
const COVER_TEXEL = 0.16;

// Mirrors `WeatherUniforms` in src/render/weather.rs.
struct WeatherUniforms {
    // To the cover map, which is the layer of `sky_maps` after the sky's views.
    cover: mat4x4f,
    // How far the particles have moved, in metres, and then how much falls, from 0 to 1.
    rain_fallen: vec3f,
    rain: f32,
    snow_fallen: vec3f,
    snow: f32,
    // In metres a second.
    rain_velocity: vec3f,
    // From 0 to 1.
    overcast: f32,
    snow_velocity: vec3f,
    // The share of light that fog, rain and snow take in each metre.
    fog: f32,
    // As `frame.time`, but it runs faster in a stronger wind.
    wind_time: f32,
    // A factor on how far plants bend and how steep ripples are.
    sway: f32,
    has_sea: f32,
}

// A colour of the clear sky, under the clouds that bring rain or snow. `gain` is a factor on its brightness there.
fn dulled(color: vec3f, gain: f32) -> vec3f {
    if frame.weather.overcast <= 0.0 {
        return color;
    }
    let grey = vec3f(0.92, 1.0, 1.13) * luminance(color) * gain * (1.0 - 0.4 * frame.weather.rain);
    return mix(color, grey, 0.88 * frame.weather.overcast);
}

// The share of the sun's and the moon's light that gets through those clouds.
fn clearness() -> f32 {
    return 1.0 - OVERCAST_SHADE * frame.weather.overcast;
}

// The colour of fog in a direction, and the share that it hides of what lies `distance` metres away.
fn fog_along(direction: vec3f, distance: f32) -> vec4f {
    if frame.weather.fog <= 0.0 {
        return vec4f(0.0);
    }
    let rise = dot(frame.sun, frame.up);
    let climb = max(dot(direction, frame.up), 0.0) * distance / FOG_HEIGHT;
    let color = mix(horizon(rise, dot(direction, frame.sun) * 0.3 + 0.5), zenith(rise), 0.2);
    return vec4f(color, 1.0 - exp(-frame.weather.fog * distance * mean_density(0.0, climb)));
}

// The sky's colour in a direction, as seen through the fog.
fn fogged_sky(direction: vec3f, color: vec3f) -> vec3f {
    let fog = fog_along(direction, CLOUDS_END);
    return mix(color, fog.rgb, fog.a);
}

// From 0 to 1: how much of what falls reaches `p`, over a blur `spread` texels wide. Off the map it is `beyond`.
fn uncovered(p: vec3f, spread: f32, beyond: f32) -> f32 {
    let at = (frame.weather.cover * vec4f(p, 1.0)).xyz;
    let inside = ramp(1.0, 0.85, max(abs(at.x), abs(at.y))) * ramp(0.0, 0.0005, at.z);
    if inside <= 0.0 {
        return beyond;
    }
    let uv = at.xy * vec2f(0.5, -0.5) + 0.5;
    let step = spread / f32(textureDimensions(sky_maps).x);
    var seen = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        let offset = vec2f(vec2i(tap & 1, tap >> 1u)) - 0.5;
        seen += textureSampleCompareLevel(sky_maps, nearer, uv + offset * step, SKY_VIEWS, at.z);
    }
    return mix(beyond, seen / 4.0, inside);
}

// A surface that rain has darkened, or snow has dusted. `dry_land` is 0 under water that the cover map may not reach.
fn weathered(bare: Surface, dry_land: f32) -> Surface {
    var surface = bare;
    if frame.weather.rain + frame.weather.snow > 0.0 {
        let up = up_at(bare.p);
        let world = bare.p + frame.eye_wrapped;
        let altitude = select(frame.altitude + bare.p.y, length(frame.up * (frame.radius + frame.altitude) + bare.p) - frame.radius, frame.radius > 0.0);
        let ashore = dry_land * max(ramp(-0.6, 0.0, altitude), 1.0 - frame.weather.has_sea);
        let lifted = bare.p + (bare.smooth_normal * 1.5 + up * 0.5) * COVER_TEXEL;
        let reached = uncovered(lifted, 1.5, ashore * ramp(0.7, 1.0, bare.daylight)) * (1.0 - ramp(0.0, 0.2, bare.glow));
        let upward = dot(bare.normal, up);
        surface.color *= 1.0 - WET_SHADE * ramp(0.0, 0.6, frame.weather.rain) * reached * ramp(-0.3, 0.5, upward);
        // A light fall lies in patches, on the most level ground first. Far patches would sparkle, so they even out.
        let patches = (noise(world / 4.0).x - 0.5) * ramp(900.0, 200.0, length(bare.p)) + (noise(world * 2.0).y - 0.5) * 0.6 * ramp(90.0, 20.0, length(bare.p));
        let depth = sqrt(frame.weather.snow) * reached * ramp(0.3, 0.9, upward);
        surface.color = mix(surface.color, SNOW_COLOR, 0.92 * ramp(0.1, 0.85, depth * (1.0 + 0.8 * patches)));
    }
    return surface;
}

// Raindrops and snowflakes. Each is a quad that faces the eye, drawn out along its way. See src/render/precipitation.rs.

// Their widths, in metres.
const DROP_WIDTH = 0.007;
const FLAKE_WIDTH = 0.026;
// The seconds of its way that a particle is smeared over.
const DROP_BLUR = 0.04;
const FLAKE_BLUR = 0.012;

struct Particle {
    @builtin(position) clip: vec4f,
    @location(0) p: vec3f,
    // From -1 to 1 across the quad and along it.
    @location(1) corner: vec2f,
    // Its light, then its opacity in the middle.
    @location(2) @interpolate(flat) color: vec4f,
}

// Instance 0 is the rain, and 1 the snow. A particle has six vertices.
@vertex
fn particle_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) kind: u32) -> Particle {
    let is_snow = kind == 1u;
    let number = index / 6u;
    let seed = hash(vec3f(vec3u(number, number >> 5u, number >> 10u) & vec3u(31u, 31u, 255u)) * 17.31 + 3.7 + f32(kind));
    let own = hash(seed * 613.0);
    // Boxes of 8, 16, 32 and 64 m have as many each, so there are most where each is plain to see.
    let side = f32(8u << (number & 3u));
    let speed = floor(7.0 + 3.0 * own.x) / 8.0;
    var moved = select(frame.weather.rain_fallen, frame.weather.snow_fallen, is_snow) * speed;
    if is_snow {
        let flutter = sin(TAU * (fract(frame.time * vec3f(0.3125, 0.1875, 0.25)) + own.yzx));
        moved += flutter * 0.22;
    }
    let centre = (fract(seed + fract(moved / side) - fract(frame.eye_wrapped / side)) - 0.5) * side;
    let distance = length(centre);
    // One that passes the eye would fill the picture, and one at its box's side is about to jump to the other.
    var opacity = ramp(0.5, 1.4, distance) * ramp(0.5 * side, 0.38 * side, distance);
    if opacity <= 0.0 || dot(centre, frame.forward) < 0.3 * distance {
        return Particle(vec4f(0.0, 0.0, 0.0, 1.0), centre, vec2f(0.0), vec4f(0.0));
    }

    let true_width = select(DROP_WIDTH, FLAKE_WIDTH, is_snow) * (0.6 + 0.8 * own.y);
    // One that is thinner than a pixel would flicker, so it is wider and fainter.
    let width = max(true_width, 1.8 * frame.pixel * distance);
    opacity *= select(0.34, 0.9, is_snow) * pow(true_width / width, select(0.45, 0.6, is_snow));
    let smear = select(frame.weather.rain_velocity * DROP_BLUR, frame.weather.snow_velocity * FLAKE_BLUR, is_snow) * speed;
    let across = normalize(cross(centre, smear) + vec3f(1e-6, 0.0, 0.0));
    let along = smear + normalize(cross(across, centre)) * width;
    let bits = vec2u(0x32u, 0x2cu) >> vec2u(index % 6u);
    let corner = vec2f(bits & vec2u(1u)) * 2.0 - 1.0;
    let p = centre + 0.5 * (across * width * corner.x + along * corner.y);

    let rise = dot(frame.sun, frame.up);
    let daylit = sky_light(frame.up, frame.up, rise) + key_light(rise) * 0.5;
    let light = daylit * 1.35 + local_light(centre, -centre / distance, 1.0) * (1.0 - 0.75 * daytime(rise));
    return Particle(project * vec4f(p, 1.0), p, corner, vec4f(light, opacity * exp(-frame.weather.fog * distance)));
}

@fragment
fn particle_fragment(in: Particle) -> @location(0) vec4f {
    // All the texels round it must be open, or some would fall just inside a wall.
    let open = ramp(0.9, 1.0, uncovered(in.p, 1.0, 1.0 - frame.underground));
    return vec4f(in.color.rgb, in.color.a * open * ramp(1.0, 0.35, length(in.corner)));
}

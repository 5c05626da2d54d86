// Elementary functions, as src/field/math.rs has them. WGSL's own are too loose: its division can leave 12 / 3 under 4,
// and its sine holds only within one turn.

const LIMIT = 1e30;
const PI = 3.14159265358979;
const PI_REST = -8.742278e-8;

fn within(a: f32, limit: f32) -> f32 {
    return max(min(a, limit), -limit);
}

// `a·b + c` with the product exact, also on adapters whose `fma` rounds it. It suits sums that nearly cancel.
fn residual(a: f32, b: f32, c: f32) -> f32 {
    let high = bitcast<vec2f>(bitcast<vec2u>(vec2f(a, b)) & vec2u(0xfffff000u));
    let low = vec2f(a, b) - high;
    return fma(low.x, low.y, fma(low.x, high.y, fma(high.x, low.y, fma(high.x, high.y, c))));
}

fn divide(a: f32, b: f32) -> f32 {
    let rough = within(a / b, LIMIT);
    let refined = select(rough, rough + residual(-rough, b, a) / b, abs(rough) < LIMIT);
    return select(0.0, refined, abs(b) > 1.2e-38);
}

fn root(a: f32) -> f32 {
    let rough = sqrt(a);
    return select(0.0, rough + residual(-rough, rough, a) / (2.0 * rough), a > 1.2e-38);
}

// The sine of `x + phase·π`.
fn sine(angle: f32, phase: f32) -> f32 {
    let x = within(angle, 1e7);
    let half_turns = round(fma(x, 1.0 / PI, phase));
    let whole = half_turns - phase;
    let r = fma(whole, -PI_REST, residual(whole, -PI, x));
    let s = r * r;
    let series = fma(fma(fma(fma(fma(1.6059044e-10, s, -2.5052108e-8), s, 2.755732e-6), s, -1.984127e-4), s, 8.333334e-3), s, -0.16666666);
    let value = within(fma(s * r, series, r), 1.0);
    return select(value, -value, (i32(half_turns) & 1) == 1);
}

fn two_to_the(x: f32) -> f32 {
    let held = within(x, 120.0);
    let whole = round(held);
    let t = (held - whole) * 0.6931472;
    let series = fma(fma(fma(fma(fma(fma(fma(1.0 / 5040.0, t, 1.0 / 720.0), t, 1.0 / 120.0), t, 1.0 / 24.0), t, 1.0 / 6.0), t, 0.5), t, 1.0), t, 1.0);
    return select(0.0, series * bitcast<f32>((i32(whole) + 127) << 23u), x > -120.0);
}

fn log_two(x: f32) -> f32 {
    let bits = bitcast<i32>(x);
    let exponent = (bits - 0x3f3504f3) >> 23u;
    let mantissa = bitcast<f32>(bits - (exponent << 23u));
    let s = divide(mantissa - 1.0, mantissa + 1.0);
    let t = s * s;
    return fma(s * fma(fma(fma(fma(1.0 / 9.0, t, 1.0 / 7.0), t, 0.2), t, 1.0 / 3.0), t, 1.0), 2.88539, f32(exponent));
}

fn power(a: f32, b: f32) -> f32 {
    let size = two_to_the(b * log_two(abs(a)));
    let odd = floor(b * 0.5) != b * 0.5;
    return select(0.0, select(size, -size, a < 0.0 && odd), a > 0.0 || (a < 0.0 && floor(b) == b) || b == 0.0);
}

// It takes the sign of `b`.
fn remainder(dividend: f32, b: f32) -> f32 {
    let a = select(dividend, -dividend, b < 0.0);
    let size = abs(b);
    let first = residual(-floor(divide(a, size)), size, a);
    let rest = select(first, first + size, first < 0.0);
    return select(0.0, select(rest, -rest, b < 0.0), rest >= 0.0 && rest <= size);
}

// The angle of the vector (x, y).
fn angle_of(y: f32, x: f32) -> f32 {
    let ratio = divide(min(abs(x), abs(y)), max(abs(x), abs(y)));
    let wide = ratio > 0.41421357;
    let t = select(ratio, divide(ratio - 1.0, ratio + 1.0), wide);
    let s = t * t;
    var angle = t * fma(fma(fma(fma(fma(fma(fma(-1.0 / 15.0, s, 1.0 / 13.0), s, -1.0 / 11.0), s, 1.0 / 9.0), s, -1.0 / 7.0), s, 0.2), s, -1.0 / 3.0), s, 1.0);
    angle = select(angle, angle + PI / 4.0, wide);
    angle = select(angle, PI / 2.0 - angle, abs(y) > abs(x));
    angle = select(angle, PI - angle, x < 0.0);
    return select(angle, -angle, y < 0.0);
}

// Moves a coordinate's local part by `offset`, rounded to whole steps: the sectors crossed, and the new local part.
fn shift(local: f32, metres: f32) -> vec2f {
    let offset = round(within(metres, 2e9) * 2048.0) / 2048.0;
    let sectors = floor(offset / 1024.0);
    let moved = local + (offset - sectors * 1024.0);
    let carry = floor(moved / 1024.0);
    return vec2f(sectors + carry, moved - carry * 1024.0);
}

//! What fields, vecs and samplers give.

use super::*;

#[test]
fn methods_give_the_same_for_fields_and_numbers() {
    for (formula, expected) in [
        ("2 * x - 1 / x + -x", 3.75),
        ("(-x) % 3 + x ^ 2 + x // 3", 19.0),
        ("(-x):abs():sqrt() + (x / 3):floor()", 3.0),
        ("(x:sin() * 10):floor() + (x:cos() * 100):floor() + x:exp():floor()", -20.0),
        ("x:clamp(0, 3) + x:remap(0, 2, 10, 20)", 33.0),
        ("x:curve { { 0, 1 }, { 8, 5 } } + x:curve { { 9, 7 } }", 10.0),
        ("(x + 1):terrace(2, 0) + (x + 0.5):terrace(2, 1)", 9.0),
        ("x:min(3) + x:max(5)", 8.0),
        ("x:above(4, 2) + x:below(9) + x:between(5, 6) + x:between(3, 5)", 2.5),
        ("loam.mix(10, 20, x / 8)", 15.0),
        ("(-x):sqrt()", 0.0),
    ] {
        let world = blueprint(&format!(
            "local function f(x) return {formula} end loam.field('f', f(loam.x)) assert(f(4) == {expected}, f(4))"
        ));
        assert_eq!(sample(&world, "f", [4.0, 0.0, 0.0]), expected, "{formula}");
    }
}

#[test]
fn fields_read_the_position() {
    for (formula, expected) in [
        ("loam.x + 10 * loam.y + 100 * loam.z + 1000 * loam.altitude + loam.latitude + loam.longitude", 2324.0),
        ("loam.x / 0 + loam.x % 0 + 0 / 0", 0.0),
        ("(loam.x * loam.y):warp { x = loam.z, y = 1 }", 21.0),
        ("(loam.x * loam.x):coarse { 8.0, 1, 1 }", 32.0),
        ("loam.x:steepness()", 45.0),
        ("(loam.x - 30):contour_distance()", 26.0),
        ("loam.image { width = 2, height = 1, values = { 0, 1 }, size = 16, range = { 0, 100 } }", 75.0),
    ] {
        let found = sample(&blueprint(&format!("loam.field('f', {formula})")), "f", [4.0, 2.0, 3.0]);
        assert!((found - expected).abs() < 0.01, "{formula} is {found}");
    }
}

#[test]
fn sites_describe_the_nearest() {
    let world = blueprint(
        "local s = loam.sites('s', { spacing = 40 })
        loam.field('error', (s.dx ^ 2 + s.dz ^ 2):sqrt() - s.distance + (s:at(loam.x) + s.dx - loam.x):abs())
        loam.field('random', s.random)",
    );
    assert!(sample(&world, "error", [17.0, 0.0, -60.0]).abs() < 0.01);
    assert!((0.0..=1.0).contains(&sample(&world, "random", [17.0, 0.0, -60.0])));
}

#[test]
fn a_noise_follows_the_seed_and_its_bare_name() {
    let value = |owner, name, seed| {
        let text = format!("loam.field('f', loam.noise2('{name}', {{ scale = 10, octaves = 8 / 2 }}))");
        sample(&loaded(&Request { seed, ..mods(&[(owner, &text)]) }).blueprint, "f", [3.0, 0.0, 4.0])
    };
    assert_eq!(value("a", "n", 1), value("b", "n", 1));
    assert_ne!(value("a", "n", 1), value("a", "m", 1));
    assert_ne!(value("a", "n", 1), value("a", "n", 2));
}

#[test]
fn samplers_span_their_range() {
    let text = "
        for _, kind in ipairs { 'simplex', 'perlin', 'value', 'cellular' } do
          local f, low, high = loam.sampler { kind = kind, seed = 3 }, 0, 0
          for i = 1, 2000 do low, high = math.min(low, f(i * 1.1, i % 7, i * 0.3)), math.max(high, f(i * 1.1, i % 7, i * 0.3)) end
          assert(low >= -1 and low < -0.6 and high > 0.6 and high <= 1, kind .. low .. ' ' .. high)
          assert(f(1e300, -1e300) and f(1.5, 2) == loam.sampler { kind = kind, seed = 3.0 }(1.5, 2, 0))
          print(f(1.5) ~= loam.sampler { kind = kind, octaves = 16 }(1.5))
        end";
    assert_eq!(printed(&Request::from_text(text)), ["true"; 4]);
}

#[test]
fn vecs_do_arithmetic() {
    let text = "local v = loam.vec(3, 0, 4)
        print(v + { 1, 1, 1 }, 2 * v - v / 2, -v * v, v:length(), v:normalized().z, v:dot(v), v:cross { 0, 1, 0 })
        v.y = 7 print(v[2], v == loam.vec(3, 7, 4), table.unpack(v))";
    let expected = ["(4, 1, 5)\t(4.5, 0, 6)\t(-9, -0, -16)\t5.0\t0.8\t25.0\t(-4, 0, 3)", "7.0\ttrue\t3.0\t7.0\t4.0"];
    assert_eq!(printed(&Request::from_text(text)), expected);
}

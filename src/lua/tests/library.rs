//! What replaces parts of Lua's library does as the original did, but in a fixed order.

use super::*;
use fastrand::Rng;

/// Asserts that some Lua gives the same text here as in an untouched state.
#[track_caller]
fn assert_as_in_plain_lua(body: &str) {
    let text = format!(
        "local lines = {{}}
        local function show(ok, ...)
          local values = table.pack(...)
          for i = 1, values.n do values[i] = tostring(values[i]) end
          lines[#lines + 1] = ok and table.concat(values, '|') or values[1]:match('unfinished capture') or 'error'
        end
        {body}\n"
    );
    let expected: Vec<String> = mlua::Lua::new().load(format!("{text} return lines")).eval().unwrap();
    let found = printed(&Request::from_text(&format!("{text} for _, line in ipairs(lines) do print(line) end")));
    assert_eq!(found.len(), expected.len());
    for ((found, expected), line) in found.iter().zip(&expected).zip(body.lines()) {
        // The C library's `gsub` lets this fault in a pattern pass, as long as it needs no such capture.
        let is_stricter = found == "unfinished capture" && line.contains("gsub");
        assert!(found == expected || is_stricter, "{line} gave {found}, not {expected}");
    }
}

#[test]
fn patterns_match_as_those_of_the_c_library() {
    let pieces = "a b . %a %d %s %W %. [ab] [^a] [a-c1] []a] [%d-] * + - ? * + ( ) ( ) () ^ $ %1 %b() %f[%a] % [ 1";
    let pieces: Vec<_> = pieces.split(' ').collect();
    let mut random = Rng::with_seed(1);
    let mut body = "".to_owned();
    for _ in 0..4000 {
        let pattern: String = (0..random.usize(..6)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let text: String = (0..random.usize(..9))
            .map(|_| random.choice("aaabbc1 .()]-".chars().collect::<Vec<_>>()).unwrap())
            .collect();
        let from = random.i32(-4..6);
        let both = format!("'{text}', '{pattern}'");
        body += &match random.u8(..6) {
            0 => format!("show(pcall(string.find, {both}, {from}, {}))\n", random.bool()),
            1 => format!("show(pcall(string.match, {both}, {from}))\n"),
            2 => format!("show(pcall(string.gsub, {both}, '<%0%1%%>'))\n"),
            3 => format!("show(pcall(string.gsub, {both}, {{ a = 1, b = false }}, {from}))\n"),
            4 => format!("show(pcall(string.gsub, {both}, function(...) return select('#', ...) end))\n"),
            _ => format!(
                "show(pcall(function() local s = '' for a, b in string.gmatch({both}, {from}) do s = s .. a .. ',' .. tostring(b) end return s end))\n"
            ),
        };
    }
    assert_as_in_plain_lua(&body);
}

#[test]
fn lists_change_as_with_the_c_library() {
    let mut body = String::new();
    for list in ["{}", "{ 3 }", "{ 3, 1, 4, 1, 5 }"] {
        let mut calls = vec!["insert(t, 9)".to_owned(), "remove(t)".into(), "sort(t)".into(), "insert(t)".into()];
        for at in -1..8 {
            calls.extend([format!("insert(t, {at}, 9)"), format!("remove(t, {at})"), format!("concat(t, '-', {at})")]);
            calls.extend([format!("move(t, 2, 4, {at}) == t"), format!("insert(t, {at}.5, 9)")]);
        }
        for call in calls {
            body += &format!(
                "show(pcall(function() local t = {list} local r = table.{call} return r, table.unpack(t, -1, 9) end))\n"
            );
        }
    }
    assert_as_in_plain_lua(&body);
}

#[test]
fn errors_and_coroutines_work_as_usual() {
    assert_as_in_plain_lua(
        "show(true, select(2, pcall(error, { code = 7 })).code, pcall(math.max, 1, 2))
        show(true, xpcall(error, function(e) return e .. '!' end, 'x', 0))
        local f = coroutine.wrap(function(a) return pcall(function() return coroutine.yield(a + 1) end) end) show(true, f(1), f(5))
        local c = coroutine.create(function() error('x', 0) end) show(true, select(2, coroutine.resume(c)), coroutine.status(c))
        show(true, ('ab'):rep(2, '-'), math.log(8, 2), math.atan(0, -1) == math.pi)",
    );
    let caught = printed(&Request::from_text(
        "\nlocal _, why = pcall(loam.layer, 'a', {}) print(why:sub(1, 30))\nloam.layer('a', { height = 1 })",
    ));
    assert_eq!(caught, ["test.lua:2: `loam.layer` needs"]);
}

#[test]
fn added_string_methods_and_hidden_metatables_work_as_usual() {
    assert_as_in_plain_lua(
        "function string.shout(s) return s:upper() .. '!' end show(true, ('a'):shout(), ('a').absent, ('a')[1])
        show(true, coroutine.wrap(function() return ('b'):shout() end)(), (('xy'):gsub('.', function(c) return c:shout() end)))
        string.shout = nil show(pcall(function() return ('a'):shout() end))
        local function own() return next, { 7 } end show(true, select(2, pairs(setmetatable({}, { __pairs = own, __metatable = 'no' })))[1])
        show(true, select(2, pairs(setmetatable({}, { __pairs = own, __metatable = false })))[1])
        show(true, select(2, pairs(setmetatable({ 1 }, { __metatable = { __pairs = own } })))[1])",
    );
}

#[test]
fn a_string_method_stays_in_its_mod_and_says_so() {
    let adds = ("loud", "function string.shout(s) return s .. '!' end");
    let own = mods(&[adds, ("soft", "function string.shout(s) return s .. '.' end print(('a'):shout())")]);
    assert_eq!(printed(&own), ["a."]);
    let borrowed = refusal(&mods(&[adds, ("soft", "print(('a'):shout())")]));
    assert_says(&borrowed, &["soft.lua:1", "only in the mod that adds it"]);
    let by_metatable = refusal(&Request::from_text("getmetatable('').__index.shout = print"));
    assert_says(&by_metatable, &["test.lua:1", "function string.name"]);
}

#[test]
fn pairs_and_next_have_one_order() {
    let text = "
        local t = { 'x', 'y', pear = 1, apple = 1, [2.5] = 1, [-1] = 1, [true] = 1, [false] = 1, fig = 1 }
        local a, b, c = {}, {}, {}
        for key in pairs(t) do a[#a + 1] = tostring(key) end
        for key in next, t do b[#b + 1] = tostring(key) t[key] = nil next(t) end
        for key in pairs { [{ 3 }] = 1, [{ 1 }] = 1, [{ 2 }] = 1 } do c[#c + 1] = key[1] end
        print(table.concat(a, ' ')) print(table.concat(b, ' ')) print(table.concat(c), next(t))";
    let order = "-1 1 2 2.5 apple fig pear false true";
    assert_eq!(printed(&Request::from_text(text)), [order, order, "123\tnil"]);
}

#[test]
fn sorting_is_stable() {
    let text = "
        local t = {}
        for i = 1, 1000 do t[i] = { rank = math.random(10), i = i } end
        table.sort(t, function(a, b) return a.rank < b.rank end)
        for i = 2, #t do assert(t[i - 1].rank * 1e4 + t[i - 1].i < t[i].rank * 1e4 + t[i].i) end
        print(#t)";
    assert_eq!(printed(&Request::from_text(text)), ["1000"]);
}

#[test]
fn random_numbers_follow_the_seed_and_no_other_mod() {
    let draw = "print(math.random(1e9), loam.seed)";
    let alone = printed(&mods(&[("a", draw)]));
    assert_eq!(printed(&mods(&[("b", "math.randomseed(5) math.random()"), ("a", draw)])), alone);
    assert_eq!(printed(&mods(&[("a", &format!("math.random() math.randomseed() {draw}"))])), alone);
    let other = printed(&Request { seed: 2, ..mods(&[("a", draw)]) });
    assert!(other[0].ends_with("\t2") && other[0][..6] != alone[0][..6]);
}

#[test]
fn random_numbers_keep_their_sequence_and_every_bit_of_a_seed() {
    let first = |seeds: [&str; 2]| {
        let draws = seeds.map(|seed| format!("math.randomseed({seed}) print(math.random(0))"));
        printed(&Request::from_text(&draws.join("\n")))
    };
    for seeds in [["1 << 60", "(1 << 60) + 1"], ["0.25", "0.75"], ["1e30", "1e31"], ["1, 2", "1, 3"]] {
        assert_ne!(first(seeds)[0], first(seeds)[1], "{seeds:?}");
    }
    assert_eq!(first(["7", "loam.seed"]), first(["7.0", ""]));
    // Another release of Lua may draw otherwise, which would change worlds.
    let drawn = "print(math.random(), math.random(1000), math.random(-5, 5), math.random(0))";
    assert_eq!(printed(&Request::from_text(drawn)), ["0.81558781554723\t488\t-4\t9198441137422714871"]);
}

#[test]
fn powers_have_the_same_bits_on_every_system() {
    let mut random = Rng::with_seed(1);
    let pairs: Vec<_> = (0..300).map(|_| (random.f64() * 100.0, random.f64() * 20.0 - 10.0)).collect();
    let lines = pairs.iter().map(|(a, b)| {
        let power = libm::pow(*a, *b);
        let square = libm::pow(*a, 2.0);
        format!("a, b = {a}, {b} print({a} ^ {b} == {power:e}, a ^ b == {power:e}, '{a}' ^ b == a ^ '{b}', a ^ 2 == {square})")
    });
    let text = lines.collect::<Vec<_>>().join("\n");
    assert_eq!(printed(&Request::from_text(&text)), ["true\ttrue\ttrue\ttrue"; 300]);
}

#[test]
fn powers_mean_what_they_do_in_plain_lua() {
    assert_as_in_plain_lua(
        "show(true, 2 ^ 3 ^ 2, -2 ^ 4, 2 ^ -3, 2 ^ -1 ^ 3, 2 ^ 2 ^ 3, 3 * 2 ^ 3 + 1, '2' ^ '0x3', 2 ^ 3 .. '', 0 ^ 0)
        local function two() return 2, 5 end show(true, two() ^ 3, 3 ^ two(), ({ 4 })[1] ^ 0.5, select('#', ...))
        local t = setmetatable({}, { __pow = function(a, b) return type(a) .. type(b) end }) show(true, t ^ 3, 3 ^ t, '3' ^ t, t ^ t)
        show(pcall(function() return nil ^ 3 end))
        show(pcall(function() return 3 ^ 'a' end))
        show(pcall(function() local _ENV = {} return 2 ^ 5 end))",
    );
    let world = blueprint("loam.field('f', loam.x ^ 3 + 2 ^ loam.z)");
    assert!((sample(&world, "f", [2.0, 0.0, 4.0]) - 24.0).abs() < 1e-4);
    for mistake in ["nil ^ 3", "3 ^ {}", "loam.x ^ true", "3 ^ 3 ^"] {
        let report = refusal(&Request::from_text(&format!("local _ = 2 ^ 5\nlocal _ = {mistake}")));
        assert!(report.to_string().starts_with("test.lua:2: ") && !report.render(false).contains("__loam"), "{report}");
    }
    assert_eq!(
        printed(&Request::from_text("print(select(2, pcall(function() local _ = 2 ^ ({}).size end)))")),
        ["test.lua:1: attempt to perform arithmetic on a nil value (the exponent of `^`)"]
    );
}

#[test]
fn only_ascii_letters_change_case() {
    assert_eq!(
        printed(&Request::from_text("print(('aÉé'):upper(), string.lower('IÉ'), string.upper(1))")),
        ["AÉé\tiÉ\t1"]
    );
}

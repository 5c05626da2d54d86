//! Each mistake names its file, its line and its fix.

use super::*;

#[track_caller]
fn check(cases: &[(&str, &[&str])]) {
    for (line, parts) in cases {
        let report = refusal(&Request::from_text(&format!("local hills = loam.noise2('hills')\n{line}\n")));
        assert_eq!(report.place.as_ref().map(ToString::to_string).as_deref(), Some("test.lua:2"), "{line}: {report}");
        assert_says(&report, parts);
    }
}

#[test]
fn what_is_unknown_suggests_the_nearest() {
    check(&[
        ("loam.noise2('a', { ocatves = 3 })", &["no key `ocatves`", "did you mean `octaves`?"]),
        ("loam.noise2('a', { frequency = 3 })", &["did you mean `scale`?"]),
        ("loam.world { sky = { huor = 3 } }", &["`sky` in `loam.world` has no key `huor`", "`hour`?"]),
        ("loam.layer('a', { hills })", &["named keys", "`height`"]),
        ("loam.noise2('a', { kind = 'perlim' })", &["did you mean `perlin`?"]),
        ("loam.paint('a', { material = 'ston' })", &["no material called `ston`", "`base:stone`?"]),
        ("loam.get('hills')", &["no field called `hills`", "is a noise"]),
        ("loam.get('grund')", &["`ground`?"]),
        ("loam.nosie2('a')", &["`loam` has no `nosie2`", "`noise2`?"]),
        ("hills:clmap(0, 1)", &["a field has no `clmap`", "`clamp`?"]),
        ("local _ = hils * 2", &["unknown global `hils`", "`hills`?"]),
        ("laom.world {}", &["`loam`?"]),
        ("noise2('a')", &["`loam.noise2`?"]),
        ("require 'loam.tres'", &["`loam.trees`?"]),
        ("require 'trees'", &["require \"loam.trees\""]),
        ("loam.override('layr', 'a', {})", &["`layer`?"]),
        ("loam.override('material', 'stone', { colour = '#fff' })", &["`color`?"]),
    ]);
}

#[test]
fn wrong_types_and_values_say_what_is_wanted() {
    check(&[
        ("loam.noise2('a', { scale = '300' })", &["`scale` in `loam.noise2` must be a number", "without quotes"]),
        ("loam.noise2('a', { scale = 0 / 0 })", &["from 0.01"]),
        ("loam.noise2('a', { octaves = 17 })", &["from 1 to 16, not 17"]),
        ("loam.noise2('a', { octaves = 2.5 })", &["whole number"]),
        ("loam.noise2('a', { output = 'edge' })", &["cellular"]),
        ("loam.noise2 { scale = 3 }", &["begin with a name"]),
        ("loam.noise2('a', 300)", &["must be a table"]),
        ("loam.material('a', { color = 'red' })", &["#rrggbb"]),
        ("loam.material('a:b', {})", &["loam.override"]),
        ("loam.paint('a', { material = 'stone', depth = { 4, 0 } })", &["lower end first"]),
        ("loam.paint('a', { material = 'stone', depth = 4 })", &["{low, high}"]),
        ("loam.paint('a', {})", &["needs the key `material`"]),
        ("loam.layer('a', { height = 1, carve = 1 })", &["cannot stand beside"]),
        ("loam.layer('a', { height = 1, material = 'stone' })", &["only with `fill`"]),
        ("loam.layer('a', { reshape = function(h) local _ = h end })", &["`return`"]),
        ("loam.layer('a', { height = 1, where = hills == 1 })", &["do not work on fields"]),
        ("loam.world { radius = 5 }", &["from 32 to 6371000"]),
        ("loam.scatter('a', { model = 'lantern', spacing = 0.05 })", &["from 0.1"]),
        ("loam.setting('a', { default = 9, max = 5 })", &["up to 5"]),
        ("loam.water('a', { bottom = -100001 })", &["from -100000"]),
        ("loam.material('a\\u{202e}')", &["no control characters"]),
        ("string.upper()", &["#1 (string expected, got nil)"]),
        ("string.find('a', 'a', {})", &["#3 (a whole number expected, got table)"]),
        ("hills:coarse(3)", &["power of two"]),
        ("hills:curve { { 1, 0 }, { 0, 1 } }", &["rising"]),
        ("hills:min(1, 2, 3)", &["too many arguments"]),
        ("local _ = hills + nil", &["`+`", "nil"]),
        ("hills.above(0.5, 0.1)", &["with a colon"]),
        ("loam:layer('a', { height = 1 })", &["with a dot"]),
        ("local function f() return hills:clamp(1, 0) end f()", &["lower end first"]),
        ("require('loam.animals').villager { hat = 'top' }", &["`hat` must be", "`top`"]),
        ("loam.model('a', { parts = { { shape = 'box', pivot = { 0, 1, 0 } } } })", &["`pivot`", "`limb`"]),
        ("require('loam.trees').oak { hieght = 3 }", &["hieght"]),
        ("error({ message = 'mine' })", &["mine"]),
        ("loam.world { radius = 50 ground = false }", &["missing comma"]),
        ("local vallée = 1", &["only ASCII"]),
        ("local a =\u{a0}1", &["invisible character"]),
        ("for i = 1, 65 do loam.river('r' .. i) end", &["at most 64"]),
        ("if 1 != 2 then end", &["`~=`"]),
    ]);
}

#[test]
fn fields_are_not_numbers() {
    check(&[
        ("local _ = hills < 3", &[":below("]),
        ("local _ = 3 <= hills", &[":below("]),
        ("math.sin(hills)", &["f:sin()"]),
        ("math.floor(hills)", &["f:floor()"]),
        ("math.max(hills, 0)", &["f:max("]),
        ("loam.layer('a', { height = loam.y })", &["`height` needs a surface field", "3D", "`density`"]),
        ("loam.field('a', loam.noise3('b'):steepness())", &["`steepness` needs a surface field"]),
        ("loam.river('a', { where = loam.noise3('b') })", &["`where` needs a surface field"]),
    ]);
    let distant = "loam.field('crags', loam.noise3('crags'))\n\nloam.layer('a', { height = 2 * loam.get('crags') })";
    assert_says(&refusal(&Request::from_text(distant)), &["test.lua:3", "test.lua:1", "altitude comes in here"]);
}

#[test]
fn a_key_in_a_long_call_is_blamed_on_its_own_line() {
    let report = refusal(&Request::from_text("loam.paint('a', {\n  material = 'stone',\n  slpoe = { 0, 1 },\n})"));
    assert_says(&report, &["test.lua:3", "test.lua:1"]);
}

#[test]
fn a_tail_call_keeps_its_line() {
    let text = "local function inner()\n  return loam.noise2('a', { scale = -1 })\nend\nlocal function outer() return inner() end\nreturn outer()";
    assert_eq!(refusal(&Request::from_text(text)).place.unwrap().line, 2);
}

#[test]
fn a_cycle_lists_each_file_and_line() {
    let first = "loam.layer('other', { height = 1 })\nloam.field('a', loam.get('b') + 1)";
    let report = refusal(&mods(&[("one", first), ("two", "local a = loam.get('a')\nloam.field('b', a * 2)")]));
    assert_says(&report, &["cycle", "one.lua:2", "two.lua:1", "two.lua:2", "one:a", "two:b"]);
    check(&[
        ("loam.layer('a', { height = loam.ground })\nloam.layer('b', { height = 1 })", &["cycle", "reshape"]),
        ("loam.layer('a', { carve = loam.depth })", &["cycle"]),
        ("loam.river('a', { where = loam.slope:steepness() })", &["cycle"]),
        ("loam.water('a', { level = 3, where = loam.density })", &["cycle"]),
        (
            "loam.layer('a', { height = 1, after = 'b' })\nloam.layer('b', { height = 1, after = 'a' })",
            &["cycle", ":3"],
        ),
    ]);
}

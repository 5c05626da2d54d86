//! Names, overrides, removals and settings, across mods.

use super::*;
use crate::blueprint::{Effect, Kind};

fn ground(texts: &[(&str, &str)]) -> f32 {
    sample(&world_of(texts), "ground", [0.0; 3])
}

#[test]
fn a_bare_name_is_the_mods_own_or_else_the_only_match() {
    let one = ("one", "loam.field('f', 1)");
    let two = ("two", "loam.field('f', 2)");
    let user = "loam.layer('a', { height = loam.get('f') })";
    assert_eq!(ground(&[("user", user), two]), 2.0);
    assert_eq!(ground(&[one, two, ("user", &format!("{user} loam.field('f', 3)"))]), 3.0);
    assert_eq!(ground(&[one, two, ("user", &user.replace("'f'", "'one:f'"))]), 1.0);
    assert_says(&refusal(&mods(&[one, two, ("user", user)])), &["user.lua:1", "`one:f` or `two:f`"]);
}

#[test]
fn base_matches_last_and_is_never_the_default() {
    let world = world_of(&[
        ("a", "loam.material('clay') loam.material('stone')"),
        ("b", "loam.paint('p', { material = 'stone' })"),
    ]);
    assert_eq!(world.materials[0].name, "a:clay");
    assert_eq!(world.graph.as_constant(world.paint), world.material("a:stone").map(|id| f32::from(id.0)));
    assert_eq!(blueprint("").materials[0].name, "loam:grey");
}

#[test]
fn a_name_is_defined_once_for_each_kind() {
    blueprint(
        "loam.field('a', loam.noise2('a') + loam.noise3('a')) loam.layer('a', { height = 1 }) loam.material('a')",
    );
    for twice in [
        "loam.material('a')\nloam.material('a')",
        "loam.field('a', 1)\nloam.river('a')",
        "loam.path('a')\nloam.river('a')",
    ] {
        assert_says(&refusal(&Request::from_text(twice)), &["test.lua:2", "test.lua:1", "defined twice"]);
    }
}

#[test]
fn overrides_replace_keys_in_order_whichever_mod_loads_first() {
    let land = ("land", "local spec = { height = 10, where = 0.5 } loam.layer('a', spec) spec.where = 0");
    let with = |change: &str| ground(&[("addon", &format!("loam.override('layer', 'a', {change})")), land]);
    assert_eq!(with("{ height = 20 }"), 10.0);
    assert_eq!(with("{ where = false }"), 10.0);
    assert_eq!(with("function(old) return { height = old.height * 3 } end"), 15.0);
    assert_eq!(with("function(old) old.where = nil end"), 10.0);
    assert_eq!(with("{ reshape = function(h) return h - 8 end }"), -4.0);
    assert_eq!(
        with("{ height = 2 }) loam.override('layer', 'land:a', function(old) return { height = old.height + 4 } end"),
        3.0
    );
}

#[test]
fn names_in_an_override_belong_to_the_mod_that_wrote_them() {
    let land = ("land", "loam.material('rock') loam.material('turf') loam.paint('p', { material = 'turf' })");
    for (change, painted) in [("{ material = 'turf' }", "addon:turf"), ("function(old) return old end", "land:turf")] {
        let world =
            world_of(&[land, ("addon", &format!("loam.material('turf') loam.override('paint', 'p', {change})"))]);
        assert_eq!(world.materials[world.graph.as_constant(world.paint).unwrap() as usize].name, painted);
    }
}

#[test]
fn every_use_sees_an_overridden_field() {
    let land = ("land", "local f = loam.field('f', 5) loam.layer('a', { height = f + loam.get('f') })");
    assert_eq!(ground(&[land, ("addon", "loam.override('field', 'f', function(old) return old + 1 end)")]), 12.0);
}

#[test]
fn what_is_in_use_cannot_be_removed() {
    let land = "local b = loam.biome('b')\nloam.layer('a', { height = 5 * b })\nloam.path('p', { material = 'stone' })";
    let removing = |what: &str| mods(&[("land", land), ("addon", &format!("loam.remove({what})"))]);
    assert_says(&refusal(&removing("'biome', 'b'")), &["land.lua:1", "addon.lua:1", "still in use"]);
    assert_says(&refusal(&removing("'material', 'stone'")), &["land.lua:3", "addon.lua:1", "still in use"]);
    assert_says(&refusal(&removing("'noise', 'b'")), &["cannot be overridden or removed"]);
    let bare = loaded(&removing("'biome', 'b') loam.remove('layer', 'a') loam.remove('path', 'p'")).blueprint;
    assert!(bare.biomes.is_empty() && bare.field("p").is_err() && sample(&bare, "ground", [0.0; 3]) == 0.0);
}

#[test]
fn changing_one_definition_moves_nothing_unrelated() {
    let kept = "loam.field('f', loam.noise2('n') + loam.sites('s', { spacing = 50 }).distance + loam.path('p'))";
    let print = |texts: &[(&str, &str)]| {
        let world = world_of(texts);
        world.graph.fingerprint(world.field("f").unwrap())
    };
    let busy = format!("loam.layer('a', {{ height = loam.noise2('m') }}) loam.sites('t', {{ spacing = 9 }}) {kept}");
    assert_eq!(print(&[("land", kept)]), print(&[("copy", &busy), ("addon", "loam.remove('layer', 'a')")]));
}

#[test]
fn a_moved_definition_follows_its_anchor() {
    let world = blueprint(
        "for _, layer in ipairs { { 'a', after = 'b' }, { 'b', after = 'd' }, { 'c' }, { 'd' }, { 'e', before = 'c' }, { 'f' } } do
          loam.layer(layer[1], { height = 1, before = layer.before, after = layer.after })
        end",
    );
    let layers = world.outline.iter().filter(|definition| definition.kind == Kind::Layer);
    assert_eq!(layers.map(|layer| &layer.name[5..]).collect::<String>(), "ecdbaf");
}

#[test]
fn muted_definitions_have_no_effect() {
    let request = Request::from_text("for _, h in ipairs { 1, 2, 4 } do loam.layer('h' .. h, { height = h }) end");
    let two = std::collections::BTreeSet::from([(Kind::Layer, "test:h2".to_owned())]);
    let muted = loaded(&Request { muted: two.clone(), ..request.clone() }).blueprint;
    let definition = muted.definition(Kind::Layer, "h2", "").unwrap();
    assert_eq!((sample(&muted, "ground", [0.0; 3]), definition.muted, definition.effect), (5.0, true, Effect::None));
    assert_eq!(sample(&loaded(&Request { solo: two, ..request }).blueprint, "ground", [0.0; 3]), 2.0);
}

#[test]
fn settings_take_typed_values() {
    let text = "print(loam.setting('n', { default = 4, min = 0, max = 9 }), loam.setting('b', { default = true }),
        loam.setting('c', { choices = { 'x', 'y' } }))";
    let pairs = |pairs: &[(&str, &str)]| pairs.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    let set = |values| Request { set: pairs(values), ..Request::from_text(text) };
    assert_eq!(printed(&set(&[])), ["4\ttrue\tx"]);
    assert_eq!(printed(&set(&[("n", "1"), ("test:n", "2.5"), ("b", "false"), ("c", "y")])), ["2.5\tfalse\ty"]);
    assert_says(&refusal(&set(&[("n", "10")])), &["--set n=10", "from 0 to 9"]);
    assert_says(&refusal(&set(&[("n", "nan")])), &["from 0 to 9"]);
    assert_says(&refusal(&set(&[("c", "z")])), &["`x` or `y`"]);
    assert_says(&refusal(&set(&[("nn", "1")])), &["--set nn=1", "`test:n`?"]);
    let remembered = pairs(&[("test:n", "10"), ("test:b", "false"), ("test:c", "x"), ("gone:a", "1")]);
    assert_eq!(printed(&Request { remembered, ..set(&[("c", "y")]) }), ["4\tfalse\ty"]);
}

#[test]
fn a_noise_that_nothing_takes_is_a_warning() {
    let text = "local a = loam.noise2('a')\nlocal _ = a + loam.noise2('b')\nloam.layer('l', { height = a * 2 }) loam.remove('layer', 'l')";
    let warnings: Vec<_> = load(&Request::from_text(text)).warnings.iter().map(ToString::to_string).collect();
    assert_eq!(warnings, ["test.lua:2: nothing uses the noise `test:b`"]);
}

//! Random mods over the whole API, and mutated files, end in a world or a clear error.
//!
//! `LOAM_FUZZ=100` runs a hundred times as many, and `LOAM_FUZZ_FROM` is the first seed.

use super::playing::Session;
use super::*;
use crate::grid::ChunkKey;
use crate::lua::manual::{Member, Signature, manual};
use crate::terrain::Terrain;
use fastrand::Rng;

const ODD_VALUES: [&str; 20] = [
    "nil",
    "true",
    "0",
    "-1",
    "0/0",
    "math.huge",
    "-math.huge",
    "1e300",
    "1e-300",
    "math.mininteger",
    "''",
    "'\\27\\0\\255'",
    "'a:b:c'",
    "{}",
    "{ {} }",
    "{ 1, 2, 3 }",
    "print",
    "_G",
    "loam.y",
    "loam.slope",
];
const NUMBERS: [&str; 14] = ["0.1", "0.5", "0.5", "1", "1", "1", "2", "4", "8", "32", "50", "200", "1000", "1e5"];

fn rounds(quick: u64) -> std::ops::Range<u64> {
    let number = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().expect("a whole number"));
    let first = number("LOAM_FUZZ_FROM", 0);
    first..first + quick * number("LOAM_FUZZ", 1)
}

/// Writes Lua from the types and ranges in the manual, so it covers whatever the API gains.
struct ModGenerator(Rng);

impl ModGenerator {
    fn pick(&mut self, options: &[&str]) -> String {
        options[self.0.usize(..options.len())].into()
    }

    fn function(&mut self, prefix: &str) -> &'static Signature {
        self.0
            .choice(manual().functions().filter(|function| function.name.starts_with(prefix)).collect::<Vec<_>>())
            .unwrap()
    }

    fn call(&mut self, function: &Signature, depth: u32) -> String {
        let arguments: Vec<_> = function.parameters.iter().map(|key| self.value(key, key.lua_type, depth)).collect();
        format!("{}({})", function.name, arguments.join(", "))
    }

    fn field(&mut self, depth: u32) -> String {
        match self.0.u8(..if depth == 0 { 4 } else { 9 }) {
            0 => self.pick(&NUMBERS),
            1 => self.pick(&[
                "loam.x",
                "loam.z",
                "loam.latitude",
                "loam.altitude",
                "loam.ground",
                "loam.get('a')",
                "sites.distance",
            ]),
            2 | 3 => format!(
                "loam.noise{}('n', {{ scale = {} }})",
                self.pick(&["2", "2", "2", "3"]),
                self.pick(&NUMBERS[6..])
            ),
            4 | 5 => format!(
                "({} {} {})",
                self.field(depth - 1),
                self.pick(&["+", "-", "*", "*", "/", "%", "^"]),
                self.field(depth - 1)
            ),
            6 => {
                let name = self.pick(&["loam.noise2", "loam.noise3", "loam.mix", "sites:at"]);
                self.call(manual().function(&name).unwrap(), depth - 1)
            }
            _ => {
                let method = self.function("f:");
                format!("({}){}", self.field(depth - 1), &self.call(method, depth - 1)[1..])
            }
        }
    }

    /// Now and then, an end of the range that a key is declared with.
    fn edge(&mut self, member: &Member) -> Option<f64> {
        let range = member.key?.form.range()?;
        [*range.start(), *range.end()].get(self.0.usize(..12)).copied()
    }

    fn value(&mut self, key: &Member, kind: &str, depth: u32) -> String {
        if self.0.u8(..40) == 0 {
            return self.pick(&ODD_VALUES);
        }
        match kind {
            "loam.Value" => self.field(depth),
            "loam.Value[][]" => format!("{{ {{ -1, {} }}, {{ 1, {} }} }}", self.field(0), self.field(0)),
            "number" if key.name == "seconds" => self.pick(&NUMBERS[..9]),
            "number" | "integer" if let Some(edge) = self.edge(key) => edge.to_string(),
            "number" | "integer" => self.pick(&NUMBERS),
            "boolean" | "false" => self.pick(&["true", "false"]),
            "loam.Color" => "'#8a5'".into(),
            "loam.Range" => format!("{{ {}, {} }}", self.pick(&["0", "0.1", "-50", "-math.huge"]), self.pick(&NUMBERS)),
            "loam.Position" => {
                format!("{{ {}, {}, -{} }}", self.pick(&NUMBERS), self.pick(&NUMBERS), self.pick(&NUMBERS))
            }
            "loam.Pair" => format!("{{ {}, -{} }}", self.pick(&NUMBERS), self.pick(&NUMBERS)),
            "loam.Object" => "world:objects({ 0, 0, 0 }, 20)[1]".into(),
            "loam.Creature" => "world:spawn('a', { 1, 2, 3 })".into(),
            "string" if key.name == "thing" => self.pick(&["'dig'", "'place'", "'a'"]),
            "string" if key.name == "kind" && key.about.contains("creature") => "'a'".into(),
            "string" if key.name == "kind" => format!("'{}'", self.0.choice(crate::blueprint::Kind::ALL).unwrap()),
            "string" if key.name == "name" => self.pick(&["'a'", "'b'", "'c'", "'d'"]),
            "string" | "loam.Biomes" | "loam.Sites" | "loam.Erosion" => "'a'".into(),
            "table" => format!("{{ where = {} }}", self.field(depth)),
            "function" => "function(old) return old end".into(),
            _ if kind.starts_with("fun(site") => self.plan(),
            _ if kind.starts_with("fun(creature") => self.handler("creature, world", "creature:"),
            _ if kind.starts_with("fun(world") => self.handler("world", "world:"),
            _ if kind.starts_with("fun(") => format!("function(h) return h * {} end", self.field(depth)),
            _ if kind.starts_with("table<") => format!("{{ b = {} }}", self.pick(&NUMBERS)),
            _ if kind.contains('|') => {
                let kind = self.pick(&kind.trim_matches(['(', ')', '[', ']']).split('|').collect::<Vec<_>>());
                self.value(key, &kind, depth)
            }
            _ if let Some(item) = kind.strip_suffix("[]") => format!("{{ {} }}", self.value(key, item, depth)),
            _ if kind.ends_with("Spec") => {
                let keys = manual().keys(kind);
                let given: Vec<_> = keys.iter().filter(|key| !key.optional || self.0.usize(..keys.len()) < 2).collect();
                let entries =
                    given.into_iter().map(|key| format!("{} = {}", key.name, self.value(key, key.lua_type, depth)));
                format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
            }
            literal => literal.into(),
        }
    }

    fn plan(&mut self) -> String {
        let call = |_| {
            let function = self.function("site:");
            format!("pcall(function() {} end)", self.call(function, 0))
        };
        format!("function(site) {} site:gate(1, 0) end", (0..6).map(call).collect::<Vec<_>>().join(" "))
    }

    /// A function that calls methods of `world`, and those with another prefix.
    fn handler(&mut self, parameters: &str, prefix: &str) -> String {
        let call = |prefix| {
            let function = self.function(prefix);
            // What is asked 20 times a second must be cheap.
            let is_costly = ["structures", "roads", "objects", "creatures", "smooth"].contains(&function.short_name());
            if is_costly { "world:state().n = 1".into() } else { self.call(function, 0) }
        };
        format!("function({parameters}) {} end", [prefix, "world:", prefix].map(call).join(" "))
    }

    /// Most statements are under `pcall`, so that those after a bad one still run.
    fn module(&mut self) -> String {
        let mut text =
            "local sites = loam.sites('a', { spacing = 60 }) loam.field('a', loam.noise2('a')) loam.material('a')
            loam.biome('a', { where = loam.get('a') }) loam.model('a', { parts = { { shape = 'cone' } } })
            loam.creature('a', { model = 'a', appears = false })\n"
                .to_owned();
        if self.0.u8(..4) == 0 {
            text += &format!(
                "loam.structure('a', {{ at = {{ {{ 1, 2 }}, {{ 9, 200 }} }}, radius = 64, plan = {} }})\n",
                self.plan()
            );
        }
        for _ in 0..self.0.usize(1..12) {
            let prefix =
                self.pick(&["loam.", "loam.", "loam.", "loam.layer", "loam.world", "loam.on", "loam.creature"]);
            let function = self.function(&prefix);
            let call = self.call(function, 2);
            text += &if self.0.u8(..20) == 0 { format!("{call}\n") } else { format!("pcall(function() {call} end)\n") };
        }
        text
    }
}

#[track_caller]
fn assert_clear(report: &Report, input: &str) {
    let text = report.render(false);
    let is_clear = report.place.is_some() && !text.contains("bug in Loam") && !text.contains("time limit");
    assert!(is_clear && !text.contains(|c: char| c.is_control() && c != '\n'), "{text}\nfrom\n{input}");
}

/// Prints the input if the test panics.
struct Culprit<'a>(u64, &'a str);

impl Drop for Culprit<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("seed {}:\n{}", self.0, self.1);
        }
    }
}

#[test]
fn random_mods_make_a_world_or_a_clear_error() {
    let mut worlds = 0;
    for seed in rounds(60) {
        let mut generator = ModGenerator(Rng::with_seed(seed));
        let text = generator.module();
        let _culprit = Culprit(seed, &text);
        let loaded = match load(&Request::from_text(&text)).result {
            Ok(loaded) => loaded,
            Err(report) => {
                assert_clear(&report, &text);
                continue;
            }
        };
        worlds += 1;
        let terrain = Terrain::new(loaded.blueprint.clone(), crate::edit::Edits::new(loaded.blueprint.world.space));
        if let Some(hit) = terrain.query().surface(terrain.space().locate([1.0, 2.0])) {
            assert!(
                hit.at.is_finite()
                    && hit.normal.is_finite()
                    && terrain.scatterer().objects(hit.at, 4.0).iter().all(|it| it.at.is_finite())
            );
            if terrain.cells() == crate::grid::Cells::Smooth {
                terrain.generator().voxels(ChunkKey::containing(hit.at, 0));
            }
        }
        let mut session = Session::new(loaded);
        session.tell(Trigger::Start);
        let lines = ["world:", "world:", "world:", "world:", "creature:"].map(|prefix| {
            let function = generator.function(prefix);
            generator.call(function, 0).replace("creature:", "world:spawn('a', { 1, 2, 3 }):")
        });
        for line in lines.into_iter().chain(["world:wait(1.1)".into()]) {
            let _culprit = Culprit(seed, &line);
            session.attempt(&line).err().inspect(|report| assert_clear(report, &line));
        }
        for remark in session.remarks() {
            if let Remark::Fault(fault) = remark {
                assert_clear(&fault, &text);
            }
        }
    }
    println!("{worlds} of {} mods made a world", rounds(60).count());
    assert!(worlds > rounds(60).count() / 4);
}

fn mutated(text: &str, random: &mut Rng) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..=bytes.len());
        let end = (at + random.usize(..12)).min(bytes.len());
        let inserted = match random.u8(..4) {
            0 => vec![random.u8(..)],
            1 => vec![*random.choice(b"\"'[]{}=,.#\\\n\r-09e").unwrap()],
            2 => bytes[at..end].repeat(random.usize(..300)),
            _ => Vec::new(),
        };
        bytes.splice(at..if random.bool() { at } else { end }, inserted);
    }
    bytes
}

#[test]
fn mutated_files_make_a_world_or_a_clear_error() {
    let manifest = "description = \"A \\u00e9\"\nversion = '1.0'\ndepends = [\"base\"]\noptional = [\n 'x', # why\n]\n";
    let files = [("mod.toml", manifest), ("init.lua", include_str!("../../../scripts/template/init.lua"))];
    let folder = tempfile::TempDir::new().unwrap();
    let mut errors = 0;
    for seed in rounds(200) {
        let (name, text) = files[seed as usize % 2];
        let bytes = mutated(text, &mut Rng::with_seed(seed));
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        std::fs::write(folder.path().join(name), &bytes).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        let _culprit = Culprit(seed, &text);
        if let Err(report) = load(&Request { mods: vec![folder.path().into()], ..Request::default() }).result {
            assert_clear(&report, &text);
            errors += 1;
        }
    }
    println!("{errors} of {} files were refused", rounds(200).count());
    assert!((1..rounds(200).count()).contains(&errors));
}

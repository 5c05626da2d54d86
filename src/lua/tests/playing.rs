//! `world`, in tools, console lines and scripts.

use super::*;
use crate::cancel::Cancel;
use crate::edit::History;
use crate::sim::Sim;
use crate::terrain::{Object, Terrain};
use parking_lot::Mutex;

/// A loaded world that keeps the edits of calls that succeed.
pub struct Session {
    runtime: Runtime,
    scene: Scene,
    remarks: Arc<Mutex<Vec<Remark>>>,
}

impl Session {
    pub fn new(loaded: Loaded) -> Self {
        Self::resumed(loaded, History::default(), Sim::default(), DVec3::ZERO)
    }

    fn resumed(Loaded { blueprint, runtime }: Loaded, mut history: History, sim: Sim, player: DVec3) -> Self {
        history.set_space(blueprint.world.space);
        let terrain = Arc::new(Terrain::new(blueprint, history.edits().clone()));
        let remarks = Arc::<Mutex<Vec<_>>>::default();
        let heard = remarks.clone();
        runtime.listen(move |remark| heard.lock().push(remark));
        Self { runtime, scene: Scene { terrain, history, sim, player }, remarks }
    }

    /// The same play, on another load.
    pub fn reloaded(self, text: &str) -> Self {
        let Scene { history, sim, player, .. } = self.scene;
        Self::resumed(loaded(&Request::from_text(text)), history, sim, player)
    }

    /// Those since the last call.
    pub fn remarks(&self) -> Vec<Remark> {
        std::mem::take(&mut self.remarks.lock())
    }

    pub fn tell(&mut self, trigger: Trigger) -> String {
        let outcome = self.runtime.tell(trigger, self.scene.clone(), &Cancel::default());
        self.keep(outcome).unwrap()
    }

    pub fn of(text: &str) -> Self {
        Self::new(loaded(&Request::from_text(text)))
    }

    pub fn terrain(&self) -> Arc<Terrain> {
        self.scene.terrain.clone()
    }

    pub fn run(&mut self, call: Call) -> Result<String, Report> {
        let outcome = self.runtime.run(call, self.scene.clone(), &Cancel::default());
        self.keep(outcome)
    }

    fn keep(&mut self, Outcome { result, log }: Outcome) -> Result<String, Report> {
        let Changes { history, sim, teleport } = result?;
        let terrain = Arc::new(self.scene.terrain.with_edits(history.edits().clone()));
        self.scene = Scene { terrain, history, sim, player: teleport.unwrap_or(self.scene.player) };
        Ok(log.into_iter().map(|line| line.text).collect::<Vec<_>>().join("\n"))
    }

    pub fn preview(&self, tool: &str, with: ToolUse) -> Result<Vec<Object>, Report> {
        self.runtime.preview(Preview { tool: tool.into(), with }, self.scene.clone()).result
    }

    pub fn attempt(&mut self, line: &str) -> Result<String, Report> {
        self.run(Call::Console(line.into()))
    }

    #[track_caller]
    pub fn say(&mut self, line: &str) -> String {
        match self.attempt(line) {
            Ok(text) => text,
            Err(report) => panic!("{}", report.render(false)),
        }
    }

    /// Uses a tool from 5 m over the origin, on the ground towards `target`.
    pub fn click(&mut self, name: &str, alt: bool, target: [f64; 3]) -> Result<String, Report> {
        let eye = DVec3::Y * 5.0;
        let direction = (DVec3::from(target) - eye).normalize();
        let aim = Aim { eye, direction, hit: self.scene.terrain.query().raycast(eye, direction, 200.0) };
        let with = ToolUse { model: Some("base:lantern".into()), ..ToolUse::click(aim, 3.0) };
        self.run(Call::Tool { name: name.into(), alt, with })
    }
}

#[test]
fn questions_have_the_contracts_answers() {
    let mut session = Session::of(
        "loam.world { sea_level = 0 } loam.biome('all') loam.material('rock')
        loam.layer('ramp', { height = loam.field('ramp', loam.x) })",
    );
    let line = "local h = world:surface(8, 3) print(('%.1f %.1f %.0f %.2f'):format(h.at.z, h.altitude, h.slope, h.normal.x), h.material, h.biome)";
    assert_eq!(session.say(line), "3.0 8.0 45 -0.71\ttest:rock\ttest:all");
    assert_eq!(session.say("world:water(-9, 0), world:water(9, 0), world:cell { 0, 0, 0 }"), "0.0\tnil\tnil");
    assert_eq!(session.say("world:sample('ramp', { 7, 0, 0 }), world:sample('depth', loam.vec(7, 2, 0))"), "7.0\t5.0");
    assert_eq!(
        session.say("for _, y in ipairs { -20, -5, 5 } do print(world:material { -9, y, 0 }) end"),
        "test:rock\nwater\nair"
    );
    assert_eq!(session.say("('%.1f'):format(world:raycast({ 0, 6, 0 }, { 2, 0, 0 }, 50).at.x), world:raycast({ 0, 6, 0 }, { 1, 0, 0 }, 5)"), "6.0\tnil");
    assert_says(&session.attempt("world:sample('rmap', { 0, 0, 0 })").unwrap_err(), &["console:1", "`test:ramp`?"]);
}

#[test]
fn a_globe_takes_latitudes_and_has_cells() {
    let mut session = Session::of("loam.world { shape = 'globe', radius = 100 }");
    assert_eq!(session.say("#world:cell { 0, 99.5, 0 }.neighbors, #world:cell { 3, 20, 97 }.neighbors"), "5\t6");
    assert_eq!(session.say("('%.0f'):format(world:surface(90, 0).at.y)"), "100");
    assert_says(&session.attempt("world:surface(91, 0)").unwrap_err(), &["`latitude`", "-90 to 90"]);
}

#[test]
fn a_line_reads_its_own_edits_and_is_one_step() {
    let mut session = Session::of("");
    let line = "at = { 0, -1, 0 } world:dig { at = at } print(world:material(at), world:sample('density', at) < 0)
        world:build { at = at, size = { 2, 8, 2 }, shape = 'box', material = 'brick' } print(world:material(at))";
    assert_eq!(session.say(line), "air\ttrue\nbase:brick");
    assert_eq!(session.say("world:undo(), world:material(at), world:undo()"), "true\tloam:grey\tfalse");
    assert_eq!(session.say("world:redo(), world:material(at)"), "true\tbase:brick");
    assert_eq!(session.say("world:teleport { 1, 2, 3 }"), "");
    assert_eq!(session.say("{ world:player(), n = 1 }"), "{ (1, 2, 3), n = 1 }");
}

#[test]
fn each_call_of_a_script_is_a_step() {
    let folder = tempfile::TempDir::new().unwrap();
    let script = folder.path().join("s.lua");
    std::fs::write(&script, "for x = 1, 3 do world:dig { at = { x * 10, 0, 0 } } end world:undo()").unwrap();
    let mut session = Session::of("");
    session.run(Call::Script(script)).unwrap();
    assert_eq!(session.scene.history.edits().len(), 2);
}

#[test]
fn a_tool_that_fails_or_overruns_keeps_nothing() {
    let mut session = Session::of(
        "loam.tool('t', {
          on_use = function(world, use) world:dig { at = use.hit.at } error('oops') end,
          on_alt = function(world, use) world:dig { at = use.hit.at } while true do pcall(error) end end })",
    );
    assert_says(&session.click("test:t", false, [3.0, 0.0, 0.0]).unwrap_err(), &["test.lua:2", "oops"]);
    assert_says(&session.click("test:t", true, [3.0, 0.0, 0.0]).unwrap_err(), &["test.lua:3", "time limit of 1 s"]);
    assert_eq!(session.say("world:material { 3, -0.5, 0 }"), "loam:grey");
}

#[test]
fn one_long_query_is_stopped_at_the_time_limit_and_leaves_the_console_free() {
    let session = &mut Session::of(
        "for i = 1, 60 do loam.river('rills' .. i, { scale = 2, count = 32, width = 0.5 }) end
         loam.scatter('lamps', { model = 'lantern', spacing = 2 })
         loam.tool('t', { anywhere = true, on_use = function(world) pcall(world.objects, world, { 0, 0, 0 }, 250) end })",
    );
    let with = ToolUse::click(Aim { eye: DVec3::Y, direction: DVec3::Y, hit: None }, 3.0);
    let report = session.run(Call::Tool { name: "test:t".into(), alt: false, with }).unwrap_err();
    assert_says(&report, &["test.lua:3", "time limit of 1 s"]);
    assert_eq!(session.say("1 + 1"), "2");
}

#[test]
fn bad_brushes_are_refused() {
    let mut session = Session::of("");
    for (line, part) in [
        ("world:dig { at = { 0, 0, 0 }, radius = 129 }", "at most 128 m"),
        ("world:build { at = { 0, 0, 0 }, size = { 1, 300, 1 } }", "at most 128 m"),
        ("world:dig { at = { 0, 0 / 0, 0 } }", "not finite"),
        ("world:teleport { math.huge, 0, 0 }", "not finite"),
        ("world:paint { at = { 0, 0, 0 } }", "`material`"),
        ("world:place { at = { 0, 0, 0 }, model = 'lantren' }", "`base:lantern`?"),
        ("world.dig { at = { 0, 0, 0 } }", "colon"),
        ("loam.layer('a', { height = 1 })", "only while the mods load"),
    ] {
        assert_says(&session.attempt(line).unwrap_err(), &["console:1", part]);
    }
}

#[test]
fn the_tools_of_base_do_their_jobs() {
    let mut session = Session::of("loam.paint('hard', { material = 'stone', where = loam.z:above(10) })");
    let labels: Vec<_> = session.runtime.tools().iter().map(|tool| tool.label.as_str()).collect();
    assert_eq!(labels[..7], ["Dig", "Build", "Paint", "Smooth", "Flatten", "Place", "Remove"]);
    assert_eq!(labels[7..], ["Wall", "Floor", "Roof", "Door", "Window", "Stairs", "Fence", "Recolor"]);
    let mut after = |tool: &str, alt, [x, z]: [f64; 2]| {
        session.click(&format!("base:{tool}"), alt, [x, 0.0, z]).unwrap();
        session.say(&format!("local h = world:surface({x}, {z}) print(math.floor(h.altitude * 2 + 0.5) / 2, h.material, #world:objects(h.at, 2))"))
    };
    assert_eq!(after("dig", false, [10.0, 0.0]), "-3.0\tloam:grey\t0");
    assert_eq!(after("dig", false, [0.0, 20.0]), "-1.5\tbase:stone\t0");
    assert_eq!(after("build", false, [-10.0, 0.0]), "3.0\tbase:brick\t0");
    assert_eq!(after("paint", false, [0.0, -10.0]), "0.0\tbase:brick\t0");
    assert_eq!(after("smooth", false, [9.0, -9.0]), "0.0\tloam:grey\t0");
    assert!(after("flatten", true, [10.0, 0.0]).starts_with("0.0"));
    assert_eq!(after("place", false, [-9.0, -9.0]), "0.0\tloam:grey\t1");
    assert_eq!(after("remove", false, [-9.0, -9.0]), "0.0\tloam:grey\t0");
    let edits = session.scene.history.edits().len();
    session.click("base:dig", false, [0.0, 99.0, 0.0]).unwrap();
    assert_eq!(session.scene.history.edits().len(), edits);
}

#[test]
fn the_example_tool_bridges_a_gorge() {
    let mut request = Request::from_text("loam.layer('gorge', { height = loam.x:between(4, 26) * -20 })");
    request.mods.push("bridges".into());
    let mut session = Session::new(loaded(&request));
    session.click("bridges:bridge", false, [30.0, 0.0, 0.0]).unwrap();
    let line = "for x = 5, 25, 0.5 do local h = world:surface(x, 0) assert(h.altitude > 0 and h.material == 'base:planks', x) end";
    assert_eq!(session.say(line), "");
    assert_eq!(session.say("world:undo(), world:surface(15, 0).altitude < -19"), "true\ttrue");
}

#[test]
fn the_example_tool_bores_into_a_cliff() {
    let mut request = Request::from_text("loam.layer('cliff', { height = loam.x:above(10) * 40 })");
    request.mods.push("bridges".into());
    let mut session = Session::new(loaded(&request));
    session.click("bridges:bridge", true, [30.0, 5.0, 0.0]).unwrap();
    assert_eq!(session.say("world:material { 18, 1.6, 0 }, world:material { 28, 1.6, 0 }"), "air\tloam:grey");
}

#[test]
fn a_search_for_too_many_objects_is_refused_before_it_starts() {
    let mut session = Session::of("loam.scatter('a', { model = 'lantern', spacing = 0.125 })");
    assert_says(&session.attempt("world:objects({ 0, 0, 0 }, 126)").unwrap_err(), &["4,000,000", "125 at most"]);
    assert_eq!(session.say("#world:objects({ 0, 0, 0 }, 1) > 20"), "true");
}

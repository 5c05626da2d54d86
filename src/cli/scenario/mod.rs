//! `loam scenario`: what `benches/run` cannot do from outside. Each plays a world with no window, and prints its
//! figures as JSON.

mod rig;

use super::flags::{ViewFlags, WorldFlags};
use super::terminal;
use crate::grid::Space;
use crate::live::{Change, SaveUse};
use crate::lua::{Aim, Call, ToolUse};
use crate::sim::Glide;
use crate::stream::Update;
use anyhow::{Context, Result};
use glam::DVec3;
use rig::Rig;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Play a world by script, and print timings
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loam scenario dig meadows --at 0,80,0")]
pub struct Args {
    scenario: Scenario,
    #[command(flatten)]
    world: WorldFlags,
    #[command(flatten)]
    view: ViewFlags,
    /// How long a drag, a watch or a soak lasts
    #[arg(long, default_value_t = 5)]
    seconds: u32,
    /// How far a flight goes, in 313 stops
    #[arg(long, default_value_t = 20)]
    km: u16,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Scenario {
    /// Build the view, and draw it
    View,
    /// Dig under the eye with a radius of 4 m
    Dig,
    /// Dig there once, where that lets water into a hollow
    Flood,
    /// Place objects under the eye, one at a time, with the tool `builder:piece`
    Place,
    /// Change a height in the source, once at a time and then on every frame
    Drag,
    /// Fly east, or on a globe dive to the ground
    Flight,
    /// Draw frame after frame while time passes
    Watch,
    /// Fly and edit, while something else saves the mods
    Soak,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let (mut rig, totals) = Rig::open(self.world.launch(SaveUse::Write)?, self.world.backend, self.view)?;
        let duration = Duration::from_secs(self.seconds.into());
        let mut figures = match self.scenario {
            Scenario::View => view(&mut rig),
            Scenario::Dig => time_tool(&mut rig, "base", "dig"),
            Scenario::Flood => flood(&mut rig),
            Scenario::Place => time_tool(&mut rig, "builder", "piece"),
            Scenario::Drag => drag(&mut rig, duration),
            Scenario::Flight => flight(&mut rig, self.km),
            Scenario::Watch => watch(&mut rig, duration),
            Scenario::Soak => soak(&mut rig, duration),
        }?;
        figures["chunks"] = totals.chunks.into();
        figures["triangles"] = totals.triangles.into();
        figures["backend"] = rig.live.backend().into();
        terminal::json(&figures)
    }
}

/// In seconds.
fn percentile(mut times: Vec<Duration>, share: f64) -> Option<f64> {
    times.sort_unstable();
    times.get(((times.len() as f64 * share) as usize).min(times.len().saturating_sub(1))).map(Duration::as_secs_f64)
}

fn view(rig: &mut Rig) -> Result<Value> {
    let submit = |_| rig.offscreen.render_pixels(&rig.live).map(|_| rig.offscreen.renderer.stats().submitted_in);
    let submit = percentile((0..9).map(submit).collect::<Result<_>>()?, 0.5);
    Ok(json!({ "submit": submit, "draw_calls": rig.offscreen.renderer.stats().draw_calls }))
}

/// The frame thread's work is taking in changes, and recording and submitting the frame. Waiting for the picture is not.
fn watch(rig: &mut Rig, duration: Duration) -> Result<Value> {
    let start = Instant::now();
    let mut glide = Glide::default();
    let mut last = start;
    let mut work = Vec::new();
    while start.elapsed() < duration {
        let (intake, _) = rig.frame()?;
        let now = Instant::now();
        glide.follow(&rig.live.status().moment, (now - std::mem::replace(&mut last, now)).as_secs_f64());
        let gliding = now.elapsed();
        rig.offscreen.render_with(&rig.live, glide.figures().clone())?;
        work.push(intake.own + gliding + rig.offscreen.renderer.stats().submitted_in);
    }
    let creatures = rig.live.status().moment.figures.len();
    Ok(json!({ "frames": work.len(), "frame_work": percentile(work, 0.99), "creatures": creatures }))
}

/// Uses a tool, by its full name, on the ground under a position.
fn use_tool(rig: &mut Rig, name: &str, over: DVec3) -> Result<()> {
    let terrain = rig.terrain()?;
    let hit = terrain.query().surface(terrain.space().point(over));
    let with = ToolUse {
        material: terrain.blueprint().materials.first().context("there is no material")?.name.clone(),
        ..ToolUse::click(Aim { eye: over, direction: -terrain.space().up(over), hit }, 4.0)
    };
    rig.live.run(Call::Tool { name: name.into(), alt: false, with });
    Ok(())
}

/// From each of some uses of a mod's tool to the change of the view.
fn time_tool(rig: &mut Rig, owner: &str, tool: &str) -> Result<Value> {
    let name = format!("{owner}:{tool}");
    let mut times = Vec::new();
    for number in 0..36 {
        use_tool(rig, &name, rig.eye() + DVec3::new(f64::from(number % 6), 0.0, f64::from(number / 6)) * 3.0 - 7.5)?;
        let start = Instant::now();
        rig.until(|change| matches!(change, Change::Scene(_)).then_some(()))?;
        times.push(start.elapsed());
        rig.settle()?;
    }
    Ok(json!({ tool: percentile(times.clone(), 0.5), format!("slowest_{tool}"): percentile(times, 1.0) }))
}

/// From one use of the dig tool to the change of the view that shows a flood, and how much water it has let in within 32 m of the eye.
fn flood(rig: &mut Rig) -> Result<Value> {
    // The view that the world opened with may differ from the rig's, so that is built first.
    for _ in 0..10 {
        rig.frame()?;
        while rig.live.backlog() > 0 {
            rig.frame()?;
        }
    }
    rig.flush()?;
    let before = rig.terrain()?;
    let start = Instant::now();
    use_tool(rig, "base:dig", rig.eye())?;
    let has_flood = |update: &Update| update.insert.iter().any(|piece| piece.flooded > 0);
    rig.until(|change| matches!(change, Change::Scene(update) if has_flood(update)).then_some(()))?;
    let seconds = start.elapsed().as_secs_f64();
    rig.settle()?;
    let after = rig.terrain()?;
    let offset = |index: i32| DVec3::from([index % 64, index / 64 % 64, index / 4096].map(f64::from)) - 32.0;
    let is_new = |&position: &DVec3| {
        after.query().flood_at(after.space().point(position)).is_some()
            && [&before, &after].map(|terrain| terrain.query().water_at(position).is_some()) == [false, true]
    };
    let cubic_metres = (0..64 * 4096).map(|index| rig.eye() + offset(index)).filter(is_new).count();
    Ok(json!({ "flood": seconds, "cubic_metres": cubic_metres }))
}

/// Loads again with a last mod, held in memory, that lifts the land a little more.
fn lift(rig: &mut Rig, step: usize) {
    let path = PathBuf::from("lift.lua");
    rig.live.reload(|request| {
        if request.overlays.is_empty() {
            request.mods.extend(request.mods.is_empty().then(|| "meadows".into()));
            request.mods.push(path.clone());
        }
        request.overlays.insert(path, format!("loam.layer('lift', {{ height = {} }})", (step + 1) as f64 / 256.0));
    });
}

fn drag(rig: &mut Rig, duration: Duration) -> Result<Value> {
    let mut single = Vec::new();
    for step in 0..9 {
        lift(rig, step);
        rig.until(|change| matches!(change, Change::NearReady).then_some(()))?;
        single.extend(rig.live.status().near_ready_in);
        rig.flush()?;
    }
    let start = Instant::now();
    let mut work = Vec::new();
    let mut gaps = Vec::new();
    let mut last = start;
    while start.elapsed() < duration {
        lift(rig, single.len() + work.len());
        let (time, is_near_ready) = rig.frame()?;
        work.push(time);
        if is_near_ready {
            rig.flush()?;
            gaps.push(std::mem::replace(&mut last, Instant::now()).elapsed());
        }
    }
    gaps.push(last.elapsed());
    // The rest of the last reload's frames count too.
    while rig.live.backlog() > 0 {
        work.push(rig.frame()?.0);
    }
    let (own, elapsed) = work.iter().map(|work| (work.own, work.elapsed)).unzip();
    Ok(json!({
        "near_ready": percentile(single, 0.5), "longest_gap": percentile(gaps, 1.0),
        "frame_work": percentile(own, 0.99), "frame_elapsed": percentile(elapsed, 0.99),
    }))
}

/// A position 20 m over the ground.
fn hover(rig: &Rig, over: DVec3) -> Result<DVec3> {
    let terrain = rig.terrain()?;
    let space = rig.terrain()?.space();
    let ground = terrain.query().surface(space.point(over)).map_or(0.0, |hit| hit.altitude.max(0.0));
    Ok(space.position(space.point(over).with_altitude(ground + 20.0)))
}

/// The whole view is built at each stop.
fn flight(rig: &mut Rig, km: u16) -> Result<Value> {
    let start = Instant::now();
    let from = rig.eye();
    let stops: Vec<_> = match rig.terrain()?.space() {
        Space::Flat => (1..=313)
            .map(|stop| hover(rig, from + DVec3::X * 3.2 * f64::from(km) * f64::from(stop)))
            .collect::<Result<_>>()?,
        Space::Globe { .. } => {
            let to = hover(rig, from)?;
            let stops = std::iter::successors(Some(from), |eye| Some(eye.lerp(to, 0.3)));
            stops.take_while(|eye| eye.distance(to) > 10.0).chain([to]).collect()
        }
    };
    for eye in stops {
        rig.move_to(eye)?;
        rig.frame()?;
        while rig.live.backlog() > 0 {
            rig.frame()?;
        }
        rig.flush()?;
    }
    Ok(json!({ "seconds": start.elapsed().as_secs_f64() }))
}

fn soak(rig: &mut Rig, duration: Duration) -> Result<Value> {
    const SPEED: f64 = 30.0;
    const TOOLS: [&str; 5] = ["base:dig", "base:build", "base:paint", "base:smooth", "base:flatten"];
    let start = Instant::now();
    let from = rig.eye();
    let mut frames = 0;
    let mut reloads = 0;
    while start.elapsed() < duration {
        // Round and round, so that each lap has the same land to hold.
        let (sine, cosine) = libm::sincos(start.elapsed().as_secs_f64() * SPEED / 300.0);
        let eye = hover(rig, from + DVec3::new(sine, 0.0, cosine - 1.0) * 300.0)?;
        rig.move_to(eye)?;
        match frames % 120 {
            0 => rig.live.undo(),
            5 => rig.flush()?,
            10 => rig.live.redo(),
            frame if frame % 20 == 0 => use_tool(rig, TOOLS[frame / 20 - 1], eye)?,
            _ => {}
        }
        reloads += usize::from(rig.frame()?.1);
        frames += 1;
    }
    Ok(json!({ "frames": frames, "reloads": reloads, "failures": rig.failures, "edits": rig.terrain()?.edits().len() }))
}

//! `loam profile`.

use super::flags::WorldFlags;
use super::{numbers, terminal};
use crate::live::{LoadedWorld, Profile, SaveUse};
use crate::lua;
use crate::source::harmless;
use crate::terrain::{GivenPosition, Terrain};
use anyhow::Result;
use serde_json::json;
use std::io::{Write, stdout};

/// Lines with a smaller share are not printed.
const LEAST: f32 = 0.005;

/// Charge the time that land takes to build to the lines of Lua that cause it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loam profile my-world.lua --at 200,30,-50")]
pub struct Args {
    #[command(flatten)]
    world: WorldFlags,
    /// The middle of the land that is built. On a globe: latitude, longitude, altitude [default: the spawn]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = numbers::position)]
    at: Option<GivenPosition>,
    /// Print one object with `load_ms`, `build_ms` and `lines`
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let (_, request) = LoadedWorld::open(&self.world.launch(SaveUse::Read)?)?;
        let terrain = Terrain::new(lua::load(&request).result?.blueprint, Default::default());
        let eye = self.at.map(|at| terrain.query().resolve("--at", at)).transpose()?;
        let profile = Profile::measure(&request, eye)?;
        let [load, build] = [profile.load, profile.build].map(|time| time.as_secs_f64() * 1000.0);
        if self.json {
            let line = |cost: &crate::live::Cost| {
                terminal::placed(json!({ "share": cost.share, "coarse": cost.coarse }), cost.place.as_ref())
            };
            let lines: Vec<_> = profile.costs.iter().map(line).collect();
            return terminal::json(&json!({ "load_ms": load, "build_ms": build, "lines": lines }));
        }
        let mut text = format!("{load:.0} ms to load, {build:.0} ms to build the land nearby on one thread\n\n");
        for cost in profile.costs.iter().filter(|cost| cost.share >= LEAST) {
            let line = cost.place.as_ref().map(|place| format!("{place}  {:.80}", place.text().trim()));
            text += &format!(
                "{:5.1}%  {}\n",
                cost.share * 100.0,
                line.as_deref().unwrap_or("the engine: bounds, voxels, triangles")
            );
            text.extend(cost.advice().map(|advice| format!("        {advice}\n")));
        }
        Ok(write!(stdout(), "{}", harmless(&text))?)
    }
}

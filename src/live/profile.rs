//! Where the time of a reload goes, by line of Lua.

use crate::blueprint::Blueprint;
use crate::edit::Edits;
use crate::field::meter::{self, Account};
use crate::grid::Space;
use crate::lua::{self, Request};
use crate::mesh::Cpu;
use crate::source::{Place, Report};
use crate::stream::{self, Quality, View};
use crate::terrain::{Terrain, Volume};
use glam::DVec3;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// How far round the eye land is built, in metres.
const REACH: f64 = 128.0;
/// Each account keeps its least time of so many runs, since other programs only ever add to it.
const RUNS: usize = 3;
/// A run that takes this long leaves the farther land out, and is the only one.
const PATIENCE: Duration = Duration::from_secs(2);
/// A line is worth `coarse` only from this share of the time.
const WORTH_COARSE: f32 = 0.1;

/// What it takes one thread to load a world and build the land round an eye, with nothing cached.
#[derive(Clone, Debug)]
pub struct Profile {
    /// Running the mods' Lua.
    pub load: Duration,
    pub build: Duration,
    /// The dearest first.
    pub costs: Vec<Cost>,
}

#[derive(Clone, Debug)]
pub struct Cost {
    /// `None` for the engine's own work: bounds, voxels and triangles.
    pub place: Option<Place>,
    /// Of the time to build, from 0 to 1.
    pub share: f32,
    /// The step with which `coarse` would speed the line up and keep its shape.
    pub coarse: Option<u32>,
}

impl Profile {
    /// It loads the world anew, so that the tracing of rings and the like is counted. With no eye, it takes the spawn.
    pub fn measure(request: &Request, eye: Option<DVec3>) -> Result<Self, Report> {
        let cold = || Request { store: Default::default(), ..request.clone() };
        let mut load = Duration::MAX;
        let mut least = BTreeMap::<Account, Duration>::new();
        let first = Terrain::new(lua::load(&cold()).result?.blueprint, Edits::default());
        let eye = eye.unwrap_or_else(|| first.query().spawn());
        let plan = stream::plan(&first, &View { eye, distance: REACH, quality: Quality::Medium });
        for _ in 0..RUNS {
            let began = Instant::now();
            let terrain = Terrain::new(lua::load(&cold()).result?.blueprint, Edits::default());
            load = load.min(began.elapsed());
            let pieces = plan.iter().take_while(|_| began.elapsed() < load + PATIENCE);
            let times = meter::measure(|| pieces.for_each(|piece| _ = stream::build(&Cpu, &terrain, &[piece.key])));
            let is_cut_short = began.elapsed() >= load + PATIENCE;
            for (account, time) in times.into_iter().filter(|_| !is_cut_short || least.is_empty()).collect::<Vec<_>>() {
                least.entry(account).and_modify(|least| *least = time.min(*least)).or_insert(time);
            }
            if is_cut_short {
                break;
            }
        }
        let build = least.values().sum();
        Ok(Self { load, build, costs: costs(&first, &least, build) })
    }
}

impl Cost {
    /// What to do about it, if anything is known.
    pub fn advice(&self) -> Option<String> {
        self.coarse.map(|step| {
            format!("Its 3D noise is smooth enough for `:coarse({step})`, which samples it far less often.")
        })
    }
}

fn costs(terrain: &Terrain, times: &BTreeMap<Account, Duration>, total: Duration) -> Vec<Cost> {
    let steps = terrain.program().tape(Volume::Density).coarse_steps();
    let mut costs = BTreeMap::<_, Cost>::new();
    // On a globe, `coarse` leaves 3D fields as they are.
    let is_flat = terrain.space() == Space::Flat;
    for (&account, time) in times {
        let place = place_of(terrain.blueprint(), account);
        let cost = costs.entry(place.map(Place::to_string)).or_insert(Cost {
            place: place.cloned(),
            share: 0.0,
            coarse: None,
        });
        cost.share += time.div_duration_f32(total.max(Duration::from_nanos(1)));
        if let Account::Tag(tag) = account {
            cost.coarse = steps.get(&tag).copied().filter(|_| is_flat && cost.share >= WORTH_COARSE);
        }
    }
    let mut costs: Vec<_> = costs.into_values().collect();
    costs.sort_by(|a, b| b.share.total_cmp(&a.share));
    costs
}

fn place_of(blueprint: &Blueprint, account: Account) -> Option<&Place> {
    match account {
        Account::Tag(tag) => blueprint.lines.get(tag as usize)?.as_ref(),
        Account::Scatter(rule) => blueprint.scatters.get(rule)?.place.as_ref(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dear_line_is_found_and_coarse_is_offered_until_it_is_used() {
        let measure = |call: &str| {
            let text = format!(
                "loam.world {{ altitude = {{ -16, 16 }} }}
                loam.layer('tilt', {{ height = loam.x / 100 }})
                local lumps = loam.noise3('lumps', {{ scale = 900, octaves = 16, lacunarity = 1.2 }}){call}
                loam.layer('lumps', {{ density = lumps * 40 }})"
            );
            Profile::measure(&Request::from_text(&text), Some(DVec3::ZERO)).unwrap().costs
        };
        let costs = measure("");
        assert!((costs.iter().map(|cost| cost.share).sum::<f32>() - 1.0).abs() < 1e-3);
        let dearest = costs.iter().find(|cost| cost.place.is_some()).unwrap();
        assert_eq!((dearest.place.as_ref().unwrap().line, dearest.coarse), (3, Some(8)));
        assert!(measure(":coarse(8)").iter().all(|cost| cost.coarse.is_none()));
    }
}

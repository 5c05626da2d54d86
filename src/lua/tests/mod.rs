//! Mods as people write them, run through whole loads.

mod building;
mod definitions;
mod erosion;
mod events;
mod fields;
mod files;
mod images;
mod landforms;
mod library;
mod mistakes;
mod models;
mod names;
mod objects;
mod places;
mod playing;
mod previews;
mod random;
mod sandbox;
mod shaping;
mod state;
mod tools;

use super::*;
use crate::blueprint::Blueprint;
use crate::field::Tape;
use crate::source::Report;
use glam::DVec3;
use std::path::PathBuf;
use std::sync::Arc;

/// A request for mods of one file each, by name and text.
fn mods(texts: &[(&str, &str)]) -> Request {
    let path = |name| PathBuf::from(format!("{name}.lua"));
    Request {
        mods: texts.iter().map(|(name, _)| path(name)).collect(),
        overlays: texts.iter().map(|(name, text)| (path(name), text.to_string())).collect(),
        ..Request::default()
    }
}

#[track_caller]
fn loaded(request: &Request) -> Loaded {
    match load(request).result {
        Ok(loaded) => loaded,
        Err(report) => panic!("{}", report.render(false)),
    }
}

#[track_caller]
fn world_of(texts: &[(&str, &str)]) -> Arc<Blueprint> {
    loaded(&mods(texts)).blueprint
}

#[track_caller]
fn refusal(request: &Request) -> Report {
    match load(request).result {
        Ok(_) => panic!("this loaded: {:?}", request.overlays),
        Err(report) => report,
    }
}

/// Asserts that the report, as people see it, has each of these in it.
#[track_caller]
fn assert_says(report: &Report, parts: &[&str]) {
    let text = report.render(false);
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in\n{text}");
    }
}

/// The lines that a good load prints.
#[track_caller]
fn printed(request: &Request) -> Vec<String> {
    let load = load(request);
    if let Err(report) = load.result {
        panic!("{}", report.render(false));
    }
    load.log.into_iter().map(|line| line.text).collect()
}

fn sample(blueprint: &Blueprint, field: &str, at: [f64; 3]) -> f32 {
    let tape = Tape::new(&blueprint.graph, &[blueprint.field(field).unwrap()]);
    tape.sample_at(blueprint.world.space.point(DVec3::from(at)))[0]
}

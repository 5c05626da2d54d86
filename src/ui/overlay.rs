//! Position and timings.

use super::{PanelInputs, theme};
use crate::render::Stats;
use crate::source::harmless;
use egui::{Grid, RichText, Ui};
use std::time::Duration;

/// The figures that the overlay shows.
#[derive(Clone, Debug, Default)]
pub struct FrameStats {
    /// From one frame to the next, and the part of that which is not drawing.
    pub frame: Duration,
    pub own_work: Duration,
    pub drawn: Stats,
    /// How many pieces are still to be built.
    pub backlog: usize,
    pub backend: String,
    pub adapter: String,
}

pub(super) fn show(ui: &mut Ui, inputs: &PanelInputs) {
    let PanelInputs { status, frame_stats, eye, .. } = *inputs;
    let millis = |time: Duration| format!("{:.1} ms", time.as_secs_f64() * 1000.0);
    let maybe = |time: Option<Duration>| time.map_or("-".into(), millis);
    let mut rows = Vec::new();
    if let Some(terrain) = &status.terrain {
        let blueprint = terrain.blueprint();
        let space = terrain.blueprint().world.space;
        rows.push(("eye", space.format_point(space.point(eye), 1, 4)));
        if let Some(hit) = inputs.aim {
            let missing = hit.material.missing_index().map_or("", |_| " (its mod is missing)");
            let material = terrain.material_name(hit.material).to_owned() + missing;
            let biome = hit.biome.and_then(|index| blueprint.biomes.get(index));
            let biome = biome.map_or(String::new(), |biome| format!(" in {}", biome.name));
            rows.push(("aim", format!("{material}{biome}, {:.0}°, {:.1} m off", hit.slope, hit.at.distance(eye))));
        }
        rows.push(("world", format!("seed {}, {} edits", blueprint.seed, terrain.edits().len())));
    }
    let Stats { pieces, triangles, objects, bytes, .. } = frame_stats.drawn;
    rows.extend([
        ("frame", format!("{}, {} besides drawing", millis(frame_stats.frame), millis(frame_stats.own_work))),
        ("reload", format!("near {}, all {}", maybe(status.near_ready_in), maybe(status.settled_in))),
        ("drawn", format!("{triangles} triangles, {objects} objects")),
        ("pieces", format!("{pieces}, {} to come, {} MiB", frame_stats.backlog, bytes >> 20)),
        ("back end", frame_stats.backend.clone()),
        ("adapter", frame_stats.adapter.clone()),
    ]);
    Grid::new("overlay").spacing([10.0, 1.0]).min_row_height(0.0).show(ui, |ui| {
        for (name, value) in rows {
            ui.label(RichText::new(name).monospace().color(theme::FAINT));
            ui.label(RichText::new(harmless(&value)).monospace());
            ui.end_row();
        }
    });
}

//! `loam bench`.

use super::flags::{AreaFlag, WorldFlags};
use super::terminal::{self, Progress};
use crate::export::Survey;
use crate::field::SimdLevel;
use crate::terrain::Terrain;
use anyhow::Result;
use serde_json::json;
use std::io::{Write, stdout};
use std::time::Instant;

/// Time an area, from a loaded blueprint to painted triangles at full detail
#[derive(clap::Args)]
#[command(after_help = "Example:\n  loam bench canyons --threads 1 --json")]
pub struct Args {
    #[command(flatten)]
    world: WorldFlags,
    #[command(flatten)]
    area: AreaFlag,
    /// Print one object with `seconds`, `triangles`, `voxels`, `voxel_bytes`, `simd`, `backend`, `threads` and
    /// `device_seconds`
    #[arg(long)]
    json: bool,
    /// Time the noise and the mesher alone, for `benches/run`
    #[cfg(feature = "dev-tools")]
    #[arg(long, hide = true)]
    kernels: bool,
    /// Time the ground's height alone, this many metres apart, for `benches/run`
    #[cfg(feature = "dev-tools")]
    #[arg(long, hide = true, requires = "area", value_parser = clap::value_parser!(u16).range(1..))]
    heights: Option<u16>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        #[cfg(feature = "dev-tools")]
        if self.kernels {
            return terminal::json(&super::kernels::measure());
        }
        let loaded = self.world.terrain()?;
        #[cfg(feature = "dev-tools")]
        if let Some((step, area)) = self.heights.zip(self.area.area) {
            return terminal::json(&time_heights(&loaded, &area, step.into()));
        }
        let survey = Survey::of_area(&loaded.blueprint().world, self.area.area)?;
        let backend = self.world.backend.for_work()?;

        let progress = Progress::new("generating");
        if backend.needs_warming() {
            survey.count_triangles(&*backend, &loaded, &|_| {});
            loaded.generator().forget_chunks();
            backend.take_profile();
        }
        let start = Instant::now();
        let terrain = Terrain::new(loaded.blueprint().clone(), loaded.edits().clone());
        let triangles = survey.count_triangles(&*backend, &terrain, &|done| progress.set(done));
        let seconds = start.elapsed().as_secs_f64();
        drop(progress);
        terminal::fallback(&*backend);

        let stages = backend.take_profile();
        let voxels = survey.voxels();
        let voxel_bytes = terrain.generator().voxel_bytes();
        let simd = SimdLevel::active().name();
        let backend = backend.name(&terrain);
        let threads = rayon::current_num_threads();
        if self.json {
            return terminal::json(&json!({
                "seconds": seconds, "triangles": triangles, "voxels": voxels, "voxel_bytes": voxel_bytes,
                "simd": simd, "backend": backend, "threads": threads,
                "device_seconds": serde_json::Map::from_iter(stages.iter().map(|&(stage, time)| (stage.into(), time.into()))),
            }));
        }
        let speed = voxels as f64 / seconds / 1e6;
        let held = voxel_bytes as f64 / f64::from(1 << 20);
        let mut out = stdout();
        writeln!(out, "seconds    {seconds:.3}\ntriangles  {triangles}")?;
        writeln!(out, "voxels     {voxels} ({speed:.0} million a second, {held:.1} MiB held)")?;
        for (stage, seconds) in stages {
            writeln!(out, "{stage:10} {seconds:.4} on the device")?;
        }
        Ok(writeln!(out, "simd       {simd}\nbackend    {backend}\nthreads    {threads}")?)
    }
}

#[cfg(feature = "dev-tools")]
fn time_heights(terrain: &Terrain, area: &crate::export::Area, step: f64) -> serde_json::Value {
    use crate::export::Raster;
    let blueprint = terrain.blueprint();
    let size = (Raster::extent(terrain.space(), area) / step).to_array().map(|side| (side as usize).clamp(1, 1 << 15));
    let raster = Raster::covering(terrain.space(), area, size);
    let start = Instant::now();
    let tape = crate::field::Tape::new(&blueprint.graph, &[blueprint.ground]);
    let band = |rows| raster.sample(rows, |points| tape.sample(points).swap_remove(0));
    let highest = raster.bands().flat_map(band).fold(f32::MIN, f32::max);
    json!({ "seconds": start.elapsed().as_secs_f64(), "samples": size[0] * size[1], "highest": highest })
}

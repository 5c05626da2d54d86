//! `loam export`.

use super::flags::{AreaFlag, WorldFlags};
use super::terminal::{self, Progress};
use super::{Usage, numbers};
use crate::blueprint::WorldConfig;
use crate::export::{Heightmap, Output, Survey, write_glb};
use crate::source::Report;
use crate::stream::{Quality, View};
use crate::terrain::{GivenPosition, Terrain};
use anyhow::{Result, bail};
use std::io::{Write, stdout};
use std::path::PathBuf;

/// Write meshes to a .glb file, or heights to a 16-bit .png
#[derive(clap::Args)]
#[command(after_help = "Examples:
  loam export canyons -o canyons.glb --area -128,-128,128,128 --simplify 0.3
  loam export -o vista.glb --from 0,80,0 --view 2000
  loam export -o heights.png --area 0,0,1024,1024")]
pub struct Args {
    #[command(flatten)]
    world: WorldFlags,
    /// A name that ends in .glb or .png
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    area: AreaFlag,
    /// Keep about this share of the ground's triangles. Chunks' borders stay as they are
    #[arg(long, value_name = "RATIO", value_parser = numbers::ratio)]
    simplify: Option<f32>,
    /// Export the levels of detail seen from here, in place of an area
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = numbers::position)]
    #[arg(conflicts_with = "area")]
    from: Option<GivenPosition>,
    /// How far --from sees [default: 2000]
    #[arg(long, value_name = "METRES", value_parser = numbers::view, requires = "from")]
    view: Option<f64>,
    /// How much detail --from gets [default: medium]
    #[arg(long, value_enum, requires = "from")]
    quality: Option<Quality>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        match self.output.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("glb") => self.meshes(&*self.world.terrain()?),
            Some("png") if self.from.is_some() || self.simplify.is_some() => {
                bail!(Usage("--from and --simplify are for .glb meshes, not for a heightmap".into()))
            }
            Some("png") => self.heightmap(&*self.world.terrain()?),
            _ => bail!(Usage(format!("{} must end in .glb for meshes, or .png for heights", self.output.display()))),
        }
    }

    fn meshes(&self, terrain: &Terrain) -> Result<()> {
        let world = &terrain.blueprint().world;
        let survey = match self.from {
            Some(from) => {
                let eye = terrain.query().resolve("--from", from)?;
                let distance = self.view.unwrap_or(WorldConfig::USUAL_VIEW);
                Survey::of_view(terrain, &View { eye, distance, quality: self.quality.unwrap_or_default() })
            }
            None => Survey::of_area(world, self.area.area)?,
        };
        let backend = self.world.backend.for_work()?;
        let output = Output::create(&self.output)?;
        let progress = Progress::new("exporting");
        let nodes = write_glb(output, &survey, &*backend, terrain, self.simplify, &|done| progress.set(done))?;
        drop(progress);
        terminal::fallback(&*backend);
        if nodes == 0 {
            let fix = "`--area x0,z0,x1,z1` takes every height";
            terminal::report(&Report::warning("there is no surface there, so the file is empty").with_fix(fix));
        }
        Ok(())
    }

    fn heightmap(&self, terrain: &Terrain) -> Result<()> {
        let heightmap = Heightmap::of_area(terrain.blueprint().world.space, self.area.area)?;
        self.world.backend.for_work()?;
        let output = Output::create(&self.output)?;
        let progress = Progress::new("exporting");
        let [low, high] = heightmap.write(output, terrain, &|done| progress.set(done))?;
        drop(progress);
        if heightmap.span().is_none() {
            writeln!(stdout(), "span {low} {high}")?;
        }
        Ok(())
    }
}

//! `loam render`.

use super::flags::{ViewFlags, WorldFlags, picture_name};
use super::follow::{Follow, ImageSource};
use super::{Usage, numbers, terminal};
use crate::blueprint::Weather;
use crate::export::write_png;
use crate::gpu::Gpu;
use crate::live::{Arrival, Change, Launch, Live, SaveUse, Viewpoint};
use crate::player::Body;
use crate::render::{self, Camera, Renderer};
use crate::sim::Figures;
use crate::source::Report;
use anyhow::{Context, Result, ensure};
use glam::DVec3;
use std::path::{Path, PathBuf};

/// Draw the game's picture to a file, with no window
#[derive(clap::Args)]
#[command(after_help = "Examples:
  loam render canyons -o view.png --at -200,120,-200 --look 0,20,0
  loam render highlands -o view.png --hour 18.5 --weather rain=0.6,wind=0.8
  loam render my-world.lua -o view.png --at 500,~30,500 --watch")]
pub struct Args {
    #[command(flatten)]
    world: WorldFlags,
    /// The PNG to write
    #[arg(short, long, value_name = "FILE", value_parser = picture_name())]
    output: PathBuf,
    #[command(flatten)]
    view: ViewFlags,
    #[command(flatten)]
    sky: SkyFlags,
    /// Draw it again whenever a mod changes
    #[arg(long)]
    watch: bool,
}

#[derive(clap::Args, Default)]
struct SkyFlags {
    /// The time of day, from 0 to 24. On a globe, that at longitude 0 [default: the save's, or the world's]
    #[arg(long, value_parser = numbers::hour)]
    hour: Option<f32>,
    /// Any of rain, snow, wind and fog, each from 0 to 1. The rest are as in clear weather [default: the save's, or the
    /// world's]
    #[arg(long, value_name = "NAME=AMOUNT,...", value_parser = numbers::weather)]
    weather: Option<Weather>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let launch = Launch { viewpoint: self.view.viewpoint(), ..self.world.launch(SaveUse::Read)? };
        let gpu = Gpu::open().context("cannot draw; `loam map` needs no adapter")?;
        let backend = self.world.backend.for_view(&gpu)?;
        let follow =
            Follow { launch, backend, events: self.view.events.clone(), output: self.output, watch: self.watch };
        follow.run(&mut OffscreenView { sky: self.sky, ..OffscreenView::new(&gpu, self.view) })
    }
}

/// Draws a live world with the renderer, and no window.
pub struct OffscreenView {
    pub renderer: Renderer,
    flags: ViewFlags,
    pub camera: Option<Camera>,
    is_settled: bool,
    sky: SkyFlags,
}

impl OffscreenView {
    pub fn new(gpu: &Gpu, flags: ViewFlags) -> Self {
        let renderer = Renderer::new(gpu, Renderer::PICTURE_FORMAT, flags.quality.unwrap_or_default());
        Self { renderer, flags, camera: None, is_settled: false, sky: SkyFlags::default() }
    }

    /// The picture's RGBA pixels, in rows from the top.
    pub fn render_pixels(&mut self, live: &Live) -> Result<Vec<u8>> {
        let figures = self.camera.map(|camera| live.figures_round(camera.eye)).unwrap_or_default();
        self.render_with(live, Figures::at(figures))
    }

    /// The same with these creatures.
    pub fn render_with(&mut self, live: &Live, figures: Figures) -> Result<Vec<u8>> {
        let (camera, terrain) = self.camera.zip(live.status().terrain.as_ref()).context("there is no world to draw")?;
        let distance = self.flags.view_from(camera.eye, &terrain.blueprint().world).distance;
        let mut view = render::RenderView::new(camera, terrain.blueprint().world.clone(), distance as f32);
        let moment = &live.status().moment;
        view.world.sky.hour = self.sky.hour.unwrap_or(moment.hour as f32);
        view.world.sky.weather = self.sky.weather.unwrap_or(moment.weather);
        view.underwater = terrain.query().water_color_at(camera.eye);
        view.underground = terrain.query().is_underground(camera.eye);
        view.lamp = view.underground;
        view.figures = figures;
        Ok(self.renderer.picture(&view, self.flags.size.unwrap_or(ViewFlags::SIZE))?)
    }
}

impl ImageSource for OffscreenView {
    fn on_change(&mut self, live: &mut Live, change: Option<Change>) -> Result<bool> {
        match change {
            Some(Change::Arrived(arrival)) => self.camera = Some(aim(live, &self.flags, arrival)?),
            // The load may have changed how far the world is to be seen.
            Some(Change::Loaded) => {
                if let Some((view, terrain)) = live.view().zip(live.status().terrain.clone()) {
                    live.set_view(self.flags.view_from(view.eye, &terrain.blueprint().world));
                }
            }
            Some(Change::Scene(update)) => {
                self.is_settled = false;
                self.renderer.show(update);
            }
            Some(Change::Settled(_)) => {
                self.is_settled = true;
                return Ok(true);
            }
            None => match self.renderer.reload_shaders() {
                Some(Ok(())) => return Ok(self.is_settled),
                Some(Err(report)) => terminal::report(&report),
                None => {}
            },
            Some(_) => {}
        }
        Ok(false)
    }

    fn write_picture(&mut self, live: &Live, path: &Path) -> Result<()> {
        if let Some(Err(report)) = self.renderer.reload_shaders() {
            terminal::report(&report);
        }
        if let Some((camera, terrain)) = self.camera.zip(live.status().terrain.as_ref())
            && terrain.query().are_solid(&[camera.eye]) == [true]
        {
            let fix = "`--at` takes `~2` as its altitude, for 2 m above the ground";
            terminal::report(&Report::warning("the eye is inside the ground").with_fix(fix));
        }
        let pixels = self.render_pixels(live)?;
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        trim_driver_heap();
        Ok(write_png(path, self.flags.size.unwrap_or(ViewFlags::SIZE), &pixels)?)
    }
}

/// A software driver compiles its shaders as it first draws, and glibc keeps the 60 MiB that it frees afterwards. Loam
/// has another allocator, so nothing would use them again.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "neither std nor rustix offers it")]
fn trim_driver_heap() {
    // SAFETY: this is its signature in glibc, where it is thread-safe and takes any number.
    unsafe extern "C" {
        safe fn malloc_trim(pad: usize) -> std::ffi::c_int;
    }
    malloc_trim(0);
}

/// Has the view built that the flags ask for. By default it is the player's, or on a new globe the one from orbit.
pub fn aim(live: &mut Live, flags: &ViewFlags, Arrival { start, saved, viewpoint }: Arrival) -> Result<Camera> {
    if flags.at.is_none() && saved.is_none() || flags.viewpoint().follows_ground() {
        live.arrive_on_every_load();
    }
    let world = &live.status().terrain.as_ref().context("there is no world")?.blueprint().world;
    let space = world.space;
    let Viewpoint { at, look } = viewpoint?;
    let spawn = start.map(|start| start.feet).unwrap_or_default();
    let eye_over = |feet| feet + space.up(feet) * Body::EYES;
    let eye = match (at, saved) {
        (Some(at), _) => at,
        (None, Some(pose)) => eye_over(pose.feet),
        (None, None) if world.starts_on_foot() => eye_over(spawn),
        (None, None) => space.up(spawn) * space.curvature_radius() * 2.5,
    };
    let forward = match (look, saved.filter(|_| at.is_none())) {
        (Some(look), _) => look - eye,
        (None, Some(pose)) => pose.look,
        (None, None) => world.first_look(eye, start.and_then(|start| start.yaw)),
    };
    ensure!(forward.length() > 1e-6, Usage("--look must be a different point from the eye".into()));
    live.set_view(flags.view_from(eye, world));
    let up = space.up(eye);
    let is_from_above = space.curvature_radius().is_finite() && forward.normalize().dot(up) < -0.999;
    Ok(Camera::new(eye, forward, if is_from_above { DVec3::Y } else { up }))
}

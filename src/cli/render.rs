//! `loam render`.

use super::flags::{ViewFlags, WorldFlags, locate, picture_name};
use super::follow::{Follow, ImageSource};
use super::{Usage, terminal};
use crate::export::write_png;
use crate::gpu::Gpu;
use crate::grid::Space;
use crate::live::{Change, Live, SaveUse};
use crate::player::Body;
use crate::render::{self, Camera, Renderer};
use crate::save::Pose;
use anyhow::{Context, Result, ensure};
use glam::DVec3;
use std::path::{Path, PathBuf};

/// Draw the game's picture to a file, with no window
#[derive(clap::Args)]
#[command(after_help = "Examples:
  loam render canyons -o view.png --at -200,120,-200 --look 0,20,0
  loam render my-world.lua -o view.png --watch")]
pub struct Args {
    #[command(flatten)]
    world: WorldFlags,
    /// The PNG to write
    #[arg(short, long, value_name = "FILE", value_parser = picture_name())]
    output: PathBuf,
    #[command(flatten)]
    view: ViewFlags,
    /// Draw it again whenever a mod changes
    #[arg(long)]
    watch: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let launch = self.world.launch(SaveUse::Read)?;
        let gpu = Gpu::open().context("cannot draw; `loam map` needs no adapter")?;
        let backend = self.world.backend.for_view(&gpu)?;
        let follow =
            Follow { launch, backend, events: self.view.events.clone(), output: self.output, watch: self.watch };
        follow.run(&mut OffscreenView::new(&gpu, self.view))
    }
}

/// Draws a live world with the renderer, and no window.
pub struct OffscreenView {
    pub renderer: Renderer,
    flags: ViewFlags,
    pub camera: Option<Camera>,
    is_settled: bool,
}

impl OffscreenView {
    pub fn new(gpu: &Gpu, flags: ViewFlags) -> Self {
        let renderer = Renderer::new(gpu, Renderer::PICTURE_FORMAT, flags.quality.unwrap_or_default());
        Self { renderer, flags, camera: None, is_settled: false }
    }

    /// The picture's RGBA pixels, in rows from the top.
    pub fn render_pixels(&mut self, live: &Live) -> Result<Vec<u8>> {
        let (camera, terrain) = self.camera.zip(live.status().terrain.as_ref()).context("there is no world to draw")?;
        let distance = self.flags.view_from(camera.eye).distance;
        let mut view = render::RenderView::new(camera, terrain.blueprint().world.clone(), distance as f32);
        view.underwater = terrain.query().water_color_at(camera.eye);
        view.underground = terrain.query().is_underground(camera.eye);
        view.lamp = view.underground;
        Ok(self.renderer.picture(&view, self.flags.size.unwrap_or(ViewFlags::SIZE))?)
    }
}

impl ImageSource for OffscreenView {
    fn on_change(&mut self, live: &mut Live, change: Option<Change>) -> Result<bool> {
        match change {
            Some(Change::Arrived { spawn, saved }) => self.camera = Some(aim(live, &self.flags, spawn, saved)?),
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
        Ok(write_png(path, self.flags.size.unwrap_or(ViewFlags::SIZE), &self.render_pixels(live)?)?)
    }
}

/// Has the view built that the flags ask for. By default it is the player's, or on a new globe the one from orbit.
pub fn aim(live: &mut Live, flags: &ViewFlags, spawn: DVec3, saved: Option<Pose>) -> Result<Camera> {
    let space = live.status().terrain.as_ref().map_or(Space::Flat, |terrain| terrain.space());
    let eye = match (flags.at, saved, space) {
        (Some(at), ..) => locate(space, "--at", at)?,
        (None, Some(pose), _) => pose.feet + space.up(pose.feet) * Body::EYES,
        (None, None, Space::Flat) => spawn + DVec3::Y * Body::EYES,
        (None, None, Space::Globe { radius }) => space.up(spawn) * radius * 2.5,
    };
    if flags.at.is_none() && saved.is_none() {
        live.arrive_on_every_load();
    }
    let up = space.up(eye);
    let forward = match (flags.look, saved.filter(|_| flags.at.is_none()), space) {
        (Some(look), ..) => locate(space, "--look", look)? - eye,
        (None, Some(pose), _) => pose.look,
        (None, None, Space::Flat) => DVec3::new(0.0, -0.1, -1.0),
        (None, None, _) if space.is_in_orbit(eye) => -up,
        (None, None, Space::Globe { .. }) => DVec3::Y.reject_from(up).normalize_or(DVec3::Z) - up * 0.1,
    };
    ensure!(forward.length() > 1e-6, Usage("--look must be a different point from the eye".into()));
    live.set_view(flags.view_from(eye));
    let is_from_above = space != Space::Flat && forward.normalize().dot(up) < -0.999;
    Ok(Camera::new(eye, forward, if is_from_above { DVec3::Y } else { up }))
}

//! A live world with a renderer, driven as the window drives them.

use crate::cli::BEGAN;
use crate::cli::flags::ViewFlags;
use crate::cli::follow::ImageSource;
use crate::cli::render::OffscreenView;
use crate::gpu::Gpu;
use crate::live::{BackendChoice, Change, Launch, Live, Options};
use crate::render::{Camera, RenderView};
use crate::save::Pose;
use crate::stream::{Totals, View};
use crate::terrain::Terrain;
use anyhow::{Context, Result, bail};
use glam::DVec3;
use std::sync::Arc;
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_micros(16_667);
/// Only a hang takes this long.
const TIMEOUT: Duration = Duration::from_secs(300);

pub struct FrameTime {
    /// The time that the thread had a core.
    pub own: Duration,
    /// That, and the time that it waited for one.
    pub elapsed: Duration,
}

/// How long this thread has run. Where the system does not say, how long it may have.
fn time_on_core() -> Duration {
    #[cfg(unix)]
    return rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().unwrap_or_default();
    #[cfg(not(unix))]
    BEGAN.elapsed()
}

pub struct Rig {
    pub live: Live,
    pub offscreen: OffscreenView,
    view: View,
    /// How many loads have failed.
    pub failures: usize,
}

impl Rig {
    /// Opens a world, and waits for its view.
    pub fn open(launch: Launch, backend: BackendChoice, flags: ViewFlags) -> Result<(Self, Totals)> {
        let gpu = Gpu::open()?;
        let backend = backend.for_view(&gpu)?;
        let events = flags.events.clone();
        let view = flags.view_from(DVec3::ZERO, &Default::default());
        let launch = Launch { viewpoint: flags.viewpoint(), ..launch };
        let offscreen = OffscreenView::new(&gpu, flags);
        let live = Live::start(Options { launch, backend, watch: true, events, began: *BEGAN, wake: Arc::new(|| ()) })?;
        let mut rig = Self { live, offscreen, view, failures: 0 };
        let totals = rig.settle()?;
        rig.move_to(rig.offscreen.camera.context("there is no view")?.eye)?;
        rig.flush()?;
        rig.live.set_paused(false);
        Ok((rig, totals))
    }

    pub fn terrain(&self) -> Result<Arc<Terrain>> {
        self.live.status().terrain.clone().context("there is no world")
    }

    pub fn eye(&self) -> DVec3 {
        self.view.eye
    }

    pub fn move_to(&mut self, eye: DVec3) -> Result<()> {
        self.view.eye = eye;
        self.live.set_view(self.view);
        self.live.set_player(Pose { space: self.terrain()?.space(), feet: eye, look: DVec3::X, flying: true });
        Ok(())
    }

    /// Takes in changes as they come, up to one for which `wanted` has a value.
    pub fn until<T>(&mut self, wanted: impl Fn(&Change) -> Option<T>) -> Result<T> {
        while !self.offscreen.renderer.receive(Instant::now() + FRAME) {}
        loop {
            let change = self.live.wait(TIMEOUT).context("nothing happened")?;
            if let Change::Failed(report) | Change::Ran { error: Some(report), .. } = change {
                bail!(report);
            }
            let found = wanted(&change);
            self.take(change)?;
            if let Some(found) = found {
                return Ok(found);
            }
        }
    }

    pub fn settle(&mut self) -> Result<Totals> {
        self.until(|change| if let Change::Settled(totals) = change { Some(*totals) } else { None })
    }

    /// One frame at 60 a second, with no drawing. Returns how long its work took, and whether near land became ready.
    pub fn frame(&mut self) -> Result<(FrameTime, bool)> {
        let start = Instant::now();
        let busy_before = time_on_core();
        let mut is_near_ready = false;
        let deadline = self.offscreen.renderer.upload_deadline();
        while self.offscreen.renderer.receive(deadline)
            && let Some(change) = self.live.poll()
        {
            is_near_ready |= matches!(change, Change::NearReady);
            match change {
                Change::Scene(update) => self.offscreen.renderer.offer(update),
                change => self.take(change)?,
            }
        }
        let work = FrameTime { own: time_on_core() - busy_before, elapsed: start.elapsed() };
        std::thread::sleep(FRAME.saturating_sub(work.elapsed));
        Ok((work, is_near_ready))
    }

    /// Draws a frame with nothing in it, which sends the device the meshes that are waiting for one.
    pub fn flush(&mut self) -> Result<()> {
        let view = RenderView::new(Camera::new(DVec3::Y * 1e8, DVec3::Y, DVec3::Z), Default::default(), 1.0);
        Ok(self.offscreen.renderer.picture(&view, [1, 1]).map(drop)?)
    }

    fn take(&mut self, change: Change) -> Result<()> {
        match change {
            Change::Trouble(message) => bail!(message),
            Change::Failed(_) => self.failures += 1,
            change => _ = self.offscreen.on_change(&mut self.live, Some(change))?,
        }
        Ok(())
    }
}

//! A game on a screen: its updates and its frames.

mod picture_timer;

use super::game::Game;
use super::io_thread::IoTask;
use super::pacer::FramePacer;
use super::screen::{Screen, UiFrame};
use super::{NoWindow, Play};
use crate::gpu::{Gpu, GpuError};
use crate::live::Options;
use crate::render::{BrushOutline, Camera, Ghosts, RenderView};
use crate::save::{Picture, Pixels};
use crate::sim::Figures;
use crate::stream::Quality;
use crate::ui::{self, FrameStats, Preferences};
use anyhow::Result;
use picture_timer::PictureTimer;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use winit::window::Window;

pub struct Session {
    pub game: Game,
    pub egui: egui_winit::State,
    pub pacer: FramePacer,
    screen: Screen,
    frame_stats: FrameStats,
    picture_timer: PictureTimer,
    /// The panels' changes to their textures that no frame has taken yet.
    unsent: egui::TexturesDelta,
    /// The renderer's quality if the player has chosen none.
    usual_quality: Quality,
    updated: Instant,
    drawn: Instant,
    /// The camera, brush and ghosts of the last frame. They move with no event, so each update compares them.
    shown: Option<(Camera, Option<BrushOutline>, Ghosts)>,
    shown_figures: Figures,
    /// Whether a panel's own thread has asked for a frame.
    repaint_requested: Arc<AtomicBool>,
}

impl Session {
    /// `wake` is called, on any thread, when there is something to update.
    pub fn open(window: &Arc<Window>, play: Play, wake: Arc<dyn Fn() + Send + Sync>) -> Result<Self> {
        let (gpu, surface) = Gpu::open_for(window.clone()).map_err(|error| NoWindow(error.to_string()))?;
        let launch = play.launch.clone();
        let events = play.events.clone();
        let backend = play.backend.for_view(&gpu)?;
        let options = Options { launch, backend, watch: true, events, began: play.began, wake };
        let game = Game::new(play, options, Preferences::path())?;
        game.look_for_related_save();
        let usual_quality = if gpu.is_software() { Quality::Low } else { Quality::default() };
        let screen = Screen::new(&gpu, surface, game.quality().unwrap_or(usual_quality))?;
        let context = egui::Context::default();
        let scale = Some(window.scale_factor() as f32);
        ui::theme::install(&context);
        #[cfg(feature = "dev-tools")]
        super::widget_dump::install(&context);
        if gpu.is_software() {
            context.global_style_mut(|style| style.animation_time = 0.0);
        }
        let repaint_requested = Arc::new(AtomicBool::new(false));
        let flag = repaint_requested.clone();
        context.set_request_repaint_callback(move |asked| _ = flag.fetch_or(asked.delay.is_zero(), Relaxed));
        let widest = Some(gpu.device.limits().max_texture_dimension_2d as usize);
        let egui = egui_winit::State::new(context, egui::ViewportId::ROOT, window, scale, None, widest);
        let frame_stats = FrameStats { adapter: gpu.name(), ..FrameStats::default() };
        let now = Instant::now();
        let pacer = FramePacer::new(gpu.is_software(), now);
        let unsent = egui::TexturesDelta::default();
        Ok(Self {
            game,
            egui,
            pacer,
            screen,
            frame_stats,
            picture_timer: PictureTimer::default(),
            unsent,
            usual_quality,
            updated: now,
            drawn: now,
            shown: None,
            shown_figures: Figures::default(),
            repaint_requested,
        })
    }

    /// Brings the game and the renderer's pieces up to the present.
    pub fn update(&mut self) -> Result<()> {
        let now = Instant::now();
        let renderer = &mut self.screen.renderer;
        let mut dirty = self.game.poll_io();
        let revision = renderer.revision();
        if dirty.cleared {
            renderer.clear();
        }
        renderer.fades = self.pacer.animates();
        // Later changes wait for the land before them, so that `near_ready` is not told early.
        let deadline = renderer.upload_deadline();
        while renderer.receive(deadline) {
            let Some(update) = self.game.next_update(&mut dirty)? else { break };
            renderer.offer(update);
        }
        let seconds = (now - std::mem::replace(&mut self.updated, now)).as_secs_f64();
        self.game.advance(seconds);
        if self.game.advance_sky(seconds, self.pacer.animates()) {
            self.pacer.world_moved();
        }
        if renderer.revision() != revision {
            self.pacer.land_changed();
        }
        let shaders = renderer.reload_shaders().inspect(|reloaded| match reloaded {
            Ok(()) => self.game.panels.toasts.tell("Reloaded the shaders"),
            Err(report) => self.game.panels.toasts.report(report),
        });
        dirty.rebuilding.into_iter().for_each(|rebuilding| self.pacer.set_rebuilding(rebuilding, now));
        let panels_changed = self.repaint_requested.swap(false, Relaxed) || dirty.panels;
        let to_show = self.game.view().map(|view| (view.camera, view.brush, view.ghosts));
        if panels_changed || shaders.is_some() || self.shown != to_show {
            self.pacer.need_frame_by(now);
        }
        if self.pacer.is_software()
            && self.game.view().is_some_and(|view| view.figures != self.shown_figures && view.may_show_figures())
        {
            self.pacer.world_moved();
        }
        ease(&mut self.frame_stats.own_work, now.elapsed());
        if let (true, Some(view)) = (self.picture_timer.is_due(&self.game), self.game.view()) {
            self.take_save_picture(&view.without_tool())?;
        }
        Ok(())
    }

    pub fn draw(&mut self, window: &Window) -> Result<()> {
        let began = Instant::now();
        ease(
            &mut self.frame_stats.frame,
            (began - std::mem::replace(&mut self.drawn, began)).min(Duration::from_secs(1)),
        );
        self.frame_stats.drawn = self.screen.renderer.stats();
        self.frame_stats.backlog = self.game.live.backlog();
        self.frame_stats.backend = self.game.live.backend();
        if !self.pacer.animates() {
            // No frame may follow this one, so panels whose contents have changed must find their size first.
            self.catch_up(window);
        }
        let (panels, again_in) = self.lay_out(window);
        let view = self.game.view();
        self.shown = view.as_ref().map(|view| (view.camera, view.brush, view.ghosts.clone()));
        self.shown_figures = view.as_ref().map(|view| view.figures.clone()).unwrap_or_default();
        self.screen.renderer.set_quality(self.game.quality().unwrap_or(self.usual_quality));
        let drawn = self.screen.draw(window, view.as_ref(), panels)?;
        if let (true, Some(view)) = (std::mem::take(&mut self.game.requests.screenshot), view) {
            self.take_screenshot(&view.without_tool())?;
        }
        if drawn {
            self.pacer.drew(began, Instant::now());
            Instant::now().checked_add(again_in).into_iter().for_each(|time| self.pacer.need_frame_by(time));
        } else {
            self.pacer.missed(Instant::now());
        }
        Ok(())
    }

    fn take_screenshot(&mut self, view: &RenderView) -> Result<(), GpuError> {
        let size = self.screen.size();
        match self.screen.renderer.picture(view, size) {
            Ok(pixels) => self.game.io.add(IoTask::Screenshot(size, pixels)),
            // A window may be larger than a picture, and the device is none the worse for it.
            Err(error @ GpuError::PictureSize { .. }) => {
                self.game.panels.toasts.warn(&format!("No screenshot: {error}"))
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn take_save_picture(&mut self, view: &RenderView) -> Result<(), GpuError> {
        let pixels = Pixels { size: Picture::SIZE, rgba: self.screen.renderer.picture(view, Picture::SIZE)? };
        self.game.panels.menu.worlds.take_current_picture(pixels.clone());
        self.game.live.set_picture(pixels);
        self.pacer.need_frame_by(Instant::now());
        Ok(())
    }

    /// Has the panels take in the input so far, without drawing.
    ///
    /// Who gets a key or a click depends on what is under the pointer and what has the focus. When frames are slow, the
    /// last frame's answers are out of date.
    pub fn catch_up(&mut self, window: &Window) {
        // A panel that has just opened spends its first pass on finding its size.
        for _ in 0..2 {
            self.unsent = self.lay_out(window).0.textures;
        }
    }

    /// Runs the panels, and says how soon they want to be run again.
    fn lay_out(&mut self, window: &Window) -> (UiFrame, Duration) {
        let context = self.egui.egui_ctx().clone();
        context.set_zoom_factor(self.game.panels.preferences.panel_scale as f32);
        let output = context.run_ui(self.egui.take_egui_input(window), |ui| self.game.show(ui, &self.frame_stats));
        self.egui.handle_platform_output(window, output.platform_output);
        let again_in = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        let mut textures = std::mem::take(&mut self.unsent);
        let pixels_per_point = output.pixels_per_point;
        textures.append(output.textures_delta);
        let primitives = context.tessellate(output.shapes, pixels_per_point);
        (
            UiFrame { primitives, textures, pixels_per_point, viewport: self.game.studio.viewport },
            again_in.unwrap_or(Duration::MAX),
        )
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.unsent.clear();
    }
}

/// An exponential moving average over about ten samples, which is steady enough to read.
fn ease(mean: &mut Duration, latest: Duration) {
    *mean = mean.mul_f64(0.9) + latest.mul_f64(0.1);
}

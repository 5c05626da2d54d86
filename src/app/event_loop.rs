//! The event loop: it opens the window, keeps it going through a failure of the device, and ends the run.

use super::pacer::TICK;
use super::session::Session;
use super::window::OpenWindow;
use super::{NoWindow, Play};
use crate::gpu::GpuError;
use crate::live::BackendChoice;
use anyhow::Result;
use std::{sync::Arc, time::Instant};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

/// How often in one run the graphics device is opened anew after it fails.
const DEVICE_RESTARTS: u32 = 3;

/// Plays until the window is closed. The error is [`NoWindow`] if there is no display or no adapter for it.
pub fn play(play: Play) -> Result<()> {
    let mut events = EventLoop::builder();
    // The menu's Quit would end the program with no question about unsaved edits. Cmd+Q is taken as a key instead.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut events, false);
    let events = events.build().map_err(|error| NoWindow(no_display(&error.to_string())))?;
    let proxy = events.create_proxy();
    let wake = Arc::new(move || _ = proxy.send_event(()));
    let mut app = App { play, wake, open: None, outcome: Ok(()), device_restarts: 0 };
    let ran = events.run_app(&mut app);
    app.outcome.and(ran.map_err(Into::into))
}

/// winit's message, less the line of winit's own source that it starts with.
fn no_display(message: &str) -> String {
    format!(
        "there is no display ({})",
        message.split_once(": ").map_or(message, |(_, cause)| cause).trim_end_matches('.')
    )
}

struct App {
    play: Play,
    wake: Arc<dyn Fn() + Send + Sync>,
    open: Option<OpenWindow>,
    outcome: Result<()>,
    device_restarts: u32,
}

impl App {
    fn open(&mut self, window: Arc<Window>, play: Play) -> Result<&mut OpenWindow> {
        let session = Session::open(&window, play, self.wake.clone())?;
        Ok(self.open.insert(OpenWindow::new(window, session)))
    }

    /// Ends the run on an error, unless it is the device's and a new device can take over.
    fn handle_error(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        let Err(error) = result else { return };
        if let Some(open) = self.open.take_if(|_| error.is::<GpuError>() && self.device_restarts < DEVICE_RESTARTS) {
            self.device_restarts += 1;
            let (window, mut session) = open.into_parts();
            let studio = session.game.studio.salvage();
            let fullscreen = session.game.requests.fullscreen;
            let play = Play { backend: BackendChoice::Cpu, began: Instant::now(), ..session.game.resume_options() };
            drop(session);
            let note = format!("The graphics were started anew, because {error}. Land is now built on the CPU.");
            match self.open(window, play) {
                Ok(open) => {
                    open.session.game.studio = studio;
                    open.session.game.requests.fullscreen = fullscreen;
                    return open.session.game.panels.toasts.warn(&note);
                }
                Err(cause) => self.outcome = Err(anyhow::anyhow!("{error}, and then {cause}")),
            }
        } else {
            self.outcome = Err(error);
        }
        self.open = None;
        events.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.open.is_none() {
            let size = self
                .play
                .size
                .map_or(Size::from(LogicalSize::new(1280, 720)), |size| PhysicalSize::<u32>::from(size).into());
            let window = events.create_window(Window::default_attributes().with_title("Loam").with_inner_size(size));
            let window = window.map_err(|error| NoWindow(no_display(&error.to_string())).into());
            let opened = window.and_then(|window| self.open(window.into(), self.play.clone()).map(drop));
            self.handle_error(events, opened);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let result = self.open.as_mut().map_or(Ok(()), |open| open.take(&event));
        self.handle_error(events, result);
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(open), DeviceEvent::MouseMotion { delta }) = (&mut self.open, event) {
            open.report_motion(delta.into());
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(open) = &mut self.open else { return };
        let result = open.tick();
        if open.session.game.quits() {
            events.exit();
        }
        events.set_control_flow(ControlFlow::wait_duration(TICK));
        self.handle_error(events, result);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}

//! The window itself: the system's events, the cursor, and the loop.

use super::game::Button;
use super::pace::TICK;
use super::session::Session;
use super::{NoWindow, Play};
use crate::gpu::GpuError;
use crate::live::BackendChoice;
use crate::ui::{Action, Mode};
use anyhow::Result;
use std::{sync::Arc, time::Instant};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::{DeviceEvent, DeviceId, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{ModifiersState, PhysicalKey};
use winit::window::{CursorGrabMode, Fullscreen, Window, WindowId};

/// How often in one run the graphics device is opened anew after it fails.
const REVIVALS: u32 = 3;

/// Plays until the window is closed. The error is [`NoWindow`] if there is no display or no adapter for it.
pub fn play(play: Play) -> Result<()> {
    let events = EventLoop::new().map_err(|error| NoWindow(no_display(&error.to_string())))?;
    let proxy = events.create_proxy();
    let wake = Arc::new(move || _ = proxy.send_event(()));
    let mut shell = Shell { play, wake, open: None, outcome: Ok(()), revivals: 0 };
    let ran = events.run_app(&mut shell);
    shell.outcome.and(ran.map_err(Into::into))
}

/// winit's message, less the line of winit's own source that it starts with.
fn no_display(message: &str) -> String {
    format!(
        "there is no display ({})",
        message.split_once(": ").map_or(message, |(_, cause)| cause).trim_end_matches('.')
    )
}

struct Shell {
    play: Play,
    wake: Arc<dyn Fn() + Send + Sync>,
    open: Option<Open>,
    outcome: Result<()>,
    revivals: u32,
}

struct Open {
    session: Session,
    window: Arc<Window>,
    modifiers: ModifiersState,
    /// The part of a notch that the wheel has turned.
    wheel: f64,
    captured: bool,
    fullscreen: bool,
    occluded: bool,
}

impl Shell {
    fn open(&mut self, window: Arc<Window>, play: Play) -> Result<&mut Open> {
        let session = Session::open(&window, play, self.wake.clone())?;
        let (modifiers, wheel, captured, fullscreen, occluded) = Default::default();
        Ok(self.open.insert(Open { session, window, modifiers, wheel, captured, fullscreen, occluded }))
    }

    /// Ends the run on an error, unless it is the device's and a new device can take over.
    fn settle(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        let Err(error) = result else { return };
        if let Some(mut open) = self.open.take_if(|_| error.is::<GpuError>() && self.revivals < REVIVALS) {
            self.revivals += 1;
            open.capture(false);
            let Open { mut session, window, .. } = open;
            let studio = session.game.studio.salvage();
            let play = Play { backend: BackendChoice::Cpu, began: Instant::now(), ..session.game.sequel() };
            drop(session);
            let note = format!("The graphics were started anew, because {error}. Land is now built on the CPU.");
            match self.open(window, play) {
                Ok(open) => {
                    open.session.game.studio = studio;
                    return open.session.game.panels.notes.warn(&note);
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

impl ApplicationHandler for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.open.is_none() {
            let size = self
                .play
                .size
                .map_or(Size::from(LogicalSize::new(1280, 720)), |size| PhysicalSize::<u32>::from(size).into());
            let window = events.create_window(Window::default_attributes().with_title("Loam").with_inner_size(size));
            let window = window.map_err(|error| NoWindow(no_display(&error.to_string())).into());
            let opened = window.and_then(|window| self.open(window.into(), self.play.clone()).map(drop));
            self.settle(events, opened);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let result = self.open.as_mut().map_or(Ok(()), |open| open.take(&event));
        self.settle(events, result);
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(open), DeviceEvent::MouseMotion { delta }) = (&mut self.open, event) {
            open.session.game.move_mouse(delta.into());
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(open) = &mut self.open else { return };
        let result = open.tick();
        if open.session.game.quits() {
            events.exit();
        }
        events.set_control_flow(ControlFlow::wait_duration(TICK));
        self.settle(events, result);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}

impl Open {
    fn tick(&mut self) -> Result<()> {
        self.session.update()?;
        self.capture(self.session.game.panels.mode == Mode::Playing);
        if self.fullscreen != self.session.game.wants.fullscreen {
            self.fullscreen = !self.fullscreen;
            self.window.set_fullscreen(self.fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        if self.is_visible() && self.session.pace.is_due(self.window.has_focus(), Instant::now()) {
            self.window.request_redraw();
        }
        Ok(())
    }

    fn is_visible(&self) -> bool {
        let size = self.window.inner_size();
        !self.occluded && size.width > 0 && size.height > 0
    }

    fn capture(&mut self, wanted: bool) {
        if std::mem::replace(&mut self.captured, wanted) == wanted {
            return;
        }
        // X11 cannot lock the cursor, and macOS cannot confine it. Where neither works, the mouse still turns the view.
        let ways =
            if wanted { &[CursorGrabMode::Locked, CursorGrabMode::Confined][..] } else { &[CursorGrabMode::None] };
        _ = ways.iter().any(|&way| self.window.set_cursor_grab(way).is_ok());
        if wanted {
            self.session.egui.egui_input_mut().events.push(egui::Event::PointerGone);
            self.session.egui.egui_ctx().memory_mut(egui::Memory::stop_text_input);
        } else {
            self.session.game.controls.release_buttons();
        }
        self.window.set_cursor_visible(!wanted);
    }

    fn take(&mut self, event: &WindowEvent) -> Result<()> {
        if *event == WindowEvent::RedrawRequested {
            return if self.is_visible() { self.session.draw(&self.window) } else { Ok(()) };
        }
        let is_press = match event {
            WindowEvent::KeyboardInput { event, .. } => event.state.is_pressed() && !event.repeat,
            WindowEvent::MouseInput { state, .. } => state.is_pressed(),
            _ => false,
        };
        if is_press && self.session.game.panels.mode != Mode::Playing {
            self.session.catch_up(&self.window);
        }
        let is_used = self.give_to_game(event);
        let repaint = is_used || self.session.egui.on_window_event(&self.window, event).repaint;
        // Were the moves that follow a press to share its frame, the drag would go to whatever they end over.
        if is_press && matches!(event, WindowEvent::MouseInput { .. }) && self.session.game.panels.mode == Mode::Studio
        {
            self.session.catch_up(&self.window);
        }
        if repaint && !(self.captured && matches!(event, WindowEvent::CursorMoved { .. })) {
            self.session.pace.need_frame_by(Instant::now());
        }
        Ok(())
    }

    /// Says whether the event is not for the panels.
    fn give_to_game(&mut self, event: &WindowEvent) -> bool {
        let (game, context) = (&mut self.session.game, self.session.egui.egui_ctx());
        let playing = game.panels.mode == Mode::Playing;
        let over_world = playing || !context.is_pointer_over_egui() && !context.any_popup_open();
        match *event {
            WindowEvent::CloseRequested => game.wants.quit = true,
            WindowEvent::Destroyed => (game.wants.quit, game.studio) = (true, Default::default()),
            WindowEvent::Focused(false) => game.lose_focus(),
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } => return self.key(event),
            WindowEvent::CursorMoved { .. } => return playing,
            WindowEvent::MouseInput { state, button, .. } => {
                let button = match button {
                    MouseButton::Left => Button::Use,
                    MouseButton::Right => Button::Alt,
                    _ => Button::Take,
                };
                if !state.is_pressed() {
                    game.controls.release_button(button == Button::Alt);
                } else if over_world {
                    game.press_button(button);
                }
                return game.panels.mode == Mode::Playing && state.is_pressed();
            }
            WindowEvent::MouseWheel { delta, .. } if over_world => {
                self.wheel += match delta {
                    MouseScrollDelta::LineDelta(_, lines) => f64::from(lines),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / 40.0,
                };
                game.scroll(self.wheel as isize);
                self.wheel = self.wheel.fract();
                return true;
            }
            _ => {}
        }
        false
    }

    fn key(&mut self, event: &KeyEvent) -> bool {
        let (game, context) = (&mut self.session.game, self.session.egui.egui_ctx());
        let PhysicalKey::Code(code) = event.physical_key else { return false };
        let (name, typing) = (format!("{code:?}"), context.egui_wants_keyboard_input());
        let at_large = game.is_at_large(typing);
        // Shortcuts go by the letter, wherever the layout has it.
        let letter = event.logical_key.to_text().filter(|_| self.modifiers.control_key() || self.modifiers.super_key());
        match letter.map(str::to_lowercase).as_deref() {
            _ if !event.state.is_pressed() => game.release_key(&name),
            Some(letter) if letter != "q" && game.panels.mode == Mode::Studio => return false,
            Some("z") if at_large => game.act(if self.modifiers.shift_key() { Action::Redo } else { Action::Undo }),
            Some("y") if at_large => game.act(Action::Redo),
            Some("q") => game.wants.quit = true,
            _ if event.repeat => {}
            _ => return game.press_key(&name, typing) || at_large,
        }
        at_large && event.state.is_pressed()
    }
}

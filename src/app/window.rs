//! An open window: its events, its cursor, and asking for its frames.

use super::game::Button;
use super::session::Session;
use crate::ui::{Action, Mode};
use anyhow::Result;
use std::{sync::Arc, time::Instant};
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{ModifiersState, PhysicalKey};
use winit::window::{CursorGrabMode, Fullscreen, Window};

pub struct OpenWindow {
    pub session: Session,
    window: Arc<Window>,
    modifiers: ModifiersState,
    /// The part of a notch that the wheel has turned.
    wheel: f64,
    captured: bool,
    fullscreen: bool,
    occluded: bool,
}

impl OpenWindow {
    pub fn new(window: Arc<Window>, session: Session) -> Self {
        Self {
            session,
            window,
            modifiers: ModifiersState::default(),
            wheel: 0.0,
            captured: false,
            fullscreen: false,
            occluded: false,
        }
    }

    /// Leaves the window as [`OpenWindow::new`] expects to find it.
    pub fn into_parts(mut self) -> (Arc<Window>, Session) {
        self.capture(false);
        (self.window, self.session)
    }

    pub fn tick(&mut self) -> Result<()> {
        self.session.update()?;
        self.capture(self.session.game.panels.mode == Mode::Playing);
        if self.fullscreen != self.session.game.requests.fullscreen {
            self.fullscreen = !self.fullscreen;
            self.window.set_fullscreen(self.fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        if self.is_visible() && self.session.pacer.is_due(self.window.has_focus(), Instant::now()) {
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

    pub fn take(&mut self, event: &WindowEvent) -> Result<()> {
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
        // egui gives a drag to the widget under the pointer at the end of a pass. So a press gets a pass of its own,
        // before any moves that follow it.
        if is_press && matches!(event, WindowEvent::MouseInput { .. }) && self.session.game.panels.mode == Mode::Studio
        {
            self.session.catch_up(&self.window);
        }
        if repaint && !(self.captured && matches!(event, WindowEvent::CursorMoved { .. })) {
            self.session.pacer.need_frame_by(Instant::now());
        }
        Ok(())
    }

    /// Offers an event to the game, and says whether the game consumed it. The panels get it otherwise.
    fn give_to_game(&mut self, event: &WindowEvent) -> bool {
        let game = &mut self.session.game;
        let context = self.session.egui.egui_ctx();
        let playing = game.panels.mode == Mode::Playing;
        let over_world = playing || !context.is_pointer_over_egui() && !context.any_popup_open();
        match *event {
            WindowEvent::CloseRequested => game.requests.quit = true,
            WindowEvent::Destroyed => (game.requests.quit, game.studio) = (true, Default::default()),
            WindowEvent::Focused(false) => game.lose_focus(),
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } => return self.key(event),
            WindowEvent::CursorMoved { .. } => return playing,
            WindowEvent::MouseInput { state, button, .. } => {
                let button = match button {
                    MouseButton::Left => Button::Use,
                    MouseButton::Right => Button::Alt,
                    MouseButton::Middle => Button::Take,
                    _ => return playing,
                };
                if !state.is_pressed() {
                    game.release_button(button);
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
        let game = &mut self.session.game;
        let context = self.session.egui.egui_ctx();
        let PhysicalKey::Code(code) = event.physical_key else { return false };
        let name = format!("{code:?}");
        let typing = context.egui_wants_keyboard_input();
        let player_has_keys = game.player_has_keys(typing);
        // Shortcuts go by the letter, wherever the layout has it.
        let letter = event.logical_key.to_text().filter(|_| self.modifiers.control_key() || self.modifiers.super_key());
        match letter.map(str::to_lowercase).as_deref() {
            _ if !event.state.is_pressed() => game.release_key(&name),
            Some(letter) if letter != "q" && game.panels.mode == Mode::Studio => return false,
            Some("z") if player_has_keys => {
                game.act(if self.modifiers.shift_key() { Action::Redo } else { Action::Undo })
            }
            Some("y") if player_has_keys => game.act(Action::Redo),
            Some("q") => game.requests.quit = true,
            _ if event.repeat => {}
            _ => return game.press_key(&name, typing) || player_has_keys,
        }
        player_has_keys && event.state.is_pressed()
    }
}

//! Taking and freeing the cursor, and turning the view with the mouse.

use super::OpenWindow;
use super::mouse::{Bounds, Grab};
use crate::ui::Mode;
use glam::DVec2;
use winit::raw_window_handle::RawWindowHandle;
use winit::window::CursorGrabMode;

/// Whether the game has the mouse, and which kind of pointer it took it for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Capture {
    #[default]
    Free,
    Relative,
    /// The cursor must go on moving, since its travel is what turns the view. It stays in sight, so that the player
    /// can tell how near an edge it is.
    Absolute,
}

impl OpenWindow {
    /// Takes a device's report of motion.
    pub fn report_motion(&mut self, report: DVec2) {
        self.mouse.report(report);
    }

    /// Gives the game the mouse's motion so far, and takes or frees the cursor as the panels' mode asks.
    pub(super) fn follow_mouse(&mut self) {
        let motion = self.mouse.take_motion();
        let game = &mut self.session.game;
        let wanted = match game.panels.mode {
            Mode::Playing if self.mouse.is_absolute() => Capture::Absolute,
            Mode::Playing => Capture::Relative,
            _ => Capture::Free,
        };
        if self.capture != Capture::Free {
            game.move_mouse(motion);
        }
        game.push_edge(self.mouse.edge_push());
        self.set_capture(wanted);
    }

    pub(super) fn set_capture(&mut self, wanted: Capture) {
        let before = std::mem::replace(&mut self.capture, wanted);
        if before == wanted {
            return;
        }
        // X11 cannot lock the cursor, and macOS cannot confine it. Where neither works, the mouse still turns the view.
        let ways: &[_] = match wanted {
            Capture::Free => &[CursorGrabMode::None],
            Capture::Relative => &[CursorGrabMode::Locked, CursorGrabMode::Confined],
            Capture::Absolute => &[CursorGrabMode::Confined, CursorGrabMode::None],
        };
        self.mouse.set_grab(
            match (ways.iter().find(|&&way| self.window.set_cursor_grab(way).is_ok()), self.handle()) {
                (Some(CursorGrabMode::Locked), _) => Grab::Locked,
                (Some(CursorGrabMode::Confined), Some(RawWindowHandle::Xlib(_))) => Grab::Echoing,
                _ => Grab::Loose,
            },
        );
        self.window.set_cursor_visible(wanted != Capture::Relative);
        let game = &mut self.session.game;
        if wanted == Capture::Absolute && !std::mem::replace(&mut self.has_explained_edges, true) {
            game.panels.toasts.tell("Hold the pointer at an edge of the window to keep turning");
        }
        if wanted == Capture::Free {
            game.controls.release_buttons();
        } else if before == Capture::Free {
            game.controls.guard_clicks();
            self.session.egui.egui_input_mut().events.push(egui::Event::PointerGone);
            self.session.egui.egui_ctx().memory_mut(egui::Memory::stop_text_input);
        }
    }

    /// Finds where the window is on the screen. Wayland does not tell.
    pub(super) fn measure(&mut self) {
        let origin = self.window.inner_position().unwrap_or_default();
        let size = self.window.inner_size();
        self.mouse.bounds = Bounds {
            origin: DVec2::new(origin.x.into(), origin.y.into()),
            size: DVec2::new(size.width.into(), size.height.into()),
        };
    }
}

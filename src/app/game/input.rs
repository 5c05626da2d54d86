//! What keys and the mouse do to a game.

use super::Game;
use crate::ui::{Action, Mode};
use glam::DVec2;

/// How many degrees the view turns for each unit that the mouse moves, at sensitivity 1.
const MOUSE_SPEED: f64 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub enum Button {
    /// Left: uses the tool.
    Use,
    /// Right: uses the tool in its other way.
    Alt,
    /// Middle: takes the material under the crosshair.
    Take,
}

impl Game {
    /// Whether the keys are the player's, rather than a panel's. `typing` is whether something in a panel has the keyboard.
    pub fn player_has_keys(&self, typing: bool) -> bool {
        self.panels.mode == Mode::Playing || matches!(self.panels.mode, Mode::Pointing | Mode::Studio) && !typing
    }

    /// Takes a key by its W3C name, and says whether it was used.
    pub fn press_key(&mut self, key: &str, typing: bool) -> bool {
        let player_has_keys = self.player_has_keys(typing);
        let action = self.panels.action(key);
        let panels = &mut self.panels;
        if let Some(action) = panels.menu.rebinding.take() {
            if key != "Escape" {
                panels.preferences.keys.bind(action, key, &panels.layout);
            }
            return true;
        }
        let digit = key.strip_prefix("Digit").and_then(|digit| digit.parse::<usize>().ok());
        let is_function = key.strip_prefix('F').is_some_and(|number| number.parse::<u8>().is_ok());
        match (action, panels.mode) {
            // The panels know what is topmost in them.
            (_, Mode::Studio | Mode::Menu | Mode::Picker | Mode::Map) if key == "Escape" => return false,
            (_, Mode::Pointing) if key == "Escape" && typing => return false,
            (_, Mode::Playing) if key == "Escape" && self.controls.is_dragging() => self.controls.release_buttons(),
            (_, Mode::Playing | Mode::Pointing) if key == "Escape" => self.open_menu(),
            (_, Mode::Console) if key == "Escape" => panels.toggle(Mode::Console),
            (Some(Action::Console), Mode::Console) => panels.toggle(Mode::Console),
            (Some(Action::Picker), Mode::Picker) if !typing => panels.toggle(Mode::Picker),
            (Some(Action::Map), Mode::Map) => panels.toggle(Mode::Map),
            (Some(action), _) if player_has_keys || is_function => self.act(action),
            (None, _) if player_has_keys && digit.is_some() => {
                let hand = &mut panels.preferences.hand;
                digit.iter().for_each(|digit| hand.take_tool(&self.live.status().tools, (digit + 9) % 10));
            }
            _ => return false,
        }
        true
    }

    pub fn release_key(&mut self, key: &str) {
        self.panels.action(key).into_iter().for_each(|action| self.controls.release(action));
    }

    pub fn act(&mut self, action: Action) {
        let panels = &mut self.panels;
        let flip = |flag: &mut bool| *flag = !*flag;
        match action {
            Action::Fly => {
                let Some(avatar) = &mut self.avatar else { return };
                flip(&mut avatar.flying);
                panels.toasts.tell(if avatar.flying { "Flying" } else { "Walking" });
            }
            Action::Orbit => {
                if !self.avatar.as_mut().is_some_and(|avatar| avatar.toggle_orbit(false)) {
                    panels.toasts.tell("Only a globe can be orbited");
                }
            }
            Action::Home => self.go_to_start(),
            Action::Use => {
                let aim = self.avatar.as_ref().and_then(|avatar| avatar.perception.aim.clone());
                aim.into_iter().for_each(|aim| self.live.use_aimed(aim));
            }
            Action::Lamp => flip(&mut self.lamp),
            Action::NextTool => panels.preferences.hand.next_tool(&self.live.status().tools),
            Action::Shape => panels.preferences.hand.next_shape(),
            Action::Turn => panels.preferences.hand.turn(),
            Action::Smaller => panels.preferences.hand.resize(-1),
            Action::Larger => panels.preferences.hand.resize(1),
            Action::Undo => self.live.undo(),
            Action::Redo => self.live.redo(),
            Action::Picker => panels.toggle(Mode::Picker),
            Action::Map => panels.toggle(Mode::Map),
            Action::Pointer => panels.toggle(Mode::Pointing),
            Action::Studio => panels.toggle(Mode::Studio),
            Action::Console => panels.toggle(Mode::Console),
            Action::Hint => flip(&mut panels.hint),
            Action::Overlay => flip(&mut panels.preferences.show_overlay),
            Action::Hide => flip(&mut panels.hidden),
            Action::Fullscreen => flip(&mut self.requests.fullscreen),
            Action::Screenshot => self.requests.screenshot = true,
            held => self.controls.press(held),
        }
    }

    /// A button went down over the world. The click that takes the mouse does nothing else.
    pub fn press_button(&mut self, button: Button) {
        match (self.panels.mode, button) {
            (Mode::Pointing | Mode::Console, _) if self.avatar.is_some() => self.panels.mode = Mode::Playing,
            (Mode::Playing, Button::Take) => {
                let aim = self.avatar.as_ref().and_then(|avatar| avatar.perception.ground());
                let aimed = aim.zip(self.live.status().terrain.as_ref());
                let found =
                    aimed.and_then(|(hit, terrain)| terrain.blueprint().materials.get(usize::from(hit.material.0)));
                found.iter().for_each(|material| self.panels.preferences.hand.material.clone_from(&material.name));
            }
            (Mode::Playing, _) if self.avatar.is_some() => self.press_tool(button == Button::Alt),
            _ => {}
        }
    }

    pub fn release_button(&mut self, button: Button) {
        if button != Button::Take {
            self.release_tool(button == Button::Alt);
        }
    }

    pub fn move_mouse(&mut self, by: DVec2) {
        let degrees = by * self.mouse_signs() * MOUSE_SPEED * self.panels.preferences.sensitivity;
        if let (Some(avatar), Mode::Playing) = (&mut self.avatar, self.panels.mode) {
            avatar.turn(degrees);
            self.controls.lower_guard(0.0, degrees.length());
        }
    }

    /// An absolute pointer presses on the window's edges, by -1 to 1 to the right and down.
    pub fn push_edge(&mut self, push: DVec2) {
        let is_playing = self.panels.mode == Mode::Playing;
        self.controls.edge_push = if is_playing { push * self.mouse_signs() } else { DVec2::ZERO };
    }

    fn mouse_signs(&self) -> DVec2 {
        DVec2::new(1.0, if self.panels.preferences.invert_mouse { -1.0 } else { 1.0 })
    }

    /// The wheel turned away from the player by some notches, over the world.
    pub fn scroll(&mut self, notches: isize) {
        match self.avatar.as_mut().and_then(|avatar| avatar.orbit()) {
            Some(orbit) => orbit.zoom(notches as f64),
            None => self.panels.preferences.hand.resize(notches),
        }
    }

    /// The window has lost the keyboard, and will not hear of keys that come up. The world stays in plain view, since
    /// the player is most likely in their editor.
    pub fn lose_focus(&mut self) {
        self.controls = Default::default();
        if self.panels.mode == Mode::Playing {
            self.panels.mode = Mode::Pointing;
        }
    }
}

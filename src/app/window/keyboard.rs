//! Decides what each key is: a shortcut, one of the player's keys, or typing for the panels.

use crate::app::game::Game;
use crate::ui::{Action, Mode};
use std::collections::BTreeMap;
use winit::keyboard::{Key, ModifiersState, NamedKey};

/// The keys that usually give the modifiers of shortcuts.
const COMMAND_KEYS: [&str; 4] = ["ControlLeft", "ControlRight", "SuperLeft", "SuperRight"];

/// A key is given by the W3C name of its place, and by its `meaning` in the layout.
#[derive(Default)]
pub struct Keyboard {
    pub modifiers: ModifiersState,
    held: BTreeMap<String, HeldKey>,
}

struct HeldKey {
    meaning: Key,
    route: Route,
}

/// Where a press went. Its repeats go nowhere else, whatever has been pressed or opened since.
#[derive(Clone, Copy, PartialEq)]
enum Route {
    Game,
    Panels,
    /// The shortcut for undo or redo.
    History(Action),
}

impl Keyboard {
    pub fn is_held(&self, key: &str) -> bool {
        self.held.contains_key(key)
    }

    /// Notes a key that was down when the window got the focus.
    pub fn find_held(&mut self, key: &str, meaning: &Key) {
        self.held.insert(key.into(), HeldKey { meaning: meaning.clone(), route: Route::Game });
    }

    /// Says whether the game consumed the press. `typing` is whether something in a panel has the keyboard.
    pub fn press(&mut self, game: &mut Game, key: &str, meaning: &Key, typing: bool) -> bool {
        let player_has_keys = game.player_has_keys(typing);
        let is_command = self.is_command(game, player_has_keys);
        let history = |game: &mut Game, action| {
            game.act(action);
            Route::History(action)
        };
        let route = match letter(game, key, meaning).filter(|_| is_command) {
            Some('q') => {
                game.requests.quit = true;
                Route::Game
            }
            Some(_) if game.panels.mode == Mode::Studio => Route::Panels,
            Some('z') if player_has_keys && !self.modifiers.shift_key() => history(game, Action::Undo),
            Some('z' | 'y') if player_has_keys => history(game, Action::Redo),
            _ if is_console_key(game, key) && is_typed_in_console(game, meaning) => Route::Panels,
            _ if game.press_key(key, typing) || player_has_keys && key != "Escape" => Route::Game,
            _ => Route::Panels,
        };
        self.held.insert(key.into(), HeldKey { meaning: meaning.clone(), route });
        route != Route::Panels
    }

    /// Says whether the game consumed the repeat.
    pub fn repeat(&self, game: &mut Game, key: &str, typing: bool) -> bool {
        let player_has_keys = game.player_has_keys(typing);
        match self.held.get(key).map(|held| held.route) {
            Some(Route::History(action)) if player_has_keys && self.is_command(game, true) => game.act(action),
            // Holding Esc closes one thing, and not all of them in turn.
            Some(Route::Panels) => return key == "Escape" || game.panels.mode == Mode::Playing,
            Some(_) => {}
            None => return player_has_keys,
        }
        true
    }

    pub fn release(&mut self, game: &mut Game, key: &str) {
        game.release_key(key);
        // While a field is typed in, X11's input method keeps the press of a dead key to itself.
        if self.held.remove(key).is_none() && is_console_key(game, key) && game.panels.console.line.is_empty() {
            game.panels.toggle(Mode::Console);
        }
    }

    /// Whether Ctrl or Cmd is down for the sake of a shortcut, and not as one of the player's keys.
    fn is_command(&self, game: &Game, player_has_keys: bool) -> bool {
        let is_down = self.modifiers.control_key() || self.modifiers.super_key();
        // Windows gives AltGr as Ctrl and Alt.
        if !is_down || self.modifiers.alt_key() {
            return false;
        }
        let is_bound = |key: &str| game.panels.action(key).is_some();
        // They go by their meaning, since Caps Lock may have been made a Ctrl.
        let is_modifier = |held: &HeldKey| matches!(held.meaning, Key::Named(NamedKey::Control | NamedKey::Super));
        let mut modifiers = self.held.iter().filter(|(_, held)| is_modifier(held)).peekable();
        if modifiers.peek().is_none() {
            // It is latched, or went down unseen, so it may be any of them.
            return !(player_has_keys && COMMAND_KEYS.into_iter().any(is_bound));
        }
        // One that went down in play is still the player's after a panel has opened.
        !modifiers.any(|(key, held)| is_bound(key) && (player_has_keys || held.route == Route::Game))
    }
}

/// What a key is called in a shortcut: its own letter wherever the layout has it, or in another script the Latin one
/// that is printed beside that.
fn letter(game: &Game, key: &str, meaning: &Key) -> Option<char> {
    let typed = meaning.to_text().and_then(|text| text.parse::<char>().ok()).filter(char::is_ascii);
    typed.map(|typed| typed.to_ascii_lowercase()).or_else(|| game.panels.layout.character(key))
}

fn is_console_key(game: &Game, key: &str) -> bool {
    game.panels.mode == Mode::Console && game.panels.action(key) == Some(Action::Console)
}

/// Whether the console's own key is wanted for its character, as for the `~` of `~=` or the German `^`, and not to
/// close the console.
fn is_typed_in_console(game: &Game, meaning: &Key) -> bool {
    match meaning {
        Key::Character(text) if text.starts_with(|first: char| first.is_ascii_alphanumeric()) => true,
        Key::Character(text) if text == "`" => false,
        Key::Character(_) | Key::Dead(_) => !game.panels.console.line.is_empty(),
        _ => false,
    }
}

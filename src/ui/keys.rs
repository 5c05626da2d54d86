//! What the keys do.

use super::KeyboardLayout;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Something that a key can be bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Forward,
    Back,
    Left,
    Right,
    Jump,
    Descend,
    Sprint,
    Fly,
    Orbit,
    Home,
    Use,
    Lamp,
    Map,
    LookUp,
    LookDown,
    LookLeft,
    LookRight,
    NextTool,
    Picker,
    Shape,
    Turn,
    Smaller,
    Larger,
    Undo,
    Redo,
    Pointer,
    Console,
    Hint,
    Studio,
    Overlay,
    Hide,
    Fullscreen,
    Screenshot,
}

/// Each action, its description and its usual key. Keys go by their place on the keyboard, under their W3C names.
pub const ACTIONS: [(Action, &str, &str); 33] = [
    (Action::Forward, "Forward", "KeyW"),
    (Action::Back, "Back", "KeyS"),
    (Action::Left, "Left", "KeyA"),
    (Action::Right, "Right", "KeyD"),
    (Action::Jump, "Jump, or go up", "Space"),
    (Action::Descend, "Go down", "KeyC"),
    (Action::Sprint, "Sprint", "ShiftLeft"),
    (Action::Fly, "Fly or walk", "KeyF"),
    (Action::Orbit, "Orbit a globe", "KeyO"),
    (Action::Home, "Back to the start", "Home"),
    (Action::Use, "Use a thing", "KeyG"),
    (Action::Lamp, "Lamp", "KeyL"),
    (Action::Map, "Map", "KeyM"),
    (Action::LookUp, "Look up", "ArrowUp"),
    (Action::LookDown, "Look down", "ArrowDown"),
    (Action::LookLeft, "Look left", "ArrowLeft"),
    (Action::LookRight, "Look right", "ArrowRight"),
    (Action::NextTool, "Next tool", "KeyQ"),
    (Action::Picker, "Materials and models", "KeyE"),
    (Action::Shape, "Brush shape", "KeyB"),
    (Action::Turn, "Turn the piece", "KeyR"),
    (Action::Smaller, "Smaller brush", "BracketLeft"),
    (Action::Larger, "Larger brush", "BracketRight"),
    (Action::Undo, "Undo", "KeyZ"),
    (Action::Redo, "Redo", "KeyY"),
    (Action::Pointer, "Settings and log", "Tab"),
    (Action::Console, "Lua console", "Backquote"),
    (Action::Hint, "Show the keys", "F1"),
    (Action::Studio, "Studio", "F2"),
    (Action::Overlay, "Position and timings", "F3"),
    (Action::Hide, "Hide the panels", "F4"),
    (Action::Fullscreen, "Full screen", "F11"),
    (Action::Screenshot, "Screenshot", "F12"),
];

/// The keys that the player has chosen instead of the usual ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Keys(BTreeMap<Action, String>);

impl Keys {
    pub fn action(&self, key: &str, layout: &KeyboardLayout) -> Option<Action> {
        let chosen = self.0.iter().find(|(_, chosen)| *chosen == key).map(|(&action, _)| action);
        chosen.or_else(|| ACTIONS.iter().map(|row| row.0).find(|&action| self.key(action, layout) == key))
    }

    /// Binds a key. An action that had it gets the key that is given up, so none is left without.
    pub fn bind(&mut self, action: Action, key: &str, layout: &KeyboardLayout) {
        let before = self.clone();
        if let Some(other) = before.action(key, layout) {
            self.0.insert(other, before.key(action, layout).into());
        }
        self.0.insert(action, key.into());
        // Once one of these has a chosen key, the other no longer follows its letter, and must not jump.
        for other in [Action::Undo, Action::Redo] {
            if self.key(other, layout) != before.key(other, layout) {
                self.0.entry(other).or_insert_with(|| before.key(other, layout).into());
            }
        }
    }

    /// What is printed on an action's key.
    pub fn label(&self, action: Action, layout: &KeyboardLayout) -> String {
        layout.label(self.key(action, layout))
    }

    fn key<'a>(&'a self, action: Action, layout: &'a KeyboardLayout) -> &'a str {
        match action {
            Action::Undo => self.history_keys(layout).map(|[undo, _]| undo),
            Action::Redo => self.history_keys(layout).map(|[_, redo]| redo),
            _ => None,
        }
        .unwrap_or_else(|| self.place(action))
    }

    /// An action's key, whatever the layout.
    fn place(&self, action: Action) -> &str {
        self.0.get(&action).map_or_else(|| self.free_place(action), String::as_str)
    }

    /// An action's usual key. Preferences from before the action existed may have given that to another, and then it
    /// is the key which that one gave up.
    fn free_place(&self, action: Action) -> &'static str {
        let usual = |action| ACTIONS.iter().find(|row| row.0 == action).map_or("", |row| row.2);
        let given_up = |key: &&str| self.0.iter().find(|(_, chosen)| chosen == key).map(|(&other, _)| usual(other));
        std::iter::successors(Some(usual(action)), given_up).take(ACTIONS.len()).last().unwrap_or_default()
    }

    /// The keys printed Z and Y, if undo and redo are to follow them as their shortcuts do. They stay in their places
    /// if the player has chosen a key for either, or if another action has one of the two, as walking does on AZERTY.
    fn history_keys<'a>(&self, layout: &'a KeyboardLayout) -> Option<[&'a str; 2]> {
        let keys = [layout.key_of('z')?, layout.key_of('y')?];
        let objects = |action| match action {
            Action::Undo | Action::Redo => self.0.contains_key(&action),
            _ => keys.contains(&self.place(action)),
        };
        (!ACTIONS.iter().any(|row| objects(row.0))).then_some(keys)
    }
}

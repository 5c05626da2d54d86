//! Keys as the window gives them, on several layouts.

use super::tests::{PLAIN, begin, edits, folder, until};
use super::*;
use crate::app::window::Keyboard;
use crate::ui::{Action, Command, KeyboardLayout};
use glam::DVec2;
use tempfile::TempDir;
use winit::keyboard::{Key, ModifiersState, NamedKey};

struct Typist {
    game: Game,
    keyboard: Keyboard,
    _folder: TempDir,
}

impl Typist {
    /// Its world has two edits, and one more that was undone, so both undo and redo would show.
    fn new(layout: KeyboardLayout) -> Self {
        let folder = folder(PLAIN);
        let mut game = begin(&folder);
        game.panels.layout = layout;
        game.panels.mode = Mode::Playing;
        (0..3).for_each(|_| game.execute(Command::Run("world:dig { at = { 90, 0, 90 } }".into())));
        game.act(Action::Undo);
        let mut typist = Self { game, keyboard: Keyboard::default(), _folder: folder };
        assert_eq!(typist.edits(), 2);
        typist
    }

    fn bind(&mut self, action: Action, key: &str) {
        let Panels { preferences, layout, .. } = &mut self.game.panels;
        preferences.keys.bind(action, key, layout);
    }

    fn hold(&mut self, key: &str, meaning: NamedKey, modifiers: ModifiersState) {
        self.keyboard.press(&mut self.game, key, &Key::Named(meaning), false);
        self.keyboard.modifiers |= modifiers;
    }

    fn press(&mut self, key: &str, text: &str) -> bool {
        self.keyboard.press(&mut self.game, key, &Key::Character(text.into()), false)
    }

    fn repeat(&mut self, key: &str) -> bool {
        self.keyboard.repeat(&mut self.game, key, false)
    }

    fn let_go(&mut self) {
        self.keyboard = Keyboard::default();
        self.game.controls = Controls::default();
    }

    /// The count of edits, once all that was asked for is done.
    fn edits(&mut self) -> usize {
        self.game.execute(Command::Run("".into()));
        until(&mut self.game, |game| game.live.status().calls_waiting == 0);
        edits(&self.game)
    }
}

#[test]
fn a_bound_modifier_makes_no_shortcut_in_any_mode_that_walks() {
    let mut typist = Typist::new(KeyboardLayout::french());
    for (key, meaning, modifiers) in [
        ("ControlLeft", NamedKey::Control, ModifiersState::CONTROL),
        ("ControlRight", NamedKey::Control, ModifiersState::CONTROL),
        ("CapsLock", NamedKey::Control, ModifiersState::CONTROL),
        ("SuperLeft", NamedKey::Super, ModifiersState::SUPER),
        ("AltRight", NamedKey::AltGraph, ModifiersState::CONTROL | ModifiersState::ALT),
    ] {
        for mode in [Mode::Playing, Mode::Pointing, Mode::Studio] {
            typist.bind(Action::Sprint, key);
            typist.game.panels.mode = mode;
            typist.hold(key, meaning, modifiers);
            for (key, text) in [("KeyW", "z"), ("KeyA", "q")] {
                assert!(typist.press(key, text) && typist.repeat(key), "the studio's editor would take it");
            }
            let steering = typist.game.controls.steer(false);
            assert_eq!((steering.keys, steering.sprint), (DVec2::new(-1.0, 1.0), true), "{key} in {mode:?}");
            // It is still down when the menu opens.
            typist.game.panels.mode = Mode::Menu;
            typist.press("KeyA", "q");
            assert_eq!((typist.edits(), typist.game.requests.quit), (2, false), "{key} in {mode:?}");
            typist.let_go();
        }
    }
}

#[test]
fn a_bound_modifier_that_went_down_unseen_makes_none_either() {
    let mut typist = Typist::new(KeyboardLayout::french());
    typist.bind(Action::Descend, "ControlLeft");
    typist.keyboard.modifiers = ModifiersState::CONTROL;
    typist.press("KeyW", "z");
    assert_eq!(typist.edits(), 2);
}

#[test]
fn a_held_key_stays_what_it_was_when_it_went_down() {
    let mut typist = Typist::new(KeyboardLayout::french());
    typist.press("KeyW", "z");
    typist.press("KeyA", "q");
    typist.hold("ControlLeft", NamedKey::Control, ModifiersState::CONTROL);
    assert!(typist.repeat("KeyW") && typist.repeat("KeyA"));
    assert_eq!((typist.edits(), typist.game.requests.quit), (2, false));
    typist.game.panels.mode = Mode::Console;
    assert!(typist.repeat("KeyW"), "walking must not type");
}

#[test]
fn the_other_ctrl_still_makes_shortcuts_and_so_does_a_bound_one_in_a_field() {
    let mut typist = Typist::new(KeyboardLayout::french());
    typist.bind(Action::Sprint, "ControlLeft");
    typist.hold("ControlRight", NamedKey::Control, ModifiersState::CONTROL);
    typist.press("KeyW", "z");
    typist.repeat("KeyW");
    assert_eq!(typist.edits(), 0);
    typist.let_go();

    let Typist { game, keyboard, .. } = &mut typist;
    game.panels.mode = Mode::Studio;
    assert!(!keyboard.press(game, "ControlLeft", &Key::Named(NamedKey::Control), true));
    keyboard.modifiers = ModifiersState::CONTROL;
    assert!(!keyboard.press(game, "KeyS", &Key::Character("s".into()), true));
    keyboard.press(game, "KeyA", &Key::Character("q".into()), true);
    assert!(game.requests.quit);
}

#[test]
fn shortcuts_in_another_script_go_by_the_latin_letters() {
    let mut typist = Typist::new(KeyboardLayout::default());
    typist.hold("ControlLeft", NamedKey::Control, ModifiersState::CONTROL);
    typist.press("KeyZ", "я");
    assert_eq!(typist.edits(), 1);
    typist.hold("ShiftRight", NamedKey::Shift, ModifiersState::SHIFT);
    typist.press("KeyZ", "Я");
    assert_eq!(typist.edits(), 2);
    typist.press("KeyQ", "Й");
    assert!(typist.game.requests.quit);
}

#[test]
fn the_consoles_key_types_its_character_once_a_line_is_begun() {
    let mut typist = Typist::new(KeyboardLayout::default());
    for (line, text, mode) in
        [("", "^", Mode::Playing), ("2", "^", Mode::Console), ("a", "~", Mode::Console), ("a", "`", Mode::Playing)]
    {
        assert!(typist.press("Backquote", text) && typist.game.panels.mode == Mode::Console);
        typist.game.panels.console.line = line.into();
        assert_eq!(
            (typist.press("Backquote", text), typist.game.panels.mode),
            (mode == Mode::Playing, mode),
            "{line}{text}"
        );
        typist.game.panels.mode = Mode::Playing;
    }
}

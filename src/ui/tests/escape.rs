//! What Esc closes.

use super::*;

#[test]
fn esc_closes_a_popup_a_dialog_or_a_field_before_the_panel_under_it() {
    /// The panels, the text of a field, and whether a popup and a dialog are open.
    type Stack = (Panels, String, [bool; 2]);
    let show = |ui: &mut Ui, (panels, text, [popup, dialog]): &mut Stack| {
        let field = ui.text_edit_singleline(text).accessible_name("field");
        egui::Popup::from_response(&field).open_bool(popup).show(|ui| ui.label("popup"));
        *dialog = *dialog && !Modal::new(Id::unique("dialog")).show(ui.ctx(), |ui| ui.label("dialog")).should_close();
        let status = &Status::default();
        let frame_stats = &FrameStats::default();
        panels.show(
            ui,
            &PanelInputs {
                status,
                frame_stats,
                eye: DVec3::ZERO,
                look: DVec3::X,
                aim: None,
                orbiting: false,
                camera: None,
            },
        );
    };
    for open in [[true, false], [false, true], [false, false]] {
        let panels = Panels { mode: Mode::Studio, ..Panels::default() };
        let builder = Harness::builder().with_context_setup(theme::install);
        let mut stack = builder.build_ui_state(show, (panels, String::new(), open));
        if open == [false; 2] {
            stack.get_by_role(Role::TextInput).focus();
        }
        for mode in [Mode::Studio, Mode::Pointing] {
            stack.run_steps(3);
            stack.key_press(Key::Escape);
            stack.run_steps(3);
            assert_eq!((stack.state().0.mode, stack.state().2), (mode, [false; 2]), "with {open:?}");
        }
    }
}

#[test]
fn a_panel_gives_the_mouse_back_as_it_found_it() {
    for beneath in [Mode::Playing, Mode::Pointing] {
        let mut desk = desk("", beneath);
        for mode in [Mode::Menu, Mode::Picker, Mode::Map] {
            desk.state_mut().panels.toggle(mode);
            desk.run_steps(3);
            desk.key_press(Key::Escape);
            desk.run_steps(3);
            assert_eq!(desk.state().panels.mode, beneath);
        }
    }
}

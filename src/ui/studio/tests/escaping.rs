//! Esc closes one thing at a time, from the top.

use super::*;

impl User {
    fn escape(&mut self) {
        self.press(Modifiers::NONE, Key::Escape);
    }
}

#[test]
fn each_thing_over_the_search_bar_takes_one_escape() {
    type Opener = fn(&mut User);
    let openers: [(&str, Opener); 6] = [
        ("Cuts a channel", |user| user.append("loam.ri")),
        ("Hue", |user| {
            user.click("Pick \"#3a7d44\"");
            user.click("Shade");
        }),
        ("Biomes", |user| user.click("Colour by")),
        ("last save", |user| user.click("Files")),
        ("File name", |user| {
            user.click("Files");
            user.click("New file in vale");
        }),
        ("Save before you go?", |user| assert!(!user.harness.state_mut().studio.may_quit())),
    ];
    let mut user = User::with(VALE);
    user.press(Modifiers::COMMAND, Key::F);
    for (label, open) in openers {
        open(&mut user);
        user.harness.run_steps(3);
        assert!(user.sees(label));
        user.escape();
        assert!(!user.sees(label) && user.sees("Replace with"), "{label}");
    }
    user.escape();
    assert!(!user.sees("Replace with") && user.harness.ctx.text_edit_focused());
    user.escape();
    assert!(!user.harness.ctx.text_edit_focused() && user.harness.state().commands.is_empty());
}

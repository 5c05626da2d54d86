//! What happens as a line is typed: its indent, and its errors.

use super::*;

impl User {
    fn sees_error(&self) -> bool {
        self.sees("vale.lua, line")
    }

    /// Waits until the editor's text has failed to load. No error may show on any frame, nor for a second afterwards.
    #[track_caller]
    fn pause_with_no_error(&mut self) {
        let deadline = Instant::now() + Duration::from_secs(60);
        let mut frames = 0;
        loop {
            let is_loaded = self.status().sources.iter().any(|source| source.text == self.text());
            frames += usize::from(is_loaded);
            assert!(!self.sees_error() && Instant::now() < deadline, "after {:?}", self.text());
            if frames == 50 {
                return assert!(self.status().error.is_some());
            }
            // The load takes real time, which must not pass for the user's.
            if !is_loaded && self.harness.state().live.request().overlays.values().any(|text| *text == self.text()) {
                self.harness.state_mut().live.wait(Duration::from_secs(60));
            } else {
                self.harness.step();
            }
        }
    }
}

#[test]
fn closing_words_outdent_and_each_is_one_step_to_undo() {
    let mut user = User::with("");
    user.append("");
    user.type_keys("if a then\nendless = {\n1,\n}\nelseif b then\nending()\nelse\nf()");
    let open = "if a then\n  endless = {\n    1,\n  }\nelseif b then\n  ending()\nelse\n  f()";
    assert_eq!(user.text(), open);
    user.type_keys("\nend");
    assert_eq!(user.text(), format!("{open}\nend"));
    user.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.text(), open);
    user.press(Modifiers::COMMAND, Key::Y);
    assert_eq!(user.text(), format!("{open}\nend"));
}

#[test]
fn a_closing_word_outdents_however_it_comes() {
    let mut user = User::with("do\n  do\n    do\n      ");
    user.append("end");
    user.type_keys("\nen");
    user.press(Modifiers::NONE, Key::Tab);
    assert_eq!(user.text(), "do\n  do\n    do\n    end\n  end");

    user.type_keys(" t = {}");
    user.press(Modifiers::NONE, Key::ArrowLeft);
    user.type_keys("\n");
    assert!(user.text().ends_with("\n  end t = {\n  }"));
    // An indent that the user makes on purpose stays.
    user.type_keys(" ");
    assert!(user.text().ends_with("\n   }"));
}

#[test]
fn an_unfinished_line_shows_no_error_until_it_is_left_saved_or_given_up() {
    let finishes: [fn(&mut User); 4] = [
        |user| user.press(Modifiers::NONE, Key::ArrowUp),
        |user| user.press(Modifiers::COMMAND, Key::S),
        |user| user.press(Modifiers::NONE, Key::Escape),
        |user| user.harness.run_steps(160),
    ];
    for finish in finishes {
        let mut user = User::with(VALE);
        user.append("loam.layer('x', { height = 1");
        user.pause_with_no_error();
        finish(&mut user);
        assert!(user.sees_error());
    }
}

#[test]
fn errors_that_an_unfinished_line_causes_elsewhere_wait_too() {
    let mut user = User::with(VALE);
    user.append("");
    user.document().selection = [0; 2];
    user.type_keys("\n");
    user.document().selection = [0; 2];
    for keys in ["if 1 then", "\n", "local t = {", "\n", "1,", "\n}"] {
        user.type_keys(keys);
        user.pause_with_no_error();
    }
    assert_eq!(user.status().error.as_ref().unwrap().place.as_ref().unwrap().line, 10, "the file's last line");

    // The last load's error is out of date as the line is left, and must not flash up.
    user.type_keys("\nend");
    user.press(Modifiers::NONE, Key::ArrowDown);
    user.until("a good load", |user| {
        assert!(!user.sees_error());
        user.status().error.is_none()
    });
}

#[test]
fn a_finished_lines_error_stays_while_the_next_is_typed_and_goes_while_it_is_mended() {
    let mut user = User::with(VALE);
    user.append("loam.layer('x', { hieght = 1 })");
    user.type_keys("\n");
    while user.status().error.is_none() {
        user.harness.state_mut().live.wait(Duration::from_secs(60)).unwrap();
    }
    user.type_keys("local x = (");
    assert!(user.sees("did you mean height"));
    user.harness.run_steps(40);
    while !user.status().error.as_ref().unwrap().message.contains("eof") {
        user.harness.state_mut().live.wait(Duration::from_secs(60)).unwrap();
    }
    user.harness.run_steps(2);
    assert!(user.sees("did you mean height"));

    user.document().selection = [VALE.len(); 2];
    user.type_keys("  ");
    assert!(!user.sees_error());
}

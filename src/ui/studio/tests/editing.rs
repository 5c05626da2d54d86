use super::*;

#[test]
fn the_world_follows_a_number_while_it_is_dragged_and_one_undo_takes_it_back() {
    let mut user = User::with(VALE);
    let start = user.harness.get_by_label("Drag 10").rect().center();
    user.button(start, PointerButton::Primary, true);
    for (points, height) in [(75.0, 15.0), (150.0, 20.0), (-300.0, -10.0)] {
        user.harness.hover_at(start + vec2(points, 0.0));
        user.until("the land to follow", |user| user.ground(0.0) == height);
    }
    user.button(start + vec2(-300.0, 0.0), PointerButton::Primary, false);
    assert_eq!(user.text(), VALE.replace("height = 10", "height = -10"));
    assert_eq!(std::fs::read_to_string(user.file()).unwrap(), VALE);

    user.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.text(), VALE);
    user.until("the old land", |user| user.ground(0.0) == 10.0);
}

#[test]
fn the_world_follows_a_colour_that_is_picked() {
    let mut user = User::with(VALE);
    user.click("Pick \"#3a7d44\"");
    user.click("Hue");
    user.until("another colour", |user| user.color(0.0) != [0x3a, 0x7d, 0x44, 0]);
    let [red, green, blue, _] = user.color(0.0);
    assert_eq!(user.text(), VALE.replace("3a7d44", &format!("{red:02x}{green:02x}{blue:02x}")));
}

#[test]
fn completion_offers_functions_then_their_keys() {
    let mut user = User::with(VALE);
    user.append("loam.ri");
    assert!(user.sees("Cuts a channel"));
    user.press(Modifiers::NONE, Key::Enter);
    user.type_text("('brook', { wid");
    user.press(Modifiers::NONE, Key::Tab);
    user.type_text("5 })");
    assert_eq!(user.text(), format!("{VALE}loam.river('brook', {{ width = 5 }})"));
    user.until("the river", |user| {
        user.status().terrain.as_ref().unwrap().blueprint().field_or_biome("vale:brook").is_some()
    });
}

#[test]
fn keys_that_arrive_in_one_frame_keep_their_order() {
    let mut user = User::with("");
    user.append("");
    let enter =
        Event::Key { key: Key::Enter, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE };
    let events =
        [Event::Text("é = {".into()), enter.clone(), Event::Text("1,".into()), enter, Event::Paste("2\r\n}".into())];
    user.harness.input_mut().events.extend(events);
    user.harness.run_steps(7);
    assert_eq!(user.text(), "é = {\n  1,\n  2\n}");
}

#[test]
fn pointing_at_a_name_explains_it() {
    let mut user = User::with(VALE);
    user.point_at_word("above");
    user.wait_to_see("f:above(t, soft)");
}

#[test]
fn an_error_shows_with_its_fix_and_leads_to_its_line() {
    let mut user = User::with(VALE);
    user.append("loam.layer('x', { hieght = 1 })\n\n");
    user.wait_to_see("did you mean height");
    assert_eq!(user.ground(0.0), 10.0);
    user.click_on("vale.lua, line 7");
    assert_eq!(user.caret_line(), 7);
}

#[test]
fn a_mod_that_is_bad_from_the_start_can_be_mended_here() {
    let mut user = User::with("loam.layer('a', { height = 3 }");
    assert!(user.status().terrain.is_none());
    user.append(")");
    user.until("a world", |user| user.status().terrain.is_some());
    assert_eq!(user.ground(0.0), 3.0);
}

#[test]
fn search_steps_through_matches_and_replaces_them() {
    let mut user = User::with(VALE);
    user.press(Modifiers::COMMAND, Key::F);
    user.type_text("east");
    assert!(user.sees("1 of 3"));
    user.press(Modifiers::SHIFT, Key::Enter);
    assert!(user.sees("3 of 3") && user.caret_line() == 6);
    user.harness.get_by_label("Replace with").focus();
    user.harness.run_steps(2);
    user.type_text("dawn");
    user.click("All");
    assert_eq!(user.text(), VALE.replace("east", "dawn"));
    user.press(Modifiers::NONE, Key::Escape);
    user.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.text(), VALE);
}

use super::*;

impl User {
    fn viewer(&self) -> Rect {
        self.harness.get_by_label("Viewer").rect()
    }

    /// Where the next journey leads, and whether through the air.
    fn journey(&mut self) -> (DVec3, bool) {
        self.until("a journey", |user| !user.harness.state().commands.is_empty());
        let Some(Command::Travel { feet, flying }) = self.harness.state_mut().commands.pop() else {
            panic!("no journey")
        };
        (feet, flying)
    }
}

#[test]
fn the_outline_mutes_shows_alone_and_leads_to_lines() {
    let mut user = User::with(VALE);
    user.click("Outline");
    user.click("Mute layer vale:plain");
    user.until("the plain to go", |user| user.ground(100.0) == 2.0);
    user.click("Mute layer vale:plain");
    user.click("Alone layer vale:plain");
    user.until("the ramp to go", |user| user.ground(100.0) == 10.0);
    user.click("Bring everything back");
    user.until("both", |user| user.ground(100.0) == 12.0);
    user.click("dunes");
    assert_eq!(user.caret_line(), 6);
}

#[test]
fn outline_rows_keep_still_under_the_pointer() {
    let mut user = User::with(format!("{VALE}loam.noise2('spare')"));
    let row = |user: &User| user.harness.get_by_label("Mute paint vale:dunes").rect();
    user.click("Outline");
    let place = row(&user);
    for switch in ["Mute layer vale:plain", "Alone layer vale:ramp", "Bring everything back"] {
        user.click(switch);
        assert_eq!(row(&user), place, "after {switch}");
    }

    user.harness.hover_at(place.center());
    std::fs::write(user.file(), VALE.replace("\"plain\"", "'a', { height = 1 }) loam.layer('b'")).unwrap();
    user.until("the new rows", |user| {
        assert_eq!(row(user), place);
        user.sees("Mute layer vale:b")
    });
    assert!(user.harness.get_by_label("Mute layer vale:plain").accesskit_node().is_disabled());

    user.harness.hover_at(Pos2::new(5.0, 5.0));
    user.harness.run_steps(3);
    assert!(row(&user).top() > place.top() && !user.sees("vale:plain"));
}

#[test]
fn the_count_of_warnings_moves_nothing() {
    let mut user = User::with(VALE);
    let place = user.harness.get_by_label("Warnings").rect();
    user.append("for i = 1, 20 do loam.noise2('spare' .. i) end");
    user.wait_to_see("Warnings 2");
    assert_eq!(user.harness.get_by_label_contains("Warnings 2").rect(), place);
}

#[test]
fn a_warning_leads_to_its_line() {
    let mut user = User::with(format!("{VALE}loam.noise2('spare')"));
    user.click("Warnings 1");
    assert!(user.sees("spare"));
    user.click_on("vale.lua, line 7");
    assert_eq!(user.caret_line(), 7);
}

#[test]
fn a_click_on_the_land_pins_the_probe_which_follows_edits() {
    let mut user = User::with(VALE);
    user.click_at(user.viewer().center(), PointerButton::Primary);
    user.wait_to_see("Sand");
    assert!(["10.4 m", "+10.0", "+0.40", "wins"].iter().all(|text| user.sees(text)));
    user.append("loam.paint('frost', { material = 'snow', altitude = { 50, 60 } })");
    user.wait_to_see("misses on altitude");
    user.click("ramp");
    assert_eq!(user.caret_line(), 5);
}

#[test]
fn the_map_has_a_legend_pans_zooms_and_travels() {
    let mut user = User::with(VALE);
    user.click("Map");
    user.until("a legend", |user| user.sees("moss") && user.sees("sand"));
    assert_eq!(user.harness.state().studio.viewport, Viewport::Hidden);

    let centre = user.viewer().center();
    user.button(centre, PointerButton::Primary, true);
    user.harness.hover_at(centre - vec2(40.0, 0.0));
    user.button(centre - vec2(40.0, 0.0), PointerButton::Primary, false);
    user.harness.hover_at(centre);
    user.harness.event(Event::Zoom(2.0));
    user.click_at(centre + vec2(50.0, -30.0), PointerButton::Primary);
    let (feet, flying) = user.journey();
    assert!(feet.distance(DVec3::new(150.0, 13.5, -30.0)) < 0.01 && !flying, "{feet}");
    assert_eq!(user.harness.state().studio.viewer.mode, ViewMode::World);
}

#[test]
fn a_section_cuts_across_the_view_and_travels_to_any_height() {
    let mut user = User::with(VALE);
    user.click("Section");
    user.until("a legend", |user| user.sees("moss") && user.sees("sand"));
    user.click_at(user.viewer().center() + vec2(60.0, -20.0), PointerButton::Primary);
    let (feet, flying) = user.journey();
    assert!(feet.distance(DVec3::new(35.0, 45.0, 0.0)) < 0.01 && flying, "{feet}");
}

#[test]
fn a_globe_is_mapped_whole_and_cut() {
    let mut user = User::with(
        "loam.world { shape = 'globe', radius = 40, altitude = { -8, 8 } } loam.paint('ice', { material = 'snow', where = loam.latitude:above(0) })",
    );
    user.click("Map");
    user.until("both halves", |user| user.sees("snow") && user.sees("grey"));
    user.click_at(user.viewer().center() + vec2(user.viewer().width() / 4.0, 0.0), PointerButton::Primary);
    assert!(user.journey().0.distance(DVec3::NEG_Z * 40.5) < 0.5);
    user.click("Section");
    user.until("the ground under the eye", |user| user.sees("snow"));
}

#[test]
fn a_field_and_the_biomes_dye_the_land() {
    let mut user = User::with(VALE);
    let ramp = |share| crate::export::map::ramp(share)[..3].to_vec();
    for (subject, west, east) in [
        ("tilt", ramp(0.0), ramp(1.0)),
        ("Biomes", vec![0x80, 0x7d, 0x78], vec![0x6f, 0xb0, 0x4c]),
        ("Materials", vec![0x3a, 0x7d, 0x44], vec![0x3a, 0x7d, 0x44]),
    ] {
        user.click("Colour by");
        user.click(subject);
        user.until(subject, |user| user.color(-500.0)[..3] == west && user.color(500.0)[..3] == east);
    }
}

#[test]
fn the_profile_names_lines_and_marks_them() {
    let mut user = User::with(
        "loam.world { altitude = { -8, 8 } }\n\nloam.layer('fur', { density = loam.noise3('fur', { scale = 90, octaves = 16, lacunarity = 1.1 }) })",
    );
    user.click("Profile");
    user.wait_to_see(":coarse(8)");
    assert!(user.harness.state().studio.profiler.marks().any(|mark| mark.place.line == 3));
}

#[test]
fn every_panel_survives_a_tiny_window() {
    let mut user = User::with(VALE);
    for (size, tab) in [[1.0, 1.0], [90.0, 600.0], [600.0, 60.0], [320.0, 240.0]].into_iter().zip([
        Tab::Outline,
        Tab::Probe,
        Tab::Settings,
        Tab::Warnings,
    ]) {
        for mode in [ViewMode::Map, ViewMode::Section, ViewMode::World] {
            let studio = &mut user.harness.state_mut().studio;
            studio.viewer.mode = mode;
            studio.tab = Some(tab);
            user.harness.set_size(size.into()).run_steps(3);
        }
    }
    user.harness.set_size(vec2(1280.0, 720.0)).run_steps(3);
    assert_eq!(user.text(), VALE);
}

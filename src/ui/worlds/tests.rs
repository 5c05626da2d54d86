use super::*;
use crate::live::{Launch, ListedSave, ModChoice, SaveUse};
use crate::lua::{KnownMod, known_mods};
use crate::save::{Listing, SavedMod, Summary};
use egui::{Key, Role, ScrollArea};
use egui_kittest::kittest::{NodeT, Queryable};
use std::time::SystemTime;

type Desk = egui_kittest::Harness<'static, (Worlds, Vec<Command>)>;

fn save(name: &str) -> ListedSave {
    let mods = vec![SavedMod { name: "meadows".into(), path: None }];
    let summary = Summary {
        seed: "forest".parse().unwrap(),
        mods,
        dependencies: Vec::new(),
        edits: 3,
        has_game: false,
        is_claimed: true,
    };
    let path = format!("{name}.loam").into();
    ListedSave {
        listing: Listing { path, name: name.into(), played: SystemTime::now(), in_play: false, summary: Ok(summary) },
        mods: vec![ModChoice { name: "meadows".into(), given: "meadows".into(), lost_at: None, nearer_copy: None }],
        is_current: false,
    }
}

fn desk(saves: Vec<ListedSave>) -> Desk {
    let mut mods: Vec<_> = known_mods([]).into_iter().filter(|known| known.is_shipped).collect();
    mods.push(KnownMod { name: "fjords".into(), given: "/own/fjords".into(), description: None, is_shipped: false });
    let mut worlds = Worlds { library: Some(Library { saves, mods }), ..Worlds::default() };
    worlds.start_from(vec!["meadows".into()], &Seed::from(7), &[]);
    let show = |ui: &mut Ui, (worlds, commands): &mut (Worlds, Vec<Command>)| {
        ScrollArea::vertical().show(ui, |ui| worlds.show(ui, commands));
    };
    let builder = egui_kittest::Harness::builder().with_size([620.0, 480.0]).with_context_setup(theme::install);
    let mut desk = builder.build_ui_state(show, (worlds, Vec::new()));
    desk.run_steps(3);
    desk
}

fn click(desk: &mut Desk, labels: &[&str]) {
    for label in labels {
        desk.get_by_role_and_label(Role::Button, label).click();
        desk.run_steps(4);
    }
}

fn retype(desk: &mut Desk, label: &str, text: &str) {
    desk.get_by_role_and_label(Role::TextInput, label).focus();
    desk.run_steps(2);
    desk.key_press_modifiers(egui::Modifiers::COMMAND, Key::A);
    desk.event(egui::Event::Text(text.into()));
    desk.run_steps(4);
}

fn is_disabled(desk: &Desk, label: &str) -> bool {
    desk.get_by_role_and_label(Role::Button, label).accesskit_node().is_disabled()
}

/// What has been asked for since the last call, but for pictures.
fn asked(desk: &mut Desk) -> Vec<Command> {
    desk.state_mut().1.drain(..).filter(|command| !matches!(command, Command::LoadPicture(_))).collect()
}

#[track_caller]
fn opened(desk: &mut Desk) -> Launch {
    match &asked(desk)[..] {
        [Command::Open(launch)] => launch.clone(),
        others => panic!("{others:?}"),
    }
}

#[test]
fn a_new_world_takes_shipped_and_own_mods_and_a_word_for_its_seed() {
    let mut desk = desk(Vec::new());
    click(&mut desk, &["New world", "Add a mod", "Add bridges", "Canyons", "Play"]);
    let Launch { mods, seed, save, .. } = opened(&mut desk);
    assert_eq!((mods, seed, save), (vec!["canyons".into(), "bridges".into()], Some(7.into()), SaveUse::Usual));

    retype(&mut desk, "Seed", "-5");
    desk.get_by_label_contains("plain digits");
    assert!(is_disabled(&desk, "Play") && is_disabled(&desk, "Start afresh"));
    retype(&mut desk, "Seed", "forest");
    click(&mut desk, &["Fjords", "Take out bridges", "Start afresh"]);
    let Launch { mods, seed, save, .. } = opened(&mut desk);
    assert_eq!((mods, seed, save), (vec!["/own/fjords".into()], "forest".parse().ok(), SaveUse::Fresh));
}

#[test]
fn deleting_asks_first_and_escape_says_no() {
    let mut desk = desk(vec![save("Harbour")]);
    desk.get_by_label_contains("seed forest");
    click(&mut desk, &["More for Harbour", "Delete"]);
    for key in [Key::Enter, Key::Escape] {
        desk.key_press(key);
        desk.run_steps(3);
    }
    assert!(asked(&mut desk).is_empty() && desk.query_by_label("Delete for good").is_none());
    click(&mut desk, &["More for Harbour", "Delete", "Delete for good"]);
    assert!(matches!(&asked(&mut desk)[..], [Command::DeleteSave(path)] if path == Path::new("Harbour.loam")));
}

#[test]
fn a_save_in_play_here_or_elsewhere_cannot_be_deleted() {
    let [mut here, mut elsewhere] = ["Here", "Elsewhere"].map(save);
    here.is_current = true;
    here.listing.in_play = true;
    elsewhere.listing.in_play = true;
    let mut desk = desk(vec![here, elsewhere]);
    assert!(is_disabled(&desk, "Play Elsewhere"));
    for (name, disabled) in [("Here", [false, false, false, true]), ("Elsewhere", [true, true, false, true])] {
        click(&mut desk, &[&format!("More for {name}")]);
        assert_eq!(["Rename", "Change mods", "Make a copy", "Delete"].map(|label| is_disabled(&desk, label)), disabled);
        desk.key_press(Key::Escape);
        desk.run_steps(3);
    }
}

#[test]
fn a_saves_mods_are_added_taken_out_and_swapped_for_a_nearer_copy() {
    let mut copied = save("Copied");
    let nearer_copy = Some("/copy/valley".into());
    copied.mods.push(ModChoice { name: "valley".into(), given: "/original/valley".into(), lost_at: None, nearer_copy });
    let mut desk = desk(vec![copied]);
    click(&mut desk, &["More for Copied", "Change mods", "Take out meadows", "Use the nearer copy"]);
    click(&mut desk, &["Add a mod", "Add fjords", "Play with these"]);
    let Launch { mods, keeps_mods, save, .. } = opened(&mut desk);
    assert_eq!(mods, ["/copy/valley", "/own/fjords"].map(PathBuf::from));
    assert_eq!((keeps_mods, save), (true, SaveUse::Write("Copied.loam".into())));
}

#[test]
fn a_new_mod_needs_a_plain_name_of_its_own() {
    let mut desk = desk(Vec::new());
    click(&mut desk, &["New world", "Make a mod"]);
    for name in ["../valley", "valley.lua", "meadows", " "] {
        retype(&mut desk, "Name", name);
        assert!(is_disabled(&desk, "Make and open"), "{name}");
    }
    retype(&mut desk, "Name", "valley");
    click(&mut desk, &["Make and open"]);
    assert!(
        matches!(&asked(&mut desk)[..], [Command::CreateMod { folder, from: None }] if folder == Path::new("valley"))
    );
}

#[test]
fn of_hundreds_of_saves_only_those_in_view_are_read_and_a_search_finds_the_rest() {
    let mut desk = desk((0..500).map(|number| save(&format!("World {number}"))).collect());
    assert_eq!(desk.state().1.len(), 5, "one request for each picture in view");
    retype(&mut desk, "Search", "world 499");
    click(&mut desk, &["Play World 499"]);
    assert_eq!(opened(&mut desk).save, SaveUse::Write("World 499.loam".into()));
}

#[test]
fn an_offer_that_is_declined_gives_way_to_the_list() {
    let mut desk = desk(vec![save("Harbour")]);
    let offer = Offer { save: save("Harbour").listing, carry_on: None, gains: Vec::new(), losses: Vec::new() };
    desk.state_mut().0.offer = Some(offer);
    desk.run_steps(3);
    click(&mut desk, &["Open it as it is", "Stay in the new world"]);
    assert!(matches!(&asked(&mut desk)[..], [Command::CarryOn(Launch { keeps_mods: false, .. }), Command::StandAlone]));
    desk.get_by_label("Play Harbour");
}

//! The menu's page for choosing a world, a seed or a save.

use super::{Command, theme};
use crate::live::{Launch, SaveUse};
use crate::lua::shipped_mods;
use crate::save::{self, Listing};
use crate::source::harmless;
use egui::{Align, Button, Layout, TextEdit, Ui};
use std::path::PathBuf;

/// The shipped mod that adds a tool to any world.
const BRIDGES: &str = "bridges";

#[derive(Default)]
pub struct Worlds {
    pub saves: Vec<Listing>,
    /// The save that is being played.
    current: Option<PathBuf>,
    /// As typed: mods with commas between them, a seed, and the path of a save.
    mods: String,
    seed: String,
    path: String,
}

impl Worlds {
    /// Fills in the fields with what is being played.
    pub fn start_from(&mut self, mods: &[PathBuf], seed: u64, save: Option<PathBuf>) {
        self.mods = mods.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(", ");
        self.seed = seed.to_string();
        self.current = save;
    }

    pub(super) fn show(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let chosen = [self.world(ui), self.saves(ui)];
        commands.extend(chosen.into_iter().flatten().map(Command::Open));
    }

    fn mods(&self) -> Vec<PathBuf> {
        self.mods.split(',').map(str::trim).filter(|name| !name.is_empty()).map(PathBuf::from).collect()
    }

    fn world(&mut self, ui: &mut Ui) -> Option<Launch> {
        theme::caption(ui, "World");
        ui.horizontal_wrapped(|ui| {
            let others = self.mods.split(',').map(str::trim).filter(|&name| name != BRIDGES && !name.is_empty());
            let mut world = others.collect::<Vec<_>>().join(", ");
            let mut bridges = self.mods().contains(&BRIDGES.into());
            let mut changed = false;
            for name in shipped_mods().into_iter().filter(|name| !["base", BRIDGES].contains(name)) {
                changed |= ui.selectable_value(&mut world, name.into(), theme::title(name)).changed();
            }
            if ui.checkbox(&mut bridges, "With the bridge tool").changed() || changed {
                self.mods = if bridges { format!("{world}, {BRIDGES}") } else { world };
            }
        });
        ui.horizontal(|ui| field(ui, "Mods", &mut self.mods, "names or paths, with commas between them", 8.0));
        let row = ui.horizontal(|ui| {
            field(ui, "Seed", &mut self.seed, "a whole number", 300.0);
            if ui.button("Random").clicked() {
                self.seed = fastrand::u32(..1_000_000).to_string();
            }
            let seed = self.seed.trim().parse().ok();
            let mut button = |button, about| {
                let response = ui.add_enabled(seed.is_some(), button).on_hover_text(about);
                response.on_disabled_hover_text("A seed is a whole number, 0 or more.").clicked()
            };
            let play = button(Button::new("Play").fill(theme::CHOSEN), "Go on with the save for this world and seed.");
            let afresh = button(Button::new("Start afresh"), "Begin a new save. The old one is kept.");
            let mods = self.mods();
            let save = if afresh { SaveUse::Write(save::fresh_path(&mods, seed?)) } else { SaveUse::Usual };
            (play || afresh).then_some(Launch { mods, seed, save, ..Launch::default() })
        });
        row.inner
    }

    fn saves(&mut self, ui: &mut Ui) -> Option<Launch> {
        ui.add_space(10.0);
        theme::caption(ui, "Saves");
        let mut chosen = None;
        ui.horizontal(|ui| {
            field(ui, "File", &mut self.path, "the path of a save", 110.0);
            let open = ui.add_enabled(!self.path.trim().is_empty(), Button::new("Open file"));
            chosen = open.clicked().then(|| self.path.trim().into());
        });
        for save in &self.saves {
            ui.horizontal(|ui| {
                let names: Vec<_> = save.mods.iter().map(|saved| theme::title(&saved.name)).collect();
                ui.label(names.join(", ")).on_hover_text(harmless(&save.path.to_string_lossy()));
                ui.weak(format!("seed {}, {}, {}", save.seed, count(save.edits, "edit"), age(save)));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if self.current.as_ref() == Some(&save.path) {
                        ui.colored_label(theme::ACCENT, "playing");
                    } else if ui.button("Open").clicked() {
                        chosen = Some(save.path.clone());
                    }
                });
            });
        }
        chosen.map(|path| Launch { save: SaveUse::Write(path), ..Launch::default() })
    }
}

/// A labelled line of text that leaves `rest` points of its row free.
fn field(ui: &mut Ui, name: &str, text: &mut String, hint: &str, rest: f32) {
    let label = ui.add_sized([40.0, 24.0], egui::Label::new(name));
    let width = (ui.available_width() - rest).max(60.0);
    ui.add(TextEdit::singleline(text).hint_text(hint).desired_width(width).margin(4)).labelled_by(label.id);
}

fn count(number: u64, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

fn age(save: &Listing) -> String {
    let seconds = save.played.elapsed().unwrap_or_default().as_secs();
    let unit = [(86_400, "day"), (3600, "hour"), (60, "minute")].into_iter().find(|&(length, _)| seconds >= length);
    unit.map_or("just now".into(), |(length, name)| format!("{} ago", count(seconds / length, name)))
}

//! Widgets for a list of mods, each as the command line would give it.

use super::{field, named};
use crate::lua::KnownMod;
use crate::source::harmless;
use crate::ui::theme;
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, PopupCloseBehavior, ScrollArea, Ui};
use std::path::{Path, PathBuf};

/// The name of the mod that a path or a name leads to.
pub fn name(given: &Path) -> String {
    let is_file = given.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lua"));
    let name = if is_file { given.file_stem() } else { given.file_name() };
    harmless(&name.unwrap_or(given.as_os_str()).to_string_lossy()).into_owned()
}

/// A button for each mod, which takes it out.
pub fn chips(ui: &mut Ui, mods: &mut Vec<PathBuf>) {
    mods.retain(|given| {
        let chip = ui.add(Button::new(format!("{}  ×", name(given))).corner_radius(12));
        let chip = chip.on_hover_text(format!("Take out {}", harmless(&given.to_string_lossy())));
        !named(chip, || format!("Take out {}", name(given))).clicked()
    });
}

/// A menu of the mods whose names are not `taken`, with a field for any other. Returns the one that was chosen.
pub fn add_button(ui: &mut Ui, known: &[KnownMod], taken: &[String]) -> Option<PathBuf> {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let (_, menu) = MenuButton::new("Add a mod").config(config).ui(ui, |ui| {
        ui.set_width(260.0);
        let listed = ScrollArea::vertical().max_height(240.0).show(ui, |ui| list(ui, known, taken)).inner;
        ui.separator();
        let chosen = typed_path(ui).or(listed);
        chosen.inspect(|_| ui.close())
    });
    menu?.inner
}

fn list(ui: &mut Ui, known: &[KnownMod], taken: &[String]) -> Option<PathBuf> {
    let mut chosen = None;
    for (title, is_shipped) in [("Your mods", false), ("Shipped", true)] {
        let mut group = known.iter().filter(|it| it.is_shipped == is_shipped && !taken.contains(&it.name)).peekable();
        if group.peek().is_some() {
            theme::caption(ui, title);
        }
        for known in group {
            let button = ui.add(Button::new(harmless(&known.name)).truncate()).on_hover_text(about(known));
            if named(button, || format!("Add {}", known.name)).clicked() {
                chosen = Some(known.given.clone());
            }
        }
    }
    chosen
}

fn typed_path(ui: &mut Ui) -> Option<PathBuf> {
    let id = ui.scope_id().with("path");
    let mut text: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let response = field(ui, "Path of a mod", &mut text, "Or type a path, and press Enter", 250.0);
    let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    let entered = (is_entered && !text.trim().is_empty()).then(|| std::mem::take(&mut text).trim().into());
    ui.data_mut(|data| data.insert_temp(id, text));
    entered
}

/// What a mod says of itself, and where it lies unless it is shipped.
pub fn about(known: &KnownMod) -> String {
    let path = (!known.is_shipped).then(|| known.given.to_string_lossy().into_owned());
    let description = known.description.iter().map(|text| text.chars().take(200).collect());
    harmless(&description.chain(path).collect::<Vec<_>>().join("\n")).into_owned()
}

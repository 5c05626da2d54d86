//! The offer to carry on a related save, in place of an empty one.

use super::pictures::Pictures;
use super::{primary, saves, sentence};
use crate::live::{Launch, Offer};
use crate::ui::{Command, theme};
use egui::{Button, Frame, RichText, Ui, vec2};

/// Says whether the player has declined it. Accepting opens another world, which ends the offer.
pub fn show(ui: &mut Ui, offer: &Offer, pictures: &mut Pictures, commands: &mut Vec<Command>) -> bool {
    ui.add_space(4.0);
    ui.heading("Carry on where you were building?");
    ui.weak("Each list of mods has a save of its own, and this one is empty. You built in this:");
    Frame::new().fill(theme::WELL).corner_radius(9).inner_margin(7).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.horizontal(|ui| {
            pictures.show(ui, &offer.save, false, vec2(192.0, 108.0), commands);
            ui.vertical(|ui| saves::describe(ui, &offer.save, false));
        });
    });
    ui.add_space(4.0);
    let mut choice = |button: Button, effect: &str| {
        let row = ui.horizontal(|ui| {
            let response = ui.add_sized([170.0, 28.0], button);
            ui.add(egui::Label::new(RichText::new(effect).size(14.0).color(theme::FAINT)).wrap());
            response.clicked()
        });
        row.inner
    };
    if let Some(launch) = &offer.carry_on
        && choice(primary("Carry on"), &sentence(&format!("keeps your buildings, and {}", offer.effect())))
    {
        commands.push(Command::CarryOn(launch.clone()));
    }
    let as_it_is = if offer.carry_on.is_some() { Button::new("Open it as it is") } else { primary("Open it as it is") };
    if choice(as_it_is, "Keeps your buildings, and the mods that it has.") {
        commands.push(Command::CarryOn(Launch::of_save(offer.save.path.clone())));
    }
    let is_declined = choice(Button::new("Stay in the new world"), "Your buildings wait in the list of saves.");
    commands.extend(is_declined.then_some(Command::StandAlone));
    is_declined
}

//! The form that chooses mods and a seed.

use super::{field, mods, primary, sentence};
use crate::live::{Launch, SaveUse};
use crate::lua::KnownMod;
use crate::save::Seed;
use crate::source::harmless;
use crate::ui::{Command, theme};
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Button, FontId, Layout, RichText, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2,
};
use std::path::PathBuf;

/// The shipped mod that adds a tool to any world, and makes no land.
const BRIDGES: &str = "bridges";

/// The least width of a tile, and its height.
const TILE: [f32; 2] = [132.0, 62.0];

#[derive(Default)]
pub struct Form {
    /// The first is taken to be the one that makes the land.
    pub mods: Vec<PathBuf>,
    /// As typed.
    pub seed: String,
}

impl Form {
    pub fn show(&mut self, ui: &mut Ui, known: &[KnownMod], commands: &mut Vec<Command>) {
        let (shipped, own): (Vec<_>, Vec<_>) =
            known.iter().filter(|it| !(it.is_shipped && it.name == BRIDGES)).partition(|it| it.is_shipped);
        theme::caption(ui, "Shipped worlds");
        self.tiles(ui, &shipped);
        theme::caption(ui, "Your mods");
        if own.is_empty() {
            ui.weak("Mods in the current folder, in ./mods and in your saves appear here.");
        }
        let scroll = ScrollArea::vertical().id_salt("own mods").min_scrolled_height(0.0);
        scroll.max_height(TILE[1] * 1.5).show(ui, |ui| self.tiles(ui, &own));
        ui.separator();
        ui.horizontal_wrapped(|ui| {
            ui.add_sized([40.0, 24.0], egui::Label::new("Mods"));
            mods::chips(ui, &mut self.mods);
            let taken: Vec<_> = self.mods.iter().map(|given| mods::name(given)).collect();
            self.mods.extend(mods::add_button(ui, known, &taken));
        });
        commands.extend(self.seed_and_buttons(ui).map(Command::Open));
    }

    /// Choosing one puts it in place of the first mod.
    fn tiles(&mut self, ui: &mut Ui, known: &[&KnownMod]) {
        let gap = ui.spacing().item_spacing.x;
        let columns = ((ui.available_width() + gap) / (TILE[0] + gap)).floor().max(1.0);
        let width = ((ui.available_width() + gap) / columns - gap).max(1.0);
        for row in known.chunks(columns as usize) {
            ui.horizontal(|ui| {
                for known in row {
                    if tile(ui, known, width, self.mods.first() == Some(&known.given)) {
                        let others = self.mods.iter().skip(1).filter(|given| mods::name(given) != known.name);
                        self.mods = [&known.given].into_iter().chain(others).cloned().collect();
                    }
                }
            });
        }
    }

    fn seed_and_buttons(&mut self, ui: &mut Ui) -> Option<Launch> {
        let row = ui.horizontal(|ui| {
            ui.add_sized([40.0, 24.0], egui::Label::new("Seed"));
            field(ui, "Seed", &mut self.seed, "a number or a word", ui.available_width() - 320.0);
            if ui.button("Random").clicked() {
                self.seed = fastrand::u32(..1_000_000).to_string();
            }
            let seed = self.seed.parse::<Seed>().ok().filter(|_| !self.mods.is_empty());
            let chosen = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let mut button = |button, about| ui.add_enabled(seed.is_some(), button).on_hover_text(about).clicked();
                let usual = button(primary("Play"), "Go on with the save for these mods and this seed, or begin it.");
                let fresh = button(Button::new("Start afresh"), "Begin a new save. Any old one is kept.");
                usual.then_some(SaveUse::Usual).or(fresh.then_some(SaveUse::Fresh))
            });
            chosen.inner.map(|save| Launch { mods: self.mods.clone(), seed, save, ..Launch::default() })
        });
        let (remark, color) = match self.seed.parse::<Seed>() {
            Err(error) => (sentence(&error.to_string()), theme::WARNING),
            Ok(_) if self.mods.is_empty() => ("Choose a world.".into(), theme::WARNING),
            Ok(seed) if seed.word().is_some() => {
                (format!("This word is the seed {}. Capitals count.", seed.number()), theme::FAINT)
            }
            Ok(_) => return row.inner,
        };
        ui.label(RichText::new(remark).size(13.0).color(color));
        row.inner
    }
}

/// A mod's name over its description. Says whether it was clicked.
fn tile(ui: &mut Ui, known: &KnownMod, width: f32, is_chosen: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(width, TILE[1]), Sense::click());
    let title = theme::title(&known.name);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, &title));
    if ui.is_rect_visible(rect) {
        let is_lit = response.hovered() || response.has_focus();
        let fill = if is_lit { theme::RAISED } else { theme::WELL };
        let stroke = if is_chosen { Stroke::new(1.5, theme::ACCENT) } else { Stroke::NONE };
        ui.painter().rect(rect, 8, fill, stroke, StrokeKind::Inside);
        let folder = || known.given.parent().and_then(|it| it.file_name()).map(|it| format!("in {}", it.display()));
        let about = known.description.clone().or_else(folder).unwrap_or_default();
        for (text, size, color, max_rows, top) in
            [(&title, 15.0, theme::TEXT, 1, 6.0), (&about, 11.5, theme::FAINT, 2, 27.0)]
        {
            let text = harmless(text).chars().take(200).collect();
            let mut job = LayoutJob::simple_singleline(text, FontId::proportional(size), color);
            job.wrap = TextWrapping { max_width: width - 18.0, max_rows, ..TextWrapping::default() };
            ui.painter().galley(rect.min + vec2(9.0, top), ui.painter().layout_job(job), color);
        }
    }
    response.on_hover_text(mods::about(known)).clicked()
}

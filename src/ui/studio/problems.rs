//! Errors and warnings, each leading to its lines.

use super::editor::prose;
use super::rows::{link, short_file};
use crate::source::{Place, Report, Severity};
use crate::ui::theme;
use egui::{Color32, Frame, RichText, Ui};

pub fn color(report: &Report) -> Color32 {
    if report.severity == Severity::Error { theme::ERROR } else { theme::WARNING }
}

/// The frame of something that needs the user's attention.
pub fn notice<T>(ui: &mut Ui, color: Color32, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let frame = Frame::new().fill(theme::PANEL.lerp_to_gamma(color, 0.12)).corner_radius(7).inner_margin(9);
    let inside = |ui: &mut Ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 4.0;
        contents(ui)
    };
    frame.stroke((1.0, color.gamma_multiply(0.5))).show(ui, inside).inner
}

/// `offer` adds whatever could mend it.
pub fn report(ui: &mut Ui, report: &Report, go_to: &mut Option<Place>, offer: impl FnOnce(&mut Ui)) {
    notice(ui, color(report), |ui| {
        let clipped = |text: &str| text.chars().take(600).collect::<String>();
        ui.label(prose(&clipped(&report.message), 15.0, color(report)));
        report.fix.iter().for_each(|fix| _ = ui.label(prose(&clipped(fix), 14.0, theme::TEXT)));
        let related = report.related.iter().map(|(place, role)| (place, role.as_str()));
        for (place, role) in report.place.iter().map(|place| (place, "")).chain(related).take(8) {
            let text =
                format!("{}, line {}   {}", short_file(&place.file.name), place.line, crate::source::harmless(role));
            link(ui, RichText::new(text.trim_end()).small().color(theme::FAINT), Some(place), go_to);
        }
        offer(ui);
    });
}

pub fn show_warnings(ui: &mut Ui, warnings: &[Report], go_to: &mut Option<Place>) {
    ui.spacing_mut().item_spacing.y = 6.0;
    if warnings.is_empty() {
        ui.label("No warnings.");
        ui.weak("Loam looks for paints and scatter that never match, noises that nothing uses, land outside the world's altitude, and lakes that need a tall dam.");
    }
    warnings.iter().take(50).for_each(|warning| report(ui, warning, go_to, |_| ()));
}

//! The saves' pictures. Each is read when its save first comes into view, so a long list costs no more than a short one.

use crate::save::{Listing, Pixels};
use crate::ui::{Command, theme};
use egui::{Align2, ColorImage, FontId, Image, Sense, TextureHandle, TextureOptions, Ui, Vec2};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// How many are kept. Far fewer fit in the menu at once.
const KEPT: usize = 64;

#[derive(Default)]
pub struct Pictures {
    /// By a save's path and when it was played, the oldest request first.
    requested: VecDeque<((PathBuf, SystemTime), Slot)>,
    current: Slot,
}

#[derive(Default)]
enum Slot {
    #[default]
    Empty,
    Decoded(Pixels),
    Uploaded(TextureHandle),
}

impl Pictures {
    pub fn receive(&mut self, save: &Path, pixels: Pixels) {
        if let Some((_, slot)) = self.requested.iter_mut().rfind(|((path, _), _)| path == save) {
            *slot = Slot::Decoded(pixels);
        }
    }

    pub fn set_current(&mut self, pixels: Pixels) {
        self.current = Slot::Decoded(pixels);
    }

    /// Shows a save's picture, or its initial if it has none.
    pub fn show(&mut self, ui: &mut Ui, save: &Listing, is_current: bool, size: Vec2, commands: &mut Vec<Command>) {
        let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
        let slot = match is_current && !matches!(self.current, Slot::Empty) {
            true => &mut self.current,
            false => self.slot(save, commands),
        };
        if let Slot::Decoded(Pixels { size, rgba }) = slot {
            let image = ColorImage::from_rgba_unmultiplied(size.map(|side| side as usize), rgba);
            *slot = Slot::Uploaded(ui.ctx().load_texture("save", image, TextureOptions::LINEAR));
        }
        if let Slot::Uploaded(texture) = slot {
            Image::new(&*texture).corner_radius(6).paint_at(ui, rect);
        } else {
            let initial = save.name.chars().next().filter(|c| c.is_alphanumeric() && save.summary.is_ok());
            let font = FontId::proportional(size.y * 0.45);
            ui.painter().rect_filled(rect, 6, theme::RAISED);
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, initial.unwrap_or('?'), font, theme::FAINT);
        }
    }

    fn slot(&mut self, save: &Listing, commands: &mut Vec<Command>) -> &mut Slot {
        let key = (save.path.clone(), save.played);
        let index = self.requested.iter().position(|(known, _)| *known == key).unwrap_or_else(|| {
            commands.push(Command::LoadPicture(save.path.clone()));
            self.requested.drain(..(self.requested.len() + 1).saturating_sub(KEPT));
            self.requested.push_back((key, Slot::Empty));
            self.requested.len() - 1
        });
        &mut self.requested[index].1
    }
}

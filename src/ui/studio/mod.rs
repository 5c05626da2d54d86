//! The modder's studio: an editor beside the world, and the tools that explain that world.
//!
//! It changes the world only by asking for another load, with unsaved texts, muted definitions and a dye in the
//! request. Whatever reads the disk or samples the land runs on a thread of its own.

mod code;
mod dock;
mod drafts;
mod editor;
mod file_dialog;
mod file_menu;
mod files;
mod journey;
mod keyboard;
mod outline;
mod probe;
mod problems;
mod profiler;
mod quitting;
mod rows;
mod site_card;
#[cfg(test)]
mod tests;
mod unfinished;
mod viewer;

use super::chart::{FalseColorFitter, Subject};
use super::theme::{self, INSET};
use super::{Command, settings};
use crate::live::Status;
use crate::lua::Request;
use crate::render::Camera;
use crate::source::Place;
use crate::terrain::Terrain;
use egui::{
    Align2, Area, Button, CentralPanel, Context, Frame, Id, Key, Modifiers, Panel, Rect, ScrollArea, Sense, Ui, vec2,
};
use std::sync::Arc;
use viewer::ViewMode;

/// The width of the inspector's contents, and the height of the bar over it, in points.
const INSPECTOR: f32 = 290.0;
const BAR: f32 = 44.0;
/// The width of the Warnings button, with room for a count. If it grew, the bar could wrap and push the panels down.
const WARNINGS_BUTTON: f32 = 104.0;
/// The height of the menu of destinations, the head of a site's card, and the gaps round them, in points.
const PLACES_HEAD: f32 = 135.0;

/// What the studio is shown.
pub struct StudioInputs<'a> {
    pub status: &'a Status,
    /// The latest request for a load.
    pub request: &'a Request,
    pub camera: Option<Camera>,
}

impl StudioInputs<'_> {
    fn world(&self) -> Option<(&Arc<Terrain>, &Camera)> {
        self.status.terrain.as_ref().zip(self.camera.as_ref())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tab {
    Outline,
    Probe,
    Profile,
    Warnings,
    Settings,
}

/// Where the world is to be drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Viewport {
    #[default]
    Whole,
    /// In points.
    Part(Rect),
    Hidden,
}

#[derive(Default)]
pub struct Studio {
    pub viewport: Viewport,
    files: files::Files,
    drafts: drafts::Drafts,
    file_dialog: Option<file_dialog::FileDialog>,
    editor: editor::Editor,
    keyboard: keyboard::KeyQueue,
    unfinished: unfinished::UnfinishedLine,
    outline: outline::Outline,
    viewer: viewer::Viewer,
    false_color: FalseColorFitter,
    prober: probe::Prober,
    profiler: profiler::Profiler,
    tab: Option<Tab>,
    quit_state: quitting::QuitState,
    /// The line that a panel has asked the editor to show.
    go_to: Option<Place>,
}

impl Studio {
    /// Call it on every frame, open or not, before anything else is put in `ui`.
    pub fn show(&mut self, ui: &mut Ui, inputs: &StudioInputs, is_open: bool) -> Vec<Command> {
        let context = &ui.ctx().clone();
        let mut commands = Vec::new();
        let mut request = inputs.request.clone();
        self.files.start(context);
        if is_open {
            self.keyboard.release_batch(context);
            self.files.follow(inputs.status);
            if self.file_dialog.is_none() && keyboard::pressed(context, Modifiers::COMMAND, Key::S) {
                self.files.save_all();
            }
            self.show_dock(ui, inputs);
            CentralPanel::no_frame().show(ui, |ui| self.show_viewer(ui, inputs, &mut request, &mut commands));
        } else {
            self.viewport = Viewport::Whole;
            self.viewer.rest();
        }
        let is_held = self.follow_typing(context, is_open);
        let must_reload = self.files.update(context, inputs.status, is_held);
        commands.extend(self.show_dialogs(context, inputs, is_open));
        request.overlays.clone_from(self.files.overlays());
        if let Some((terrain, camera)) =
            inputs.world().filter(|_| self.viewer.mode == ViewMode::World || self.viewer.subject == Subject::Land)
        {
            request.dye = self.false_color.dye(context, terrain, &self.viewer.subject, camera.eye);
        }
        if !is_open {
            quitting::remind(context, &self.files, &self.drafts, &request);
        }
        let quits = self.quit_state.show(context, &mut self.files);
        commands.extend(quits.then_some(Command::Quit));
        // Whoever quits with edits left has chosen to drop them.
        self.drafts.keep(context, self.files.edited().filter(|_| !quits));
        let asks = |it: &Request| (it.overlays.clone(), it.muted.clone(), it.solo.clone(), it.dye.clone());
        if must_reload || asks(&request) != asks(inputs.request) {
            commands.insert(0, Command::Reload(Box::new(request)));
        }
        commands
    }

    /// Says whether the program may end now. If not, the studio asks what is to become of unsaved edits.
    pub fn may_quit(&mut self) -> bool {
        self.quit_state.may_quit(&self.files)
    }

    /// A studio for another window, with this one's open files and their drafts.
    pub fn salvage(&mut self) -> Self {
        let mut next = Self::default();
        next.files.open = std::mem::take(&mut self.files.open);
        next.files.current = std::mem::take(&mut self.files.current);
        std::mem::swap(&mut next.drafts, &mut self.drafts);
        next
    }

    fn show_dialogs(&mut self, context: &Context, inputs: &StudioInputs, is_open: bool) -> Option<Command> {
        let is_surveyed = (is_open || !self.files.open.is_empty() || self.drafts.offer.waiting() > 0)
            && self.files.update_survey(context, inputs, self.drafts.offer.paths());
        if self.file_dialog.take_if(|dialog| !is_open || dialog.show(context, &mut self.files)).is_some() {
            self.editor.focus(context);
        }
        let is_restored = self.drafts.show_offer(context, &mut self.files, inputs.status, is_surveyed);
        is_restored.then(|| {
            self.editor.focus(context);
            Command::ShowStudio
        })
    }

    /// Says whether loads should wait for more keys.
    fn follow_typing(&mut self, context: &Context, is_open: bool) -> bool {
        let front = self.files.front().filter(|_| is_open).map(|document| &*document);
        let has_keys = front.is_some_and(|document| self.editor.has_keys(context, document));
        let is_completing = self.editor.is_completing();
        self.unfinished.follow(context, front, has_keys, is_completing);
        front.is_some_and(|document| self.unfinished.holds_loads(context, document, is_completing))
    }

    fn show_dock(&mut self, ui: &mut Ui, inputs: &StudioInputs) {
        if let Some(place) = self.go_to.take() {
            self.files.bring_up(&place.file);
            if let Some(document) = self.files.front() {
                self.editor.go_to(ui.ctx(), document, document.line_of(&place).unwrap_or(1));
            }
        }
        self.unfinished.judge(ui.ctx(), inputs.status, &self.files.open);
        let width = ui.available_width();
        let marks = self.profiler.marks().filter(|_| self.tab == Some(Tab::Profile));
        let dock = Panel::left("dock").frame(Frame::new().fill(theme::PANEL).inner_margin(10)).resizable(true);
        let dock = dock.default_size((width * 0.44).min(820.0)).size_range((width * 0.25).min(320.0)..=width * 0.75);
        dock.show(ui, |ui| {
            let Self { files, editor, drafts, file_dialog: dialog, go_to, unfinished, .. } = self;
            dock::Dock { files, editor, drafts, dialog, go_to, unfinished, status: inputs.status }
                .show(ui, marks.collect())
        });
    }

    fn show_viewer(&mut self, ui: &mut Ui, inputs: &StudioInputs, request: &mut Request, commands: &mut Vec<Command>) {
        let bar = Frame::new().fill(theme::PANEL).inner_margin(10);
        let bar = Panel::top("bar").frame(bar).min_size(BAR).show_separator_line(false);
        bar.show(ui, |ui| self.show_bar(ui, inputs));
        let rect = ui.available_rect_before_wrap();
        let response = ui.interact(rect, Id::unique("viewer"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Viewer"));
        if response.is_pointer_button_down_on() {
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        if rect.is_positive()
            && self.viewer.show(ui, &response, inputs, (&mut self.prober, self.tab == Some(Tab::Probe)), commands)
        {
            self.tab = Some(Tab::Probe);
        }
        self.viewport = if self.viewer.mode == ViewMode::World && rect.is_positive() {
            Viewport::Part(rect)
        } else {
            Viewport::Hidden
        };
        let legend = self.show_legend(ui.ctx(), inputs, rect);
        if inputs.status.terrain.as_ref().is_some_and(|terrain| !terrain.blueprint().built.is_empty()) {
            let height = (rect.height() - legend.height() - PLACES_HEAD).max(60.0);
            let area = corner("places", Align2::LEFT_TOP, rect).interactable(!self.viewer.site_card.is_fleeting());
            area.show(ui.ctx(), |ui| self.viewer.show_places(ui, inputs, height, &mut self.go_to));
        }
        if let Some(tab) = self.tab {
            let height = rect.height() - 4.0 * INSET - if self.viewer.mode == ViewMode::World { 0.0 } else { 44.0 };
            corner("inspector", Align2::RIGHT_TOP, rect).default_height(height).show(ui.ctx(), |ui| {
                theme::card().show(ui, |ui| {
                    ui.set_width(INSPECTOR);
                    let scroll =
                        ScrollArea::vertical().id_salt(tab as u8).max_height(height).min_scrolled_height(height);
                    scroll.show(ui, |ui| self.show_tab(ui, tab, inputs, (request, commands), height));
                });
            });
        }
        if self.go_to.is_some() {
            ui.ctx().request_repaint();
        }
    }

    fn show_bar(&mut self, ui: &mut Ui, inputs: &StudioInputs) {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 8.0;
        let warnings = match inputs.status.warnings.len() {
            0 => egui::RichText::new("Warnings"),
            count => egui::RichText::new(format!("Warnings {}", count.min(99))).color(theme::WARNING),
        };
        ui.horizontal_wrapped(|ui| {
            for mode in [ViewMode::World, ViewMode::Map, ViewMode::Section] {
                if ui.add(Button::selectable(self.viewer.mode == mode, format!("{mode:?}"))).clicked() {
                    self.viewer.turn_to(mode, inputs);
                }
            }
            ui.add_space(6.0);
            inputs.status.terrain.iter().for_each(|terrain| self.viewer.subject.choose(ui, terrain.blueprint()));
            ui.add_space((ui.available_size_before_wrap().x - 386.0).max(6.0));
            for tab in [Tab::Outline, Tab::Probe, Tab::Profile, Tab::Warnings, Tab::Settings] {
                let label = match tab {
                    Tab::Warnings => warnings.clone(),
                    Tab::Outline if is_muting(inputs.request) => egui::RichText::new("Outline").color(theme::WARNING),
                    _ => format!("{tab:?}").into(),
                };
                let width = if tab == Tab::Warnings { WARNINGS_BUTTON } else { 0.0 };
                let label = (egui::Atom::grow(), label, egui::Atom::grow());
                if ui
                    .add(Button::selectable(self.tab == Some(tab), label).gap(0.0).min_size(vec2(width, 0.0)))
                    .clicked()
                {
                    self.tab = (self.tab != Some(tab)).then_some(tab);
                }
            }
        });
    }

    /// Gives the room that it takes.
    fn show_legend(&mut self, context: &Context, inputs: &StudioInputs, viewer: Rect) -> Rect {
        let shown = corner("legend", Align2::LEFT_BOTTOM, viewer).show(context, |ui| {
            let advice = match self.viewer.chart() {
                Some(_) => "Drag and scroll to look. Click to travel, right-click to probe.",
                None => "Drag to look, WASD to move, F to fly. Click to probe.",
            };
            // A site's card, once pinned, takes the legend's room.
            if let Some(chart) = self.viewer.chart().filter(|_| self.viewer.site_card.pinned.is_none()) {
                let mut card = theme::card().begin(ui);
                chart.show_legend(&mut card.content_ui);
                inputs.status.terrain.iter().for_each(|it| self.viewer.show_controls(&mut card.content_ui, it));
                card.end(ui);
            } else if self.viewer.mode == ViewMode::World && self.viewer.subject != Subject::Land {
                theme::card().show(ui, |ui| self.false_color.show_legend(ui));
            }
            if self.tab.is_none() {
                theme::chip().show(ui, |ui| ui.add(egui::Label::new(egui::RichText::new(advice).size(13.0)).extend()));
            }
        });
        shown.response.rect
    }

    fn show_tab(
        &mut self,
        ui: &mut Ui,
        tab: Tab,
        inputs: &StudioInputs,
        (request, commands): (&mut Request, &mut Vec<Command>),
        height: f32,
    ) {
        if tab == Tab::Settings {
            let eye = inputs.camera.map(|camera| camera.eye).unwrap_or_default();
            return settings::show(ui, height, inputs.status, eye, commands);
        }
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 18.0;
        match (tab, inputs.world()) {
            (Tab::Warnings, _) => problems::show_warnings(ui, &inputs.status.warnings, &mut self.go_to),
            (_, None) => _ = ui.weak("There is no world yet."),
            (Tab::Probe, Some((terrain, _))) => self.prober.show(ui, terrain.space(), &mut self.go_to),
            (Tab::Profile, Some((terrain, camera))) => {
                self.profiler.update(ui.ctx(), terrain.blueprint(), request, camera.eye);
                self.profiler.show(ui, &mut self.go_to);
            }
            (_, Some((terrain, _))) => self.outline.show(ui, &terrain.blueprint().outline, request, &mut self.go_to),
        }
    }
}

fn is_muting(request: &Request) -> bool {
    !request.muted.is_empty() || !request.solo.is_empty()
}

/// A card's place in a corner of the viewer.
fn corner(name: &str, align: Align2, viewer: Rect) -> Area {
    Area::new(Id::unique(name)).anchor(align, -align.to_sign() * vec2(INSET, INSET)).constrain_to(viewer).fade_in(false)
}

//! The text editor. It shows one document, and edits it.

mod completion;
mod field;
mod gutter;
mod handles;
mod help;
mod highlight;
mod layout;
mod picker;
mod search;

pub use gutter::{Mark, MarkKind};
pub use help::prose;
pub use highlight::NUMBER;

use super::code::{self, CodeAssist};
use super::files::Document;
use super::keyboard::{pressed, presses};
use crate::blueprint::Definition;
use crate::ui::theme;
use completion::Completion;
use egui::{Align, Context, Frame, Id, Key, Margin, Modifiers, Response, ScrollArea, Shape, Ui};
use layout::TextLayout;

/// The longest file that is shown, in bytes. Laying out a longer one would hold up every frame.
pub const LONGEST: usize = 256 << 10;
/// For how many seconds a line that was jumped to flashes.
const FLASH: f64 = 1.2;

#[derive(Default)]
pub struct Editor {
    completion: Option<Completion>,
    handles: handles::Handles,
    search: search::Search,
    indenter: field::Indenter,
    /// The document and revision that the last frame left. What is open over the text goes if they change.
    shown: (u64, u64),
    /// A pending scroll to the caret. `Some(None)` scrolls just far enough, and `Some(Some(align))` puts it there in
    /// the view.
    reveal: Option<Option<Align>>,
    flash_until: f64,
    /// Whether to take the keys, as soon as no dialog has them.
    wants_focus: bool,
    /// The room that it had on the last frame.
    height: f32,
}

impl Editor {
    /// Puts the caret at the start of a line's code, and draws the eye to it.
    pub fn go_to(&mut self, context: &Context, document: &mut Document, line: u32) {
        let span = code::line_span(document.text(), line);
        document.selection = [span.end - document.text()[span].trim_start().len(); 2];
        self.reveal = Some(Some(Align::Center));
        self.flash_until = context.input(|input| input.time) + FLASH;
        context.request_repaint();
    }

    /// Whether a word is half typed, with the ways to end it on show.
    pub fn is_completing(&self) -> bool {
        self.completion.is_some()
    }

    /// Whether what is typed goes into this document.
    pub fn has_keys(&self, context: &Context, document: &Document) -> bool {
        // A click in the list of completions takes the focus for a moment.
        self.is_completing() || context.memory(|memory| memory.has_focus(field_id(document)))
    }

    /// Takes the keys, and shows the caret.
    pub fn focus(&mut self, context: &Context) {
        self.wants_focus = true;
        context.request_repaint();
    }

    pub fn find(&mut self, context: &Context, document: &Document) {
        self.search.open(context, document);
    }

    pub fn show(&mut self, ui: &mut Ui, document: &mut Document, outline: &[Definition], marks: &[Mark]) {
        if document.saved().len() > LONGEST {
            ui.weak(
                "This file is over 256 KiB, which is too long to edit here. Loam follows any other editor's saves.",
            );
            return;
        }
        if self.shown != (document.id(), document.revision()) {
            self.completion = None;
            self.handles.let_go();
        }
        let id = field_id(document);
        if self.wants_focus && !is_covered(ui.ctx()) {
            self.wants_focus = false;
            self.reveal = Some(None);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let selection = document.selection;
        let is_squeezed = std::mem::replace(&mut self.height, ui.available_height()) > self.height;
        let asked = !is_covered(ui.ctx()) && self.take_keys(ui.ctx(), id, document);
        if self.search.is_open && self.search.show(ui, document) {
            self.reveal = Some(Some(Align::Center));
        } else if document.selection != selection || is_squeezed && ui.memory(|memory| memory.has_focus(id)) {
            self.reveal = Some(None);
        }
        egui::Panel::bottom("hint")
            .frame(Frame::NONE)
            .show_separator_line(false)
            .show(ui, |ui| hint(ui, document, outline));
        Frame::new().fill(theme::WELL).corner_radius(7).inner_margin(Margin::symmetric(0, 4)).show(ui, |ui| {
            let scroll = ScrollArea::vertical().id_salt(id).auto_shrink(false).animated(false);
            scroll.show(ui, |ui| self.show_text(ui, id, document, (outline, marks), asked));
        });
        self.shown = (document.id(), document.revision());
    }

    /// Takes the shortcuts, and says whether completion was asked for.
    fn take_keys(&mut self, context: &Context, id: Id, document: &mut Document) -> bool {
        let has_keys = context.memory(|memory| memory.has_focus(id));
        let command = Modifiers::COMMAND;
        self.indenter.watch(document, |document| {
            self.completion.take_if(|completion| has_keys && !completion.take_keys(context, document))
        });
        if pressed(context, command, Key::F) {
            self.search.open(context, document);
        } else if (has_keys || self.search.is_open || self.handles.is_picking())
            && pressed(context, Modifiers::NONE, Key::Escape)
        {
            match self.handles.is_picking() || std::mem::take(&mut self.search.is_open) {
                true => context.memory_mut(|memory| memory.request_focus(id)),
                false => context.memory_mut(|memory| memory.surrender_focus(id)),
            }
            self.handles.let_go();
        }
        let revision = document.revision();
        if has_keys || !context.text_edit_focused() {
            let redos = presses(context, command | Modifiers::SHIFT, Key::Z) + presses(context, command, Key::Y);
            (0..redos).for_each(|_| document.step_history(true));
            (0..presses(context, command, Key::Z)).for_each(|_| document.step_history(false));
        }
        if has_keys && document.path.is_some() {
            self.indenter.watch(document, |document| field::edit_lines(context, document));
        }
        if document.revision() != revision {
            self.completion = None;
            self.handles.let_go();
        }
        has_keys && pressed(context, Modifiers::CTRL, Key::Space)
    }

    fn show_text(
        &mut self,
        ui: &mut Ui,
        id: Id,
        document: &mut Document,
        (outline, marks): (&[Definition], &[Mark]),
        asked: bool,
    ) {
        let behind = ui.painter().add(Shape::Noop);
        let revision = document.revision();
        let (layout, response) = self.indenter.watch(document, |document| field::text_field(ui, id, document));
        let caret = document.selection[1];
        let assist = assist(document, outline);
        if document.revision() != revision {
            self.handles.let_go();
        }
        let is_typed = ui.input(|input| input.events.iter().any(|event| matches!(event, egui::Event::Text(_))));
        if asked || document.revision() != revision && (is_typed || self.completion.is_some()) {
            self.completion = Completion::at(&assist, caret, asked).filter(|_| document.path.is_some());
        }
        self.completion.take_if(|completion| completion.caret != caret);
        if layout.galley.text() != document.text() {
            ui.ctx().request_discard("the text changed after it was laid out");
            return ui.ctx().request_repaint();
        }
        if let Some(align) = self.reveal.take() {
            ui.scroll_to_rect(layout.caret(caret).expand(4.0), align);
        }
        let mut tints = gutter::show(ui, &layout, document, marks, code::line_at(document.text(), caret));
        tints.extend(self.tints(ui, &layout, document));
        ui.painter().set(behind, tints);
        if self.completion.is_none() {
            hover_help(ui, &layout, &response, &assist);
        }

        let mut is_used = false;
        if let Some(completion) = self.completion.take_if(|completion| completion.show(ui, &layout)) {
            self.indenter.watch(document, |document| completion.accept(document));
            is_used = true;
        } else if document.path.is_some() {
            is_used = self.handles.show(ui, &layout, document);
        }
        if is_used {
            response.request_focus();
        } else if !response.has_focus() && !ui.input(|input| input.pointer.any_down()) {
            self.completion = None;
        }
        if layout.galley.text() != document.text() {
            ui.ctx().request_repaint();
        }
    }

    /// What search has found, and the flash of a line that was jumped to.
    fn tints(&self, ui: &Ui, layout: &TextLayout, document: &Document) -> Vec<Shape> {
        let visible = layout.within(ui.clip_rect());
        let selected = document.selected();
        let found = self.search.matches(document.text()).into_iter().filter(|span| visible.contains(&span.start));
        let tint = |span| (layout.rect(&span), theme::WARNING.gamma_multiply(if span == selected { 0.5 } else { 0.2 }));
        let mut tints: Vec<_> = found.map(tint).collect();
        let flash = ((self.flash_until - ui.input(|input| input.time)) / FLASH) as f32;
        if flash > 0.0 {
            let line = egui::Rect::from_x_y_ranges(ui.max_rect().x_range(), layout.caret(selected.end).y_range());
            tints.push((line, theme::ACCENT.gamma_multiply(0.4 * flash)));
            ui.ctx().request_repaint_after_secs(0.05);
        }
        tints.into_iter().map(|(rect, color)| Shape::rect_filled(rect, 2, color)).collect()
    }
}

fn field_id(document: &Document) -> Id {
    Id::unique(("source", document.id()))
}

/// Whether a dialog, a menu or a drop-down lies over the editor. The keys are then its own.
fn is_covered(context: &Context) -> bool {
    // A menu that this frame's Esc has already closed is among the frame's popups, but no longer in memory.
    egui::Popup::is_any_open(context)
        || context.any_popup_open()
        || context.memory(|memory| memory.top_modal_layer().is_some())
}

fn assist<'a>(document: &'a Document, outline: &'a [Definition]) -> CodeAssist<'a> {
    CodeAssist { text: document.text(), tokens: document.tokens(), outline }
}

fn hover_help(ui: &Ui, layout: &TextLayout, field: &Response, assist: &CodeAssist) -> Option<()> {
    let pointer = field.hover_pos()?;
    let at = layout.at(pointer);
    let near = assist.tokens[assist.tokens.partition_point(|token| token.span.end < at)..].iter().take(2);
    let token = near.into_iter().find(|token| layout.rect(&token.span).contains(pointer))?;
    let entry = assist.help(token.span.start + 1).filter(|_| token.kind != code::TokenKind::Symbol)?;
    let word = ui.interact(layout.rect(&token.span), field.id.with(token.span.start), egui::Sense::hover());
    word.on_hover_ui(|ui| help::show(ui, &entry));
    Some(())
}

/// A line on the key or the call that the caret is in.
fn hint(ui: &mut Ui, document: &Document, outline: &[Definition]) {
    let text = match assist(document, outline).surroundings(document.selection[1]) {
        Some(entry) => format!("`{}`   {}", entry.detail, entry.about.split("\n\n").next().unwrap_or_default()),
        None if document.path.is_some() => "Drag a number, click a colour, or point at a name for help.".into(),
        None => "Point at a name for help.".into(),
    };
    ui.add_space(5.0);
    ui.add(egui::Label::new(prose(&text, 13.0, theme::FAINT)).truncate());
}

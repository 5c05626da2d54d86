//! The text editor. It shows one document, and edits it.

mod completion;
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

use super::code::{self, CodeAssist, Splice};
use super::files::{Document, UndoGroup};
use super::keyboard::{pressed, presses};
use crate::blueprint::Definition;
use crate::ui::theme;
use completion::Completion;
use egui::text::CCursorRange;
use egui::{Align, Context, EventFilter, Frame, Id, Key, Margin, Modifiers, Response, ScrollArea, Shape, TextEdit, Ui};
use layout::TextLayout;

/// The longest file that is shown, in bytes. Laying out a longer one would hold up every frame.
const LONGEST: usize = 256 << 10;
/// For how many seconds a line that was jumped to flashes.
const FLASH: f64 = 1.2;

#[derive(Default)]
pub struct Editor {
    completion: Option<Completion>,
    handles: handles::Handles,
    search: search::Search,
    /// The document and revision that the last frame left. What is open over the text goes if they change.
    shown: (String, u64),
    /// A pending scroll to the caret. `Some(None)` scrolls just far enough, and `Some(Some(align))` puts it there in
    /// the view.
    reveal: Option<Option<Align>>,
    flash_until: f64,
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
        if self.shown != (document.name.clone(), document.revision()) {
            self.completion = None;
            self.handles.let_go();
        }
        let id = Id::unique(("source", &document.name));
        let selection = document.selection;
        let is_squeezed = std::mem::replace(&mut self.height, ui.available_height()) > self.height;
        let asked = self.take_keys(ui.ctx(), id, document);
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
        self.shown = (document.name.clone(), document.revision());
    }

    /// Takes the shortcuts, and says whether completion was asked for.
    fn take_keys(&mut self, context: &Context, id: Id, document: &mut Document) -> bool {
        let has_keys = context.memory(|memory| memory.has_focus(id));
        let command = Modifiers::COMMAND;
        self.completion.take_if(|completion| has_keys && !completion.take_keys(context, document));
        if pressed(context, command, Key::F) {
            self.search.open(context, document);
        } else if (has_keys || self.search.is_open) && pressed(context, Modifiers::NONE, Key::Escape) {
            match std::mem::take(&mut self.search.is_open) || self.handles.is_picking() {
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
            edit_lines(context, document);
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
        let (layout, response) = text_field(ui, id, document);
        if layout.galley.text() != document.text() {
            return ui.ctx().request_repaint();
        }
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
            completion.accept(document);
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

fn assist<'a>(document: &'a Document, outline: &'a [Definition]) -> CodeAssist<'a> {
    CodeAssist { text: document.text(), tokens: document.tokens(), outline }
}

/// Enter, Tab, and commenting out.
fn edit_lines(context: &Context, document: &mut Document) {
    type EditAction = fn(&str, std::ops::Range<usize>) -> Splice;
    let indent: EditAction = |text, span| {
        if span.is_empty() { Splice { span, text: "  ".into() } } else { code::shift_lines(text, span, true) }
    };
    let edits: [(Modifiers, Key, EditAction); 4] = [
        (Modifiers::NONE, Key::Enter, code::new_line),
        (Modifiers::SHIFT, Key::Tab, |text, span| code::shift_lines(text, span, false)),
        (Modifiers::NONE, Key::Tab, indent),
        (Modifiers::COMMAND, Key::Slash, code::toggle_comments),
    ];
    for (modifiers, key, edit) in edits {
        for _ in 0..presses(context, modifiers, key) {
            let selected = document.selected();
            let splice = edit(document.text(), document.selected());
            document.edit(&splice, if key == Key::Enter { UndoGroup::Typing } else { UndoGroup::Single });
            let tail = splice.span.end.saturating_sub(selected.end);
            document.selection = match selected.is_empty() || key == Key::Enter {
                true => [splice.end() - tail.min(splice.text.trim_start().len()); 2],
                false => [splice.span.start, splice.end()],
            };
        }
    }
}

/// Shows the text in egui's own field, and takes over what that does to it.
fn text_field(ui: &mut Ui, id: Id, document: &mut Document) -> (TextLayout, Response) {
    let selection =
        |text: &str, range: CCursorRange| [range.secondary, range.primary].map(|end| layout::offset_of(text, end));
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    if state.cursor.char_range().map(|range| selection(document.text(), range)) != Some(document.selection) {
        let [fixed, moving] = document.selection.map(|at| layout::cursor_at(document.text(), at));
        state.cursor.set_char_range(Some(CCursorRange::two(fixed, moving)));
    }
    state.clear_undoer();
    state.store(ui.ctx(), id);

    let mut layouter = |ui: &Ui, buffer: &dyn egui::TextBuffer, width| {
        let text = buffer.as_str();
        let tokens = if text == document.text() { document.tokens() } else { &code::tokens(text) };
        ui.fonts_mut(|fonts| fonts.layout_job(highlight::layout(text, tokens, width)))
    };
    let mut text = document.text().to_owned();
    let mut fixed = document.text();
    let keys = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
    let margin = Margin { left: gutter::WIDTH as i8, right: 12, top: 2, bottom: 60 };
    let field = TextEdit::multiline(if document.path.is_some() { &mut text } else { &mut fixed }).id(id).code_editor();
    let field =
        field.frame(Frame::new().inner_margin(margin)).min_size(ui.available_size()).desired_width(f32::INFINITY);
    let output = field.event_filter(keys).layouter(&mut layouter).show(ui);

    let is_pasted =
        ui.input(|input| input.events.iter().any(|event| matches!(event, egui::Event::Paste(_) | egui::Event::Cut)));
    document
        .edit(&Splice::between(document.text(), &text), if is_pasted { UndoGroup::Single } else { UndoGroup::Typing });
    // Without the focus the field drops its selection, which a search goes on from.
    if let Some(range) = output.state.cursor.char_range().filter(|_| ui.memory(|memory| memory.has_focus(id))) {
        document.selection = selection(document.text(), range);
    }
    (
        TextLayout { galley: output.galley, origin: output.galley_pos },
        output.response.response.accessible_name("Source"),
    )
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

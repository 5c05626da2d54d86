//! The text field, and what keys do to its text.

use super::layout::{self, TextLayout};
use super::{gutter, highlight};
use crate::ui::studio::code::{self, Outdent, Splice};
use crate::ui::studio::files::{Document, UndoGroup};
use crate::ui::studio::keyboard::presses;
use egui::text::CCursorRange;
use egui::{Context, EventFilter, Frame, Id, Key, Margin, Modifiers, Response, TextEdit, Ui};

/// Moves a line out as its `end` or `}` is typed.
#[derive(Default)]
pub struct Indenter {
    outdent: Option<Outdent>,
    /// The document and the revision that `outdent` is about.
    after: (u64, u64),
}

impl Indenter {
    /// Runs something that may type into a Lua file, and indents what it typed.
    pub fn watch<T>(&mut self, document: &mut Document, act: impl FnOnce(&mut Document) -> T) -> T {
        let before = (document.id(), document.revision());
        let start = document.selected().start;
        let result = act(document);
        if document.revision() != before.1 && document.is_typing() && document.is_lua() {
            self.outdent.take_if(|_| self.after != before);
            let caret = document.selection[1];
            let typed = start.min(caret)..caret;
            if let Some(splice) = Outdent::after_typing(&mut self.outdent, document.text(), document.tokens(), typed) {
                document.amend(&splice);
            }
            self.after = (document.id(), document.revision());
        }
        result
    }
}

/// Enter, Tab, and commenting out.
pub fn edit_lines(context: &Context, document: &mut Document) {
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
pub fn text_field(ui: &mut Ui, id: Id, document: &mut Document) -> (TextLayout, Response) {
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

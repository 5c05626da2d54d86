//! The dialog that makes, renames or deletes one of a mod's files.

use super::code::module_name;
use super::editor::prose;
use super::files::{FileOperation, Files, ModFolder, OperationKind, checked_name};
use super::keyboard::pressed;
use super::rows::dialog;
use crate::source::lexer::{TokenKind, tokens};
use crate::ui::theme;
use egui::text::{CCursor, CCursorRange};
use egui::{Button, Context, Id, Key, Modifiers, TextEdit, Ui};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct FileDialog {
    owner: Arc<ModFolder>,
    task: Task,
    /// The new name, as typed.
    name: String,
    stage: Stage,
}

/// Paths are within the mod's folder.
enum Task {
    Make,
    Rename(PathBuf),
    Delete(PathBuf),
}

#[derive(PartialEq)]
enum Stage {
    Opening,
    Asking,
    Confirmed,
    /// The file worker has the operation.
    Waiting,
    Refused(String),
}

impl FileDialog {
    pub fn make(owner: Arc<ModFolder>) -> Self {
        Self { owner, task: Task::Make, name: String::new(), stage: Stage::Opening }
    }

    /// One that makes a file at once, and stays only if that fails.
    pub fn make_now(owner: Arc<ModFolder>, file: &str) -> Self {
        Self { owner, task: Task::Make, name: file.into(), stage: Stage::Confirmed }
    }

    pub fn rename(owner: Arc<ModFolder>, file: PathBuf) -> Self {
        Self { owner, name: file.display().to_string(), task: Task::Rename(file), stage: Stage::Opening }
    }

    pub fn delete(owner: Arc<ModFolder>, file: PathBuf) -> Self {
        Self { owner, task: Task::Delete(file), name: String::new(), stage: Stage::Opening }
    }

    /// Says whether it is done with.
    pub fn show(&mut self, context: &Context, files: &mut Files) -> bool {
        if self.stage == Stage::Confirmed {
            self.stage = self.operation().map(|it| files.operate(it)).map_or_else(Stage::Refused, |()| Stage::Waiting);
        }
        match files.outcome.take().filter(|_| self.stage == Stage::Waiting) {
            Some(Ok(())) => return true,
            Some(Err(why)) => self.stage = Stage::Refused(why),
            None => {}
        }
        let is_closed = dialog(context, "file", |ui| {
            ui.add_enabled_ui(self.stage != Stage::Waiting, |ui| self.contents(ui, files));
        });
        if self.stage == Stage::Confirmed {
            context.request_repaint();
            return false;
        }
        is_closed
    }

    fn contents(&mut self, ui: &mut Ui, files: &Files) {
        let (title, verb) = match &self.task {
            Task::Make => (format!("New file in {}", self.owner.name), "Make"),
            Task::Rename(file) => (format!("Rename {}", file.display()), "Rename"),
            Task::Delete(file) => (format!("Delete {}?", file.display()), "Delete"),
        };
        ui.heading(crate::source::harmless(&title));
        let is_deletion = matches!(self.task, Task::Delete(_));
        let is_entered = !is_deletion && self.name_field(ui);
        let operation = self.operation();
        let (note, color) = match (&self.stage, &operation) {
            (Stage::Refused(why), _) => (why.clone(), theme::ERROR),
            (_, Err(_)) if self.name.is_empty() => ("Such as `trees`, or `plants/ferns`.".into(), theme::FAINT),
            (_, Err(why)) => (why.clone(), theme::WARNING),
            (_, Ok(operation)) => (consequence(operation, files), theme::FAINT),
        };
        ui.label(prose(&note, 14.0, color));
        if self.owner.is_single_file && matches!(self.task, Task::Make) {
            let note = format!(
                "`{}` is a mod of one file, so the new one goes beside it, and must go wherever that goes. `loam new` \
                 makes a mod with a folder of its own.",
                self.owner.entry.display()
            );
            ui.label(prose(&note, 14.0, theme::FAINT));
        }
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            let fill = if is_deletion { theme::PANEL.lerp_to_gamma(theme::ERROR, 0.4) } else { theme::CHOSEN };
            if ui.add_enabled(operation.is_ok(), Button::new(verb).fill(fill)).clicked() || is_entered {
                self.stage = Stage::Confirmed;
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
    }

    /// Says whether Enter was pressed in it.
    fn name_field(&mut self, ui: &mut Ui) -> bool {
        let id = Id::unique("file name");
        if self.stage == Stage::Opening && !ui.is_sizing_pass() {
            let stem = self.name.rsplit_once('.').map_or(self.name.as_str(), |(stem, _)| stem);
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::end_of_str(stem))));
            state.store(ui.ctx(), id);
            self.stage = Stage::Asking;
        }
        if ui.is_enabled() && ui.memory(|memory| memory.focused().is_none()) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = TextEdit::singleline(&mut self.name).id(id).font(egui::TextStyle::Monospace).return_key(None);
        let field = ui.add(field.desired_width(f32::INFINITY)).accessible_name("File name");
        if field.changed() {
            self.stage = Stage::Asking;
        }
        ui.memory(|memory| memory.has_focus(id)) && pressed(ui.ctx(), Modifiers::NONE, Key::Enter)
    }

    /// What would be done, or what is wrong with the name.
    fn operation(&self) -> Result<FileOperation, String> {
        let (file, kind) = match &self.task {
            Task::Make => {
                let file = checked_name(&self.name, None)?;
                let text = first_text(&file);
                (file, OperationKind::Make(text))
            }
            Task::Rename(file) => (file.clone(), OperationKind::Rename(checked_name(&self.name, Some(file))?)),
            Task::Delete(file) => (file.clone(), OperationKind::Delete),
        };
        Ok(FileOperation { owner: self.owner.clone(), file, kind })
    }
}

/// What the user should know before an operation.
fn consequence(FileOperation { owner, file, kind }: &FileOperation, files: &Files) -> String {
    let path = owner.root.join(file);
    match kind {
        OperationKind::Make(_) => match module_name(file) {
            Some(module) => format!("It runs where another of the mod's files says `require \"{module}\"`."),
            None => format!("It will be `{}`.", path.display()),
        },
        OperationKind::Rename(new) if new == file => "Type its new name. A `/` puts it in a subfolder.".into(),
        OperationKind::Rename(new) => match module_name(file).zip(module_name(new)) {
            Some((old, new)) => format!("Each `require \"{old}\"` becomes `require \"{new}\"`, for you to save."),
            None => format!("It will be `{}`. Change the lines that name it.", new.display()),
        },
        OperationKind::Delete => {
            let edits = if files.has_edits(&path) { ", and so do your unsaved edits to it" } else { "" };
            let is_loaded = files.survey().question.sources.contains(&path);
            let usage = if is_loaded { " The world uses it, and may not load without it." } else { "" };
            format!("It goes for good{edits}.{usage}")
        }
    }
}

/// What a new file holds. A Lua module starts as a table for its functions.
fn first_text(file: &Path) -> String {
    let Some(module) = module_name(file) else { return String::new() };
    let last = module.rsplit(['.', '/']).next().unwrap_or_default();
    let is_name = matches!(&tokens(last)[..], [token] if token.kind == TokenKind::Name);
    let is_taken = ["loam", "math", "string", "table"].contains(&last);
    let table = if is_name && !is_taken { last } else { "module" };
    format!("local {table} = {{}}\n\nreturn {table}\n")
}

//! Keeps the open files in step with files that are made, renamed and deleted, or reached by another path.

use super::operation::{FileOperation, OperationKind};
use super::survey::{ModFolder, Question, Survey};
use super::worker::FileRequest;
use super::{Files, UndoGroup, source_at};
use crate::live::Status;
use crate::ui::studio::StudioInputs;
use crate::ui::studio::code::{self, ModuleRename};
use std::path::{Path, PathBuf};

impl Files {
    /// What is on disk of the world's mods. It may be a few frames old.
    pub fn survey(&self) -> &Survey {
        &self.survey
    }

    /// Has the mods' folders looked at again.
    pub fn resurvey(&mut self) {
        self.survey_round += 1;
    }

    /// Keeps the survey up to date, and says whether it is. `drafts` are more paths to find this world's spelling of.
    pub fn update_survey(
        &mut self,
        context: &egui::Context,
        inputs: &StudioInputs,
        drafts: impl Iterator<Item = PathBuf>,
    ) -> bool {
        let question = Question {
            mods: inputs.status.mods.clone(),
            requested: inputs.request.mods.clone(),
            sources: inputs.status.sources.iter().filter_map(|source| source.path.clone()).collect(),
            others: self.open.iter().filter_map(|document| document.path.clone()).chain(drafts).collect(),
            round: self.survey_round,
        };
        self.surveyor.ask(context, question.clone(), |question, reply| reply.send(Survey::take(question)));
        if let Some(survey) = self.surveyor.answer().filter(|survey| survey.question == question) {
            // Another world may reach the same file by another path, and its edits must go on standing in for it.
            for (old, new) in survey.spellings.iter().filter(|(old, new)| old != new) {
                self.move_document(old, new);
            }
            self.survey = survey;
            context.request_repaint();
        }
        self.survey.question == question
    }

    /// Starts an operation. [`Files::outcome`] tells how it went.
    pub fn operate(&mut self, operation: FileOperation) {
        let new_file = match &operation.kind {
            OperationKind::Make(_) => Some(&operation.file),
            OperationKind::Rename(new) => Some(new),
            OperationKind::Delete => None,
        };
        // A file that is gone from the disk may live on in the editor.
        let taken = new_file.filter(|file| self.has_edits(&operation.owner.root.join(file)));
        self.outcome = taken.map(|file| Err(format!("`{}` is already there, with unsaved edits.", file.display())));
        if self.outcome.is_none() {
            self.send(FileRequest::Operate(operation));
        }
    }

    /// Follows an operation that has been done.
    pub(super) fn follow_operation(&mut self, FileOperation { owner, file, kind }: FileOperation, status: &Status) {
        let path = owner.root.join(&file);
        match kind {
            OperationKind::Make(text) => {
                self.close(&path);
                let source = source_at(path, text);
                self.bring_up(&source);
                let blank_line = source.text.find("\n\n").map_or(0, |at| at + 1);
                self.front().into_iter().for_each(|document| document.selection = [blank_line; 2]);
            }
            OperationKind::Rename(new) => {
                self.follow_requires(&owner, &file, &new, status);
                self.move_document(&path, &owner.root.join(new));
            }
            OperationKind::Delete => self.close(&path),
        }
        self.resurvey();
    }

    /// Edits each `require` of a renamed file, in the files that are loaded or open. The edits are left unsaved.
    fn follow_requires(&mut self, owner: &ModFolder, old: &Path, new: &Path, status: &Status) {
        let Some((old, new)) = code::module_name(old).zip(code::module_name(new)) else { return };
        let rename = ModuleRename { owner: &owner.name, old: &old, new: &new };
        let is_owners = |path: &Path| path.strip_prefix(&owner.root).is_ok_and(|file| owner.files.contains(file));
        for source in &status.sources {
            let Some(path) = source.path.as_ref().filter(|_| source.text.contains("require")) else { continue };
            if rename.edit(&source.text, &code::tokens(&source.text), is_owners(path)).is_some() {
                self.open_behind(source);
            }
        }
        for document in self.open.iter_mut().filter(|document| document.is_lua()) {
            let is_owners = document.path.as_deref().is_some_and(is_owners);
            if let Some(splice) = rename.edit(document.text(), document.tokens(), is_owners) {
                document.edit(&splice, UndoGroup::Single);
            }
        }
    }

    /// Gives an open file another path, with its text and its history, unless there are edits at that path too.
    fn move_document(&mut self, old: &Path, new: &Path) {
        let Some(id) = self.at(old).map(|document| document.id()).filter(|_| !self.has_edits(new)) else { return };
        let was_front = self.front().and_then(|front| front.path.as_deref()).is_some_and(|it| it == old || it == new);
        self.close(new);
        for document in self.open.iter_mut().filter(|document| document.id() == id) {
            document.name = new.display().to_string();
            document.path = Some(new.into());
            document.is_missing = false;
        }
        if was_front {
            self.current = new.display().to_string();
        }
        self.send(FileRequest::Watch(new.into()));
    }
}

//! Which file a draft goes back to. Its own may have moved or gone, or be no part of this world.

use super::store::{DiskState, Draft};
use crate::live::Status;
use crate::source::SourceFile;
use crate::ui::studio::files::{Files, copy_folder, shipped_file};
use std::path::{Path, PathBuf};

pub struct Destination {
    /// As this world's loads spell it, if it is theirs.
    pub path: PathBuf,
    relation: Relation,
}

enum Relation {
    /// The draft's own file, in this world.
    Here,
    /// Its own file is gone, and this one of the world's seems to be it.
    Moved,
    /// It was in a copy of a shipped mod that is gone: that mod's name, and the file's path in it.
    Shipped(String, String),
    Elsewhere,
}

impl Destination {
    pub fn of(draft: &Draft, disk: DiskState, files: &Files, status: &Status) -> Self {
        let here = files.survey().spellings.get(&draft.path);
        let is_loaded = here.is_some_and(|path| files.survey().question.sources.contains(path));
        let successor = (disk == DiskState::Gone && !is_loaded).then(|| successor(draft, status)).flatten();
        let shipped = successor.and_then(|source| shipped_file(&source.name, status));
        let (path, relation) = match (successor.and_then(|source| source.path.clone()), shipped, here) {
            (Some(path), ..) => (path, Relation::Moved),
            (_, Some((name, file)), _) => (copy_folder(name).join(file), Relation::Shipped(name.into(), file.into())),
            (.., Some(path)) => (path.clone(), Relation::Here),
            _ => (draft.path.clone(), Relation::Elsewhere),
        };
        Self { path, relation }
    }

    pub fn is_in_world(&self) -> bool {
        !matches!(self.relation, Relation::Elsewhere)
    }

    /// What the user should know before they restore the draft, if anything.
    pub fn note(&self, draft: &Draft, disk: DiskState) -> Option<String> {
        let old = draft.path.display();
        let new = self.path.display();
        Some(match (&self.relation, disk) {
            (Relation::Here, DiskState::Same) => return None,
            (Relation::Here, DiskState::Changed) => {
                "The file has changed since. You will be asked which to keep.".into()
            }
            (Relation::Moved, _) => format!("`{old}` is gone, and seems to be `{new}` now. The text goes there."),
            (Relation::Shipped(name, _), _) => {
                format!("`{old}` is gone. The text goes to `{new}`, in a new copy of {name}.")
            }
            (_, DiskState::Gone) => format!("`{old}` is gone. Restore the text, and a save makes the file again."),
            (Relation::Elsewhere, _) => format!("`{old}` is not in this world. You can still restore and save it."),
        })
    }

    pub fn restore(&self, draft: &Draft, files: &mut Files) {
        if let Relation::Shipped(name, file) = &self.relation
            && !files.open.iter().any(|open| open.path.as_ref().is_some_and(|path| path.starts_with(copy_folder(name))))
        {
            files.copy_out(name, copy_folder(name), file);
        }
        files.restore(self.path.clone(), &draft.saved, &draft.text);
    }
}

/// The loaded file that has a lost one's name and folder's name, or else its last saved text.
fn successor<'a>(draft: &Draft, status: &'a Status) -> Option<&'a SourceFile> {
    let sources = || status.sources.iter().map(|source| &**source);
    let has_name = |source: &&SourceFile| {
        let parts = Path::new(&source.name).iter().rev();
        parts.zip(draft.path.iter().rev()).take(2).all(|(new, old)| new == old)
    };
    let has_text =
        |source: &&SourceFile| source.path.is_some() && !draft.saved.is_empty() && source.text == draft.saved;
    sources().find(has_name).or_else(|| sources().find(has_text))
}

//! Drafts: unsaved text is kept on disk as it is typed, and offered at the next start however this run ends.

mod destination;
mod offer;
mod store;
mod writer;

use super::files::{Document, Files};
use crate::live::Status;
use egui::Context;
use etcetera::BaseStrategy;
use offer::{Decision, Offer};
use std::collections::BTreeMap;
use std::path::PathBuf;
use store::Draft;
use writer::{DraftNews, DraftRequest, DraftWriter};

pub struct Drafts {
    /// With none, no drafts are kept.
    folder: Option<PathBuf>,
    /// The writer, and the window that it wakes.
    writer: Option<(DraftWriter, Context)>,
    /// What the writer was last told to keep.
    sent: BTreeMap<u64, Draft>,
    /// Why drafts cannot be written or removed just now.
    pub trouble: Option<String>,
    pub offer: Offer,
    /// The orphans whose text is back in the editor, until the writer is told.
    restored: Vec<PathBuf>,
}

impl Default for Drafts {
    /// In the user's folder of data, beside the saves. A unit test has none, unless it names one.
    fn default() -> Self {
        let data = || etcetera::choose_base_strategy().map_or_else(|_| std::env::temp_dir(), |home| home.data_dir());
        Self::new((!cfg!(test)).then(|| data().join("loam/drafts")))
    }
}

impl Drafts {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self {
            folder,
            writer: None,
            sent: BTreeMap::new(),
            trouble: None,
            offer: Offer::default(),
            restored: Vec::new(),
        }
    }

    /// Has a draft kept of each of these documents, and of no other. Call it on every frame, after the last edit.
    pub fn keep<'a>(&mut self, context: &Context, edited: impl Iterator<Item = &'a Document>) {
        if let Some(folder) = self.folder.clone().filter(|_| self.writer.is_none()) {
            let started = DraftWriter::start(folder, context.clone());
            self.trouble = started.as_ref().err().map(|error| format!("No draft of your edits can be kept: {error}."));
            self.writer = started.ok().map(|writer| (writer, context.clone()));
        }
        let Some((writer, woken)) = &mut self.writer else { return };
        if woken != context {
            woken.clone_from(context);
            writer.send(DraftRequest::Wake(context.clone()));
        }
        let drafts: BTreeMap<_, _> = edited.filter_map(|document| Some((document.id(), draft_of(document)?))).collect();
        if drafts != self.sent {
            self.sent.clone_from(&drafts);
            writer.send(DraftRequest::Keep(drafts));
        }
        self.restored.drain(..).for_each(|file| writer.send(DraftRequest::Supersede(file)));
        for news in writer.news.try_iter() {
            match news {
                DraftNews::Found(orphans) => self.offer = Offer::of(orphans),
                DraftNews::Trouble(trouble) => self.trouble = trouble,
            }
            context.request_repaint();
        }
    }

    /// Offers the drafts of earlier runs when that is due, and says whether one was restored.
    ///
    /// `is_surveyed` is whether the survey of `files` is up to date.
    pub fn show_offer(&mut self, context: &Context, files: &mut Files, status: &Status, is_surveyed: bool) -> bool {
        let decided = self.offer.show(context, files, status, is_surveyed);
        for (file, decision) in &decided {
            match (decision, &self.writer) {
                (Decision::Restored, _) => self.restored.push(file.clone()),
                (Decision::Discarded, Some((writer, _))) => writer.send(DraftRequest::Discard(file.clone())),
                (Decision::Discarded, None) => {}
            }
        }
        decided.iter().any(|(_, decision)| *decision == Decision::Restored)
    }
}

fn draft_of(document: &Document) -> Option<Draft> {
    Some(Draft { path: document.path.clone()?, text: document.text().into(), saved: document.saved().into() })
}

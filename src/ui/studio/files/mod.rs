//! The files that are open in the editor. Unsaved text stands in for a file in each load, so the world follows it.

mod document;
mod worker;

pub use document::{Document, UndoGroup};

use crate::live::Status;
use crate::source::SourceFile;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;
use worker::{Answer, FileRequest, FileWorker};

/// How many seconds typing must pause before the world follows it, so that half a word is no error.
const PAUSE: f64 = 0.6;

#[derive(Default)]
pub struct Files {
    pub open: Vec<Document>,
    /// The name of the one in front.
    pub current: String,
    /// Why a mod could not be copied out, or files cannot be saved at all.
    pub trouble: Option<String>,
    worker: Option<FileWorker>,
    /// The sum of the documents' revisions, and the time when that last changed.
    changed: (u64, f64),
    overlays: BTreeMap<PathBuf, String>,
    /// The file to bring to the front once a load has read it.
    awaited: Option<PathBuf>,
}

impl Files {
    pub fn front(&mut self) -> Option<&mut Document> {
        self.open.iter_mut().find(|document| document.name == self.current)
    }

    pub fn edited(&self) -> impl Iterator<Item = &Document> {
        self.open.iter().filter(|document| document.is_edited())
    }

    /// The texts that stand in for files.
    pub fn overlays(&self) -> &BTreeMap<PathBuf, String> {
        &self.overlays
    }

    /// Brings a file to the front, opening it if need be.
    pub fn bring_up(&mut self, source: &SourceFile) {
        self.current.clone_from(&source.name);
        if self.front().is_none() {
            self.open.push(Document::new(source));
            source.path.iter().for_each(|path| self.send(FileRequest::Watch(path.clone())));
        }
    }

    pub fn save_all(&mut self) {
        for document in &mut self.open {
            document.end_step();
            document.failure = None;
        }
        for document in self.edited().filter(|document| document.conflict.is_none()) {
            let Some(path) = document.path.clone() else { continue };
            self.send(FileRequest::Save { path, text: document.text().into(), expected: document.saved().into() });
        }
    }

    /// Copies a shipped mod to `folder`, and goes on with `file` there.
    pub fn copy_out(&mut self, name: &str, folder: PathBuf, file: &str) {
        self.awaited = Some(folder.join(file));
        self.trouble = None;
        self.send(FileRequest::CopyOut { name: name.into(), folder });
    }

    /// Keeps a file in front, and closes those that the world no longer has, unless they hold edits.
    pub fn follow(&mut self, context: &egui::Context, status: &Status) {
        if self.worker.is_none() {
            self.worker = FileWorker::start(context.clone())
                .inspect_err(|error| self.trouble = Some(format!("Nothing can be saved: {error}")))
                .ok();
            self.open
                .iter()
                .filter_map(|document| document.path.clone())
                .for_each(|path| self.send(FileRequest::Watch(path)));
        }
        if let Some(source) = status.sources.iter().find(|source| source.path.is_some() && source.path == self.awaited)
        {
            self.awaited = None;
            self.bring_up(source);
        }
        if status.error.is_none() && status.terrain.is_some() {
            self.open.retain(|open| open.is_edited() || status.sources.iter().any(|source| source.name == open.name));
        }
        if self.front().is_none() {
            match self.open.last() {
                Some(document) => self.current.clone_from(&document.name),
                None => main_file(status).into_iter().for_each(|source| self.bring_up(source)),
            }
        }
    }

    /// Takes the file worker's answers and updates the overlays. It says whether a mod has just been copied out.
    ///
    /// The overlays are held back until typing pauses, and while `is_midword`.
    pub fn update(&mut self, context: &egui::Context, is_midword: bool) -> bool {
        let answers: Vec<_> = self.worker.iter().flat_map(|worker| worker.answers.try_iter()).collect();
        let copied = answers.iter().any(|answer| matches!(answer, Answer::Copied(Ok(_))));
        if !answers.is_empty() {
            context.request_repaint();
        }
        answers.into_iter().for_each(|answer| self.take(answer));

        let revisions = self.open.iter().map(Document::revision).sum();
        let now = context.input(|input| input.time);
        if revisions != self.changed.0 {
            self.changed = (revisions, now);
        }
        let wait = self.changed.1 + PAUSE - now;
        if (wait > 0.0 || is_midword) && self.open.iter().any(Document::is_typing) {
            Duration::try_from_secs_f64(wait).into_iter().for_each(|wait| context.request_repaint_after(wait));
            return copied;
        }
        self.overlays =
            self.edited().filter_map(|document| Some((document.path.clone()?, document.text().into()))).collect();
        copied
    }

    fn take(&mut self, answer: Answer) {
        let mut with = |path: PathBuf, act: &mut dyn FnMut(&mut Document)| {
            self.open.iter_mut().filter(|document| document.path.as_ref() == Some(&path)).for_each(act);
        };
        match answer {
            Answer::Saw(path, text) => with(path, &mut |document| document.saw(text.clone())),
            Answer::Wrote(path, Ok(text)) => with(path, &mut |document| document.wrote(text.clone())),
            Answer::Wrote(path, Err(why)) => with(path, &mut |document| document.failure = Some(why.clone())),
            Answer::Copied(result) => self.trouble = result.err(),
        }
    }

    fn send(&self, request: FileRequest) {
        _ = self.worker.as_ref().map(|worker| worker.send(request));
    }
}

/// The file with the error, or else the first file of the last mod that was asked for.
fn main_file(status: &Status) -> Option<&SourceFile> {
    let faulty = status.error.as_ref().and_then(|error| error.place.as_ref()).map(|place| &place.file);
    let entry = || {
        let info = status.mods.iter().rfind(|info| info.requested)?;
        status.sources.iter().find(|source| match (&info.path, &source.path) {
            (Some(folder), Some(file)) => file == folder || *file == folder.join("init.lua"),
            _ => source.name == format!("<built-in>/{}/init.lua", info.name),
        })
    };
    faulty.or_else(entry).or(status.sources.last()).map(|source| &**source)
}

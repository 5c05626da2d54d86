//! The thread that keeps the drafts on disk. It has its own clock, so no write waits for a later frame.

use super::store::{self, Draft, Orphan, RunDrafts};
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, unbounded};
use egui::Context;
use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// The least time between two writes, and the time before a failed one is tried again.
const REST: Duration = Duration::from_millis(200);
const RETRY: Duration = Duration::from_secs(1);

pub enum DraftRequest {
    /// All of this run's drafts, by the id of their document.
    Keep(BTreeMap<u64, Draft>),
    /// Removes an orphan.
    Discard(PathBuf),
    /// Removes an orphan once the drafts that were sent before this are safe, since one of them has its text.
    Supersede(PathBuf),
    /// News is for another window from now on.
    Wake(Context),
}

pub enum DraftNews {
    /// It comes once, first.
    Found(Vec<Orphan>),
    /// What is wrong, as a sentence, or that nothing is any longer.
    Trouble(Option<String>),
}

/// Dropping it waits for the last write, and leaves the drafts on disk.
pub struct DraftWriter {
    requests: Option<Sender<DraftRequest>>,
    pub news: Receiver<DraftNews>,
    thread: Option<JoinHandle<()>>,
}

struct WriterThread {
    root: PathBuf,
    run: RunDrafts,
    drafts: BTreeMap<u64, Draft>,
    discarded: Vec<PathBuf>,
    superseded: Vec<PathBuf>,
    trouble: Option<String>,
    news: Sender<DraftNews>,
    context: Context,
}

impl DraftWriter {
    pub fn start(root: PathBuf, context: Context) -> io::Result<Self> {
        let (requests, inbox) = unbounded();
        let (outbox, news) = unbounded();
        let writer = WriterThread {
            run: RunDrafts::new(root.clone()),
            root,
            drafts: BTreeMap::new(),
            discarded: Vec::new(),
            superseded: Vec::new(),
            trouble: None,
            news: outbox,
            context,
        };
        let thread = std::thread::Builder::new().name("drafts".into()).spawn(move || writer.serve(&inbox))?;
        Ok(Self { requests: Some(requests), news, thread: Some(thread) })
    }

    pub fn send(&self, request: DraftRequest) {
        _ = self.requests.as_ref().map(|requests| requests.send(request));
    }
}

impl Drop for DraftWriter {
    fn drop(&mut self) {
        self.requests = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

impl WriterThread {
    fn serve(mut self, inbox: &Receiver<DraftRequest>) {
        self.tell(DraftNews::Found(store::orphans(&self.root)));
        let mut is_behind = false;
        let mut next_write = Instant::now();
        loop {
            let request = match is_behind {
                true => inbox.recv_deadline(next_write),
                false => inbox.recv().map_err(RecvTimeoutError::from),
            };
            match request {
                Ok(request) => std::iter::once(request).chain(inbox.try_iter()).for_each(|request| self.take(request)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self.write(),
            }
            is_behind = true;
            if Instant::now() >= next_write {
                self.write();
                is_behind = self.trouble.is_some();
                next_write = Instant::now() + if is_behind { RETRY } else { REST };
            }
        }
    }

    fn take(&mut self, request: DraftRequest) {
        match request {
            DraftRequest::Keep(drafts) => self.drafts = drafts,
            DraftRequest::Discard(file) => self.discarded.push(file),
            DraftRequest::Supersede(file) => self.superseded.push(file),
            DraftRequest::Wake(context) => self.context = context,
        }
    }

    fn write(&mut self) {
        let root = self.root.display();
        let mut trouble = match self.run.keep(&self.drafts) {
            Ok(()) => {
                self.discarded.append(&mut self.superseded);
                None
            }
            Err(error) => Some(format!("No draft of your edits can be kept in `{root}`: {error}. Save to be safe.")),
        };
        self.discarded.retain(|file| {
            let Err(error) = store::remove(file) else { return false };
            trouble.get_or_insert(format!("The old draft `{}` cannot be removed: {error}.", file.display()));
            true
        });
        if trouble != self.trouble {
            self.trouble.clone_from(&trouble);
            self.tell(DraftNews::Trouble(trouble));
        }
    }

    fn tell(&self, news: DraftNews) {
        _ = self.news.send(news);
        self.context.request_repaint();
    }
}

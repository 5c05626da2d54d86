//! The thread that reads and writes for the editor, and notices what other programs write.

use super::FileOperation;
use crate::export::Output;
use crate::lua;
use crate::source::{decode, encode};
use crate::ui::studio::editor::LONGEST;
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, unbounded};
use std::collections::BTreeMap;
use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

/// The time between looks at the open files. A change counts once two looks agree, since a save takes several steps.
const LOOK: Duration = Duration::from_millis(120);

pub enum FileRequest {
    Watch(PathBuf),
    Open(PathBuf),
    Operate(FileOperation),
    /// Writes `text`, unless the file no longer holds `expected`.
    Save {
        path: PathBuf,
        text: String,
        expected: String,
    },
    /// Copies a shipped mod to a new folder.
    CopyOut {
        name: String,
        folder: PathBuf,
    },
}

pub enum Answer {
    Saw(PathBuf, String),
    Missing(PathBuf),
    Opened(PathBuf, Result<String, String>),
    Done(Result<FileOperation, String>),
    /// The text that was written, or why it was not.
    Wrote(PathBuf, Result<String, String>),
    Copied(Result<(), String>),
}

/// A file's time of change and its length, if it exists.
type FileStamp = Option<(SystemTime, u64)>;

#[derive(Default)]
struct WatchedFile {
    /// How the file looked last time, and when it was last read. Both are `None` at first.
    looked: Option<FileStamp>,
    read: Option<FileStamp>,
    /// What was last written to it from here, which the editor may not have heard of yet.
    written: Option<String>,
}

/// Dropping it waits for the saves that were asked for.
pub struct FileWorker {
    requests: Option<Sender<FileRequest>>,
    pub answers: Receiver<Answer>,
    thread: Option<JoinHandle<()>>,
}

impl FileWorker {
    pub fn start(context: egui::Context) -> io::Result<Self> {
        let (requests, inbox) = unbounded();
        let (outbox, answers) = unbounded();
        let tell = move |answer| {
            _ = outbox.send(answer);
            context.request_repaint();
        };
        let thread = std::thread::Builder::new().name("studio files".into()).spawn(move || serve(&inbox, tell))?;
        Ok(Self { requests: Some(requests), answers, thread: Some(thread) })
    }

    pub fn send(&self, request: FileRequest) {
        _ = self.requests.as_ref().map(|requests| requests.send(request));
    }
}

impl Drop for FileWorker {
    fn drop(&mut self) {
        self.requests = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn serve(inbox: &Receiver<FileRequest>, tell: impl Fn(Answer)) {
    let mut watches = BTreeMap::<PathBuf, WatchedFile>::new();
    loop {
        match inbox.recv_timeout(LOOK) {
            Ok(FileRequest::Watch(path)) => _ = watches.insert(path, WatchedFile::default()),
            Ok(FileRequest::Open(path)) => tell(Answer::Opened(path.clone(), open(&path))),
            Ok(FileRequest::Operate(operation)) => tell(Answer::Done(operation.run().map(|()| operation))),
            Ok(FileRequest::Save { path, text, expected }) => {
                let watch = watches.entry(path.clone()).or_default();
                tell(watch.save(path, text, &expected));
            }
            Ok(FileRequest::CopyOut { name, folder }) => {
                let copied = lua::create_mod(&folder, Some(&name));
                tell(Answer::Copied(copied.map_err(|report| report.to_string())));
            }
            Err(RecvTimeoutError::Timeout) => {
                watches.iter_mut().filter_map(|(path, watch)| watch.look(path)).for_each(&tell);
            }
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

impl WatchedFile {
    fn look(&mut self, path: &Path) -> Option<Answer> {
        let stamp = path.metadata().and_then(|found| Ok((found.modified()?, found.len()))).ok();
        if self.looked.replace(stamp) != Some(stamp) || self.read.replace(stamp) == Some(stamp) {
            return None;
        }
        self.written = None;
        if stamp.is_none() {
            return Some(Answer::Missing(path.into()));
        }
        Some(Answer::Saw(path.into(), decode(&lua::read_file(path).ok()?)))
    }

    fn save(&mut self, path: PathBuf, text: String, expected: &str) -> Answer {
        let old = match lua::read_file(&path) {
            Ok(old) => Some(old),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Answer::Wrote(path, Err(error.to_string())),
        };
        let is_ours = |disk: &String| disk == expected || *disk == text || Some(disk) == self.written.as_ref();
        if let Some(disk) = old.as_deref().map(decode).filter(|disk| !is_ours(disk)) {
            return Answer::Saw(path, disk);
        }
        let written =
            write(&path, &encode(&text, &old.unwrap_or_default())).map(|()| self.written.insert(text).clone());
        Answer::Wrote(path, written)
    }
}

fn open(path: &Path) -> Result<String, String> {
    let bytes = lua::read_file(path).map_err(|error| error.to_string())?;
    if bytes.len() > LONGEST { Err("it is over 256 KiB, too long to edit here".into()) } else { Ok(decode(&bytes)) }
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    // The write renames a new file over the old one, which would succeed even if that is read-only.
    if path.metadata().is_ok_and(|found| found.permissions().readonly()) {
        return Err("the file is read-only".into());
    }
    // A restored draft may have outlived its file's folder.
    std::fs::create_dir_all(path.with_file_name("")).map_err(|error| error.to_string())?;
    let written = Output::create(path).and_then(|output| output.fill(|output| output.write_all(bytes)));
    written.map_err(|error| error.source().unwrap_or(&error).to_string())
}

//! The thread that reads and writes files for the window.

use crate::live::{Live, Options};
use crate::save::{self, Listing};
use crate::source::Report;
use crate::ui::Preferences;
use crossbeam_channel::{Receiver, Sender, unbounded};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

pub enum IoTask {
    /// Writes the preferences to a file.
    Remember(Preferences, PathBuf),
    /// Writes a PNG, from its width and height and its RGBA pixels.
    Screenshot([u32; 2], Vec<u8>),
    ListSaves,
    /// Starts a world, which reads its save.
    Open(Box<Options>),
    /// Drops a world, which waits for its save to be written.
    Close(Box<Live>),
}

pub enum IoResult {
    Note(String),
    Warning(String),
    Saves(Vec<Listing>),
    Opened(Box<(Options, Result<Live, Report>)>),
}

/// Does I/O tasks in their order. Dropping it waits for those that are left.
pub struct IoThread {
    tasks: Option<Sender<IoTask>>,
    done: Receiver<IoResult>,
    thread: Option<JoinHandle<()>>,
}

impl IoThread {
    pub fn start() -> std::io::Result<Self> {
        let (tasks, inbox) = unbounded();
        let (outbox, done) = unbounded();
        let serve = move || {
            for done in inbox.iter().filter_map(perform) {
                _ = outbox.send(done);
            }
        };
        let thread = std::thread::Builder::new().name("io".into()).spawn(serve)?;
        Ok(Self { tasks: Some(tasks), done, thread: Some(thread) })
    }

    pub fn add(&self, task: IoTask) {
        _ = self.tasks.as_ref().map(|tasks| tasks.send(task));
    }

    pub fn poll(&self) -> Option<IoResult> {
        self.done.try_recv().ok()
    }
}

impl Drop for IoThread {
    fn drop(&mut self) {
        self.tasks = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn perform(task: IoTask) -> Option<IoResult> {
    match task {
        IoTask::Remember(preferences, path) => {
            let error = anyhow::Error::from(preferences.write(&path).err()?);
            Some(IoResult::Warning(format!(
                "Cannot remember the options in {}: {}",
                path.display(),
                error.root_cause()
            )))
        }
        IoTask::Screenshot(size, pixels) => {
            let path = screenshot_path();
            Some(match crate::export::write_png(&path, size, &pixels) {
                Ok(()) => IoResult::Note(format!("Saved {}", path.display())),
                Err(error) => IoResult::Warning(format!("No screenshot: {:#}", anyhow::Error::from(error))),
            })
        }
        IoTask::ListSaves => Some(IoResult::Saves(save::list())),
        IoTask::Open(options) => Some(IoResult::Opened(Box::new(((*options).clone(), Live::start(*options))))),
        IoTask::Close(live) => {
            drop(live);
            None
        }
    }
}

/// The first free name in the user's folder of pictures, or else in the current one.
fn screenshot_path() -> PathBuf {
    let folder = std::env::home_dir()
        .map(|home| home.join("Pictures"))
        .filter(|folder| folder.is_dir())
        .or_else(|| std::path::absolute(Path::new(".")).ok());
    let paths = (1..).map(|number| folder.clone().unwrap_or_default().join(format!("loam-{number:04}.png")));
    paths.into_iter().find(|path| !path.exists()).unwrap_or_default()
}

//! The thread that reads and writes files for the window.

use crate::live::{Live, Options};
use crate::save::{self, Listing};
use crate::source::Report;
use crate::ui::Preferences;
use crossbeam_channel::{Receiver, Sender, unbounded};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

pub enum Chore {
    Remember(Preferences, PathBuf),
    /// A picture's size and pixels.
    Screenshot([u32; 2], Vec<u8>),
    ListSaves,
    Open(Box<Options>),
    /// Finishes a world's save.
    Close(Box<Live>),
}

pub enum Done {
    Note(String),
    Warning(String),
    Saves(Vec<Listing>),
    Opened(Box<(Options, Result<Live, Report>)>),
}

/// Does chores in their order. Dropping it waits for those that are left.
pub struct Chores {
    chores: Option<Sender<Chore>>,
    done: Receiver<Done>,
    thread: Option<JoinHandle<()>>,
}

impl Chores {
    pub fn start() -> std::io::Result<Self> {
        let (chores, inbox) = unbounded();
        let (outbox, done) = unbounded();
        let serve = move || {
            for done in inbox.iter().filter_map(perform) {
                _ = outbox.send(done);
            }
        };
        let thread = std::thread::Builder::new().name("chores".into()).spawn(serve)?;
        Ok(Self { chores: Some(chores), done, thread: Some(thread) })
    }

    pub fn add(&self, chore: Chore) {
        _ = self.chores.as_ref().map(|chores| chores.send(chore));
    }

    pub fn poll(&self) -> Option<Done> {
        self.done.try_recv().ok()
    }
}

impl Drop for Chores {
    fn drop(&mut self) {
        self.chores = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn perform(chore: Chore) -> Option<Done> {
    match chore {
        Chore::Remember(preferences, path) => {
            let error = anyhow::Error::from(preferences.write(&path).err()?);
            Some(Done::Warning(format!("Cannot remember the options in {}: {}", path.display(), error.root_cause())))
        }
        Chore::Screenshot(size, pixels) => {
            let path = screenshot_path();
            Some(match crate::export::write_png(&path, size, &pixels) {
                Ok(()) => Done::Note(format!("Saved {}", path.display())),
                Err(error) => Done::Warning(format!("No screenshot: {:#}", anyhow::Error::from(error))),
            })
        }
        Chore::ListSaves => Some(Done::Saves(save::list())),
        Chore::Open(options) => Some(Done::Opened(Box::new(((*options).clone(), Live::start(*options))))),
        Chore::Close(live) => {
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

//! The thread that reads and writes files for the window.

use crate::live::{Launch, Library, Live, Offer, Options, SaveUse};
use crate::save::{self, Picture, Pixels, SaveError, is_same_path};
use crate::ui::Preferences;
use crossbeam_channel::{Receiver, Sender, unbounded};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

pub enum IoTask {
    /// Writes the preferences to a file.
    Remember(Box<Preferences>, PathBuf),
    /// Writes a PNG, from its width and height and its RGBA pixels.
    Screenshot([u32; 2], Vec<u8>),
    /// Lists the mods and the saves, with this one that is being played.
    ReadLibrary(Option<PathBuf>),
    ReadPicture(PathBuf),
    FindOffer(Box<Launch>),
    Rename(PathBuf, String),
    Copy(PathBuf),
    Delete(PathBuf),
    /// Deletes a save if nothing has been done in it.
    Discard(PathBuf),
    /// Writes a mod's folder, as a copy of this shipped mod if one is given.
    CreateMod(PathBuf, Option<&'static str>),
    /// Starts a world, which reads its save.
    Open(Box<Opening>),
    /// Drops a world, which waits for its save to be written.
    Close(Box<Live>),
}

/// A world to go to.
pub struct Opening {
    pub options: Options,
    /// The save that was being played when this was asked for.
    pub current: Option<PathBuf>,
    pub replaces_current: bool,
}

pub enum IoResult {
    Note(String),
    Warning(String),
    Library(Library),
    Picture(PathBuf, Pixels),
    Offer(Box<Offer>),
    /// What came of renaming, copying or deleting a save.
    Managed(Result<String, SaveError>),
    /// The folder of a new mod.
    Created(PathBuf),
    Opened(Box<Opening>, Box<Live>),
    /// Its save is the one being played.
    AlreadyOpen(Box<Opening>),
    NotOpened(Box<Opening>, String),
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
        IoTask::ReadLibrary(current) => Some(IoResult::Library(Library::read(current.as_deref()))),
        IoTask::ReadPicture(path) => Picture::pixels_in(&path).map(|pixels| IoResult::Picture(path, pixels)),
        IoTask::FindOffer(launch) => Offer::find(&launch).map(Box::new).map(IoResult::Offer),
        IoTask::Rename(path, name) => {
            Some(IoResult::Managed(save::rename(&path, &name).map(|()| format!("Renamed it “{name}”"))))
        }
        IoTask::Copy(path) => Some(IoResult::Managed(save::copy(&path).map(|name| format!("Made “{name}”")))),
        IoTask::Delete(path) => Some(IoResult::Managed(save::delete(&path).map(|()| "Deleted the save".into()))),
        IoTask::Discard(path) => save::discard_if_unused(&path).err().map(|error| IoResult::Warning(error.to_string())),
        IoTask::CreateMod(folder, from) => Some(match crate::lua::create_mod(&folder, from) {
            Ok(()) => IoResult::Created(std::path::absolute(&folder).unwrap_or(folder)),
            Err(report) => IoResult::Warning(report.message),
        }),
        IoTask::Open(opening) => Some(open(opening)),
        IoTask::Close(live) => {
            drop(live);
            None
        }
    }
}

fn open(opening: Box<Opening>) -> IoResult {
    let launch = &opening.options.launch;
    if launch.save_path().zip(opening.current.as_ref()).is_some_and(|(path, current)| is_same_path(&path, current)) {
        return IoResult::AlreadyOpen(opening);
    }
    // A slip in a path, or a save that has gone since it was listed, must not begin a new world.
    if let SaveUse::Write(path) = &launch.save
        && (launch.mods.is_empty() || launch.keeps_mods)
        && !path.exists()
    {
        let reason = format!("There is no save at {}", path.display());
        return IoResult::NotOpened(opening, reason);
    }
    match Live::start(opening.options.clone()) {
        Ok(live) => IoResult::Opened(opening, Box::new(live)),
        Err(report) => IoResult::NotOpened(opening, report.message),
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

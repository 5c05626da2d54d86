//! Decides when to load: after a save, or when the request changes. One load runs at a time, and the latest wins.

use super::watch::{FileStamps, Watcher};
use crate::cancel::Cancel;
use crate::lua::{self, Inputs, Load, Request};
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

/// The steps of one save follow each other far sooner than this.
const QUIET: Duration = Duration::from_millis(5);
/// How long to wait for a file that has gone missing or empty, and for quiet that does not come.
const LONGEST_WAIT: Duration = Duration::from_millis(300);
/// How often to look at the files unprompted, for shared folders and others that send no events.
const POLL: Duration = Duration::from_millis(500);
/// How long a load may run before a newer save, or a newer request, cancels it. Were it at once, a long drag would
/// never show a result.
const GRACE_AFTER_SAVE: Duration = Duration::from_millis(100);
const GRACE_AFTER_REQUEST: Duration = Duration::from_secs(1);

pub enum Message {
    /// Load this, which was asked for at this time.
    Request(Box<Request>, Instant),
    /// Something was done to a file.
    Stir(Instant),
    Finished(Box<Load>),
    Stop,
}

/// A load that has ended and is worth showing.
pub struct Reloaded {
    pub request: Request,
    pub load: Load,
    /// When the change that led to it was made.
    pub cause: Instant,
    /// Raised once a later load has been good.
    pub superseded: Cancel,
}

struct Running {
    request: Request,
    cause: Instant,
    started: Instant,
    /// When it is to be cancelled, if a newer load is wanted.
    cancel_at: Option<Instant>,
}

struct Reloader<F> {
    outbox: Sender<Message>,
    deliver: F,
    watcher: Option<Watcher>,
    request: Request,
    /// What the last load read, and how the files looked when they were last examined.
    inputs: Inputs,
    stamps: FileStamps,
    /// The first event of a save in progress, and when to examine the files.
    stirred: Option<(Instant, Instant)>,
    /// When the change was made that the next load is for.
    due: Option<Instant>,
    running: Option<Running>,
    /// That of the last good load.
    superseded: Cancel,
}

/// Serves messages until told to stop. `outbox` leads back to `inbox`.
pub fn serve(inbox: &Receiver<Message>, outbox: Sender<Message>, watch: bool, deliver: impl Fn(Reloaded)) {
    let stirs = outbox.clone();
    let mut reloader = Reloader {
        outbox,
        deliver,
        watcher: watch.then(|| Watcher::new(move || _ = stirs.send(Message::Stir(Instant::now())))),
        request: Request::default(),
        inputs: Inputs::default(),
        stamps: FileStamps::default(),
        stirred: None,
        due: None,
        running: None,
        superseded: Cancel::default(),
    };
    loop {
        match inbox.recv_deadline(reloader.deadline()) {
            Ok(Message::Request(request, cause)) => {
                reloader.request = *request;
                reloader.want_load(cause, GRACE_AFTER_REQUEST);
            }
            Ok(Message::Stir(at)) => reloader.stir(at),
            Ok(Message::Finished(load)) => reloader.finish(*load),
            Err(RecvTimeoutError::Timeout) => reloader.poll(),
            Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => break,
        }
        if inbox.is_empty() {
            reloader.act(Instant::now());
        }
    }
    if let Some(running) = reloader.running {
        running.request.cancel.cancel();
    }
    reloader.superseded.cancel();
}

impl<F: Fn(Reloaded)> Reloader<F> {
    fn deadline(&self) -> Instant {
        let cancel_at = self.running.as_ref().and_then(|running| running.cancel_at);
        self.stirred.map(|(_, at)| at).into_iter().chain(cancel_at).fold(Instant::now() + POLL, Instant::min)
    }

    fn stir(&mut self, at: Instant) {
        let first = self.stirred.map_or(at, |(first, _)| first);
        self.stirred = Some((first, (at + QUIET).min(first + LONGEST_WAIT)));
    }

    fn poll(&mut self) {
        if self.stirred.is_none() && self.watcher.as_ref().is_some_and(|watcher| watcher.stamps() != self.stamps) {
            self.stir(Instant::now());
        }
    }

    fn want_load(&mut self, cause: Instant, grace: Duration) {
        self.due = Some(cause);
        if let Some(running) = &mut self.running {
            let at = running.started + grace;
            running.cancel_at = Some(running.cancel_at.map_or(at, |earlier| earlier.min(at)));
        }
    }

    /// Does whatever has come due.
    fn act(&mut self, now: Instant) {
        if let Some((first, _)) = self.stirred.take_if(|(_, at)| *at <= now) {
            self.examine(first, now);
        }
        match &mut self.running {
            Some(running) => {
                if running.cancel_at.take_if(|at| *at <= now).is_some() {
                    running.request.cancel.cancel();
                }
            }
            None => {
                if let Some(cause) = self.due.take() {
                    self.start(cause, now);
                }
            }
        }
    }

    fn examine(&mut self, first: Instant, now: Instant) {
        let Some(watcher) = &mut self.watcher else { return };
        watcher.renew();
        let stamps = watcher.stamps();
        if stamps.is_midway_from(&self.stamps) && now < first + LONGEST_WAIT {
            self.stirred = Some((first, first + LONGEST_WAIT));
            return;
        }
        // What a running load has read is not known yet.
        let is_changed = if self.running.is_some() { stamps != self.stamps } else { self.inputs.changed() };
        self.stamps = stamps;
        if is_changed {
            self.want_load(first, GRACE_AFTER_SAVE);
        }
    }

    fn start(&mut self, cause: Instant, now: Instant) {
        let request = Request { cancel: Cancel::default(), ..self.request.clone() };
        let outbox = self.outbox.clone();
        let job = request.clone();
        let load = move || _ = outbox.send(Message::Finished(Box::new(lua::load(&job))));
        match std::thread::Builder::new().name("load".into()).spawn(load) {
            Ok(_) => self.running = Some(Running { request, cause, started: now, cancel_at: None }),
            // The next poll tries again.
            Err(_) => self.due = Some(cause),
        }
    }

    fn finish(&mut self, load: Load) {
        let Some(Running { request, cause, .. }) = self.running.take() else { return };
        if request.cancel.is_cancelled() && load.result.is_err() {
            return;
        }
        self.inputs = load.inputs.clone();
        let is_good = load.result.is_ok();
        let reloaded = Reloaded { request, load, cause, superseded: Cancel::default() };
        if is_good {
            std::mem::replace(&mut self.superseded, reloaded.superseded.clone()).cancel();
            (self.deliver)(reloaded);
            self.watch_inputs();
        } else if !self.watch_inputs() && self.due.is_none() {
            // An error in text that has since been replaced, perhaps in half a save, is of no interest.
            (self.deliver)(reloaded);
        }
    }

    /// Watches what the last load read, and says whether any of it changed before the watches were set.
    fn watch_inputs(&mut self) -> bool {
        let Some(watcher) = &mut self.watcher else { return false };
        watcher.follow(self.inputs.files.keys().cloned());
        let stamps = watcher.stamps();
        let is_changed = self.inputs.changed();
        if is_changed {
            // The look from before the change stays, to tell a save that is midway.
            self.stir(Instant::now());
        } else {
            self.stamps = stamps;
        }
        is_changed
    }
}

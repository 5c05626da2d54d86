//! The threads that work through a schedule.

use super::build::{Built, build_for_view};
use super::schedule::{Job, Schedule, Source};
use super::{News, View};
use crate::cancel::{Cancel, Cancelled};
use crate::mesh::Backend;
use crate::terrain::Terrain;
use crossbeam_channel::{Receiver, Sender};
use parking_lot::Mutex;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread::JoinHandle;
use std::time::Instant;

/// Keeps a view of a terrain built. No call waits for the workers, and dropping it cancels the pieces in hand.
pub struct Stream {
    shared: Arc<Shared>,
    workers: Vec<JoinHandle<()>>,
    /// The number of the last load that was offered, and the flag that its jobs run under.
    offered: Mutex<(u64, Cancel)>,
}

struct Shared {
    backend: Arc<dyn Backend>,
    /// Planning holds this for a while, so callers write to `mail` instead.
    schedule: Mutex<Schedule>,
    mail: Mutex<(Option<Source>, Option<View>)>,
    /// Wakes one idle worker, which rings again if there is work for more.
    bell: (Sender<()>, Receiver<()>),
    backlog: AtomicUsize,
    /// What built the last pieces.
    backend_name: Mutex<String>,
    is_closed: AtomicBool,
    tell: Box<dyn Fn(News) + Send + Sync>,
}

impl Stream {
    /// Starts as many workers as rayon has threads. They call `tell` in order, and it must not block.
    pub fn new(backend: Arc<dyn Backend>, tell: impl Fn(News) + Send + Sync + 'static) -> std::io::Result<Self> {
        let shared = Arc::new(Shared {
            backend,
            schedule: Mutex::default(),
            mail: Mutex::default(),
            bell: crossbeam_channel::bounded(1),
            backlog: AtomicUsize::new(0),
            backend_name: Mutex::default(),
            is_closed: AtomicBool::new(false),
            tell: Box::new(tell),
        });
        let mut stream = Self { shared, workers: Vec::new(), offered: Mutex::default() };
        for _ in 0..rayon::current_num_threads() {
            let shared = stream.shared.clone();
            stream.workers.push(std::thread::Builder::new().name("stream".into()).spawn(move || shared.work())?);
        }
        Ok(stream)
    }

    /// Follows this terrain from now on, and cancels the work on any earlier load.
    /// `load` must differ exactly when its blueprint does.
    pub fn offer(&self, terrain: Arc<Terrain>, load: u64) {
        let terrain = Arc::new(terrain.for_drawing());
        let mut offered = self.offered.lock();
        let overtaken = (offered.0 != load).then(|| std::mem::replace(&mut *offered, (load, Cancel::default())).1);
        let _skipped = self.shared.mail.lock().0.replace(Source { terrain, load, cancel: offered.1.clone() });
        // Only now, so that a worker that it stops finds the new terrain.
        overtaken.inspect(Cancel::cancel);
        self.shared.ring();
    }

    /// Nothing is built until there is a view.
    pub fn aim(&self, view: View) {
        self.shared.mail.lock().1 = Some(view);
        self.shared.ring();
    }

    /// The name of what built the last pieces.
    pub fn backend(&self) -> String {
        self.shared.backend_name.lock().clone()
    }

    /// How many pieces are on their way.
    pub fn backlog(&self) -> usize {
        self.shared.backlog.load(Relaxed)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.shared.is_closed.store(true, Relaxed);
        self.offered.get_mut().1.cancel_at(Instant::now());
        self.shared.ring();
        for worker in self.workers.drain(..) {
            // A worker's panic has been printed already.
            _ = worker.join();
        }
    }
}

impl Shared {
    fn ring(&self) {
        _ = self.bell.0.try_send(());
    }

    fn work(&self) {
        let mut finished = None;
        while !self.is_closed.load(Relaxed) {
            finished = self.exchange(finished).map(|job| {
                let results = self.build(&job).ok();
                *self.backend_name.lock() = self.backend.name(&job.terrain);
                self.backend.take_notice().into_iter().map(News::FellBack).for_each(&self.tell);
                (job, results)
            });
            if finished.is_none() {
                _ = self.bell.1.recv();
            }
        }
        self.ring();
    }

    /// Hands in a job, with its results unless it was cancelled, and takes the next.
    fn exchange(&self, finished: Option<(Job, Option<Vec<Built>>)>) -> Option<Job> {
        let mut schedule = self.schedule.lock();
        let (source, view) = std::mem::take(&mut *self.mail.lock());
        source.into_iter().for_each(|source| schedule.offer(source));
        view.into_iter().for_each(|view| schedule.aim(view));
        if self.backend.has_given_up() {
            schedule.fall_back();
        }
        if let Some((job, results)) = finished {
            match results {
                Some(results) => schedule.finish(&job, results),
                None => schedule.abandon(&job),
            }
            schedule.take_news().into_iter().for_each(&self.tell);
        }
        // Jobs shrink as the work runs out, so that all workers end together.
        let share = schedule.backlog() / (3 * rayon::current_num_threads());
        let job = schedule.take_job(self.backend.batch_size().min(share), Instant::now());
        self.backlog.store(schedule.backlog(), Relaxed);
        schedule.take_news().into_iter().for_each(&self.tell);
        if schedule.has_jobs() {
            self.ring();
        }
        job
    }

    /// A panic is a bug, but it must not leave whoever waits for the view waiting for ever.
    fn build(&self, job: &Job) -> Result<Vec<Built>, Cancelled> {
        let build = || job.cancel.run(|| build_for_view(&*self.backend, &job.terrain, &job.pieces, job.quality));
        catch_unwind(AssertUnwindSafe(build)).unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            (self.tell)(News::Failed(message.unwrap_or("a panic").to_owned()));
            Ok(job.pieces.iter().map(|_| Built::default()).collect())
        })
    }
}

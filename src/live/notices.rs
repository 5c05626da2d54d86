//! What the other threads tell the frame's.

use super::Arrival;
use crate::blueprint::Blueprint;
use crate::lua::{Load, LogLine, Remark, Request};
use crate::region::places::Note;
use crate::save::Seed;
use crate::sim::Moment;
use crate::source::Report;
use crate::stream::News;
use crate::terrain::{Object, Terrain};
use crossbeam_channel::Sender;
use glam::DVec3;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Weak};
use std::{thread::JoinHandle, time::Instant};

pub enum Notice {
    /// A load has ended. A good one has its number, its terrain and how things stand in it.
    Load {
        load: Box<Load>,
        cause: Instant,
        good: Option<(u64, Arc<Terrain>, Moment)>,
    },
    Arrived(Arrival),
    /// What to load for a launch whose save was already open.
    Relaunched(Box<Request>, Seed),
    Edited(Arc<Terrain>),
    Moment(Moment),
    Remarked(Remark),
    /// Handlers have printed this.
    Printed(Vec<LogLine>),
    /// A call has ended.
    Ran {
        log: Vec<LogLine>,
        result: Result<Option<DVec3>, Report>,
    },
    /// A preview has ended. It has no error if its tool's preview has failed before in this load.
    Previewed {
        ghosts: Arc<[Object]>,
        log: Vec<LogLine>,
        error: Option<Report>,
    },
    /// The player is to stand here.
    Teleported(DVec3),
    /// What sampling a world has found.
    Warnings {
        about: Arc<Blueprint>,
        warnings: Vec<Report>,
    },
    /// What a plan of this world has said.
    Planned {
        about: Weak<Blueprint>,
        note: Note,
    },
    Trouble(Option<String>),
    News(News),
}

/// Sends notices, and wakes whoever reads them.
#[derive(Clone)]
pub struct Notifier {
    pub notices: Sender<Notice>,
    pub wake: Arc<dyn Fn() + Send + Sync>,
}

impl Notifier {
    pub fn tell(&self, notice: Notice) {
        if self.notices.send(notice).is_ok() {
            (self.wake)();
        }
    }

    /// Starts a thread. Should a bug end it, that is told, so that nobody waits for it for ever.
    pub fn spawn(&self, name: &'static str, serve: impl FnOnce() + Send + 'static) -> std::io::Result<JoinHandle<()>> {
        let notifier = self.clone();
        std::thread::Builder::new().name(name.into()).spawn(move || {
            if catch_unwind(AssertUnwindSafe(serve)).is_err() {
                notifier.tell(Notice::Trouble(Some(format!("a bug in Loam has stopped its {name} thread"))));
            }
        })
    }
}

//! The time and memory that Lua may spend.

use crate::cancel::Cancel;
use crate::source::Report;
use mlua::Lua;
use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

/// What a wait that is forgiven still counts for, so that a loop of them ends.
const FORGIVEN_WAIT: Duration = Duration::from_millis(20);

/// How long some work may take.
#[derive(Clone, Debug)]
pub struct Allowance {
    /// The work, as the subject of a sentence.
    pub work: &'static str,
    pub time: Option<Duration>,
    pub cancel: Cancel,
}

impl Allowance {
    pub fn overrun(&self) -> Report {
        let seconds = self.time.unwrap_or_default().as_secs_f32();
        Report::error(format!("{} ran past its time limit of {seconds} s", self.work))
            .with_fix("look for a loop that never ends")
    }
}

/// What is left for the work at hand. Once it is stopped it stays so, whatever errors the script catches.
pub struct Budget {
    allowance: RefCell<Option<(Allowance, Instant)>>,
    stopped: RefCell<Option<Report>>,
    memory: usize,
    /// Bytes that are kept outside Lua on the mods' behalf.
    held: Cell<usize>,
    /// The steps taken, and the most that may be, if they are limited.
    steps: Cell<Option<[u64; 2]>>,
    /// The time since the start at the last look at the clock, and how much of that counts.
    clock: Cell<[Duration; 2]>,
    /// How much more waiting for land can be forgiven.
    patience: Cell<Duration>,
}

/// The budget of work that other work has interrupted.
pub struct Suspended {
    allowance: Option<(Allowance, Instant)>,
    clock: [Duration; 2],
    patience: Duration,
}

impl Budget {
    pub fn new(memory: usize) -> Self {
        Self {
            allowance: RefCell::default(),
            stopped: RefCell::default(),
            memory,
            held: Cell::new(0),
            steps: Cell::new(None),
            clock: Cell::default(),
            patience: Cell::default(),
        }
    }

    pub fn begin(&self, allowance: Allowance) {
        self.allowance.replace(Some((allowance, Instant::now())));
        self.stopped.take();
        self.clock.take();
        self.patience.take();
    }

    /// Sets the work at hand aside. Its clock runs on.
    pub fn suspend(&self) -> Suspended {
        Suspended { allowance: self.allowance.take(), clock: self.clock.get(), patience: self.patience.get() }
    }

    pub fn resume(&self, Suspended { allowance, clock, patience }: Suspended) {
        self.allowance.replace(allowance);
        self.stopped.take();
        self.clock.set(clock);
        self.patience.set(patience);
    }

    pub fn be_patient(&self, patience: Duration) {
        self.patience.set(patience);
    }

    /// Counts the time since the last look at the clock as no more than [`FORGIVEN_WAIT`], while patience lasts.
    pub fn forgive_wait(&self) {
        let Some((_, began)) = &*self.allowance.borrow() else { return };
        let [looked, counted] = self.clock.get();
        let forgiven = (began.elapsed() - looked).saturating_sub(FORGIVEN_WAIT).min(self.patience.get());
        self.patience.set(self.patience.get() - forgiven);
        self.clock.set([looked + forgiven, counted]);
    }

    pub fn limit_steps(&self, most: u64) {
        self.steps.set(Some([0, most]));
    }

    pub fn spend(&self, steps: u64) {
        self.steps.set(self.steps.get().map(|[taken, most]| [taken.saturating_add(steps), most]));
    }

    /// Why the work must end, if it must.
    pub fn reason_to_stop(&self) -> Option<Report> {
        if let Some(report) = &*self.stopped.borrow() {
            return Some(report.clone());
        }
        let allowance = self.allowance.borrow();
        let (allowance, began) = allowance.as_ref()?;
        if allowance.cancel.is_cancelled() {
            return Some(Report::error(format!("{} was cancelled", allowance.work)));
        }
        if let Some([_, most]) = self.steps.get().filter(|[taken, most]| taken > most) {
            let message = format!("{} ran past its limit of {} million steps", allowance.work, most / 1_000_000);
            return Some(Report::error(message).with_fix("look for a loop that never ends"));
        }
        allowance.time.filter(|&time| self.time_taken(began.elapsed()) > time).map(|_| allowance.overrun())
    }

    /// Work that counts steps must end alike on every machine. So a long gap, in which the program was suspended or waited
    /// for the land, counts for little.
    fn time_taken(&self, elapsed: Duration) -> Duration {
        let [looked, counted] = self.clock.get();
        let longest = if self.steps.get().is_some() { Duration::from_millis(500) } else { Duration::MAX };
        self.clock.set([elapsed, counted + (elapsed - looked).min(longest)]);
        self.clock.get()[1]
    }

    /// Ends the work. The first reason stands, and is returned.
    pub fn stop(&self, report: Report) -> Report {
        self.stopped.borrow_mut().get_or_insert(report).clone()
    }

    pub fn stopped(&self) -> Option<Report> {
        self.stopped.borrow().clone()
    }

    /// Counts memory outside Lua against the limit, and leaves Lua the rest.
    pub fn hold(&self, lua: &Lua, bytes: usize) -> Result<(), Report> {
        let held = self.held.get().saturating_add(bytes);
        let fits = || held.saturating_add(lua.used_memory()) < self.memory;
        if !(fits() || lua.gc_collect().is_ok() && fits()) || lua.set_memory_limit(self.memory - held).is_err() {
            return Err(self.out_of_memory());
        }
        self.held.set(held);
        Ok(())
    }

    pub fn out_of_memory(&self) -> Report {
        // Only a plan's steps are limited.
        if self.steps.get().is_some() {
            return Report::error(format!("the plan needs more memory than its limit of {} MiB", self.memory >> 20))
                .with_fix("look for a table or a string that grows without end, or a function that calls itself");
        }
        Report::error(format!("the mods need more memory than the limit of {} MiB", self.memory >> 20))
            .with_fix("look for a table or a string that grows without end; models and images from `values` count too")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_hours_suspension_costs_a_plan_half_a_second() {
        let times = |budget: &Budget| {
            [100, 3_600_100, 3_600_200].map(|ms| budget.time_taken(Duration::from_millis(ms)).as_millis())
        };
        assert_eq!(times(&Budget::new(0)), [100, 3_600_100, 3_600_200]);
        let plan = Budget::new(0);
        plan.limit_steps(1000);
        assert_eq!(times(&plan), [100, 600, 700]);
    }
}

//! When the next tick is due.

use crate::sim::TICK;
use std::time::{Duration, Instant};

/// So many late ticks are caught up on. After a longer stall the rest are dropped, and the world has run slow.
const MOST_LATE: u32 = 4;

/// A fixed timestep against the wall clock.
#[derive(Default)]
pub struct Pace {
    /// There is none while time stands still.
    due: Option<Instant>,
}

impl Pace {
    /// Lets time run, with a tick due at once if it stood still, or stops it.
    pub fn set_running(&mut self, is_running: bool, now: Instant) {
        self.due = is_running.then(|| self.due.unwrap_or(now));
    }

    pub fn due(&self) -> Option<Instant> {
        self.due
    }

    /// Whether a tick is due. If so, it counts as run.
    pub fn take_tick(&mut self, now: Instant) -> bool {
        let tick = Duration::from_secs_f64(TICK);
        let Some(due) = self.due.filter(|&due| due <= now) else { return false };
        self.due = Some(if now - due > tick * MOST_LATE { now } else { due } + tick);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn late_ticks_are_caught_up_on_but_a_stall_or_a_pause_is_not() {
        let start = Instant::now();
        let mut pace = Pace::default();
        let mut ticks_at = |ms, is_running| {
            let now = start + Duration::from_millis(ms);
            pace.set_running(is_running, now);
            std::iter::from_fn(|| pace.take_tick(now).then_some(())).count()
        };
        let script = [(0, true), (49, true), (51, true), (201, true), (5000, true), (5100, false), (9000, true)];
        assert_eq!(script.map(|(ms, is_running)| ticks_at(ms, is_running)), [1, 0, 1, 3, 1, 0, 1]);
    }
}

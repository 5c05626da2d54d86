//! Frame pacing: when to draw.
//!
//! A graphics card draws every frame while the window has the focus. A software adapter takes its time from the very
//! threads that build the land, so it draws only what has changed, and lets a reload's near land go first.

use std::time::{Duration, Instant};

/// The time between updates when no frame is drawn.
pub const TICK: Duration = Duration::from_millis(16);

/// The time between frames of a window without the focus, unless something changes.
const IDLE_FRAME: Duration = Duration::from_millis(50);

/// The longest that a software adapter holds frames back while a reload builds the near land.
const RELOAD_FIRST: Duration = Duration::from_millis(500);
/// A software adapter's least rest between frames that only show new land or motion. After a slower frame it rests as long as
/// that took.
const REST: Duration = Duration::from_millis(100);

pub struct FramePacer {
    software: bool,
    /// When the player or the panels next need a frame.
    due: Option<Instant>,
    new_land: bool,
    /// Whether the sun, the weather or a creature has moved since the last frame.
    has_moved: bool,
    /// No frame is drawn before this time, even one that is due.
    held_until: Instant,
    /// When the last frame ended, and how long it took.
    last: (Instant, Duration),
}

impl FramePacer {
    pub fn new(software: bool, now: Instant) -> Self {
        Self {
            software,
            due: Some(now),
            new_land: false,
            has_moved: false,
            held_until: now,
            last: (now, Duration::ZERO),
        }
    }

    pub fn is_software(&self) -> bool {
        self.software
    }

    /// Whether wind and water move.
    pub fn animates(&self) -> bool {
        !self.software
    }

    pub fn need_frame_by(&mut self, time: Instant) {
        self.due = Some(self.due.map_or(time, |due| due.min(time)));
    }

    pub fn land_changed(&mut self) {
        self.new_land = true;
    }

    /// Something has moved with no input. A card draws that anyway, and a software adapter does between its rests.
    pub fn world_moved(&mut self) {
        self.has_moved = true;
    }

    pub fn set_rebuilding(&mut self, rebuilding: bool, now: Instant) {
        self.held_until = if rebuilding && self.software { now + RELOAD_FIRST } else { now };
    }

    pub fn is_due(&self, focused: bool, now: Instant) -> bool {
        let (ended, took) = self.last;
        let needed = self.due.is_some_and(|due| due <= now);
        let is_wanted = match self.software {
            true => (self.new_land || self.has_moved) && now >= ended + REST.max(took),
            false => focused || self.new_land || now >= ended + IDLE_FRAME,
        };
        self.held_until <= now && (needed || is_wanted)
    }

    /// The window could not take a frame. Nothing then waits for the display, so trying again at once would spin.
    pub fn missed(&mut self, now: Instant) {
        self.due = Some(now);
        self.held_until = now + TICK;
    }

    pub fn drew(&mut self, began: Instant, now: Instant) {
        self.due = None;
        self.new_land = false;
        self.has_moved = false;
        self.last = (now, now - began);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_software_adapter_draws_only_changes_and_waits_for_near_land() {
        let start = Instant::now();
        let mut pacer = FramePacer::new(true, start);
        let later = |millis| start + Duration::from_millis(millis);
        pacer.drew(start, later(200));
        assert!(!pacer.is_due(true, later(9000)));
        pacer.land_changed();
        assert!(!pacer.is_due(true, later(300)) && pacer.is_due(true, later(400)));
        pacer.set_rebuilding(true, later(400));
        pacer.need_frame_by(later(400));
        assert!(!pacer.is_due(true, later(500)) && pacer.is_due(true, later(900)));
        pacer.set_rebuilding(false, later(500));
        assert!(pacer.is_due(true, later(500)));
    }

    #[test]
    fn a_software_adapter_follows_what_moves_with_half_its_time_at_most_and_then_idles() {
        let start = Instant::now();
        let mut pacer = FramePacer::new(true, start);
        let later = |millis| start + Duration::from_millis(millis);
        pacer.drew(start, later(200));
        pacer.world_moved();
        assert!(!pacer.is_due(true, later(399)) && pacer.is_due(true, later(400)));
        pacer.drew(later(400), later(600));
        assert!(!pacer.is_due(true, later(9000)));
    }

    #[test]
    fn a_frame_that_the_window_could_not_take_is_tried_again_after_a_tick() {
        for software in [false, true] {
            let now = Instant::now();
            let mut pacer = FramePacer::new(software, now);
            pacer.drew(now, now);
            pacer.missed(now);
            assert!(!pacer.is_due(true, now) && pacer.is_due(false, now + TICK));
        }
    }
}

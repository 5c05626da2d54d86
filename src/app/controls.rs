//! The keys and buttons that are held.

use crate::ui::Action;
use glam::DVec2;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

/// How long a button is held before its tool repeats, and the time between repeats.
const FIRST_REPEAT: Duration = Duration::from_millis(400);
const REPEAT: Duration = Duration::from_millis(140);

/// What the held keys and buttons ask of the body.
pub struct Steering {
    /// x is to the right and y forward, each -1, 0 or 1.
    pub keys: DVec2,
    /// 1 for up, -1 for down, or 0.
    pub rise: f64,
    pub sprint: bool,
    /// A use of the tool: `false` for the first button, `true` for the second.
    pub click: Option<bool>,
}

#[derive(Default)]
pub struct Controls {
    held: BTreeSet<Action>,
    /// Pressed since the body last moved. On a slow frame, a tap would otherwise come and go unseen.
    tapped: BTreeSet<Action>,
    /// The mouse button that is held, as in `clicks`, and when it next repeats.
    button: Option<(bool, Instant)>,
    /// The clicks that wait, oldest first: `false` for the first button, `true` for the second.
    clicks: Vec<bool>,
}

impl Controls {
    pub fn press(&mut self, action: Action) {
        self.held.insert(action);
        self.tapped.insert(action);
    }

    pub fn release(&mut self, action: Action) {
        self.held.remove(&action);
    }

    pub fn press_button(&mut self, alt: bool) {
        self.button = Some((alt, Instant::now() + FIRST_REPEAT));
        self.clicks.push(alt);
    }

    pub fn release_button(&mut self, alt: bool) {
        self.button.take_if(|(held, _)| *held == alt);
    }

    pub fn release_buttons(&mut self) {
        self.button = None;
    }

    /// Which way the keys turn the view: to the right, and down.
    pub fn turning(&self) -> DVec2 {
        let held = |action| f64::from(self.held.contains(&action));
        DVec2::new(held(Action::LookRight) - held(Action::LookLeft), held(Action::LookDown) - held(Action::LookUp))
    }

    /// Takes the taps and the next click. A held button repeats only if `may_repeat`.
    pub fn steer(&mut self, may_repeat: bool) -> Steering {
        let tapped = std::mem::take(&mut self.tapped);
        let now = Instant::now();
        let down = |action| f64::from(self.held.contains(&action) || tapped.contains(&action));
        if let Some((alt, due)) = self.button.as_mut().filter(|(_, due)| may_repeat && *due <= now) {
            *due = now + REPEAT;
            self.clicks.push(*alt);
        }
        Steering {
            keys: DVec2::new(down(Action::Right) - down(Action::Left), down(Action::Forward) - down(Action::Back)),
            rise: down(Action::Jump) - down(Action::Descend),
            sprint: down(Action::Sprint) > 0.0,
            click: (!self.clicks.is_empty()).then(|| self.clicks.remove(0)),
        }
    }
}

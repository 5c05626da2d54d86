//! Figures between two ticks, so that they move smoothly at any frame rate.

use super::{Figure, Moment, TICK};
use std::sync::Arc;

/// How far behind the latest tick a [`Glide`] settles, in seconds. The half tick to spare hides one that comes late.
const LAG: f64 = 1.5 * TICK;
/// The most that it falls behind, as after a stall.
const MOST_LAG: f64 = 5.0 * TICK;

/// The figures of a frame: those of one moment, some way to those of a later one. It is cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Figures {
    /// Both are by rising id.
    earlier: Arc<[Figure]>,
    later: Arc<[Figure]>,
    /// From 0 to 1.
    share: f32,
}

impl Figures {
    /// The figures just as they are, by rising id.
    pub fn at(figures: Arc<[Figure]>) -> Self {
        Self { earlier: Arc::default(), later: figures, share: 1.0 }
    }

    /// Those of the later moment. One that is new has no way to come, and one that has gone is gone at once.
    pub fn iter(&self) -> impl Iterator<Item = Figure> {
        let mut earlier = self.earlier.iter().peekable();
        self.later.iter().map(move |later| {
            while earlier.next_if(|earlier| earlier.id < later.id).is_some() {}
            let before = earlier.next_if(|earlier| earlier.id == later.id && self.share < 1.0);
            before.map_or_else(|| later.clone(), |before| before.towards(later, self.share))
        })
    }

    /// Where they are heading.
    pub fn latest(&self) -> &[Figure] {
        &self.later
    }
}

impl PartialEq for Figures {
    /// Whether they are at the same point between the very same lists, or both empty.
    fn eq(&self, other: &Self) -> bool {
        let are_same = Arc::ptr_eq(&self.earlier, &other.earlier) && Arc::ptr_eq(&self.later, &other.later);
        are_same && self.share == other.share || self.later.is_empty() && other.later.is_empty()
    }
}

/// Follows a world's moments as they come. It sets out for each from wherever the figures are, so none ever jumps.
#[derive(Default)]
pub struct Glide {
    figures: Figures,
    tick: u64,
    /// The seconds that the way to the latest moment takes, and those that are left of it.
    duration: f64,
    left: f64,
}

impl Glide {
    /// Lets some seconds pass, and then takes in the latest moment.
    pub fn follow(&mut self, moment: &Moment, seconds: f64) {
        if self.left > 0.0 {
            self.left = (self.left - seconds).max(0.0);
            self.figures.share = (1.0 - self.left / self.duration) as f32;
        }
        let ticks = moment.tick.saturating_sub(std::mem::replace(&mut self.tick, moment.tick));
        if moment.figures.is_empty() {
            self.figures = Figures::default();
        } else if !Arc::ptr_eq(&moment.figures, &self.figures.later) {
            // At the ticks' own pace it would take this long. Easing that towards the lag keeps the speed nearly even.
            let behind = (self.left + ticks as f64 * TICK).min(MOST_LAG);
            self.duration = behind + 0.1 * (LAG - behind);
            self.left = self.duration;
            self.figures =
                Figures { earlier: self.figures.iter().collect(), later: moment.figures.clone(), share: 0.0 };
        }
    }

    pub fn figures(&self) -> &Figures {
        &self.figures
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::blueprint::{Model, Part, PartShape, Playing};
    use glam::{DVec3, Quat};
    use std::sync::LazyLock;

    static MODEL: LazyLock<Arc<Model>> =
        LazyLock::new(|| Arc::new(Model::from_parts("test:box", &[Part::new(PartShape::Box)]).unwrap()));

    fn figure(id: u64, x: f64) -> Figure {
        Figure {
            id,
            model: MODEL.clone(),
            at: DVec3::X * x,
            rotation: Quat::IDENTITY,
            size: 1.0,
            view: 100.0,
            daylight: 1.0,
            playing: None,
            fading: None,
        }
    }

    #[test]
    fn figures_are_matched_by_id_and_a_leap_is_not_smoothed() {
        let earlier = [figure(1, 0.0), figure(2, 0.0), figure(4, 0.0), figure(5, 0.0)].into();
        let later = [figure(2, 2.0), figure(3, 2.0), figure(5, 200.0)].into();
        let figures = Figures { earlier, later, share: 0.25 };
        assert_eq!(Vec::from_iter(figures.iter().map(|it| (it.id, it.at.x))), [(2, 0.5), (3, 2.0), (5, 200.0)]);
    }

    #[test]
    fn a_change_of_clip_fades_from_where_the_old_one_was() {
        let at = |clip, seconds| Playing { clip, seconds };
        let walking = Figure { playing: Some(at(0, 1.0)), ..figure(1, 0.0) };
        let starting = Figure { playing: Some(at(1, 0.25)), fading: Some((at(0, 1.5), 0.5)), ..figure(1, 0.0) };
        let running = Figure { playing: Some(at(1, 0.75)), ..figure(1, 0.0) };
        let pose = |from: &Figure, to: &Figure| {
            let figure = from.towards(to, 0.5);
            (figure.playing.unwrap(), figure.fading)
        };
        assert_eq!(pose(&walking, &starting), (at(1, 0.25), Some((at(0, 1.25), 0.75))));
        assert_eq!(pose(&starting, &running), (at(1, 0.5), Some((at(0, 1.5), 0.25))));
        assert_eq!(pose(&walking, &running), (at(1, 0.75), Some((at(0, 1.0), 0.5))));
    }

    #[test]
    fn a_steady_walker_glides_steadily_though_ticks_come_unevenly() {
        for rate in [24.0, 60.0, 144.0] {
            let mut random = fastrand::Rng::with_seed(1);
            let mut glide = Glide::default();
            let mut moment = Moment::default();
            let mut due = 0.0;
            let mut places = Vec::new();
            for frame in 0..(4.0 * rate) as u32 {
                while due <= f64::from(frame) / rate {
                    moment.tick += 1;
                    moment.figures = [figure(1, moment.tick as f64 * TICK)].into();
                    due = moment.tick as f64 * TICK + random.f64() * 0.01;
                }
                glide.follow(&moment, 1.0 / rate);
                places.extend(glide.figures().iter().map(|figure| figure.at.x));
            }
            for pair in places[places.len() / 2..].windows(2) {
                let speed = (pair[1] - pair[0]) * rate;
                assert!((0.9..1.1).contains(&speed), "{speed} m/s at {rate} frames a second");
            }
            // When the ticks stop, so does it, and frames are then all alike.
            glide.follow(&moment, 1.0);
            let stopped = glide.figures().clone();
            glide.follow(&moment, 1.0);
            assert!(stopped == *glide.figures() && stopped.iter().next().unwrap().at == moment.figures[0].at);
        }
    }
}

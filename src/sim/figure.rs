//! Creatures as they are drawn.

use crate::blueprint::Model;
pub use crate::blueprint::Playing;
use glam::{DVec3, FloatExt, Quat};
use std::sync::Arc;

/// A figure that has moved farther than this many metres was put there, and does not glide.
const LONGEST_GLIDE: f64 = 32.0;
/// A clip that has moved on by more than this many seconds was started again.
const LONGEST_STEP: f32 = 1.0;

/// A creature's model in its pose at one moment.
#[derive(Clone, Debug)]
pub struct Figure {
    /// The creature's.
    pub id: u64,
    pub model: Arc<Model>,
    /// Where the model's origin is.
    pub at: DVec3,
    /// From the model's axes to the world's.
    pub rotation: Quat,
    pub size: f32,
    /// The distance at which it has shrunk away, in metres.
    pub view: f32,
    /// How much of the day reaches it, from 0 in a deep cave to 1 in the open.
    pub daylight: f32,
    /// Without one, the model is at rest.
    pub playing: Option<Playing>,
    /// The clip before that one, and its weight in the pose, which falls from 1 to 0.
    pub fading: Option<(Playing, f32)>,
}

impl Figure {
    /// `share` of the way, from 0 to 1, to the same creature a little later.
    pub(super) fn towards(&self, later: &Self, share: f32) -> Self {
        let mut figure = later.clone();
        if self.at.distance(later.at) > LONGEST_GLIDE {
            return figure;
        }
        figure.at = self.at.lerp(later.at, share.into());
        figure.rotation = self.rotation.lerp(later.rotation, share);
        figure.size = self.size.lerp(later.size, share);
        figure.daylight = self.daylight.lerp(later.daylight, share);
        // Another model has other clips.
        if Arc::ptr_eq(&self.model, &later.model) {
            figure.playing = later.playing.map(|playing| self.caught_up(playing, share));
            figure.fading = self.fading_towards(later, share);
        }
        figure
    }

    /// Its point in a clip and that clip's weight in its pose, if it has any.
    fn point_in(&self, clip: usize) -> Option<(Playing, f32)> {
        let playing = self.playing.map(|playing| (playing, 1.0 - self.fading.map_or(0.0, |(_, weight)| weight)));
        playing.into_iter().chain(self.fading).find(|(playing, _)| playing.clip == clip)
    }

    /// `share` of the way from its own point in a clip to a later one. A time that has fallen has gone round.
    fn caught_up(&self, later: Playing, share: f32) -> Playing {
        let Some((earlier, _)) = self.point_in(later.clip) else { return later };
        let mut step = later.seconds - earlier.seconds;
        if step < 0.0 {
            step = self.model.clips().get(later.clip).map_or(0.0, |clip| step.rem_euclid(clip.seconds));
        }
        if step > LONGEST_STEP { later } else { Playing { seconds: later.seconds - step * (1.0 - share), ..later } }
    }

    fn fading_towards(&self, later: &Self, share: f32) -> Option<(Playing, f32)> {
        let is_over = |playing: &Playing| later.playing.is_none_or(|later| later.clip != playing.clip);
        let ending = || self.playing.into_iter().chain(self.fading.map(|(fading, _)| fading)).find(is_over);
        let (fading, weight) = later.fading.or_else(|| Some((ending()?, 0.0)))?;
        let before = self.point_in(fading.clip).map_or(weight, |(_, weight)| weight);
        Some((self.caught_up(fading, share), before.lerp(weight, share)))
    }
}

//! Which clip a creature plays, and how far it has got.

use crate::blueprint::{Gait, Model};
use crate::sim::{Playing, TICK};

/// The seconds over which one clip gives way to the next.
const FADE: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default)]
pub struct Animation {
    pub playing: Option<Playing>,
    pub fading: Option<(Playing, f32)>,
    /// That of the clip that is playing, unless a mod chose the clip.
    gait: Option<Gait>,
    is_played_once: bool,
}

impl Animation {
    /// Plays a clip to its end, unless it is playing that one already.
    pub fn play_once(&mut self, clip: usize) {
        if !(self.is_played_once && self.playing.is_some_and(|playing| playing.clip == clip)) {
            self.switch(Some(Playing { clip, seconds: 0.0 }));
            self.gait = None;
            self.is_played_once = true;
        }
    }

    /// Runs one tick. `pace` is the creature's speed over its size, in metres a second. `phase`, from 0 to 1, is where it
    /// starts a gait's clip, so that a herd does not move in step.
    pub fn advance(&mut self, model: &Model, gait: Gait, pace: f32, phase: f32) {
        let tick = TICK as f32;
        self.fading = self.fading.map(|(clip, weight)| (clip, weight - tick / FADE)).filter(|fading| fading.1 > 0.0);
        if let Some(playing) = &mut self.playing {
            let clip = &model.clips()[playing.clip];
            let is_paced = matches!(self.gait, Some(Gait::Walk | Gait::Run));
            let rate = clip.pace.filter(|_| is_paced).map_or(1.0, |own| (pace / own).clamp(0.4, 2.5));
            if self.is_played_once && playing.seconds + tick >= clip.seconds {
                self.is_played_once = false;
            } else {
                // Now and then it is wound back by whole loops, before an `f32` grows coarse.
                let seconds = playing.seconds + tick * rate;
                playing.seconds = if seconds > 4096.0 { seconds % clip.seconds } else { seconds };
            }
        }
        if !self.is_played_once && self.gait != Some(gait) {
            let clip = model.clip_for(gait);
            if self.gait.is_none() || clip != self.playing.map(|playing| playing.clip) {
                self.switch(clip.map(|clip| Playing { clip, seconds: phase * model.clips()[clip].seconds }));
            }
            self.gait = Some(gait);
        }
    }

    fn switch(&mut self, next: Option<Playing>) {
        self.fading = self.playing.map(|playing| (playing, 1.0));
        self.playing = next;
    }
}

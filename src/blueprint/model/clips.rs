//! A model's animations, and which of them suits each gait.

use super::Model;
use super::channel::Channel;
use glam::Vec3;

/// One animation.
#[derive(Clone, Debug)]
pub struct Clip {
    pub name: String,
    /// Its length, above 0.
    pub seconds: f32,
    /// The metres a second that a model of size 1 covers if its feet do not slide, where that is known.
    pub pace: Option<f32>,
    pub(super) channels: Vec<Channel>,
}

/// A point in one of a model's clips.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playing {
    /// An index into [`Model::clips`].
    pub clip: usize,
    /// Since the clip began. Past its length it repeats.
    pub seconds: f32,
}

/// What a creature is doing, as far as that chooses its clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    Idle,
    Graze,
    /// It has noticed the player.
    Alert,
    Walk,
    Run,
    Swim,
    Fly,
}

impl Gait {
    pub(super) const ALL: [Self; 7] =
        [Self::Idle, Self::Graze, Self::Alert, Self::Walk, Self::Run, Self::Swim, Self::Fly];

    /// What animators call it, the best first.
    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Idle => &["idle", "stand", "standing", "rest", "survey"],
            Self::Graze => &["graze", "grazing", "eat", "eating", "feed", "peck"],
            Self::Alert => &["alert", "look", "survey"],
            Self::Walk => &["walk", "walking", "trot", "crawl", "move"],
            Self::Run => &["run", "running", "gallop", "sprint"],
            Self::Swim => &["swim", "swimming"],
            Self::Fly => &["fly", "flying", "flight", "flap"],
        }
    }

    /// The gaits whose clips will do if it has none, the best first.
    fn stand_ins(self) -> &'static [Self] {
        match self {
            Self::Idle => &[],
            Self::Graze | Self::Alert => &[Self::Idle],
            Self::Walk => &[Self::Run, Self::Swim, Self::Fly, Self::Idle],
            Self::Run => &[Self::Walk, Self::Swim, Self::Fly, Self::Idle],
            Self::Swim => &[Self::Walk, Self::Fly, Self::Run, Self::Idle],
            Self::Fly => &[Self::Swim, Self::Run, Self::Walk, Self::Idle],
        }
    }
}

/// The clip for each of [`Gait::ALL`]. If no name says what a clip is, the first serves for all.
pub(super) fn clips_by_gait(clips: &[Clip]) -> [Option<usize>; 7] {
    let words: Vec<_> = clips.iter().map(|clip| words(&clip.name)).collect();
    let named = |gait: Gait| {
        let rank = |words: &[String]| gait.names().iter().position(|name| words.iter().any(|word| word == name));
        // The plainest name wins: `Idle` over `Idle_Headlow`.
        let candidates = words.iter().enumerate().filter_map(|(clip, words)| Some((words.len(), rank(words)?, clip)));
        candidates.min().map(|(.., clip)| clip)
    };
    let own = Gait::ALL.map(named);
    if own == [None; 7] && !clips.is_empty() {
        return [Some(0); 7];
    }
    Gait::ALL.map(|gait| [gait].iter().chain(gait.stand_ins()).find_map(|&gait| own[gait as usize]))
}

/// The runs of letters or digits in a name, in lower case. A capital after a small letter begins a new one.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut last = ' ';
    for letter in name.chars() {
        if last.is_lowercase() && !letter.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
        last = letter;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

impl Model {
    pub fn clips(&self) -> &[Clip] {
        self.rig.as_ref().map_or(&[], |rig| &rig.clips)
    }

    /// The index of the clip with this name, in any case, and with or without a prefix such as `Armature|`.
    pub fn clip_named(&self, name: &str) -> Option<usize> {
        fn stem(name: &str) -> &str {
            name.rsplit('|').next().unwrap_or(name)
        }
        let is_same =
            |a: &str, b: &str| a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase));
        let whole = self.clips().iter().position(|clip| is_same(&clip.name, name));
        whole.or_else(|| self.clips().iter().position(|clip| is_same(stem(&clip.name), stem(name))))
    }

    /// The index of the clip that suits a gait best, if any does.
    pub fn clip_for(&self, gait: Gait) -> Option<usize> {
        self.rig.as_ref()?.clips_by_gait[gait as usize]
    }

    /// The way that it faces, in its own axes.
    pub fn forward(&self) -> Vec3 {
        self.forward
    }

    /// The same model, taken to face along a level unit vector.
    pub fn facing(self, forward: Vec3) -> Self {
        Self { forward, ..self }
    }
}

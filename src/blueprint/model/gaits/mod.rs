//! Clips for a model with limbs. Each gait is a formula for every limb's swing, which is sampled into keyframes.

mod anatomy;
mod moving;
mod standing;

use super::channel::{Channel, Interpolation, Property};
use super::limbs::{Limb, LimbKind};
use super::rig::Bone;
use super::{Clip, SkinnedMesh};
use anatomy::{Anatomy, Member};
use glam::{Quat, Vec3, Vec4};
use std::f32::consts::{PI, TAU};

/// How a limb stands off from its rest. Angles are in degrees, and apply in the order of the fields.
#[derive(Clone, Copy, Default)]
struct Swing {
    /// Lowers what is to the right of the pivot.
    roll: f32,
    /// Raises what is ahead of the pivot, and brings forward what hangs under it.
    pitch: f32,
    /// Turns what is ahead of the pivot to the left.
    yaw: f32,
    /// Upwards, in metres.
    lift: f32,
}

impl Swing {
    const NONE: Self = Self { roll: 0.0, pitch: 0.0, yaw: 0.0, lift: 0.0 };

    fn pitch(pitch: f32) -> Self {
        Self { pitch, ..Self::NONE }
    }

    fn yaw(yaw: f32) -> Self {
        Self { yaw, ..Self::NONE }
    }

    fn rotation(self, forward: Vec3) -> Quat {
        let about = |axis: Vec3, degrees: f32| {
            let (sine, cosine) = libm::sincosf(degrees.to_radians() / 2.0);
            Quat::from_vec4((axis * sine).extend(cosine))
        };
        about(Vec3::Y, self.yaw) * about(forward.cross(Vec3::Y), self.pitch) * about(forward, self.roll)
    }
}

/// Each limb's swing at a phase from 0 to 1.
type Motion = dyn Fn(&Member, f32) -> Swing;

/// A gait, before it is sampled.
struct Cycle {
    name: &'static str,
    seconds: f32,
    pace: Option<f32>,
    /// How many even steps its keyframes divide it into.
    steps: usize,
    swing: Box<Motion>,
}

/// `bones` has one for each limb, and so have the joints of `meshes`.
pub(super) fn clips(limbs: &[Limb], bones: &[Bone], meshes: &[SkinnedMesh], forward: Vec3) -> Vec<Clip> {
    let anatomy = Anatomy::new(limbs, meshes, forward);
    let has_legs = anatomy.has(LimbKind::Leg);
    let has_wings = anatomy.has(LimbKind::Wing);
    let is_fish = !has_legs && !has_wings;
    let grazes = has_legs && anatomy.has(LimbKind::Head) && !anatomy.has(LimbKind::Arm);
    let cycles = [
        Some(if is_fish { moving::swim(&anatomy, "Idle", 0.4) } else { standing::idle() }),
        grazes.then(|| standing::graze(&anatomy)),
        has_legs.then(|| standing::alert(&anatomy)),
        has_legs.then(|| moving::walk(&anatomy)),
        has_legs.then(|| moving::run(&anatomy)),
        is_fish.then(|| moving::swim(&anatomy, "Swim", 1.0)),
        has_wings.then(|| moving::fly(&anatomy)),
    ];
    cycles.into_iter().flatten().map(|cycle| cycle.sampled(&anatomy, bones)).collect()
}

impl Cycle {
    fn sampled(&self, anatomy: &Anatomy, bones: &[Bone]) -> Clip {
        let times: Vec<_> = (0..=self.steps).map(|key| self.seconds * key as f32 / self.steps as f32).collect();
        let mut channels = Vec::new();
        for (bone, member) in anatomy.members.iter().enumerate() {
            let swing = |key: usize| (self.swing)(member, (key % self.steps) as f32 / self.steps as f32);
            let swings: Vec<_> = (0..=self.steps).map(swing).collect();
            let mut add = |property, rest: Vec4, value: &dyn Fn(&Swing) -> Vec4| {
                let values: Vec<_> = swings.iter().map(value).collect();
                if values.iter().any(|&value| value != rest) {
                    let interpolation = Interpolation::Linear;
                    channels.push(Channel { bone, property, interpolation, times: times.clone(), values });
                }
            };
            let rest = bones[bone].rest.translation.extend(0.0);
            add(Property::Rotation, Vec4::W, &|swing| swing.rotation(anatomy.forward).into());
            add(Property::Translation, rest, &|swing| rest + Vec4::Y * swing.lift);
        }
        Clip { name: self.name.into(), seconds: self.seconds, pace: self.pace, channels }
    }
}

/// A sine with a period of 1.
fn wave(phase: f32) -> f32 {
    libm::sinf(TAU * phase)
}

/// A smooth bump that is 1 at the phase `peak`, and 0 from `reach` before and after it.
fn pulse(phase: f32, peak: f32, reach: f32) -> f32 {
    let off = ((phase - peak + 0.5).rem_euclid(1.0) - 0.5) / reach;
    if off.abs() < 1.0 { 0.5 + 0.5 * libm::cosf(PI * off) } else { 0.0 }
}

/// A wing that lies along the body, as it does in every gait but flight.
fn folded(wing: &Member) -> Swing {
    Swing { pitch: -68.0, yaw: -88.0 * wing.side, lift: -0.09 * wing.length, ..Swing::NONE }
}

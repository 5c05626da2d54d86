//! The gaits that get somewhere.
//!
//! A planted foot moves straight back at the clip's pace, so it does not slide. That pace comes from a Froude number,
//! v² / (g × the leg's length), which is much the same for one gait in animals of every size.

use super::{Anatomy, Cycle, LimbKind, Member, Swing, folded, pulse, wave};

/// In m/s².
const GRAVITY: f32 = 9.8;

/// How legs move in one gait.
#[derive(Clone, Copy)]
struct Stride {
    /// The length of the shortest leg, in metres.
    leg: f32,
    /// How far a foot gets ahead of its pivot, and behind it, in lengths of that leg.
    reach: f32,
    /// The share of the cycle for which a foot is planted.
    duty: f32,
    /// How far a knee bends while its foot is in the air, in degrees.
    bend: f32,
    froude: f32,
}

impl Stride {
    fn cycle(self, name: &'static str, swing: impl Fn(&Member, f32) -> Swing + 'static) -> Cycle {
        let pace = (self.froude * GRAVITY * self.leg).sqrt();
        let seconds = 2.0 * self.reach * self.leg / (self.duty * pace);
        Cycle { name, seconds, pace: Some(pace), steps: 40, swing: Box::new(swing) }
    }

    /// Where a foot is, from 1 at the front to -1 at the back, and how far it is raised, from 0 to 1. It lands at phase 0.
    fn foot(self, phase: f32) -> (f32, f32) {
        let phase = phase.rem_euclid(1.0);
        if phase < self.duty {
            return (1.0 - 2.0 * phase / self.duty, 0.0);
        }
        let flight = (phase - self.duty) / (1.0 - self.duty);
        (-wave(0.25 + flight / 2.0), wave(flight / 2.0))
    }

    /// Of a leg or a shin. A knee bends forwards and a hock backwards, and a leg with neither is drawn up.
    fn swing(self, member: &Member, phase: f32) -> Swing {
        let (ahead, raised) = self.foot(phase);
        let bend = raised * if member.is_hind { 0.7 * self.bend } else { -self.bend };
        let pitch = libm::asinf((ahead * self.reach * self.leg / member.length).clamp(-1.0, 1.0)).to_degrees();
        match member.kind {
            LimbKind::Shin => Swing::pitch(bend),
            _ if member.has_child => Swing::pitch(pitch - 0.4 * bend),
            _ => Swing { pitch, lift: 0.1 * self.leg * raised, ..Swing::NONE },
        }
    }
}

/// 0 or a half: the two legs of a pair are opposite, and so are neighbours on one side.
fn alternate(member: &Member) -> f32 {
    0.5 * ((member.row + usize::from(member.side > 0.0)) % 2) as f32
}

pub fn walk(anatomy: &Anatomy) -> Cycle {
    let stride = Stride { leg: anatomy.shortest(LimbKind::Leg), reach: 0.38, duty: 0.5, bend: 52.0, froude: 0.19 };
    stride.cycle("Walk", move |member, phase| match member.kind {
        LimbKind::Body => {
            // It vaults over its planted legs, as an inverted pendulum.
            let lean = stride.reach * stride.foot(phase % 0.5).0;
            Swing { lift: stride.leg * ((1.0 - lean * lean).sqrt() - 1.0), ..Swing::NONE }
        }
        LimbKind::Leg | LimbKind::Shin => stride.swing(member, phase + alternate(member)),
        LimbKind::Arm => Swing::pitch(-22.0 * wave(phase + alternate(member) + 0.25)),
        LimbKind::Neck => Swing::pitch(-8.0 + 3.5 * wave(2.0 * phase)),
        LimbKind::Head => Swing::pitch(-1.5 * wave(2.0 * phase)),
        LimbKind::Tail => Swing::yaw(12.0 * wave(phase)),
        LimbKind::Ear => Swing { roll: 5.0 * member.side * wave(2.0 * phase), ..Swing::NONE },
        LimbKind::Wing => folded(member),
    })
}

/// Four legs gallop, with the front pair landing and then the hind pair. Any other number alternate.
pub fn run(anatomy: &Anatomy) -> Cycle {
    let gallops = anatomy.all(LimbKind::Leg).count() == 4 && anatomy.all(LimbKind::Leg).any(|leg| leg.is_hind);
    let (duty, froude) = if gallops { (0.25, 5.0) } else { (0.3, 2.2) };
    let stride = Stride { leg: anatomy.shortest(LimbKind::Leg), reach: 0.6, duty, bend: 85.0, froude };
    stride.cycle("Run", move |member, phase| match member.kind {
        LimbKind::Body if gallops => {
            let leap = 0.16 * pulse(phase, 0.86, 0.32) + 0.03 * pulse(phase, 0.38, 0.2);
            Swing { pitch: -7.0 * wave(phase + 0.1), lift: leap * stride.leg, ..Swing::NONE }
        }
        LimbKind::Body => Swing { pitch: -8.0, lift: 0.03 * stride.leg * wave(2.0 * phase + 0.45), ..Swing::NONE },
        LimbKind::Leg | LimbKind::Shin if gallops => {
            stride.swing(member, phase - if member.is_hind { 0.45 } else { 0.0 } - 0.05 * (1.0 + member.side))
        }
        LimbKind::Leg | LimbKind::Shin => stride.swing(member, phase + alternate(member)),
        LimbKind::Arm => Swing::pitch(8.0 - 48.0 * wave(phase + alternate(member) + 0.35)),
        LimbKind::Neck => Swing::pitch(-16.0 + 6.0 * wave(phase + 0.1)),
        LimbKind::Head => Swing::pitch(10.0),
        LimbKind::Tail => Swing::pitch(-40.0 + 12.0 * wave(phase)),
        LimbKind::Ear => Swing::yaw(-40.0 * member.side),
        LimbKind::Wing => folded(member),
    })
}

/// A wave runs from the head to the tail, and arms paddle as fins. `effort` is 1 for an ordinary speed.
pub fn swim(anatomy: &Anatomy, name: &'static str, effort: f32) -> Cycle {
    let swing = move |member: &Member, phase: f32| {
        let yaw = match member.kind {
            LimbKind::Body => 6.0 * wave(phase),
            LimbKind::Neck | LimbKind::Head => 7.0 * wave(phase + 0.3),
            LimbKind::Tail => 32.0 * wave(phase - 0.15),
            _ => 22.0 * member.side * wave(phase),
        };
        Swing::yaw(yaw * effort.sqrt())
    };
    let length = anatomy.members.iter().map(|member| member.length).fold(0.0, f32::max);
    Cycle { name, seconds: 1.3 * length.sqrt() / effort, pace: None, steps: 24, swing: Box::new(swing) }
}

/// Some beats of the wings, and then a glide. Longer wings beat more slowly.
pub fn fly(anatomy: &Anatomy) -> Cycle {
    const BEATS: f32 = 8.0;
    let wing = anatomy.shortest(LimbKind::Wing);
    let swing = move |member: &Member, phase: f32| {
        let effort = 1.0 - (2.0 * pulse(phase, 0.78, 0.24)).min(1.0);
        let beat = |lag: f32| effort * wave(BEATS * phase - lag);
        match member.kind {
            LimbKind::Body => Swing { lift: -0.05 * wing * beat(0.0), ..Swing::NONE },
            LimbKind::Wing => {
                Swing { roll: -member.side * (9.0 + 42.0 * beat(0.0)), pitch: 9.0 * beat(-0.25), ..Swing::NONE }
            }
            LimbKind::Tail => Swing::pitch(7.0 * beat(0.25)),
            LimbKind::Leg => Swing::pitch(-80.0),
            _ => Swing::NONE,
        }
    };
    Cycle { name: "Fly", seconds: BEATS * 0.55 * wing.sqrt(), pace: None, steps: 96, swing: Box::new(swing) }
}

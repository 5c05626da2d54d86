//! The gaits that stay in one place.

use super::{Anatomy, Cycle, LimbKind, Member, Swing, folded, pulse, wave};

/// The most degrees that a neck drops to graze.
const DEEPEST: u8 = 125;
/// The share of its neck's drop that a head takes back, so that the mouth and not the brow meets the grass.
const HEAD_BACK: f32 = 0.4;

/// It looks about, flicks its tail and twitches its ears.
pub fn idle() -> Cycle {
    let swing = |member: &Member, phase: f32| {
        // It holds each glance for a while.
        let glance = (2.0 * pulse(phase, 0.25, 0.2)).min(1.0) - (2.0 * pulse(phase, 0.72, 0.16)).min(1.0);
        match member.kind {
            LimbKind::Neck => Swing { pitch: 2.0 * wave(2.0 * phase), yaw: 10.0 * glance, ..Swing::NONE },
            LimbKind::Head => Swing { pitch: -2.0 * wave(2.0 * phase), yaw: 22.0 * glance, ..Swing::NONE },
            LimbKind::Arm => Swing::pitch(2.5 * wave(2.0 * phase + 0.1 * member.side)),
            _ => fidget(member, phase),
        }
    };
    Cycle { name: "Idle", seconds: 8.0, pace: None, steps: 128, swing: Box::new(swing) }
}

/// It nibbles with its mouth at the ground, or as near as it can reach.
pub fn graze(anatomy: &Anatomy) -> Cycle {
    let drop = drop_to_graze(anatomy);
    let head = if anatomy.has(LimbKind::Neck) { HEAD_BACK * drop } else { -drop };
    let swing = move |member: &Member, phase: f32| {
        let bite = 0.5 + 0.5 * wave(8.0 * phase);
        match member.kind {
            LimbKind::Neck => Swing { pitch: 3.0 * bite - drop, yaw: 9.0 * wave(phase), ..Swing::NONE },
            LimbKind::Head => Swing::pitch(head + 7.0 * bite),
            _ => fidget(member, phase),
        }
    };
    Cycle { name: "Graze", seconds: 5.0, pace: None, steps: 96, swing: Box::new(swing) }
}

/// It stands stock still, with its head and tail up and its ears pricked.
pub fn alert(anatomy: &Anatomy) -> Cycle {
    // A head levels itself on a raised neck, and with no neck it does the lifting.
    let head = if anatomy.has(LimbKind::Neck) { -12.0 } else { 10.0 };
    let swing = move |member: &Member, phase: f32| match member.kind {
        LimbKind::Neck => Swing::pitch(20.0),
        LimbKind::Head => Swing { pitch: head + wave(phase), roll: 6.0 * pulse(phase, 0.6, 0.25), ..Swing::NONE },
        LimbKind::Ear => Swing { roll: -member.side * (20.0 - 12.0 * pulse(phase, 0.3, 0.06)), ..Swing::NONE },
        LimbKind::Tail => Swing::pitch(-45.0),
        LimbKind::Wing => folded(member),
        _ => Swing::NONE,
    };
    Cycle { name: "Alert", seconds: 3.0, pace: None, steps: 48, swing: Box::new(swing) }
}

/// What tails, ears and wings do while it is at ease.
fn fidget(member: &Member, phase: f32) -> Swing {
    match member.kind {
        LimbKind::Tail => Swing::yaw(28.0 * wave(16.0 * phase) * pulse(phase, 0.5, 0.12)),
        LimbKind::Ear => Swing::yaw(-35.0 * member.side * pulse(phase, 0.35 + 0.25 * member.side, 0.03)),
        LimbKind::Wing => folded(member),
        _ => Swing::NONE,
    }
}

/// The least drop, in degrees, that brings the nose to the grass, or else the one that brings it lowest.
fn drop_to_graze(anatomy: &Anatomy) -> f32 {
    let Some(head) = anatomy.all(LimbKind::Head).next() else { return 0.0 };
    let turn = |degrees: f32| Swing::pitch(degrees).rotation(anatomy.forward);
    let height = |&drop: &f32| {
        let nose = head.nose - head.pivot;
        let nose = match anatomy.all(LimbKind::Neck).next() {
            Some(neck) => neck.pivot + turn(-drop) * (head.pivot - neck.pivot + turn(HEAD_BACK * drop) * nose),
            None => head.pivot + turn(-drop) * nose,
        };
        nose.y.max(0.04 * head.pivot.y)
    };
    (0..=DEEPEST).map(f32::from).min_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(0.0)
}

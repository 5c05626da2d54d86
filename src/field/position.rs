//! Positions in fixed point, so that a sample is as exact 10,000 km out as at the origin.

use crate::grid::Point;

/// The length of a block, in metres.
pub const BLOCK: f32 = 1024.0;

/// Steps per metre within a block: the most for which a simplex lattice's skew is still exact in an `f32`.
pub const STEPS: f32 = 2048.0;

/// The furthest that a coordinate or one warp reaches, in metres.
pub const REACH: f32 = 2e9;

/// The coordinates of a [`Point`]: its foot, and its altitude.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    X,
    Y,
    Z,
    Altitude,
}

/// The three numbers that carry one coordinate through a tape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// Whole blocks from the origin.
    Block,
    /// Metres into the block, in `0..BLOCK`: a whole number of steps.
    Local,
    /// The plain, rounded value that a mod does arithmetic on.
    Metres,
}

impl Axis {
    pub const ALL: [Self; 4] = [Self::X, Self::Y, Self::Z, Self::Altitude];

    pub fn of(self, point: &Point) -> f64 {
        match self {
            Self::X => point.foot.x,
            Self::Y => point.foot.y,
            Self::Z => point.foot.z,
            Self::Altitude => point.altitude,
        }
    }

    pub(super) fn bit(self) -> u8 {
        1 << self as u8
    }
}

impl Part {
    pub const ALL: [Self; 3] = [Self::Block, Self::Local, Self::Metres];

    pub fn of(self, metres: f64) -> f32 {
        const PER_BLOCK: i64 = (BLOCK * STEPS) as i64;
        let metres = if metres.is_nan() { 0.0 } else { metres.clamp(-f64::from(REACH), f64::from(REACH)) };
        let steps = (metres * f64::from(STEPS) + 0.5f64.copysign(metres)) as i64;
        match self {
            Self::Block => steps.div_euclid(PER_BLOCK) as f32,
            Self::Local => steps.rem_euclid(PER_BLOCK) as f32 / STEPS,
            Self::Metres => metres as f32,
        }
    }
}

/// The coordinate that a block and a local part stand for.
pub fn join(block: f32, local: f32) -> f64 {
    f64::from(block) * f64::from(BLOCK) + f64::from(local)
}

//! Positions in fixed point, so that a sample is as exact 10,000 km out as at the origin.

use super::SimdLevel;

/// The length of a sector, in metres.
pub const SECTOR: f32 = 1024.0;

/// Fixed-point steps per metre. A local part then has 21 bits. The simplex skew makes it up to six times as large,
/// which takes 3 more, and just fills the 24 that an `f32` holds exactly.
pub const STEPS: f32 = 2048.0;

/// The furthest that a coordinate or one warp reaches, in metres.
pub const REACH: f32 = 2e9;

/// The coordinates of a [`Point`](crate::grid::Point): its foot, and its altitude.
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
    /// Whole sectors from the origin, rounded down, so negative on the negative side.
    Sector,
    /// Metres into the sector, in `0..SECTOR`: a whole number of steps.
    Local,
    /// The plain, rounded value that a mod does arithmetic on.
    Metres,
}

impl Axis {
    pub const ALL: [Self; 4] = [Self::X, Self::Y, Self::Z, Self::Altitude];

    pub(super) fn bit(self) -> u8 {
        1 << self as u8
    }
}

impl Part {
    pub const ALL: [Self; 3] = [Self::Sector, Self::Local, Self::Metres];

    /// This part of a coordinate, which is first clamped to ±[`REACH`].
    #[inline(always)]
    pub fn of(self, metres: f64) -> f32 {
        /// Adding this rounds a number to a whole one, and leaves that in the sum's low bits.
        const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
        const LOCAL_BITS: u32 = ((SECTOR * STEPS) as u32).ilog2();
        let reach = f64::from(REACH);
        let metres = if metres.abs() < reach { metres } else { reach.copysign(metres) };
        let steps = (metres * f64::from(STEPS) + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits());
        match self {
            Self::Sector => (steps >> LOCAL_BITS) as i32 as f32,
            Self::Local => (steps as i32 & ((1 << LOCAL_BITS) - 1)) as f32 / STEPS,
            Self::Metres => metres as f32,
        }
    }

    /// The same as [`Self::of`] for whole metres, in operations that vectorise well.
    #[inline(always)]
    pub fn of_whole(self, metres: i32) -> f32 {
        let metres = metres.clamp(-REACH as i32, REACH as i32);
        match self {
            Self::Sector => (metres >> (SECTOR as i32).ilog2()) as f32,
            Self::Local => (metres & (SECTOR as i32 - 1)) as f32,
            Self::Metres => metres as f32,
        }
    }

    /// Writes this part of a coordinate of each place. Each part has a loop of its own, which the compiler vectorises.
    #[inline(always)]
    pub fn fill<T>(self, out: &mut [f32], places: &[T], coordinate: impl Fn(&T) -> f64) {
        #[inline(always)]
        fn each<T>(part: Part, out: &mut [f32], places: &[T], coordinate: impl Fn(&T) -> f64) {
            let count = out.len().min(places.len());
            for index in 0..count {
                out[index] = part.of(coordinate(&places[index]));
            }
        }
        SimdLevel::active().widen(
            #[inline(always)]
            || match self {
                Self::Sector => each(Self::Sector, out, places, coordinate),
                Self::Local => each(Self::Local, out, places, coordinate),
                Self::Metres => each(Self::Metres, out, places, coordinate),
            },
        );
    }
}

/// The coordinate that a sector and a local part stand for.
#[inline]
pub fn join(sector: f32, local: f32) -> f64 {
    f64::from(sector) * f64::from(SECTOR) + f64::from(local)
}

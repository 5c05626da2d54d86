//! The operations that graphs and tapes are made of.

use super::{Axis, Part, SurfaceMap, coarse::Coarse, noise::Noise};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Every field saturates at this size, so that no infinity arises and no NaN can follow from one.
pub const LIMIT: f32 = 1e30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Neg,
    Abs,
    Square,
    Floor,
    /// 0 for a negative number.
    Sqrt,
    Sin,
    Cos,
    Exp,
}

/// Where the result would be undefined, it is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    /// Takes the sign of the divisor, as in Lua.
    Rem,
    Pow,
    Min,
    Max,
    /// The angle of the vector (b, a), in radians.
    Atan2,
    /// 1 if `a >= b`, else 0.
    AtLeast,
    /// The local part `a` of a coordinate, once moved by `b` metres.
    Wrap,
    /// How many sectors that move crosses.
    Carry,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ternary {
    /// `b` where `a >= 0.5`, else `c`.
    Select,
    /// `a·(1 − c) + b·c`.
    Mix,
}

/// A published field that the generator already knows at the places it paints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Given {
    Density,
    Depth,
    Slope,
}

/// A value that a tape's caller supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Leaf {
    Position(Axis, Part),
    /// A surface field that was evaluated once for the column.
    Column(usize),
    Given(Given),
}

#[derive(Clone, Debug)]
pub enum Op {
    Constant(f32),
    Leaf(Leaf),
    Unary(Unary),
    Binary(Binary),
    Ternary(Ternary),
    /// Takes the sector and local part of each of its two or three coordinates.
    Noise(Arc<Noise>),
    /// One channel of a map. Takes the sector and local part of x, y and z.
    Map(Arc<dyn SurfaceMap>, usize),
    /// Takes the three parts of each of the four axes.
    Coarse(Arc<Coarse>),
    /// Passes its argument on, and marks it as one that a caller may supply.
    Given(Given),
}

impl Hash for Op {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Constant(value) => value.to_bits().hash(state),
            Self::Leaf(leaf) => leaf.hash(state),
            Self::Unary(op) => op.hash(state),
            Self::Binary(op) => op.hash(state),
            Self::Ternary(op) => op.hash(state),
            Self::Noise(noise) => noise.hash(state),
            Self::Map(map, channel) => (map.fingerprint(), channel).hash(state),
            Self::Coarse(coarse) => coarse.fingerprint.hash(state),
            Self::Given(kind) => kind.hash(state),
        }
    }
}

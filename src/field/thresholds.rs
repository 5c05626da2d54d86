//! Where formulas change their behaviour: clues for finding small and distant features.
//!
//! A mask is flat nearly everywhere, so its values do not lead to the places where it holds. But it is made by comparing
//! some smooth field with a number, and that field's gradient does.

use super::graph::Node;
use super::op::{Binary, Op, Ternary, Unary};
use super::position::join;
use super::{Field, Foot, Graph, Tape};
use crate::grid::Point;
use glam::DVec3;
use rustc_hash::FxHashSet;

/// How often a place is corrected for the warp under which a map is read.
const UNWARPINGS: usize = 4;

/// A value of a field at which something begins, ends or turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threshold {
    pub field: Field,
    pub value: f32,
}

impl Graph {
    /// The thresholds in the formulas of `roots`, in the order that those were built. The formulas of `opaque` and of
    /// the given fields are not looked into.
    pub fn thresholds(&self, roots: &[Field], opaque: Field) -> Vec<Threshold> {
        let opaque = self.node(opaque);
        let mut fields = self.reached(roots, |node| !std::ptr::eq(node, opaque) && !matches!(node.op, Op::Given(_)));
        fields.sort_unstable();
        self.distinct(fields.into_iter().filter_map(|field| self.compared(self.node(field))))
    }

    /// The thresholds of all fields that are at most `height` operations deep, in the same order. The zeros of the fields
    /// that maps read count too, since contours follow those.
    pub fn all_thresholds(&self, height: u32) -> Vec<Threshold> {
        let read_by_maps: FxHashSet<_> = self.inner_tapes.keys().flatten().collect();
        let of_field = |field: Field| {
            let zero = read_by_maps.contains(&field).then_some(Threshold { field, value: 0.0 });
            self.compared(self.node(field)).into_iter().chain(zero)
        };
        let mut thresholds = self.distinct(self.fields().flat_map(of_field));
        thresholds.retain(|threshold| self.node(threshold.field).height <= height);
        thresholds
    }

    /// The [landmarks](super::SurfaceMap::landmarks) of all maps, where warps have put them.
    pub fn landmarks(&self) -> Vec<Foot> {
        let mut seen = FxHashSet::default();
        let mut landmarks = Vec::new();
        for node in self.fields().map(|field| self.node(field)) {
            // A slope reads six copies of a map, a metre apart. The first copies are the mod's own.
            let Op::Map(map, _) = &node.op else { continue };
            if (0..2).any(|copy| seen.insert((map.fingerprint(), copy))) {
                landmarks.extend(self.unwarped(node, &map.landmarks()));
            }
        }
        landmarks
    }

    /// About the feet at which a map's node reads it at `targets`.
    fn unwarped(&self, node: &Node, targets: &[Foot]) -> Vec<Foot> {
        let mut feet = targets.to_vec();
        if feet.is_empty() {
            return feet;
        }
        let tape = Tape::new(self, &node.arguments);
        for _ in 0..UNWARPINGS {
            let parts = tape.sample(&feet.iter().map(|&foot| Point { foot, altitude: 0.0 }).collect::<Vec<_>>());
            for (index, foot) in feet.iter_mut().enumerate() {
                let read = DVec3::from([0, 2, 4].map(|part| join(parts[part][index], parts[part + 1][index])));
                *foot = self.space().project(*foot + targets[index] - read);
            }
        }
        feet
    }

    /// What a node compares with a number, or turns about.
    fn compared(&self, node: &Node) -> Option<Threshold> {
        let (field, value) = match node.op {
            Op::Binary(Binary::Min | Binary::Max | Binary::AtLeast) => self.with_constant(node)?,
            Op::Ternary(Ternary::Select) => (node.arguments[0], 0.5),
            Op::Unary(Unary::Abs | Unary::Square | Unary::Exp) => (node.arguments[0], 0.0),
            _ => return None,
        };
        Some(Threshold { field, value })
    }

    /// The arguments of a binary node of which one is a constant.
    fn with_constant(&self, node: &Node) -> Option<(Field, f32)> {
        let [a, b] = node.arguments[..] else { return None };
        self.as_constant(b).map(|b| (a, b)).or_else(|| Some((b, self.as_constant(a)?)))
    }

    /// Each threshold [innermost](Self::innermost), and only once.
    fn distinct(&self, thresholds: impl Iterator<Item = Threshold>) -> Vec<Threshold> {
        let mut seen = FxHashSet::default();
        // The two ends of a hard edge's ease are 10⁻³⁰ apart.
        let is_new = |it: &Threshold| seen.insert((it.field, (f64::from(it.value) * 1e4).round() as i64));
        thresholds.filter_map(|threshold| self.innermost(threshold)).filter(is_new).collect()
    }

    /// The same threshold on the field that this one scales, shifts or clamps. `None` if that has no gradient, or never
    /// reaches it.
    pub fn innermost(&self, Threshold { mut field, value }: Threshold) -> Option<Threshold> {
        let mut value = f64::from(value);
        loop {
            let node = self.node(field);
            let operands = self.with_constant(node).map(|(inner, constant)| (inner, f64::from(constant)));
            let is_first = |inner: Field| node.arguments[0] == inner;
            (field, value) = match (&node.op, operands) {
                (Op::Constant(_) | Op::Binary(Binary::AtLeast), _) => return None,
                (Op::Given(_), _) => (node.arguments[0], value),
                (Op::Unary(Unary::Neg), _) => (node.arguments[0], -value),
                (Op::Binary(Binary::Min | Binary::Max), Some((inner, _))) => (inner, value),
                (Op::Binary(Binary::Add), Some((inner, constant))) => (inner, value - constant),
                (Op::Binary(Binary::Sub), Some((inner, constant))) if is_first(inner) => (inner, value + constant),
                (Op::Binary(Binary::Sub), Some((inner, constant))) => (inner, constant - value),
                (Op::Binary(Binary::Mul), Some((inner, constant))) => (inner, value / constant),
                (Op::Binary(Binary::Div), Some((inner, constant))) if is_first(inner) => (inner, value * constant),
                _ => {
                    return Some(Threshold { field, value: value as f32 })
                        .filter(|it| self.range(field).contains(it.value));
                }
            };
        }
    }
}

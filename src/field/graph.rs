//! The store of expressions.

use super::op::{Leaf, Op};
use super::{Axis, InnerTape, Interval};
use crate::grid::Space;
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::Hash;
use xxhash_rust::xxh3::Xxh3Default;

/// A node of a [`Graph`]. It is greater than all the nodes that it reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Field(u32);

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub op: Op,
    pub arguments: Box<[Field]>,
    /// A bit for each axis that the value varies along.
    pub axes: u8,
    /// The length of the longest chain of nodes below.
    pub height: u32,
    pub tag: u32,
    range: Interval,
    fingerprint: u128,
}

/// Fields, with equal subexpressions shared and constants folded. Nothing here recurses, so chains may be long.
#[derive(Clone, Debug)]
pub struct Graph {
    space: Space,
    nodes: Vec<Node>,
    known: FxHashMap<u128, Field>,
    pub(super) inner_tapes: FxHashMap<Box<[Field]>, InnerTape>,
    tag: u32,
    /// Nodes made, visited by copies, and hidden in coarse fields.
    work: usize,
    /// Whether a map has read other maps past their limit.
    pub(super) is_too_deep: bool,
}

impl Graph {
    /// Room for the largest graph that mods may declare, and the six copies of it that a slope takes.
    pub const MOST_NODES: usize = 1_000_000;

    pub fn new(space: Space) -> Self {
        Self {
            space,
            nodes: Vec::new(),
            known: FxHashMap::default(),
            inner_tapes: FxHashMap::default(),
            tag: 0,
            work: 0,
            is_too_deep: false,
        }
    }

    pub fn space(&self) -> Space {
        self.space
    }

    /// Whether warps and the like have copied so many nodes that they have stopped working. Newer fields are then
    /// meaningless: check after each definition, and report it.
    pub fn is_full(&self) -> bool {
        self.nodes.len() > Self::MOST_NODES || self.work > 20 * Self::MOST_NODES || self.is_too_deep
    }

    /// Whether it is full because maps read other maps too deeply.
    pub fn is_too_deep(&self) -> bool {
        self.is_too_deep
    }

    /// Marks the nodes made from now on, so that their cost can be charged to a line of Lua.
    pub fn set_tag(&mut self, tag: u32) {
        self.tag = tag;
    }

    #[cfg(test)]
    pub fn tag(&self, field: Field) -> u32 {
        self.node(field).tag
    }

    /// Whether the field is the same at every altitude.
    pub fn is_surface(&self, field: Field) -> bool {
        self.node(field).axes & Axis::Altitude.bit() == 0
    }

    pub fn as_constant(&self, field: Field) -> Option<f32> {
        if let Op::Constant(value) = self.node(field).op { Some(value) } else { None }
    }

    /// Bounds that hold everywhere.
    pub fn range(&self, field: Field) -> Interval {
        self.node(field).range
    }

    /// A hash of the field's formula, the same in any graph and on any run.
    pub fn fingerprint(&self, field: Field) -> u128 {
        self.node(field).fingerprint
    }

    /// All of them, in the order that they were built.
    pub(super) fn fields(&self) -> impl Iterator<Item = Field> + use<> {
        (0..self.nodes.len() as u32).map(Field)
    }

    pub(super) fn node(&self, field: Field) -> &Node {
        &self.nodes[field.0 as usize]
    }

    pub(super) fn charge(&mut self, work: usize) {
        self.work = self.work.saturating_add(work);
    }

    /// The field that is `op` of `arguments`.
    pub(super) fn push(&mut self, op: Op, arguments: &[Field]) -> Field {
        if let Some(simpler) = self.fold(&op, arguments) {
            return simpler;
        }
        let inputs = || arguments.iter().map(|&argument| self.node(argument));
        let mut hasher = Xxh3Default::new();
        op.hash(&mut hasher);
        inputs().for_each(|input| input.fingerprint.hash(&mut hasher));
        let fingerprint = hasher.digest128();
        if let Some(&field) = self.known.get(&fingerprint) {
            return field;
        }
        let own_axes = match op {
            Op::Leaf(Leaf::Position(axis, _)) => axis.bit(),
            // What the generator supplies differs from voxel to voxel, whatever the field it stands for does.
            Op::Given(_) => Axis::Altitude.bit(),
            _ => 0,
        };
        let node = Node {
            axes: inputs().fold(own_axes, |axes, input| axes | input.axes),
            height: inputs().map(|input| input.height + 1).max().unwrap_or(0),
            range: op.range(|argument| self.range(arguments[argument])),
            arguments: arguments.into(),
            tag: self.tag,
            op,
            fingerprint,
        };
        let field = Field(self.nodes.len() as u32);
        self.nodes.push(node);
        self.known.insert(fingerprint, field);
        field
    }

    /// A copy of `root` that reads the second of each pair where it read the first, a position leaf.
    pub(super) fn substitute(&mut self, root: Field, swaps: &[(Field, Field)]) -> Field {
        if self.is_full() {
            return root;
        }
        let axes = swaps.iter().fold(0, |axes, &(old, _)| axes | self.node(old).axes);
        let order = self.reached(&[root], |node| node.axes & axes != 0);
        self.charge(order.len());
        let mut copies: FxHashMap<Field, Field> = swaps.iter().copied().collect();
        let own_tag = self.tag;
        for field in order {
            let Node { op, arguments, tag, .. } = self.node(field).clone();
            let arguments: Vec<_> = arguments.iter().map(|old| *copies.get(old).unwrap_or(old)).collect();
            self.tag = tag;
            match op {
                Op::Leaf(_) => None,
                // The generator knows its values only where it stands.
                Op::Given(_) => copies.insert(field, arguments[0]),
                _ => copies.insert(field, self.push(op, &arguments)),
            };
        }
        self.tag = own_tag;
        *copies.get(&root).unwrap_or(&root)
    }

    /// The nodes that `roots` reach through nodes that `follow` accepts, each after those that it reads.
    ///
    /// The tallest argument comes first, which keeps few values alive at once.
    pub(super) fn reached(&self, roots: &[Field], follow: impl Fn(&Node) -> bool) -> Vec<Field> {
        let mut order = Vec::new();
        let mut seen = FxHashSet::default();
        let mut stack: Vec<_> = roots.iter().rev().map(|&root| (root, false)).collect();
        while let Some((field, ready)) = stack.pop() {
            let node = self.node(field);
            if ready {
                order.push(field);
            } else if follow(node) && seen.insert(field) {
                stack.push((field, true));
                let first = stack.len();
                stack.extend(node.arguments.iter().map(|&argument| (argument, false)));
                stack[first..].sort_by_key(|&(argument, _)| self.node(argument).height);
            }
        }
        order
    }
}

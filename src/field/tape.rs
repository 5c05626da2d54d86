//! Fields compiled to straight-line code over a few registers.

use super::graph::Node;
use super::op::{Leaf, Op};
use super::zone::Restricted;
use super::{Field, Graph, SimdLevel, ZoneCache};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Some fields of a graph as straight-line code. It needs the graph no longer.
#[derive(Clone, Debug)]
pub struct Tape {
    pub steps: Vec<Step>,
    pub registers: usize,
    /// The register that each output is left in.
    pub outputs: Vec<u32>,
    pub level: SimdLevel,
    /// What it comes to in the zones where it ran last. Change the steps only of a new tape or a clone.
    pub(super) zones: ZoneCache<Restricted>,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// Never [`Op::Given`].
    pub op: Op,
    /// Registers to read. One of them may also be `out`.
    pub arguments: SmallVec<[u32; 6]>,
    pub out: u32,
    /// Steps that read the same map at the same place share this number, and one lookup.
    pub lookup: u32,
    /// Whether the arguments are the position itself, unwarped.
    pub in_place: bool,
    /// What [`Graph::set_tag`] had set when its field was made.
    pub tag: u32,
}

impl Step {
    pub(super) fn is_costly(&self) -> bool {
        matches!(self.op, Op::Noise(_) | Op::Map(..) | Op::Coarse(_))
    }
}

impl Tape {
    /// A tape whose only leaves are the position.
    pub fn new(graph: &Graph, outputs: &[Field]) -> Self {
        Self::compile(graph, outputs, &|_| false, &mut |_, _| unreachable!("nothing is cut"))
    }

    /// A tape that computes no surface field, but reads each as a [`Leaf::Column`]: its index in `columns`, where it is
    /// added if new. With `given`, it also reads the given fields as leaves.
    pub fn over_columns(graph: &Graph, outputs: &[Field], given: bool, columns: &mut Vec<Field>) -> Self {
        Self::cut_at(graph, outputs, given, columns, &|_| true)
    }

    /// The same with the given fields, but its only columns are noises, maps and the surface field `ground`. Those are
    /// smooth, so the tape can also run between columns on their interpolated values, and its thresholds stay sharp.
    pub fn over_smooth_columns(graph: &Graph, outputs: &[Field], ground: Field, columns: &mut Vec<Field>) -> Self {
        let is_smooth = |node: &Node| {
            matches!(node.op, Op::Noise(_) | Op::Map(..) | Op::Coarse(_)) || std::ptr::eq(node, graph.node(ground))
        };
        Self::cut_at(graph, outputs, true, columns, &is_smooth)
    }

    fn cut_at(
        graph: &Graph,
        outputs: &[Field],
        given: bool,
        columns: &mut Vec<Field>,
        may_be_column: &dyn Fn(&Node) -> bool,
    ) -> Self {
        let is_cut = |node: &Node| match node.op {
            Op::Constant(_) | Op::Leaf(_) => false,
            Op::Given(_) => given,
            _ => node.axes & super::Axis::Altitude.bit() == 0 && may_be_column(node),
        };
        let mut known: FxHashMap<_, _> = columns.iter().copied().zip(0..).collect();
        Self::compile(graph, outputs, &is_cut, &mut |field, node| match node.op {
            Op::Given(kind) => Leaf::Given(kind),
            _ => Leaf::Column(*known.entry(field).or_insert_with(|| {
                columns.push(field);
                columns.len() - 1
            })),
        })
    }

    /// The same tape, to run with other instructions.
    #[cfg(test)]
    pub fn at_level(mut self, level: SimdLevel) -> Self {
        for step in &mut self.steps {
            if let Op::Coarse(coarse) = &mut step.op {
                let coarse = std::sync::Arc::make_mut(coarse);
                coarse.inner = coarse.inner.clone().at_level(level);
            }
        }
        Self { level, zones: ZoneCache::default(), ..self }
    }

    pub fn reads(&self, leaf: Leaf) -> bool {
        self.steps.iter().any(|step| matches!(step.op, Op::Leaf(read) if read == leaf))
    }

    fn compile(
        graph: &Graph,
        outputs: &[Field],
        is_cut: &dyn Fn(&Node) -> bool,
        leaf_for: &mut dyn FnMut(Field, &Node) -> Leaf,
    ) -> Self {
        let order = graph.reached(outputs, |node| !is_cut(node) && !matches!(node.op, Op::Constant(_) | Op::Leaf(_)));
        // Steps first name their arguments by step, and get registers once all uses are known.
        let mut writer = Writer { graph, is_cut, leaf_for, steps: Vec::new(), done: FxHashMap::default() };
        let mut lookups = FxHashMap::default();
        for field in order {
            let node = graph.node(field);
            let arguments: SmallVec<[u32; 6]> = node.arguments.iter().map(|&argument| writer.value(argument)).collect();
            if let Op::Given(_) = node.op {
                writer.done.insert(field, arguments[0]);
                continue;
            }
            let next = lookups.len() as u32;
            let lookup = match &node.op {
                Op::Map(map, _) => *lookups.entry((map.fingerprint(), &node.arguments)).or_insert(next),
                _ => 0,
            };
            let is_plain = |&argument| matches!(graph.node(argument).op, Op::Constant(_) | Op::Leaf(_));
            let in_place = node.arguments.iter().all(is_plain);
            writer.done.insert(field, writer.steps.len() as u32);
            writer.steps.push(Step { op: node.op.clone(), arguments, out: 0, lookup, in_place, tag: node.tag });
        }
        let outputs = outputs.iter().map(|&output| writer.value(output)).collect();
        Self::with_registers(writer.steps, outputs, SimdLevel::active())
    }

    /// A tape of steps whose arguments, like the `outputs`, name steps. It gives each a register, reusing one as soon as
    /// its value has been read for the last time.
    pub(super) fn with_registers(mut steps: Vec<Step>, mut outputs: Vec<u32>, level: SimdLevel) -> Self {
        let mut last_use = vec![0; steps.len()];
        for (index, step) in steps.iter().enumerate() {
            step.arguments.iter().for_each(|&argument| last_use[argument as usize] = index);
        }
        outputs.iter().for_each(|&output| last_use[output as usize] = usize::MAX);

        let mut registers = 0;
        let mut homes = Vec::<u32>::with_capacity(steps.len());
        let mut free = Vec::with_capacity(steps.len());
        for (index, step) in steps.iter_mut().enumerate() {
            for argument in &mut step.arguments {
                let source = *argument as usize;
                *argument = homes[source];
                if last_use[source] == index {
                    // A step may read one register twice, which frees it once.
                    last_use[source] = usize::MAX;
                    free.push(*argument);
                }
            }
            step.out = free.pop().unwrap_or(registers as u32);
            registers = registers.max(step.out as usize + 1);
            homes.push(step.out);
        }
        outputs.iter_mut().for_each(|output| *output = homes[*output as usize]);
        Self { steps, registers, outputs, level, zones: ZoneCache::default() }
    }
}

struct Writer<'a> {
    graph: &'a Graph,
    is_cut: &'a dyn Fn(&Node) -> bool,
    leaf_for: &'a mut dyn FnMut(Field, &Node) -> Leaf,
    steps: Vec<Step>,
    done: FxHashMap<Field, u32>,
}

impl Writer<'_> {
    /// The step that computes `field`. A leaf is loaded where it is first needed, and a constant wherever it is.
    fn value(&mut self, field: Field) -> u32 {
        if let Some(&step) = self.done.get(&field) {
            return step;
        }
        let node = self.graph.node(field);
        let step = self.steps.len() as u32;
        let op = if (self.is_cut)(node) { Op::Leaf((self.leaf_for)(field, node)) } else { node.op.clone() };
        if let Op::Leaf(_) = op {
            self.done.insert(field, step);
        }
        self.steps.push(Step { op, arguments: SmallVec::new(), out: 0, lookup: 0, in_place: true, tag: node.tag });
        step
    }
}

//! The order in which definitions apply: as defined, but for those that `before` or `after` moves.

use crate::blueprint::Kind;
use crate::blueprint::registry::{Anchor, Id, Registry};
use crate::source::Report;
use rustc_hash::FxHashMap;

/// Definitions in order, with a way back from each to its position.
pub struct Sequence {
    pub ids: Vec<Id>,
    positions: FxHashMap<Id, usize>,
}

impl Sequence {
    pub fn new(ids: Vec<Id>) -> Self {
        Self { positions: ids.iter().copied().zip(0..).collect(), ids }
    }

    /// Where one of its definitions stands.
    pub fn position(&self, id: Id) -> usize {
        self.positions[&id]
    }
}

/// Orders the definitions of a kind. A moved one stands right beside its anchor, and follows it wherever that is moved.
///
/// The anchors form a forest whose roots are the definitions that do not move, and this is its in-order traversal. A
/// definition that the traversal never reaches hangs from a cycle.
pub fn arrange(registry: &Registry, kind: Kind) -> Result<Sequence, Report> {
    let mut anchors = FxHashMap::default();
    let mut beside: FxHashMap<Id, [Vec<Id>; 2]> = FxHashMap::default();
    let mut pending = Vec::new();
    for id in registry.of_kind(kind) {
        let (side, reference) = match &registry[id].anchor {
            Some(Anchor::Before(reference)) => (0, reference),
            Some(Anchor::After(reference)) => (1, reference),
            None => {
                pending.push(id);
                continue;
            }
        };
        let anchor = registry.resolve(&[kind], reference)?;
        anchors.insert(id, anchor);
        beside.entry(anchor).or_default()[side].push(id);
    }
    // Last to first, since `pending` is a stack.
    let mut ids = Vec::new();
    while let Some(id) = pending.pop() {
        match beside.remove(&id) {
            Some([before, after]) => pending.extend(before.into_iter().chain([id]).chain(after)),
            None => ids.push(id),
        }
    }
    ids.reverse();
    let sequence = Sequence::new(ids);
    match registry.of_kind(kind).find(|id| !sequence.positions.contains_key(id)) {
        Some(stranded) => Err(cycle(registry, &anchors, stranded)),
        None => Ok(sequence),
    }
}

fn cycle(registry: &Registry, anchors: &FxHashMap<Id, Id>, stranded: Id) -> Report {
    // Following as many anchors as there are must end inside the cycle.
    let inside = (0..anchors.len()).fold(stranded, |id, _| anchors[&id]);
    let others = std::iter::successors(Some(anchors[&inside]), |id| Some(anchors[id])).take_while(|&id| id != inside);
    let first = &registry[inside];
    let report =
        Report::error(format!("a cycle: `before` and `after` place the {} `{}` by itself", first.kind, first.name))
            .at(&first.place)
            .with_fix("take `before` or `after` out of one of them");
    others.take(100).fold(report, |report, id| report.with_related(&registry[id].place, "this is in the cycle"))
}

//! Maps in tapes, and tapes in maps.

use crate::field::op::Op;
use crate::field::{CoarseMap, Field, Graph, NoiseKind, Tape};
use std::borrow::Cow;
use std::sync::Arc;

/// How deep maps may read other maps. Each one widens the area that a sample depends on, and takes some of the stack.
const DEEPEST: usize = 16;

/// No map is left out for samples that are closer than this many metres.
const LEAST_BLUR: f64 = 60.0;
/// Nor is any swapped for a coarse level, for samples that are closer than this.
const LEAST_SPARSE: f64 = 12.0;

impl Graph {
    /// A tape for a map to hold. It counts towards [`Graph::is_full`], and one nested too deep fills the graph.
    ///
    /// Maps of the same fields share one: each of a world's lakes may read the whole ground.
    pub fn inner_tape(&mut self, outputs: &[Field]) -> InnerTape {
        if !self.is_full() {
            let tape = self.inner_tapes.get(outputs).cloned().unwrap_or_else(|| InnerTape::new(self, outputs));
            self.inner_tapes.insert(outputs.into(), tape.clone());
            self.charge(20 * tape.steps.len());
            self.is_too_deep = tape.nesting >= DEEPEST;
            if !self.is_full() {
                return tape;
            }
        }
        let zeros = vec![self.constant(0.0); outputs.len()];
        InnerTape::new(self, &zeros)
    }
}

/// A tape that a map holds. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct InnerTape {
    tape: Arc<Tape>,
    /// The length of the longest chain of maps that it reads.
    pub nesting: usize,
    /// The [level](super::Coarsening::level) of those maps: 0 if they are exact.
    pub level: u8,
}

impl InnerTape {
    fn new(graph: &Graph, outputs: &[Field]) -> Self {
        Self::coarse(Tape::new(graph, outputs), 0)
    }

    pub(super) fn coarse(tape: Tape, level: u8) -> Self {
        Self { nesting: tape.nesting(), level, tape: Arc::new(tape) }
    }
}

impl std::ops::Deref for InnerTape {
    type Target = Tape;

    fn deref(&self) -> &Tape {
        &self.tape
    }
}

impl Tape {
    /// The tape for samples `pitch` metres apart, without the maps that are too fine to show. Those would only speckle
    /// the picture, and cost a search for each sample. Its values are for looking at, and differ from the true ones.
    pub fn blurred(&self, pitch: f64) -> Cow<'_, Self> {
        let mut tape = Cow::Borrowed(self);
        for (index, step) in self.steps.iter().enumerate().take_while(|_| pitch >= LEAST_SPARSE) {
            let Op::Map(map, channel) = &step.op else { continue };
            tape.to_mut().steps[index].op = match (map.blurred(*channel, pitch), map.sparse(pitch)) {
                (Some(value), _) if pitch >= LEAST_BLUR => Op::Constant(value),
                (_, CoarseMap::Constants(values)) => Op::Constant(values[*channel]),
                (_, CoarseMap::Map(coarse)) => Op::Map(coarse, *channel),
                (_, CoarseMap::Unchanged) => continue,
            };
        }
        tape
    }

    fn nesting(&self) -> usize {
        let nesting = |op: &Op| match op {
            Op::Map(map, _) => map.nesting(),
            Op::Coarse(coarse) => coarse.inner.nesting(),
            _ => 0,
        };
        self.steps.iter().map(|step| nesting(&step.op)).max().unwrap_or(0)
    }

    /// The least `scale` of the noises that it reads, in metres, or infinity.
    pub fn least_scale(&self) -> f64 {
        let scale = |op: &Op| match op {
            Op::Noise(noise) => {
                let skew = if noise.kind == NoiseKind::Simplex { 3.0 } else { 1.0 };
                (skew * f64::from(noise.octaves[0].per_metre)).recip()
            }
            _ => f64::INFINITY,
        };
        self.steps.iter().map(|step| scale(&step.op)).fold(f64::INFINITY, f64::min)
    }
}

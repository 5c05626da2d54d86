//! Coarse levels of maps, for samples that lie far apart.
//!
//! An exact look-up costs the same work for each square metre round it, so a far view would trace every contour out to
//! the horizon. A [`Coarsening`] swaps each map in a tape for one whose work follows the number of samples. The values
//! are for looking at, and differ from the true ones.

use super::op::Op;
use super::{InnerTape, SurfaceMap, Tape};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::sync::Arc;

/// What stands in for a map. See [`SurfaceMap::coarsened`].
#[derive(Clone)]
pub enum CoarseMap {
    Unchanged,
    Map(Arc<dyn SurfaceMap>),
    /// Its features are too small to show. Each channel has this one value.
    Constants(Vec<f32>),
}

/// Coarsens tapes for one pitch. Many tapes read the same maps, and maps nest, so it remembers what it has made.
pub struct Coarsening {
    /// Samples are `2^level` metres apart. Level 0 changes nothing.
    pub level: u8,
    /// By the fingerprint of the exact map.
    maps: Mutex<FxHashMap<u128, CoarseMap>>,
    /// By the address of the exact tape, which the blueprint keeps alive.
    tapes: Mutex<FxHashMap<usize, InnerTape>>,
}

impl Coarsening {
    pub fn new(level: u8) -> Self {
        Self { level, maps: Mutex::default(), tapes: Mutex::default() }
    }

    /// The metres between samples.
    pub fn pitch(&self) -> f64 {
        f64::from(1u32 << self.level)
    }

    pub fn tape(&self, tape: Tape) -> Tape {
        match self.changed(&tape) {
            Cow::Owned(coarse) => coarse,
            Cow::Borrowed(_) => tape,
        }
    }

    /// The same for a map's own tape. If it has changed, so has its [`InnerTape::level`].
    pub fn inner_tape(&self, tape: &InnerTape) -> InnerTape {
        let address = std::ptr::from_ref::<Tape>(tape).addr();
        // No lock is held while nested maps are coarsened.
        let known = self.tapes.lock().get(&address).cloned();
        known.unwrap_or_else(|| {
            let coarse = match self.changed(tape) {
                Cow::Owned(coarse) => InnerTape::coarse(coarse, self.level),
                Cow::Borrowed(_) => tape.clone(),
            };
            self.tapes.lock().entry(address).or_insert(coarse).clone()
        })
    }

    fn map(&self, map: &dyn SurfaceMap) -> CoarseMap {
        let known = self.maps.lock().get(&map.fingerprint()).cloned();
        known.unwrap_or_else(|| {
            let coarse = map.coarsened(self);
            self.maps.lock().entry(map.fingerprint()).or_insert(coarse).clone()
        })
    }

    fn changed<'a>(&self, exact: &'a Tape) -> Cow<'a, Tape> {
        let mut tape = Cow::Borrowed(exact);
        for (index, step) in exact.steps.iter().enumerate().take_while(|_| self.level > 0) {
            let op = match &step.op {
                Op::Map(map, channel) => match self.map(&**map) {
                    CoarseMap::Unchanged => continue,
                    CoarseMap::Map(coarse) => Op::Map(coarse, *channel),
                    CoarseMap::Constants(values) => Op::Constant(values[*channel]),
                },
                Op::Coarse(field) if let Cow::Owned(inner) = self.changed(&field.inner) => {
                    let mut field = field.clone();
                    Arc::make_mut(&mut field).inner = inner;
                    Op::Coarse(field)
                }
                _ => continue,
            };
            tape.to_mut().steps[index].op = op;
        }
        tape
    }
}

//! The height passes: an ordered list, in which each pass reshapes the ground that those before it left.

use super::{Attempt, Goal, Lowering};
use crate::blueprint::kinds::HEIGHT_PASSES;
use crate::blueprint::{Kind, MaterialId};
use crate::field::Field;

/// One entry of [`HEIGHT_PASSES`]. The height starts at 0.
///
/// A pass runs only in a world that has a definition of one of its kinds that is not muted. Such a definition lowers
/// its keys at [`GroundAt::before`] its kind, so that `loam.ground` in them is the height that the pass is given.
pub struct HeightPass {
    pub kinds: &'static [Kind],
    /// The height after the pass, from the height before it.
    pub apply: fn(&mut Lowering, Field) -> Attempt<Field>,
    /// Given the final ground, a mask that is 0 where volume layers must leave the pass's work alone, and 1 where they
    /// apply in full.
    pub openness: Option<fn(&mut Lowering, Field) -> Field>,
    /// Given the final ground, where the pass gives it a material.
    pub materials: Option<fn(&mut Lowering, Field) -> Overlays>,
}

/// Materials, each with a mask of 0 or 1 that says where it lies. Later ones cover earlier ones.
pub type Overlays = Vec<(Field, MaterialId)>;

/// What `loam.ground` means to an expression: the height after this many passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GroundAt(usize);

impl HeightPass {
    /// A pass that only changes the height.
    pub const fn new(kinds: &'static [Kind], apply: fn(&mut Lowering, Field) -> Attempt<Field>) -> Self {
        Self { kinds, apply, openness: None, materials: None }
    }
}

impl GroundAt {
    pub const FINAL: Self = Self(HEIGHT_PASSES.len());

    /// Just before the first pass that applies definitions of this kind.
    pub fn before(kind: Kind) -> Self {
        Self(HEIGHT_PASSES.iter().position(|pass| pass.kinds.contains(&kind)).expect("the kind has a height pass"))
    }

    /// Just after that pass.
    pub fn after(kind: Kind) -> Self {
        Self(Self::before(kind).0 + 1)
    }
}

impl Lowering<'_> {
    pub fn ground(&self, at: GroundAt) -> Attempt<Field> {
        self.get(Goal::Ground(at))
    }

    /// Meets [`Goal::Ground`], by applying the last of its passes.
    pub(super) fn apply_pass(&mut self, GroundAt(count): GroundAt) -> Attempt<Field> {
        let Some(index) = count.checked_sub(1) else { return Ok(self.graph.constant(0.0)) };
        let before = self.ground(GroundAt(index))?;
        let pass = &HEIGHT_PASSES[index];
        if self.has_pass(pass) { (pass.apply)(self, before) } else { Ok(before) }
    }

    fn has_pass(&self, pass: &HeightPass) -> bool {
        pass.kinds.iter().flat_map(|kind| &self.order[kind].ids).any(|&id| !self.is_muted(id))
    }

    /// How much of the volume layers the passes let through, from 0 to 1. None if that is all of them everywhere.
    pub fn openness(&mut self) -> Attempt<Option<Field>> {
        let ground = self.ground(GroundAt::FINAL)?;
        let mut least = None;
        for pass in HEIGHT_PASSES {
            if let Some(openness) = pass.openness.filter(|_| self.world.ground && self.has_pass(pass)) {
                let mask = openness(self, ground);
                least = Some(least.map_or(mask, |least| self.graph.min(least, mask)));
            }
        }
        Ok(least.filter(|&least| self.graph.as_constant(least) != Some(1.0)))
    }

    /// Where the passes give the ground materials of their own, such as a river's bed.
    pub fn pass_materials(&mut self) -> Attempt<Overlays> {
        let ground = self.ground(GroundAt::FINAL)?;
        let mut overlays = Vec::new();
        for pass in HEIGHT_PASSES {
            if let Some(materials) = pass.materials.filter(|_| self.has_pass(pass)) {
                overlays.extend(materials(self, ground));
            }
        }
        Ok(overlays)
    }
}

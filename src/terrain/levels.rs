//! A flat terrain as a view draws it. Its far levels of detail read coarse maps, whose work follows the number of samples,
//! and leave fine colours and distant woods to the detail map.
//!
//! Each level is thus a slightly different field. Seams close the gaps between them. Queries and exports read none of this.

use super::detail::DetailProgram;
use super::scatter::Rule;
use super::tint::Tints;
use super::{Program, Terrain};
use crate::blueprint::Kind;
use crate::field::Coarsening;
use crate::grid::Cells;
use std::sync::{Arc, OnceLock};

/// One for each pitch from 1 m to 2 km.
const LEVELS: usize = 12;

/// A map of eroded or settled land is exact unless its pixels are this many metres apart.
pub const COARSE_MAP: f64 = 16.0;

/// What is compiled for each level, when it is first needed.
#[derive(Default)]
pub(super) struct Levels {
    /// These depend on the blueprint alone, so terrains with other edits share them.
    compiled: Arc<[OnceLock<Compiled>; LEVELS]>,
    details: Arc<[OnceLock<DetailProgram>; LEVELS]>,
    terrains: [OnceLock<Box<Terrain>>; LEVELS],
}

#[derive(Clone)]
struct Compiled {
    program: Arc<Program>,
    tints: Arc<Tints>,
    rules: Arc<[Rule]>,
}

impl Clone for Levels {
    /// The terrains stay behind, since a copy is about to get other edits.
    fn clone(&self) -> Self {
        Self { compiled: self.compiled.clone(), details: self.details.clone(), terrains: Default::default() }
    }
}

impl Terrain {
    /// The same world, for a view that has a detail map if its cells are smooth.
    pub fn for_drawing(&self) -> Self {
        Self { is_for_view: true, has_detail_map: self.cells == Cells::Smooth, ..self.for_meshes() }
    }

    pub fn is_for_view(&self) -> bool {
        self.is_for_view
    }

    /// The same world, for a view of meshes and objects alone: it has the coarse maps, and leaves nothing to a detail map.
    pub fn for_meshes(&self) -> Self {
        Self { has_coarse_maps: self.cells == Cells::Smooth, ..self.clone() }
    }

    pub fn has_detail_map(&self) -> bool {
        self.has_detail_map
    }

    /// The terrain that chunks of a level are made from. For drawing, its maps suit half their voxels' width, so the two
    /// finest levels are exact.
    pub fn at_level(&self, level: u8) -> &Self {
        if self.has_coarse_maps { self.coarsened(level.saturating_sub(1)) } else { self }
    }

    /// The terrain that a map with pixels `pitch` metres apart is drawn from. Eroded land, pads and roads cost the same
    /// for each square metre at full detail, so a world with any takes a coarse level.
    pub fn for_map(&self, pitch: f64) -> &Self {
        let is_eroded = self.blueprint.outline.iter().any(|it| it.kind == Kind::Erosion && !it.muted);
        let is_costly = is_eroded || self.blueprint.built.places.is_some();
        if is_costly && pitch >= COARSE_MAP { self.coarsened((pitch as u32).ilog2() as u8) } else { self }
    }

    /// The same world with maps for samples `2^level` metres apart.
    fn coarsened(&self, level: u8) -> &Self {
        let level = level.min(LEVELS as u8 - 1);
        if level == self.program.coarsening.level {
            return self;
        }
        self.levels.terrains[usize::from(level)].get_or_init(|| {
            let compile = || {
                let program = Program::new(&self.blueprint, Arc::new(Coarsening::new(level)));
                let [rules, _] = Rule::all(&self.blueprint, &program);
                Compiled { program: Arc::new(program), tints: Arc::new(Tints::new(&self.blueprint)), rules }
            };
            let Compiled { program, tints, rules } =
                self.levels.compiled[usize::from(level)].get_or_init(compile).clone();
            Box::new(Self { program, tints, rules, ..self.clone() })
        })
    }

    /// The program for detail maps whose texels are `2^level` metres apart.
    pub(super) fn detail_program(&self, level: u8) -> &DetailProgram {
        self.levels.details[usize::from(level)].get_or_init(|| DetailProgram::new(self.coarsened(level)))
    }
}

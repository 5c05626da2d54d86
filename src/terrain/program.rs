//! A blueprint's ground, compiled to the tapes that generate and paint it.

use crate::blueprint::Blueprint;
use crate::field::Tape;
use std::sync::OnceLock;

/// Surface fields run once for each column, in `columns`. The tapes that run for each voxel read its outputs.
pub struct Program {
    pub columns: Tape,
    pub density: Tape,
    /// `None` if nothing carves, so that the depth is the density.
    pub depth: Option<Tape>,
    /// It also reads the given fields.
    pub paint: Tape,
    pub biome: Tape,
    /// The density from the position alone, for points that share no column.
    pub lone_density: Tape,
    slope: OnceLock<Tape>,
}

impl Program {
    pub fn new(blueprint: &Blueprint) -> Self {
        let (graph, mut columns) = (&blueprint.graph, Vec::new());
        let mut split = |field, given| Tape::over_columns(graph, &[field], given, &mut columns);
        Self {
            density: split(blueprint.density, false),
            depth: (blueprint.depth != blueprint.density).then(|| split(blueprint.depth, false)),
            paint: split(blueprint.paint, true),
            biome: split(blueprint.biome, false),
            columns: Tape::new(graph, &columns),
            lone_density: Tape::new(graph, &[blueprint.density]),
            slope: OnceLock::new(),
        }
    }

    /// The slope from the position alone.
    pub fn slope(&self, blueprint: &Blueprint) -> &Tape {
        self.slope.get_or_init(|| Tape::new(&blueprint.graph, &[blueprint.fields["slope"]]))
    }

    /// Whether two blueprints have the same program, and so the same voxels.
    pub fn is_shared(a: &Blueprint, b: &Blueprint) -> bool {
        let formulas = |it: &Blueprint| [it.density, it.depth, it.paint, it.biome].map(|f| it.graph.fingerprint(f));
        let extent = |it: &Blueprint| (it.world.space, it.world.ground, it.world.altitude);
        let same_names = a.materials.iter().map(|it| &it.name).eq(b.materials.iter().map(|it| &it.name));
        formulas(a) == formulas(b) && extent(a) == extent(b) && same_names
    }
}

//! A blueprint's ground, compiled to the tapes that generate and paint it.

use crate::blueprint::Blueprint;
use crate::field::{Field, Leaf, Tape};
use crate::grid::Cells;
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
    /// The level, floor and extent of each water.
    pub waters: Vec<[Leaf; 3]>,
    /// The height of the ground, if there is any and it is made of prisms. It tells which slabs are buried.
    pub ground: Option<Leaf>,
    /// The density from the position alone, for points that share no column.
    pub lone_density: Tape,
    slope: OnceLock<Tape>,
}

impl Program {
    pub fn new(blueprint: &Blueprint) -> Self {
        let graph = &blueprint.graph;
        let mut columns = Vec::new();
        let mut split = |field, given| Tape::over_columns(graph, &[field], given, &mut columns);
        Self {
            density: split(blueprint.density, false),
            depth: (blueprint.depth != blueprint.density).then(|| split(blueprint.depth, false)),
            paint: split(blueprint.paint, true),
            biome: split(blueprint.biome, false),
            waters: water_fields(blueprint).map(|fields| fields.map(|field| leaf(field, &mut columns))).collect(),
            ground: (Cells::of(blueprint.world.space) != Cells::Smooth && blueprint.world.ground)
                .then(|| leaf(blueprint.ground, &mut columns)),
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
        let waters = |it: &Blueprint| water_fields(it).flatten().map(|f| it.graph.fingerprint(f)).collect::<Vec<_>>();
        formulas(a) == formulas(b) && waters(a) == waters(b) && extent(a) == extent(b) && same_names
    }
}

fn water_fields(blueprint: &Blueprint) -> impl Iterator<Item = [Field; 3]> {
    blueprint.waters.iter().map(|water| [water.level, water.floor, water.extent])
}

/// The leaf that reads a surface field, which is added to `columns` if it is new.
fn leaf(field: Field, columns: &mut Vec<Field>) -> Leaf {
    Leaf::Column(columns.iter().position(|&known| known == field).unwrap_or_else(|| {
        columns.push(field);
        columns.len() - 1
    }))
}

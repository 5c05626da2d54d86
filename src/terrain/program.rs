//! A blueprint's ground, compiled to the tapes that generate and paint it.

use super::current::CurrentTapes;
use super::local_program::LocalProgram;
use crate::blueprint::Blueprint;
use crate::field::{Coarsening, Field, Leaf, Tape};
use crate::grid::Cells;
use crate::region::Fingerprint;
use std::sync::{Arc, OnceLock};

/// A field that is evaluated for each voxel, from its altitude and its column's surface fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Volume {
    Density,
    /// The density without carve layers.
    Depth,
    /// The id of the material. It also reads the [given](crate::field::Given) fields.
    Paint,
    /// The index of the heaviest biome, or -1.
    Biome,
}

/// Surface fields run once for each column, in `columns`. The tapes that run for each voxel read its outputs.
pub struct Program {
    pub(super) columns: Tape,
    /// What it comes to in the zones where it ran last.
    pub(super) local: crate::field::ZoneCache<Arc<LocalProgram>>,
    /// The fingerprint of each output of `columns`.
    pub(super) column_fingerprints: Vec<u128>,
    /// How many of those, from the first, are read by more than water.
    pub(super) ground_fields: usize,
    /// By [`Volume`].
    pub(super) volumes: [Arc<Tape>; 4],
    /// Whether a layer carves. If none does, the depth is the density.
    pub carves: bool,
    /// The outputs of `columns` that give the level, floor and extent of each water.
    pub(super) waters: Vec<[usize; 3]>,
    /// The output that gives the height of the land, for a detail map, or for prisms to know how deep they are buried.
    pub(super) ground: Option<usize>,
    /// The density from the position alone, for points that share no column.
    pub lone_density: Tape,
    slope: OnceLock<Tape>,
    pub(super) currents: OnceLock<CurrentTapes>,
    pub(super) fingerprints: Fingerprints,
    /// Every tape that runs beside these must pass through it too.
    pub coarsening: Arc<Coarsening>,
}

/// What each stage of generating is kept under in the store. A save redoes the stages whose fingerprints it changes.
pub(super) struct Fingerprints {
    /// Of the space and the coarsening alone.
    pub space: u128,
    /// Of the whole program. Within an entry of columns, each field has its own.
    pub columns: u128,
    pub densities: u128,
    /// It covers the densities, since paints go on their surface.
    pub paint: u128,
    pub water: u128,
}

impl Program {
    pub fn new(blueprint: &Blueprint, coarsening: Arc<Coarsening>) -> Self {
        Self::compile(blueprint, coarsening, None)
    }

    /// The program of a detail map. Its [`Volume::Paint`] can run between columns, and its [`Volume::Biome`] has
    /// `looks` as further outputs.
    pub(super) fn for_detail(blueprint: &Blueprint, coarsening: Arc<Coarsening>, looks: &[Field]) -> Self {
        Self::compile(blueprint, coarsening, Some(looks))
    }

    fn compile(blueprint: &Blueprint, coarsening: Arc<Coarsening>, looks: Option<&[Field]>) -> Self {
        let Blueprint { graph, world, density, depth, paint, biome, .. } = blueprint;
        let mut columns = Vec::new();
        let shared = |tape| Arc::new(coarsening.tape(tape));
        let mut split = |field, given| shared(Tape::over_columns(graph, &[field], given, &mut columns));
        let carves = depth != density;
        let density_tape = split(*density, false);
        let depth_tape = if carves { split(*depth, false) } else { density_tape.clone() };
        let [paint_tape, biome_tape] = match looks {
            None => [split(*paint, true), split(*biome, false)],
            Some(looks) => [vec![*paint], [&[*biome], looks].concat()]
                .map(|outputs| shared(Tape::over_smooth_columns(graph, &outputs, blueprint.ground, &mut columns))),
        };
        let volumes = [density_tape, depth_tape, paint_tape, biome_tape];

        let has_roof = world.ground && Cells::of(world.space) != Cells::Smooth;
        let ground = (has_roof || looks.is_some()).then(|| output(blueprint.ground, &mut columns));
        let ground_fields = columns.len();
        let water_fields = || blueprint.waters.iter().map(|water| [water.level, water.floor, water.extent]);
        let waters = water_fields().map(|fields| fields.map(|field| output(field, &mut columns))).collect();

        let named = |stage| Fingerprint::new(stage, world.space).with(coarsening.level);
        let densities = named("densities").fields(graph, [*density, *depth]).numbers(world.altitude).finish();
        let paint = named("paint").with(densities).fields(graph, [*paint]).finish();
        let water = named("water").fields(graph, water_fields().flatten()).finish();
        let whole = named("columns").with((paint, water, ground)).fields(graph, [*biome, blueprint.ground]).finish();
        Self {
            columns: coarsening.tape(Tape::new(graph, &columns)),
            column_fingerprints: columns.iter().map(|&field| graph.fingerprint(field)).collect(),
            ground_fields,
            local: Default::default(),
            volumes,
            carves,
            waters,
            ground,
            lone_density: coarsening.tape(Tape::new(graph, &[*density])),
            slope: OnceLock::new(),
            currents: OnceLock::new(),
            fingerprints: Fingerprints { space: named("space").finish(), columns: whole, densities, paint, water },
            coarsening,
        }
    }

    /// The tape that holds everywhere. [`Columns::tape`](super::Columns::tape) may have a shorter one.
    pub fn tape(&self, volume: Volume) -> &Tape {
        &self.volumes[volume as usize]
    }

    /// The leaf that reads the height of the land, if this program has it.
    pub(super) fn ground(&self) -> Option<Leaf> {
        self.ground.map(Leaf::Column)
    }

    /// The slope from the position alone.
    pub fn slope(&self, blueprint: &Blueprint) -> &Tape {
        self.slope.get_or_init(|| self.coarsening.tape(Tape::new(&blueprint.graph, &[blueprint.fields["slope"]])))
    }
}

/// The index of a surface field in `columns`, where it is added if it is new.
fn output(field: Field, columns: &mut Vec<Field>) -> usize {
    columns.iter().position(|&known| known == field).unwrap_or_else(|| {
        columns.push(field);
        columns.len() - 1
    })
}

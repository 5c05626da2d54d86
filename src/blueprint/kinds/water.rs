//! `loam.water`: lakes, and the height pass that raises their shores. Their geometry is in `blueprint::water`.

use super::{Constructor, KindInfo, ring};
use crate::blueprint::lower::{Attempt, Confinement, Goal, GroundAt, HeightPass, Lowering};
use crate::blueprint::registry::{FieldArg, Id, OrderKeys, Reference};
use crate::blueprint::schema::{Constraint, keys};
use crate::blueprint::{Effect, Kind, LakeSpec, Lakes, Rings, Water, water};
use crate::field::Field;

pub const KIND: KindInfo = KindInfo {
    most: Some(64),
    outline_title: Some("Lakes"),
    constructor: Some(Constructor::new::<WaterKeys>(ring::CHAPTER, "A lake, with a shore that holds it.")),
    lower: Some(lake),
    ..KindInfo::new("water")
};

/// It must directly follow the pass of rings. A lake drowns the rims of rivers that join it, and a path climbs its
/// shore, so this pass builds the rims and paths again from the rivers' valleys, and would undo any pass between.
pub(super) const PASS: HeightPass = HeightPass::new(&[Kind::Water], raise_shores);

keys! {
    struct WaterKeys as "loam.WaterSpec" extends OrderKeys {
        /// Of its surface, which slopes wherever this does. By default the sea level, or else 0.
        level: Option<FieldArg> = field_within(ALTITUDES).metres().optional(),
        /// A surface mask. The lake stands where it is 0.5 or more.
        mask as "where": Option<FieldArg> = field().optional(),
        /// It stands where one of these is the heaviest.
        biomes as "biome": Vec<Reference> = names(Kind::Biome).or_empty(),
        /// Floods all air from here up to `level`, for cave lakes.
        bottom: Option<FieldArg> = field_within(ALTITUDES).metres().optional(),
        /// Gives it a name and a look, for lava.
        material: Option<Reference> = name(Kind::Material).optional(),
    }
    constraints [Constraint::Below { key: "bottom", other: "level" }];
}

/// Keeps the [`LakeSpec`] for the pass of shores, and gives the lake's level.
fn lake(lowering: &mut Lowering, id: Id) -> Attempt<Field> {
    let keys = lowering.registry[id].spec::<WaterKeys>();
    let at = GroundAt::before(Kind::Water);
    let level = lowering.optional_surface(&keys.level, at)?;
    let lake = LakeSpec {
        level: level.unwrap_or_else(|| lowering.graph.constant(lowering.world.sea_level.unwrap_or(0.0))),
        filter: lowering.surface_filter_of(Confinement { mask: &keys.mask, biomes: &keys.biomes }, at)?,
        bottom: lowering.optional_surface(&keys.bottom, at)?,
        material: lowering.optional_material(&keys.material)?,
    };
    lowering.keep_output(id, lake);
    Ok(lake.level)
}

fn raise_shores(lowering: &mut Lowering, before: Field) -> Attempt<Field> {
    let ids = lowering.active(Kind::Water);
    for &id in &ids {
        lowering.get(Goal::Definition(id))?;
    }
    let specs: Vec<LakeSpec> = ids.iter().map(|&id| *lowering.output(id)).collect();
    let Lowering { graph, world, rings, options, .. } = lowering;
    let rings = rings.get_or_insert_with(|| Rings::new(graph, options.store, world, before, Default::default()));
    let lakes = Lakes::new(graph, options.store, world, rings, &specs);
    lowering.effects.extend(ids.into_iter().zip(lakes.dams.iter().map(|&dam| Effect::Lake { dam })));
    Ok(lowering.lakes.insert(lakes).ground)
}

impl Lowering<'_> {
    /// All water: the sea, the rivers above it, and the lakes.
    pub fn water_bodies(&mut self) -> Attempt<Vec<Water>> {
        let ground = self.ground(GroundAt::FINAL)?;
        // The sea belongs to no line of a mod.
        self.graph.set_tag(0);
        Ok(water::bodies(&mut self.graph, &self.world, self.rings.as_ref(), self.lakes.as_ref(), ground))
    }
}

//! `loam.erosion`: the height pass that cuts valleys, and finds where water runs. Its method is in `region::erosion`.

use super::{Constructor, KindInfo, Returns};
use crate::blueprint::lower::{Attempt, Goal, GroundAt, HeightPass, Lowering};
use crate::blueprint::registry::{ErosionValue, FieldArg, Id, Reference};
use crate::blueprint::schema::keys;
use crate::blueprint::{Effect, Kind};
use crate::field::{Field, seed_from};
use crate::region::{Erosion, ErosionFields, ErosionSpec, Network};
use std::sync::Arc;

pub const KIND: KindInfo = KindInfo {
    most: Some(1),
    outline_title: Some("Erosion"),
    constructor: Some(Constructor { returns: Returns::Erosion, ..Constructor::new::<ErosionKeys>("Erosion", HELP) }),
    lower: Some(erode),
    ..KindInfo::new("erosion")
};

pub(super) const PASS: HeightPass =
    HeightPass::new(&[Kind::Erosion], |lowering, _| lowering.get(Goal::Definition(lowering.active(Kind::Erosion)[0])));

const HELP: &str = r#"Cuts ridges and valleys into the sum of the height layers, and finds where water runs. A world has one at most.

```lua
loam.layer("mountains", { height = (loam.noise2("mountains", { scale = 9000, octaves = 7 }) + 0.4) * 1200 })
local land = loam.erosion("land", { lakes = 0.3 })
loam.paint("marsh", { material = "clay", where = land.wetness:above(0.9) })
```"#;

/// The defaults of `strength`, `rain` and `talus`.
const USUAL: [f32; 3] = [1.0, 1.0, 38.0];

keys! {
    struct ErosionKeys as "loam.ErosionSpec" {
        /// A surface mask, 1 by default. At 0 the land stays as it is, and only its drainage is found.
        strength: Option<FieldArg> = field_within(0.0..=1.0).optional(),
        /// A surface field that weights catchment, 1 by default.
        rain: Option<FieldArg> = field_within(0.0..=1000.0).optional(),
        /// A surface field: the steepest that a hillside stands, 38° by default. Raise it for cliffs of hard rock.
        talus: Option<FieldArg> = field_within(1.0..=85.0).degrees().optional(),
        /// At 0 every hollow is drained or silted up, and at 1 each is a lake up to its lowest pass.
        lakes: f32 = number(0.0..=1.0).default(0.3),
        /// Between the samples that decide the rivers. On a globe it is at most a 24th of the radius.
        cell: f64 = number(16.0..=2048.0).metres().default(256.0),
    }
}

/// What an erosion's goal keeps.
struct Eroded {
    /// `None` if it is muted.
    erosion: Option<Arc<Erosion>>,
    fields: ErosionFields,
}

/// Keeps the [`Eroded`], and gives the height after erosion.
fn erode(lowering: &mut Lowering, id: Id) -> Attempt<Field> {
    let at = GroundAt::before(Kind::Erosion);
    let height = lowering.ground(at)?;
    if lowering.is_muted(id) {
        let fields = ErosionFields::none(&mut lowering.graph, height);
        lowering.keep_output(id, Eroded { erosion: None, fields });
        return Ok(height);
    }
    let keys = lowering.registry[id].spec::<ErosionKeys>();
    let mut given = |key, usual| -> Attempt<_> {
        Ok(lowering.optional_surface(key, at)?.unwrap_or_else(|| lowering.graph.constant(usual)))
    };
    let spec = ErosionSpec {
        height,
        strength: given(&keys.strength, USUAL[0])?,
        rain: given(&keys.rain, USUAL[1])?,
        talus: given(&keys.talus, USUAL[2])?,
        lakes: keys.lakes,
        cell: keys.cell,
        sea_level: lowering.world.sea_level,
        seed: seed_from(lowering.seed_of(id), "erosion"),
    };
    let erosion = Erosion::new(&mut lowering.graph, lowering.options.store, &spec);
    let fields = ErosionFields::new(&mut lowering.graph, &erosion, &spec);
    lowering.effects.insert(id, Effect::Height { before: height, after: fields.ground });
    lowering.keep_output(id, Eroded { erosion: Some(erosion), fields });
    Ok(fields.ground)
}

impl Lowering<'_> {
    /// One of an erosion's fields.
    pub fn eroded(&self, id: Id, value: ErosionValue) -> Attempt<Field> {
        self.get(Goal::Definition(self.registry.check_present(id)?))?;
        let fields = self.output::<Eroded>(id).fields;
        Ok(match value {
            ErosionValue::Catchment => fields.catchment,
            ErosionValue::Cut => fields.cut,
            ErosionValue::Sediment => fields.sediment,
            ErosionValue::Wetness => fields.wetness,
            ErosionValue::AboveRiver => fields.above_river,
        })
    }

    /// The rivers of an erosion that drain at least `catchment` km², with its lakes. `None` if it is muted.
    pub(super) fn drainage(&mut self, erosion: &Reference, catchment: f32) -> Attempt<Option<Arc<dyn Network>>> {
        let id = self.registry.resolve(&[Kind::Erosion], erosion)?;
        self.get(Goal::Definition(id))?;
        Ok(self.output::<Eroded>(id).erosion.as_ref().map(|erosion| erosion.rivers(catchment)))
    }
}

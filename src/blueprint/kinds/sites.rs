//! `loam.sites`: Poisson-disk points, and fields about the nearest of them.

use super::{Constructor, KindInfo, Returns};
use crate::blueprint::Effect;
use crate::blueprint::lower::{Attempt, Goal, GroundAt, Lowering};
use crate::blueprint::registry::{FieldArg, Id, SiteValue};
use crate::blueprint::schema::keys;
use crate::field::Field;
use crate::region::{Sites, SitesSpec};

pub const KIND: KindInfo = KindInfo {
    most: Some(64),
    constructor: Some(Constructor { returns: Returns::Sites, ..Constructor::new::<SitesKeys>("Sites", HELP) }),
    lower: Some(|lowering, id| lowering.lower_sites(id)),
    ..KindInfo::new("sites")
};

const HELP: &str = r#"Points for volcanoes, craters or islands.

```lua
local cones = loam.sites("cones", { spacing = 600 })
loam.layer("cones", { height = (120 - cones.distance):max(0) * (0.4 + cones.random) })
```"#;

keys! {
    pub struct SitesKeys as "loam.SitesSpec" {
        /// No two sites are closer.
        spacing: f64 = number(0.1..=1e8).metres(),
        /// A surface mask. Sites are dropped where it is under 0.5.
        mask as "where": Option<FieldArg> = field().optional(),
    }
}

impl Lowering<'_> {
    /// One of the fields about the nearest site.
    pub fn site(&mut self, id: Id, value: SiteValue, operands: &[Field]) -> Attempt<Field> {
        self.get(Goal::Definition(self.registry.check_present(id)?))?;
        let sites = self.output::<Sites>(id);
        Ok(match value {
            SiteValue::Distance => sites.distance,
            SiteValue::Dx => sites.dx,
            SiteValue::Dz => sites.dz,
            SiteValue::Random => sites.random,
            SiteValue::At => sites.at(&mut self.graph, operands[0]),
        })
    }

    /// Keeps the [`Sites`], and gives the distance to the nearest.
    fn lower_sites(&mut self, id: Id) -> Attempt<Field> {
        let keys = self.registry[id].spec::<SitesKeys>();
        let filter = self.optional_surface(&keys.mask, GroundAt::FINAL)?;
        let spec = SitesSpec { seed: self.seed_of(id), spacing: keys.spacing, filter };
        let sites = Sites::new(&mut self.graph, self.options.store, &spec);
        let distance = sites.distance;
        self.effects.insert(id, Effect::Value(distance));
        self.keep_output(id, sites);
        Ok(distance)
    }
}

//! What `loam.sites` and `loam.erosion` return: handles whose keys are fields.

use super::argument::Origin;
use super::call::{self, Binding};
use super::fields::node;
use super::lookup::look_up;
use crate::blueprint::registry::{ErosionValue, Id, Op, SiteValue};
use mlua::{AnyUserData, Lua, Result, UserDataFields, UserDataMethods, Value};

pub struct SitesValue(pub Id);

/// It has the erosion's full name.
pub struct ErosionHandle(pub String);

const SITE_VALUES: [(&str, SiteValue); 4] =
    [("distance", SiteValue::Distance), ("dx", SiteValue::Dx), ("dz", SiteValue::Dz), ("random", SiteValue::Random)];

pub fn install(lua: &Lua) -> Result<()> {
    install_sites(lua)?;
    install_erosion(lua)
}

fn install_sites(lua: &Lua) -> Result<()> {
    let at: Binding = |call| {
        let receiver = call.receiver();
        let sites = receiver.value.as_userdata().and_then(|data| data.borrow::<SitesValue>().ok());
        let id = sites.ok_or_else(|| receiver.must_be("what `loam.sites` returned"))?.0;
        node(call.lua, Op::Site(id, SiteValue::At), vec![call.argument(0).field()?])
    };
    let methods = call::bind_all(lua, &[("sites:at", at)])?;
    lua.register_userdata_type::<SitesValue>(|sites| {
        sites.add_meta_field("__name", "set of sites");
        sites.add_meta_method("__tostring", |_, sites, ()| Ok(format!("sites {:?}", sites.0)));
        sites.add_meta_function("__index", move |lua, (sites, key): (AnyUserData, Value)| {
            let id = sites.borrow::<SitesValue>()?.0;
            match SITE_VALUES.iter().find(|(name, _)| key.as_string().is_some_and(|key| key == name)) {
                Some(&(_, value)) => node(lua, Op::Site(id, value), Vec::new()),
                None => look_up(&methods, &SITE_VALUES.map(|(name, _)| name), &key, "a set of sites"),
            }
        });
    })
}

/// Its fields are the published ones, so they follow overrides.
fn install_erosion(lua: &Lua) -> Result<()> {
    let methods = lua.create_table()?;
    lua.register_userdata_type::<ErosionHandle>(|erosion| {
        erosion.add_meta_field("__name", "handle of an erosion");
        erosion.add_meta_method("__tostring", |_, erosion, ()| Ok(format!("erosion {}", erosion.0)));
        erosion.add_meta_method("__index", move |lua, erosion, key: Value| {
            match ErosionValue::ALL.into_iter().find(|value| key.as_string().is_some_and(|key| key == value.word())) {
                Some(value) => {
                    let reference = Origin::here(lua)?.reference(value.published_name(&erosion.0));
                    node(lua, Op::Published(reference), Vec::new())
                }
                None => look_up(&methods, &ErosionValue::ALL.map(ErosionValue::word), &key, "an erosion"),
            }
        });
    })
}

//! Reads the specs of rivers, paths and lakes.

use super::argument::Argument;
use super::keys::Keys;
use super::terrain::ALTITUDES;
use crate::blueprint::RiverCrossing;
use crate::blueprint::registry::{RingKeys, WaterKeys, Way};
use mlua::Result;

pub fn river(keys: &Keys) -> Result<RingKeys> {
    let way = Way::River {
        depth: keys.float("depth", 0.1..=1000.0)?.unwrap_or(3.0),
        level: keys.float("level", ALTITUDES)?,
        bank: keys.float("bank", 0.0..=1000.0)?.unwrap_or(8.0),
    };
    ring(keys, way)
}

pub fn path(keys: &Keys) -> Result<RingKeys> {
    let crossings = [("causeway", RiverCrossing::Causeway), ("ford", RiverCrossing::Ford)];
    let way = Way::Path {
        sink: keys.float("sink", -1000.0..=1000.0)?.unwrap_or(0.0),
        shoulder: keys.float("shoulder", 0.0..=200.0)?.unwrap_or(4.0),
        crossing: keys.read("crossing", |crossing| crossing.choice(&crossings))?.unwrap_or(RiverCrossing::Causeway),
    };
    ring(keys, way)
}

fn ring(keys: &Keys, way: Way) -> Result<RingKeys> {
    let (scale, width, material) = match way {
        Way::River { .. } => (1500.0, 12.0, "bed"),
        Way::Path { .. } => (900.0, 3.0, "material"),
    };
    keys.one_of(&["along", "scale"])?;
    keys.one_of(&["along", "count"])?;
    Ok(RingKeys {
        scale: keys.number("scale", 1.0..=1e8)?.unwrap_or(scale),
        count: keys.read("count", |count| count.whole(1..=32))?.unwrap_or(1),
        along: keys.read("along", Argument::slot)?,
        width: keys.float("width", 0.1..=1000.0)?.unwrap_or(width),
        clearance: keys.float("clearance", 0.0..=1000.0)?.unwrap_or(8.0),
        extent: keys.extent()?,
        material: keys.read(material, Argument::reference)?,
        way,
    })
}

pub fn water(keys: &Keys) -> Result<WaterKeys> {
    let level = keys.read("level", |level| level.field_within(ALTITUDES).and_then(|_| level.slot()))?;
    let bottom = keys.read("bottom", |bottom| {
        if let (Ok(low), Some(Ok(high))) = (bottom.finite(), keys.get("level").map(|level| level.finite()))
            && low >= high
        {
            return Err(bottom.fault(format_args!("is {low}, which is not below its `level`, {high}")).into());
        }
        bottom.field_within(ALTITUDES).and_then(|_| bottom.slot())
    })?;
    Ok(WaterKeys { level, bottom, extent: keys.extent()?, material: keys.read("material", Argument::reference)? })
}

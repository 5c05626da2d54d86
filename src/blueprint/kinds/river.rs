//! `loam.river`: a ring that cuts a channel.

use super::ring::{self, RingKeys};
use super::{Constructor, KindInfo};
use crate::blueprint::lower::{Attempt, Lowering};
use crate::blueprint::registry::{Declaration, Id, Reference};
use crate::blueprint::schema::keys;
use crate::blueprint::{Kind, River, RiverSpec};
use crate::field::Field;
use crate::source::Report;

pub const KIND: KindInfo = KindInfo {
    most: Some(64),
    outline_title: Some("Rivers"),
    constructor: Some(Constructor {
        build: ring::build::<RiverKeys>,
        returns: ring::DISTANCE,
        ..Constructor::new::<RiverKeys>(ring::CHAPTER, "Cuts a channel, fills it, and eases the land down to it.")
    }),
    lower: Some(trace),
    ..KindInfo::new("river")
};

keys! {
    struct RiverKeys as "loam.RiverSpec" extends RingKeys {
        /// Below its level.
        depth: f32 = number(0.1..=1000.0).metres().default(3.0),
        /// By default the sea level, or else 0.
        level: Option<f32> = number(ALTITUDES).metres().optional(),
        /// The least width of its valley's sides.
        bank: f32 = number(0.0..=1000.0).metres().default(8.0),
        /// The farthest from its centre line that it lowers the land, whatever its `bank`: in high land, a gorge. It
        /// must be at least half its `width`.
        valley: Option<f32> = number(0.05..=100_000.0).metres().optional(),
        /// A material.
        bed: Option<Reference> = name(Kind::Material).optional(),
        /// The size of its loops.
        scale: f64 = number(ring::SCALES).metres().default(1500.0),
        /// Of its water.
        width: f32 = number(ring::WIDTHS).metres().default(12.0),
    }
}

/// Keeps the [`River`] for the pass of rings, and gives the distance to its centre lines.
fn trace(lowering: &mut Lowering, id: Id) -> Attempt<Field> {
    if lowering.is_muted(id) {
        return Ok(lowering.graph.constant(ring::FAR));
    }
    let (keys, shared) = lowering.registry[id].spec::<(RiverKeys, RingKeys)>();
    check_valley(&lowering.registry[id], keys)?;
    let spec = RiverSpec {
        ring: lowering.ring_spec(id, shared, keys.scale, keys.width)?,
        depth: keys.depth,
        level: keys.level,
        bank: keys.bank,
        valley: keys.valley,
        bed: lowering.optional_material(&keys.bed)?,
    };
    let height = lowering.height_before_rings(spec.needs_height(&lowering.world))?;
    let river = River::new(&mut lowering.graph, lowering.options.store, &lowering.world, &spec, height);
    let distance = lowering.note_ring(id, &river.ring);
    lowering.keep_output(id, river);
    Ok(distance)
}

/// It runs after all overrides, since one may give `width` and a later one `valley`.
fn check_valley(river: &Declaration, keys: &RiverKeys) -> Result<(), Report> {
    let half_width = keys.width / 2.0;
    let Some(valley) = keys.valley.filter(|&valley| valley < half_width) else { return Ok(()) };
    let message = format!(
        "the river `{}` does not fit in its `valley`: that reaches {valley} m to either side, and its water {half_width} m",
        river.name
    );
    let fix = format!("`valley` counts from the centre line: raise it to {half_width} or more, or lower `width`");
    let report = Report::error(message).at(&river.place).narrowed_to("valley").with_fix(fix);
    Err(river.overrides.iter().fold(report, |report, place| report.with_related(place, "overridden here")))
}

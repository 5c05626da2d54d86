//! `loam.path`: a ring that levels the ground.

use super::ring::{self, RingKeys};
use super::{Constructor, KindInfo};
use crate::blueprint::lower::{Attempt, Lowering};
use crate::blueprint::registry::{Id, Reference};
use crate::blueprint::schema::{Choice, keys};
use crate::blueprint::{Kind, Path, PathSpec, RiverCrossing};
use crate::field::Field;

pub const KIND: KindInfo = KindInfo {
    most: Some(64),
    outline_title: Some("Paths"),
    constructor: Some(Constructor {
        build: ring::build::<PathKeys>,
        returns: ring::DISTANCE,
        ..Constructor::new::<PathKeys>(ring::CHAPTER, "Levels the ground across its width.")
    }),
    lower: Some(trace),
    ..KindInfo::new("path")
};

keys! {
    struct PathKeys as "loam.PathSpec" extends RingKeys {
        /// What its track is made of.
        material: Option<Reference> = name(Kind::Material).optional(),
        /// Lowers it.
        sink: f32 = number(-1000.0..=1000.0).metres().default(0.0),
        /// The metres over which it blends into the land.
        shoulder: f32 = number(0.0..=200.0).metres().default(4.0),
        /// The steepest that it climbs. It keeps to that by cutting and filling, with wider shoulders where need be.
        slope: Option<f32> = number(0.0..=89.0).degrees().optional(),
        /// How it meets a level river. It always fords one that has `drains` or `through`.
        crossing: RiverCrossing = choice().default("causeway"),
        /// The size of its loops.
        scale: f64 = number(ring::SCALES).metres().default(900.0),
        /// Of its track.
        width: f32 = number(ring::WIDTHS).metres().default(3.0),
    }
}

impl Choice for RiverCrossing {
    fn choices() -> Vec<(&'static str, Self)> {
        vec![("causeway", Self::Causeway), ("ford", Self::Ford)]
    }
}

/// Keeps the [`Path`] for the pass of rings, and gives the distance to its centre lines.
fn trace(lowering: &mut Lowering, id: Id) -> Attempt<Field> {
    if lowering.is_muted(id) {
        return Ok(lowering.graph.constant(ring::FAR));
    }
    let (keys, shared) = lowering.registry[id].spec::<(PathKeys, RingKeys)>();
    let spec = PathSpec {
        ring: lowering.ring_spec(id, shared, keys.scale, keys.width)?,
        material: lowering.optional_material(&keys.material)?,
        sink: keys.sink,
        shoulder: keys.shoulder,
        crossing: keys.crossing,
        slope: keys.slope,
    };
    let height = lowering.height_before_rings(spec.needs_height(&lowering.world))?;
    let path = Path::new(&mut lowering.graph, lowering.options.store, &lowering.world, &spec, height);
    let distance = lowering.note_ring(id, &path.ring);
    lowering.keep_output(id, path);
    Ok(distance)
}

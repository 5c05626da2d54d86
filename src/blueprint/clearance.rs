//! What the rings' `clearance` does to the volume layers, for the probe and for warnings. No terrain reads it.

use super::Kind;
use crate::field::{Field, Graph, Tape};
use crate::grid::Point;

/// The rings that keep volume layers away, and those layers. There is at least one of each.
#[derive(Clone, Debug)]
pub struct Clearances {
    pub rings: Vec<Clearance>,
    pub layers: Vec<HinderedLayer>,
    /// A surface field: metres to the nearest centre line of those rings, capped at 256 or more.
    pub distance: Field,
    /// About the metres to the nearest place where they leave nothing of any layer, and negative there.
    pub remoteness: Field,
}

#[derive(Clone, Debug)]
pub struct Clearance {
    pub kind: Kind,
    /// The ring's full name.
    pub name: String,
    pub metres: f32,
    /// The share of the volume layers that it lets through, from 0 to 1.
    pub openness: Field,
}

/// A volume layer, as it is and as it would be with no rings.
#[derive(Clone, Debug)]
pub struct HinderedLayer {
    /// The layer's full name.
    pub name: String,
    /// The value of its key `fill`, if it has that.
    pub fill: Option<Field>,
    /// Its `where`, times the weight of its biomes.
    pub weight: Option<Field>,
    /// The density after it.
    pub after: Field,
    /// The same, if it had kept clear of nothing.
    pub unhindered: Field,
}

impl Clearances {
    /// The ring that lets the least of the volume layers through at a point, if any holds them back.
    pub fn narrowest_at(&self, graph: &Graph, point: Point) -> Option<&Clearance> {
        let masks: Vec<_> = self.rings.iter().map(|ring| ring.openness).collect();
        let rings = self.rings.iter().zip(Tape::new(graph, &masks).sample_at(point));
        rings.filter(|&(_, openness)| openness < 1.0).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(ring, _)| ring)
    }
}

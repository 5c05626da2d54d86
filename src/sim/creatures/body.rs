//! The room that a creature takes, and the ground that it can cross.

use crate::blueprint::{Locomotion, Model, Species};
use crate::grid::Cells;

/// A body is no narrower among objects, in metres, so that no wall passes between two nodes of a search.
const SLIMMEST: f64 = 0.27;
/// Nor wider or taller than a tile's margins allow for.
const WIDEST: f64 = 1.2;
const TALLEST: f64 = 8.0;

/// An upright cylinder. Lengths are in metres.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub moves: Locomotion,
    /// Among objects. It follows the model's width, so that a long animal passes a gate.
    pub radius: f64,
    /// The radius among other creatures, which follows the model's length.
    pub girth: f64,
    /// How far it reaches under and over its origin.
    pub below: f64,
    pub above: f64,
    /// The highest ledge that it steps up or down.
    pub step: f64,
    /// How much further than that it drops from an object.
    pub hop: f64,
    /// The tangent of the steepest slope that it walks on.
    pub steepest: f64,
    /// The deepest water that it walks in.
    pub wades: f64,
    /// Whether it lies along a slope, as an animal on four legs does.
    pub is_long: bool,
}

impl Body {
    pub fn new(species: &Species, model: &Model, size: f32, cells: Cells) -> Self {
        let [least, most] = model.bounds.map(|corner| (corner * size).as_dvec3());
        let extent = most - least;
        let length = extent.x.max(extent.z);
        let slope = species.habitat.slope.map_or(0.0, |slope| slope.high).clamp(49.0, 70.0);
        Self {
            moves: species.moves,
            radius: (0.4 * extent.x.min(extent.z)).clamp(SLIMMEST, WIDEST),
            girth: (0.42 * length).clamp(0.05, 4.0),
            below: (-least.y).clamp(0.0, 3.0),
            above: most.y.clamp(0.05, TALLEST),
            step: (cells.grain() + 0.05).max(0.65),
            hop: 0.0,
            steepest: libm::tan(f64::from(slope).to_radians()),
            wades: species.habitat.water.map_or(0.0, |depths| f64::from(depths.high)).max(0.02),
            is_long: length > 0.6 * extent.y,
        }
    }

    /// The body that follows a route. The route was tested with the whole one, but only at intervals, so this must be
    /// slimmer and nimbler not to catch on a corner between them.
    pub fn slim(self) -> Self {
        Self { radius: 0.13, hop: 0.6, ..self }
    }

    /// The body of a flier that has landed.
    pub fn on_foot(self) -> Self {
        Self { moves: Locomotion::Walk, wades: 0.0, ..self }
    }
}

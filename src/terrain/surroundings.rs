//! What an eye is in the midst of.

use super::Terrain;
use crate::blueprint::Color;
use glam::DVec3;

impl Terrain {
    /// The colour of the water at a position, if there is any.
    pub fn water_color_at(&self, position: DVec3) -> Option<Color> {
        let [red, green, blue, _] = self.water_colors(self.water_at(position)?, 1, |_| position).pop()?;
        Some(Color([red, green, blue]))
    }

    /// Whether a position is roofed over, and well under the land's surface: in a cave or a mine, and not in a gorge
    /// or beneath a floating island.
    pub fn is_underground(&self, position: DVec3) -> bool {
        const DEPTH: f32 = 3.0;
        let points = [self.space().point(position)];
        let cast = self.cast_columns(&points, super::Ground::Edited);
        let altitude = points[0].altitude;
        let depth = self.program().depth.as_ref().unwrap_or(&self.program().density);
        cast.columns.sample(depth, &[super::Spot { column: 0, altitude }])[0] > DEPTH
            && cast.tops().first().is_some_and(|top| top.spot.altitude > altitude)
    }
}

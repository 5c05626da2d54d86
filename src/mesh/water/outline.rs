//! Convex pieces of a cell, cut down to where water stands.

use glam::Vec3;

/// A place over a cell, with the water there. Heights are measured from the chunk's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    pub position: Vec3,
    pub level: f32,
    pub floor: f32,
    pub extent: f32,
}

impl Corner {
    pub fn at_height(self, y: f32) -> Self {
        Self { position: self.position.with_y(y), ..self }
    }

    fn towards(self, other: Self, share: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * share;
        Self {
            position: self.position + (other.position - self.position) * share,
            level: mix(self.level, other.level),
            floor: mix(self.floor, other.floor),
            extent: mix(self.extent, other.extent),
        }
    }
}

/// Corners, counter-clockwise seen from the air.
#[derive(Clone, Debug, Default)]
pub struct Outline(pub Vec<Corner>);

impl Outline {
    /// Sutherland-Hodgman clipping: keeps the part where `inside` is not negative. Returns the new sides.
    ///
    /// A cut is worked out from the corner that stays, so the outlines on both sides of an edge cut it at one place.
    pub fn clip(&mut self, inside: impl Fn(&Corner) -> f32) -> Vec<[Corner; 2]> {
        let Some(first) = self.0.iter().position(|corner| inside(corner) >= 0.0) else {
            self.0.clear();
            return Vec::new();
        };
        if self.0.iter().all(|corner| inside(corner) >= 0.0) {
            return Vec::new();
        }
        self.0.rotate_left(first);
        let cut = |kept: Corner, lost: Corner| kept.towards(lost, inside(&kept) / (inside(&kept) - inside(&lost)));
        let mut corners = Vec::new();
        let mut sides = Vec::new();
        for (&from, &to) in self.0.iter().zip(self.0.iter().cycle().skip(1)) {
            match (inside(&from) >= 0.0, inside(&to) >= 0.0) {
                (true, true) => corners.push(from),
                (true, false) => corners.extend([from, cut(from, to)]),
                (false, true) => {
                    sides.extend(corners.last().map(|&left| [left, cut(to, from)]));
                    corners.push(cut(to, from));
                }
                (false, false) => {}
            }
        }
        self.0 = corners;
        sides
    }

    /// The same outline laid at some height.
    pub fn laid(&self, height: impl Fn(&Corner) -> f32) -> Self {
        Self(self.0.iter().map(|corner| corner.at_height(height(corner))).collect())
    }

    pub fn flipped(mut self) -> Self {
        self.0.reverse();
        self
    }
}

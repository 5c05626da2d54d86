//! Where the sun, the moon and the stars stand.

use crate::blueprint::WorldConfig;
use crate::grid::Space;
use glam::{DQuat, DVec3};

/// What casts the shadows.
#[derive(Clone, Copy)]
pub struct KeyLight {
    pub towards: DVec3,
    /// The axis that it turns about, if it moves.
    pub pole: Option<DVec3>,
}

impl KeyLight {
    /// A globe always has some land in the sun; a flat world has the moon at night.
    pub fn of(world: &WorldConfig) -> Self {
        let sun = towards(world);
        Self {
            towards: if world.space == Space::Flat && sun.y < -0.05 { -sun } else { sun },
            pole: world.sky.day_length.map(|_| tilt(world) * DVec3::Y),
        }
    }
}

/// Towards the sun. It rises in the east, +x. A globe has its hour at longitude 0.
pub fn towards(world: &WorldConfig) -> DVec3 {
    tilt(world) * Space::Globe { radius: 1.0 }.locate([10.0, -degrees_from_noon(world)]).foot
}

/// From a direction in the world to the same among the stars. They keep up with a sun that moves.
pub fn to_stars(world: &WorldConfig) -> DQuat {
    let turn = |pole| DQuat::from_axis_angle(pole, degrees_from_noon(world).to_radians());
    KeyLight::of(world).pole.map_or(DQuat::IDENTITY, turn)
}

fn degrees_from_noon(world: &WorldConfig) -> f64 {
    (f64::from(world.sky.hour) - 12.0) * 15.0
}

/// From a globe's axes to the world's. A flat world lies as if at 42° north on one, with north towards -z.
fn tilt(world: &WorldConfig) -> DQuat {
    match world.space {
        Space::Flat => DQuat::from_rotation_x(-48f64.to_radians()),
        Space::Globe { .. } => DQuat::IDENTITY,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn world(space: Space, hour: f32) -> WorldConfig {
        let mut world = WorldConfig { space, ..WorldConfig::default() };
        world.sky.hour = hour;
        world.sky.day_length = Some(600.0);
        world
    }

    #[test]
    fn the_sun_rises_in_the_east_and_the_moon_takes_over_at_night() {
        let at = |hour| (towards(&world(Space::Flat, hour)), KeyLight::of(&world(Space::Flat, hour)).towards);
        assert!(at(6.0).0.x > 0.9 && at(18.0).0.x < -0.9);
        assert!(at(12.0).0.y > 0.8 && at(12.0).0.z > 0.0);
        assert!(at(0.0).0.y < 0.0 && at(0.0).1.y > 0.0);
    }

    #[test]
    fn the_sun_keeps_its_place_among_the_stars() {
        for space in [Space::Flat, Space::Globe { radius: 400.0 }] {
            let among_stars = |hour| to_stars(&world(space, hour)) * towards(&world(space, hour));
            assert!([3.0, 9.5, 22.0].into_iter().all(|hour| among_stars(hour).distance(among_stars(12.0)) < 1e-9));
        }
    }
}

//! Positions as a command line gives them, whose altitude may count from the ground.

use super::Query;
use crate::grid::{CoordinateError, Point};
use glam::DVec3;

/// Three numbers that name a position once the world is known: `x,y,z`, or on a globe `latitude,longitude,altitude`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GivenPosition {
    pub numbers: DVec3,
    /// The index of the number that was written after a `~`, and so counts from the ground or water.
    pub relative: Option<usize>,
}

/// Why the value of a flag names no position in this world.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{flag}: {cause}")]
pub struct PositionError {
    flag: &'static str,
    cause: CoordinateError,
}

impl Query<'_> {
    /// The position that `flag` was given.
    pub fn resolve(self, flag: &'static str, given: GivenPosition) -> Result<DVec3, PositionError> {
        let space = self.space();
        let blame = |cause| PositionError { flag, cause };
        let mut numbers = given.numbers;
        if let Some(index) = given.relative {
            let foot = space.parse_foot(numbers, index).map_err(blame)?;
            numbers[index] += self.top(foot).ok_or(blame(CoordinateError::NoGround))?;
        }
        space.parse(numbers).map_err(blame)
    }

    /// The altitude of the topmost ground or water over a point's foot.
    pub(super) fn top(self, point: Point) -> Option<f64> {
        let ground = self.surface(point).map(|hit| hit.altitude);
        ground.into_iter().chain(self.water_level(point).map(f64::from)).reduce(f64::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::terrain::tests::terrain;

    fn resolve(text: &str, numbers: [f64; 3], relative: usize) -> Result<DVec3, String> {
        let given = GivenPosition { numbers: numbers.into(), relative: Some(relative) };
        terrain(text).query().resolve("--at", given).map_err(|error| error.to_string())
    }

    #[test]
    fn a_tilde_counts_from_the_ground_or_the_water() {
        let coast = "loam.world { sea_level = 4 } loam.layer('ramp', { height = loam.x * 0.5 })";
        assert_eq!(resolve(coast, [100.0, 30.0, 7.0], 1), Ok(DVec3::new(100.0, 80.0, 7.0)));
        assert_eq!(resolve(coast, [-100.0, 30.0, 7.0], 1), Ok(DVec3::new(-100.0, 34.0, 7.0)));
        assert_eq!(resolve(coast, [100.0, -2.0, 7.0], 1), Ok(DVec3::new(100.0, 48.0, 7.0)));

        let globe = "loam.world { shape = 'globe', radius = 200 } loam.layer('crust', { height = 10 })";
        let over_pole = resolve(globe, [90.0, 0.0, 30.0], 2).unwrap();
        assert!(over_pole.abs_diff_eq(DVec3::Y * 240.0, 1e-6), "{over_pole}");
    }

    #[test]
    fn a_tilde_that_cannot_be_met_says_why() {
        let globe = "loam.world { shape = 'globe' }";
        assert!(resolve("", [1.0, 2.0, 3.0], 2).unwrap_err().contains("as in X,~30,Z"));
        assert!(resolve(globe, [1.0, 2.0, 3.0], 1).unwrap_err().contains("as in LAT,LON,~30"));
        assert!(resolve(globe, [91.0, 2.0, 3.0], 2).unwrap_err().contains("latitude"));
        assert!(resolve("loam.world { ground = false }", [1.0, 2.0, 3.0], 1).unwrap_err().contains("no ground"));
    }
}

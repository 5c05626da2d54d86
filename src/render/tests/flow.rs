//! Rivers that are seen to move.

use super::far::settled;
use super::*;

/// A river that runs east, down a slope and over a cliff at x = 0.
const FALL: &str = "loam.world { sky = { clouds = 0, hour = 8 } } loam.material('basalt', { color = '#303030' })
    loam.layer('land', { height = 25 - loam.x * 0.06 - loam.x:above(0, 2) * 20 })
    loam.river('river', { through = { { -200, 0 }, { 200, 0 } }, width = 8, depth = 2 })";

#[test]
#[ignore = "needs a graphics adapter"]
fn a_fall_is_white_and_rapids_drift_downstream() {
    let (mut renderer, view) = settled(terrain(FALL), [22.0, 14.0, 0.0], [-1.0, 0.0, 0.0], 70.0);
    let [width, height] = SIZE.map(|side| side as usize);
    // The red of the middle row of pixels, which both the rock and clear water lack.
    let mut row = |view: &RenderView| -> Vec<i32> {
        picture(&mut renderer, view).chunks(4).skip(height / 2 * width).take(width).map(|it| it[0].into()).collect()
    };
    let across = row(&view);
    let white = across.iter().filter(|&&red| red > across[5] + 50).count();
    assert!((width / 20..width / 3).contains(&white), "{across:?}");

    // From above, with the east to the right.
    let camera = Camera::new(DVec3::new(-30.0, 33.0, 0.0), DVec3::NEG_Y, DVec3::NEG_Z);
    let [before, after] = [5.0, 5.125].map(|time| row(&RenderView { camera, time, ..view.clone() }));
    let mismatch = |shift: isize| -> i32 {
        (20..width - 20).map(|at| (before[at] - after[at.wrapping_add_signed(shift)]).abs()).sum()
    };
    let shift = (-12..=12).min_by_key(|&shift| mismatch(shift)).unwrap();
    assert!(shift > 0, "the pattern moved by {shift} pixels");
}

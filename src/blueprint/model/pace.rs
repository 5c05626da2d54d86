//! How fast a clip that walks on the spot would carry its model, from the speed of its planted feet.

use super::{Gait, Playing, Poser, Rig};
use glam::Vec3;

/// The poses that are compared, over the length of a clip.
const POSES: usize = 48;
/// The most vertices that are followed.
const SOLES: usize = 256;
/// A vertex is on the ground within this share of the model's height of its lowest point at rest.
const CONTACT: f32 = 0.02;

impl Rig {
    /// Gives a pace to the clips that walk and run.
    pub(super) fn measure_paces(&mut self) {
        for clip in [Gait::Walk, Gait::Run].map(|gait| self.clips_by_gait[gait as usize]).into_iter().flatten() {
            self.clips[clip].pace = self.pace_of(clip);
        }
    }

    /// The median level speed of the soles while they are on the ground. `None` if they stay where they are.
    fn pace_of(&self, clip: usize) -> Option<f32> {
        let mut poser = Poser::default();
        let rest = poser.pose(self, None, None);
        let points = || self.meshes.iter().flat_map(|mesh| mesh.points());
        let heights: Vec<_> = points().map(|(point, weights)| weights.moved(point, rest).y).collect();
        let ground = heights.iter().copied().reduce(f32::min)?;
        let height = heights.iter().copied().reduce(f32::max)? - ground;
        let contact = ground + CONTACT * height;
        let soles: Vec<_> = points().zip(heights).filter(|&(_, y)| y <= contact).map(|(sole, _)| sole).collect();

        let step = self.clips[clip].seconds / POSES as f32;
        let soles_at = |pose: usize| -> Vec<Vec3> {
            let matrices = poser.pose(self, Some(Playing { clip, seconds: pose as f32 * step }), None);
            let followed = soles.iter().step_by(soles.len() / SOLES + 1);
            followed.map(|(point, weights)| weights.moved(*point, matrices)).collect()
        };
        let poses: Vec<_> = (0..POSES).map(soles_at).collect();
        let moves = poses.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]));
        let planted = moves.filter(|(from, to)| from.y.max(to.y) <= contact);
        let mut speeds: Vec<_> = planted.map(|(from, to)| (to - from).with_y(0.0).length() / step).collect();
        speeds.sort_by(f32::total_cmp);
        speeds.get(speeds.len() / 2).copied().filter(|speed| speed.is_finite() && *speed > 0.05 * height)
    }
}

//! What the eye and each shadow cascade see. Positions are relative to the eye.

use super::Camera;
use super::preset::Preset;
use super::sun::KeyLight;
use glam::{DMat3, DVec3, Mat4, Vec3, Vec3A, Vec4};

/// Mirrors `NEAR` in shaders/render/frame.wgsl.
const NEAR: f32 = 0.1;

/// A view and projection with reversed depth, where 1 is nearest, and the planes that cull for it.
pub struct Frustum {
    pub project: Mat4,
    /// The four sides, and the plane of depth 0. A point `p` is inside when `plane.dot(p.extend(1.0)) >= 0` for each.
    ///
    /// They are sums and differences of the matrix's rows (Gribb and Hartmann's method), since clip space is
    /// `-w <= x <= w`, `-w <= y <= w` and `0 <= z`. There is no near plane, so what lies between a cascade and its
    /// light is not culled.
    planes: [Vec4; 5],
    /// The width of a pixel in metres: at the eye, and its growth with each metre of distance.
    pixel: [f32; 2],
}

/// The picture's axes: right, top and forward.
pub fn axes(forward: DVec3, up: DVec3) -> [DVec3; 3] {
    let forward = forward.normalize_or(DVec3::NEG_Z);
    let level =
        [up, DVec3::NEG_Z, DVec3::Y].map(|up| forward.cross(up)).into_iter().find(|right| right.length() > 1e-6);
    let right = level.unwrap_or(DVec3::X).normalize();
    [right, right.cross(forward), forward]
}

/// From the middle of the picture to its right and top edges, one metre ahead.
pub fn half_extents(camera: &Camera, [width, height]: [u32; 2]) -> [f32; 2] {
    let top = (camera.field_of_view.to_radians() / 2.0).tan();
    [top * width as f32 / height as f32, top]
}

impl Frustum {
    fn new(rows: [Vec4; 4], pixel: [f32; 2]) -> Self {
        let [x, y, z, w] = rows;
        Self { project: Mat4::from_cols(x, y, z, w).transpose(), planes: [w + x, w - x, w + y, w - y, z], pixel }
    }

    /// A perspective with no far plane.
    pub fn of_eye(camera: &Camera, size: [u32; 2]) -> Self {
        let [right, top, forward] = axes(camera.forward, camera.up).map(|axis| axis.as_vec3().extend(0.0));
        let [across, high] = half_extents(camera, size);
        Self::new([right / across, top / high, Vec4::W * NEAR, forward], [0.0, 2.0 * high / size[1] as f32])
    }

    /// The cascades of a light, nearest first, for a view that reaches `distance` metres.
    ///
    /// A light that moves turns their grids of texels. Turned about the world's origin, a grid would race over far land,
    /// and every shadow's edge would boil. So it turns about a point near the eye, and only round the light's own pole.
    pub fn cascades(camera: &Camera, light: KeyLight, distance: f32, preset: &Preset) -> Vec<Self> {
        let axes = axes(-light.towards, light.pole.unwrap_or(DVec3::Z));
        let count = (1 + preset.cascades.partition_point(|&reach| reach < distance)).max(4).min(preset.cascades.len());
        let cascade = |(index, reach): (usize, &f32)| {
            // The radius is the same whichever way the eye turns, and the centre moves by whole texels: no shimmer.
            let whole_view = 2f32.powf((distance.max(8.0).log2() * 4.0).ceil() / 4.0);
            let radius = f64::from(reach.min(whole_view / 2.5f32.powi((count - 1 - index) as i32))) * 0.8;
            let texel = 2.0 * radius / f64::from(preset.shadow_size);
            let stride = radius / 4.0;
            let pivot = light.pole.map_or(DVec3::ZERO, |_| (camera.eye / stride).round() * stride);
            let eye = camera.eye - pivot;
            let centre = eye + camera.forward.normalize_or_zero() * radius * 0.7;
            // Mountains far towards the light still cast their shadows here.
            Self::orthographic(axes, centre, eye, [radius, 2.0 * radius + f64::from(whole_view)], texel)
        };
        preset.cascades[..count].iter().enumerate().map(cascade).collect()
    }

    /// A parallel view that reaches `radius` metres beside and beyond `centre`, which it rounds to whole texels, and is
    /// `depth` metres deep. `axes` are its right, top and forward.
    pub fn orthographic(axes: [DVec3; 3], centre: DVec3, eye: DVec3, [radius, depth]: [f64; 2], texel: f64) -> Self {
        let [right, top, forward] = axes;
        let inward = DMat3::from_cols(right, top, forward).transpose();
        let centre = (inward * centre / texel).round() * texel - inward * eye;
        let row = |axis: DVec3, offset: f64, scale: f64| (axis.extend(offset) / scale).as_vec4();
        let x = row(right, -centre.x, radius);
        let y = row(top, -centre.y, radius);
        Self::new([x, y, row(-forward, centre.z + radius, depth), Vec4::W], [texel as f32, 0.0])
    }

    /// Whether a box may reach into the frustum. It is culled if its farthest corner along some plane's normal is still
    /// outside that plane, so a few boxes near the frustum's edges pass that are not in it.
    pub fn intersects(&self, min: Vec3, max: Vec3) -> bool {
        self.planes.iter().all(|&plane| {
            let normal = Vec3A::from_vec4(plane);
            (normal * Vec3A::from(min)).max(normal * Vec3A::from(max)).element_sum() + plane.w >= 0.0
        })
    }

    /// The width of a pixel at a distance from the eye, in metres.
    pub fn pixel(&self, distance: f32) -> f32 {
        self.pixel[0] + self.pixel[1] * distance
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stream::Quality;

    #[test]
    fn culling_keeps_every_box_with_a_point_in_the_picture() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut point = move || Vec3::from_array([(); 3].map(|()| random.f32() * 200.0 - 100.0));
        let mut culled = 0;
        for _ in 0..2000 {
            let frustum = Frustum::of_eye(&Camera::new(DVec3::ZERO, point().as_dvec3(), DVec3::Y), [160, 90]);
            let min = point();
            let size = point().abs() / 5.0;
            if !frustum.intersects(min, min + size) {
                culled += 1;
                let clip = frustum.project * (min + size * point().abs() / 100.0).extend(1.0);
                assert!(clip.x.abs() > clip.w || clip.y.abs() > clip.w);
            }
        }
        assert!(culled > 1400, "{culled}");
    }

    #[test]
    fn shadow_texels_stay_put_as_the_eye_moves_far_from_the_origin() {
        let preset = Preset::of(Quality::Medium);
        let spot = DVec3::new(1e7 + 0.3, 20.0, -1e7);
        let place_in_texel = |step: f64| {
            let camera = Camera::new(spot + step * 0.37, DVec3::new(step.cos(), -0.2, step.sin()), DVec3::Y);
            let light = KeyLight { towards: DVec3::new(0.3, 0.8, 0.5), pole: None };
            let frustum = &Frustum::cascades(&camera, light, 2000.0, &preset)[0];
            frustum.project.transform_point3((spot - camera.eye).as_vec3()).truncate() * preset.shadow_size as f32 / 2.0
        };
        for step in 1..20 {
            let moved = place_in_texel(f64::from(step)) - place_in_texel(0.0);
            assert!((moved - moved.round()).length() < 0.01, "{moved}");
        }
    }

    #[test]
    fn a_moving_sun_slides_the_texels_at_the_eye_by_a_small_part_of_one_in_a_frame() {
        let preset = Preset::of(Quality::Medium);
        let camera = Camera::new(DVec3::new(12_900.3, 250.0, 11_500.7), DVec3::X, DVec3::Y);
        let mut world = crate::blueprint::WorldConfig::default();
        world.sky.day_length = Some(1200.0);
        let mut place_in_texel = |frame: u8| {
            world.sky.hour = 15.0 + 24.0 / 1200.0 * f32::from(frame) / 60.0;
            let frustum = &Frustum::cascades(&camera, KeyLight::of(&world), 2000.0, &preset)[0];
            frustum.project.transform_point3(Vec3::ZERO).truncate() * preset.shadow_size as f32 / 2.0
        };
        for frame in 0..100 {
            let moved = place_in_texel(frame + 1) - place_in_texel(frame);
            assert!((moved - moved.round()).length() < 0.03, "{moved}");
        }
    }

    #[test]
    fn looking_straight_down_puts_north_at_the_top() {
        assert_eq!(axes(DVec3::NEG_Y, DVec3::Y), [DVec3::X, DVec3::NEG_Z, DVec3::NEG_Y]);
    }
}

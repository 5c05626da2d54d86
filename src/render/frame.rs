//! A view as the shaders read it.

use super::frustum::{self, Frustum};
use super::lights::PointLight;
use super::preset::Preset;
use super::shelter::SKY_VIEWS;
use super::sun::{self, KeyLight};
use super::weather::{self, WIND, WeatherUniforms};
use super::{BrushShape, RenderView};
use crate::grid::Space;
use bytemuck::Zeroable;
use glam::{DVec3, IVec3, Mat4, Quat, Vec3, Vec4};

/// The share of the sky that clouds cover when it is overcast.
const OVERCAST_CLOUDS: f32 = 0.97;
/// The metres after which the clouds repeat: 32 cells of their widest noise. See shaders/render/clouds.wgsl.
const CLOUD_PERIOD: f64 = 32.0 * 8192.0;

/// Mirrors `FrameUniforms` in shaders/render/frame.wgsl, which says what each field is.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct FrameUniforms {
    eye_cell: IVec3,
    time: f32,
    eye_fraction: Vec3,
    edge: f32,
    eye_wrapped: Vec3,
    altitude: f32,
    forward: Vec3,
    haze: f32,
    right: Vec3,
    radius: f32,
    top: Vec3,
    atmosphere: f32,
    up: Vec3,
    lamp: f32,
    sun: Vec3,
    underground: f32,
    key: Vec3,
    light_count: u32,
    sky_color: Vec3,
    underwater: f32,
    water_color: Vec3,
    brush_shape: u32,
    brush_reach: Vec3,
    encode: f32,
    brush_at: Vec4,
    brush_rotation: Quat,
    extinction: f32,
    pixel: f32,
    cloud_threshold: f32,
    cloud_base: f32,
    cloud_offset: Vec3,
    cascade_count: i32,
    cascades: [Mat4; Preset::MOST_CASCADES],
    lights: [PointLight; 128],
    sky_views: [Mat4; SKY_VIEWS],
    sky_view_count: u32,
    padding: [u32; 3],
    to_stars: Quat,
    pub weather: WeatherUniforms,
}

impl FrameUniforms {
    /// `encode` says that the target stores what it is given, and so needs sRGB from the shader.
    pub fn new(view: &RenderView, size: [u32; 2], cascades: &[Frustum], lights: &[PointLight], encode: bool) -> Self {
        let RenderView { camera, world, .. } = view;
        let [right, top, forward] = frustum::axes(camera.forward, camera.up).map(|axis| axis.as_vec3());
        let [across, high] = frustum::half_extents(camera, size);
        let sea = f64::from(world.sea_level.unwrap_or(0.0));
        let clouds = world.sky.clouds;
        let clouds = clouds + (OVERCAST_CLOUDS - clouds).max(0.0) * weather::overcast(&weather::at_eye(view));
        let drift = WIND * view.wind_time;
        let mut frame = Self {
            eye_cell: camera.eye.floor().as_ivec3(),
            time: view.time.rem_euclid(4096.0) as f32,
            eye_fraction: (camera.eye - camera.eye.floor()).as_vec3(),
            edge: view.distance.max(1.0),
            eye_wrapped: (camera.eye - (camera.eye / 32768.0).round() * 32768.0).as_vec3(),
            altitude: (world.space.point(camera.eye).altitude - sea) as f32,
            forward,
            atmosphere: atmosphere(world.space).unwrap_or(0.0),
            haze: world.sky.fog,
            right: right * across,
            top: top * high,
            up: world.space.up(camera.eye).as_vec3(),
            lamp: f32::from(view.lamp),
            sun: sun::towards(world).as_vec3(),
            underground: f32::from(view.underground),
            key: KeyLight::of(world).towards.as_vec3(),
            light_count: lights.len() as u32,
            sky_color: linear(world.sky.color.0),
            underwater: f32::from(view.underwater.is_some()),
            water_color: view.underwater.map_or(Vec3::ZERO, |color| linear(color.0)),
            brush_reach: Vec3::ONE,
            encode: f32::from(encode),
            extinction: extinction(world.sky.fog, view.distance),
            pixel: 2.0 * high / size[1] as f32,
            cloud_threshold: cloud_threshold(clouds),
            cloud_base: (f64::from(world.sky.cloud_height) + sea - camera.eye.y) as f32,
            cloud_offset: (camera.eye.with_y(0.0) - drift).rem_euclid(DVec3::splat(CLOUD_PERIOD)).as_vec3(),
            cascade_count: cascades.len() as i32,
            to_stars: sun::to_stars(world).as_quat(),
            weather: WeatherUniforms::new(view),
            ..Self::zeroed()
        };
        if let Space::Globe { radius } = world.space {
            frame.radius = (radius + sea).max(1.0) as f32;
            frame.edge = world.space.sight(camera.eye, frame.edge.into()) as f32;
        }
        if let Some(brush) = view.brush {
            frame.brush_shape = match brush.shape {
                BrushShape::Sphere => 1,
                BrushShape::Box => 2,
                BrushShape::Cylinder => 3,
            };
            frame.brush_reach = brush.reach.max(Vec3::splat(0.01));
            frame.brush_at = (brush.at - camera.eye).as_vec3().extend(1.0);
            frame.brush_rotation = brush.rotation;
        }
        for (index, cascade) in cascades.iter().enumerate() {
            frame.cascades[index] = cascade.project;
        }
        frame.lights[..lights.len()].copy_from_slice(lights);
        frame
    }

    pub fn with_sky_views(mut self, frusta: &[Frustum]) -> Self {
        self.sky_views.iter_mut().zip(frusta).for_each(|(view, frustum)| *view = frustum.project);
        Self { sky_view_count: frusta.len() as u32, ..self }
    }
}

/// How many metres high a globe's air reaches: a fifth of a toy planet's radius, and about 100 km on the Earth.
pub fn atmosphere(space: Space) -> Option<f32> {
    let Space::Globe { radius } = space else { return None };
    Some((0.2 * radius * (radius / 400.0).powf(-0.26)) as f32)
}

/// The share of light that haze takes in each metre at sea level. A short view gets thicker haze, to soften its edge, and
/// real fog is the same in any view.
fn extinction(fog: f32, view: f32) -> f32 {
    const THICK: f32 = 4200.0;
    let clear = (2.1 * view).clamp(THICK, 19_000.0);
    let fogginess = ((fog - 1.0) / 3.0).clamp(0.0, 1.0);
    fog / (clear + (THICK - clear) * fogginess)
}

/// How many standard deviations over its mean the clouds' noise must be for them to cover a share of the sky. The noise
/// is about normal, and the logit over 1.7 is close to the normal distribution's quantile.
fn cloud_threshold(cover: f32) -> f32 {
    (((1.0 - cover) / cover).ln() / 1.7).clamp(-8.0, 8.0)
}

/// sRGB to linear light, as `decode_srgb` in the shaders has it.
pub fn linear(color: [u8; 3]) -> Vec3 {
    let color = Vec3::from(color.map(f32::from)) / 255.0;
    color * (color * (color * 0.305306 + 0.682171) + 0.012523)
}

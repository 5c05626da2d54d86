//! What each quality costs the renderer.

use crate::stream::Quality;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preset {
    /// MSAA samples for each pixel. With one, the last pass smooths edges instead.
    pub samples: u32,
    /// How far ahead each shadow cascade reaches, in metres, at most. There are no more than four.
    pub cascades: &'static [f32],
    /// Texels along a cascade's side.
    pub shadow_size: u32,
    /// Taps along each side of the shadow filter (PCF).
    pub shadow_taps: u32,
    /// Taps of screen-space ambient occlusion (SSAO). 0 turns it off.
    pub occlusion_taps: u32,
    /// Steps along a ray of screen-space reflection (SSR) in water. With none, it reflects only the sky.
    pub reflection_steps: u32,
    pub bloom: bool,
    pub clouds: bool,
    /// How many glowing places light their surroundings at once.
    pub lights: usize,
    /// How many pixels a simplified model may be off by.
    pub model_error: f32,
}

impl Preset {
    pub fn of(quality: Quality) -> Self {
        let medium = Self {
            samples: 4,
            cascades: &[32.0, 120.0, 520.0, f32::INFINITY],
            shadow_size: 2048,
            shadow_taps: 2,
            occlusion_taps: 10,
            reflection_steps: 20,
            bloom: true,
            clouds: true,
            lights: 64,
            model_error: 1.5,
        };
        match quality {
            Quality::Low => Self {
                samples: 1,
                cascades: &[40.0, 240.0],
                shadow_size: 1024,
                shadow_taps: 1,
                occlusion_taps: 0,
                reflection_steps: 0,
                bloom: false,
                clouds: false,
                lights: 12,
                model_error: 3.0,
            },
            Quality::Medium => medium,
            Quality::High => Self {
                cascades: &[40.0, 160.0, 700.0, f32::INFINITY],
                shadow_size: 4096,
                shadow_taps: 3,
                occlusion_taps: 20,
                reflection_steps: 40,
                lights: 128,
                model_error: 0.7,
                ..medium
            },
        }
    }

    /// The preset as the shaders read it.
    pub fn wgsl(&self) -> String {
        let Self { samples, shadow_taps, occlusion_taps, reflection_steps, bloom, clouds, .. } = self;
        let cascades = self.cascades.len();
        let depth = if *samples > 1 { "texture_depth_multisampled_2d" } else { "texture_depth_2d" };
        format!(
            "const SAMPLES = {samples}; const CASCADES = {cascades}; const SHADOW_TAPS = {shadow_taps};
             const OCCLUSION_TAPS = {occlusion_taps}; const REFLECTION_STEPS = {reflection_steps};
             const BLOOM = {bloom}; const CLOUDS = {clouds}; alias DepthBuffer = {depth};\n"
        )
    }
}

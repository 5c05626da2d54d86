//! What each quality costs the renderer.

use crate::stream::Quality;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preset {
    /// MSAA samples for each pixel. With one, the last pass smooths edges instead.
    pub samples: u32,
    /// How far ahead each shadow cascade reaches, in metres, at most. A short view takes only the first four.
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
    /// The most steps that a ray takes through the clouds. With none, there are none.
    pub cloud_steps: u32,
    /// How many glowing places light their surroundings at once.
    pub lights: usize,
    /// How many pixels a simplified model may be off by.
    pub model_error: f32,
    /// How many raindrops a downpour has round the eye, and how many flakes a blizzard.
    pub particles: u32,
}

impl Preset {
    pub const MOST_CASCADES: usize = 6;

    pub fn of(quality: Quality) -> Self {
        let medium = Self {
            samples: 4,
            cascades: &[32.0, 120.0, 520.0, 2200.0, 9000.0, f32::INFINITY],
            shadow_size: 2048,
            shadow_taps: 2,
            occlusion_taps: 10,
            reflection_steps: 20,
            bloom: true,
            cloud_steps: 40,
            lights: 64,
            model_error: 1.5,
            particles: 40_000,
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
                cloud_steps: 0,
                lights: 12,
                model_error: 3.0,
                particles: 16_000,
            },
            Quality::Medium => medium,
            Quality::High => Self {
                cascades: &[40.0, 160.0, 640.0, 2500.0, 9500.0, f32::INFINITY],
                shadow_size: 3072,
                shadow_taps: 3,
                occlusion_taps: 20,
                reflection_steps: 40,
                cloud_steps: 72,
                lights: 128,
                model_error: 0.7,
                ..medium
            },
        }
    }

    /// Texels along the side of each map of what [shelters](super::shelter) from the sky, and of the cover map.
    pub fn sky_map_size(&self) -> u32 {
        self.shadow_size / 2
    }

    /// The preset as the shaders read it.
    pub fn wgsl(&self) -> String {
        let Self { samples, shadow_taps, occlusion_taps, reflection_steps, bloom, cloud_steps, .. } = self;
        let depth = if *samples > 1 { "texture_depth_multisampled_2d" } else { "texture_depth_2d" };
        format!(
            "const SAMPLES = {samples}; const SHADOW_TAPS = {shadow_taps};
             const OCCLUSION_TAPS = {occlusion_taps}; const REFLECTION_STEPS = {reflection_steps};
             const BLOOM = {bloom}; const CLOUD_STEPS = {cloud_steps}; alias DepthBuffer = {depth};\n"
        )
    }
}

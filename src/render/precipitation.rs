//! Rain and snow: particles round the eye, and the depth map that keeps them out of doors.
//!
//! The particles have no buffers. Each has a fixed random place in a box that repeats through space, and all are moved on
//! by how far they have fallen. The *cover map* holds ground, water and objects as seen from straight overhead, and a
//! particle is drawn only above it. shaders/render/precipitation.wgsl draws them.

use super::RenderView;
use super::draws::{DrawList, OpaqueDraws};
use super::frustum::{self, Frustum};
use super::pieces::Pieces;
use super::preset::Preset;
use super::weather::{self, WIND, WeatherUniforms};
use crate::edit::upright;
use glam::DVec3;

/// The width of the map's texels, in metres. Mirrors `COVER_TEXEL` in shaders/render/weather.wgsl.
const TEXEL: f64 = 0.16;
/// The map stays where it is while the eye is in one cube this many metres wide.
const STRIDE: f64 = 8.0;
/// How many metres overhead a roof can be.
const HEADROOM: f64 = 8192.0;
/// Scattered things with a smaller radius than this, in metres, keep nothing dry.
const SMALLEST_COVER: f32 = 1.5;

/// The metres after which all particles repeat: 8 times the widest box, since their speeds are whole eighths.
const PERIOD: f64 = 8.0 * 64.0;
/// For rain and for snow, in metres a second: how fast it sinks, and how fast a gale carries it along.
const SPEEDS: [[f64; 2]; 2] = [[9.0, 6.5], [1.4, 5.0]];

#[derive(Default)]
pub struct Precipitation {
    /// The map's centre, and the renderer's revision.
    drawn: Option<(DVec3, u64)>,
    /// The last frame's time, and the wind's.
    times: [f64; 2],
    /// How far rain and snow have moved, within [`PERIOD`]. It is summed frame by frame, since on a globe the way down
    /// changes as the eye moves.
    fallen: [DVec3; 2],
}

/// What one frame draws of them.
#[derive(Default)]
pub struct PrecipitationDraws {
    /// How many raindrops, and how many snowflakes.
    pub counts: [u32; 2],
    /// If the map is out of date.
    pub cover: Option<CoverDraws>,
}

#[derive(Default)]
pub struct CoverDraws {
    /// An index into the frame's frusta.
    pub frustum: u32,
    /// Still water is among its ground.
    pub opaque: OpaqueDraws,
    pub flowing_water: DrawList,
}

impl Precipitation {
    /// While any falls, this adds the map's frustum to `frusta`, and fills in its part of `uniforms`.
    pub fn update(
        &mut self,
        (pieces, revision): (&Pieces, u64),
        view: &RenderView,
        preset: &Preset,
        frusta: &mut Vec<Frustum>,
        uniforms: &mut WeatherUniforms,
    ) -> PrecipitationDraws {
        let weather = weather::at_eye(view);
        if weather.rain <= 0.0 && weather.snow <= 0.0 {
            return PrecipitationDraws::default();
        }
        let eye = view.camera.eye;
        let axes = upright(view.world.space, eye).as_dmat3();
        let moved = |[sinking, carried]: [f64; 2], seconds: f64, wind_run: f64| {
            axes * (DVec3::NEG_Y * sinking * seconds + WIND.normalize() * carried * wind_run)
        };
        let [time, wind_time] = std::mem::replace(&mut self.times, [view.time, view.wind_time]);
        let seconds = view.time - time;
        let wind_run = weather::wind_run(seconds, view.wind_time - wind_time);
        for (fallen, speeds) in self.fallen.iter_mut().zip(SPEEDS) {
            *fallen = (*fallen + moved(speeds, seconds, wind_run)).rem_euclid(DVec3::splat(PERIOD));
        }
        [uniforms.rain_fallen, uniforms.snow_fallen] = self.fallen.map(|fallen| fallen.as_vec3());
        [uniforms.rain_velocity, uniforms.snow_velocity] =
            SPEEDS.map(|speeds| moved(speeds, 1.0, weather.wind.into()).as_vec3());

        let centre = (eye / STRIDE).round() * STRIDE;
        let overhead = upright(view.world.space, centre).as_dmat3();
        let radius = f64::from(preset.sky_map_size()) * TEXEL / 2.0;
        let downwards = frustum::axes(-overhead.y_axis, overhead.z_axis);
        let frustum = Frustum::orthographic(downwards, centre, eye, [radius, HEADROOM], TEXEL);
        uniforms.cover = frustum.project;
        let is_stale = self.drawn.replace((centre, revision)) != Some((centre, revision));
        let cover = is_stale.then(|| CoverDraws { frustum: frusta.len() as u32, ..covering(pieces, &frustum, eye) });
        frusta.push(frustum);
        let most = if view.underwater.is_some() { 0.0 } else { preset.particles as f32 };
        PrecipitationDraws { counts: [weather.rain, weather.snow].map(|amount| (amount * most) as u32), cover }
    }
}

/// Objects are in full detail: a simpler roof could have holes.
fn covering(pieces: &Pieces, frustum: &Frustum, eye: DVec3) -> CoverDraws {
    let mut draws = CoverDraws::default();
    for piece in pieces.residents.values() {
        let origin = (piece.origin - eye).as_vec3();
        if !frustum.intersects(piece.bounds.min + origin, piece.bounds.max + origin) {
            continue;
        }
        draws.opaque.ground.push(piece.ground, piece.instance);
        draws.opaque.ground.push(piece.water, piece.instance);
        draws.flowing_water.push(piece.flowing_water, piece.instance);
        for batch in piece.batches.iter().filter(|batch| batch.shelters || batch.radius >= SMALLEST_COVER) {
            if frustum.intersects(batch.bounds.min + origin, batch.bounds.max + origin)
                && let Some(lod) = pieces.models.lod(batch.model, 0.0)
            {
                draws.opaque.objects.push(lod, batch.instances);
            }
        }
    }
    draws
}

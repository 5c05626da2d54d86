//! Coarse rasters of the land and its water.

use crate::blueprint::Blueprint;
use crate::field::{Coarsening, Tape};
use crate::grid::Space;
use glam::{DVec2, DVec3, IVec2};

/// The samples along a side of the survey, and their [level](Coarsening::level): they are 128 m apart.
pub const SIDE: i32 = 128;
const LEVEL: u8 = 7;

/// The search for land samples squares with this many samples to a side, 512 m apart, in this many rings round the
/// origin's. That reaches 40 km.
const SQUARE: i32 = 16;
const SEARCH_LEVEL: u8 = 9;
const RINGS: i32 = 5;

/// Land whose heights span this many metres is as good as any.
const AMPLE_RELIEF: f32 = 400.0;

/// The top of the ground or the water in one column.
#[derive(Clone, Copy)]
pub struct Top {
    pub altitude: f32,
    pub is_water: bool,
}

/// A square raster of tops. Its places count in samples, east and south.
pub struct Survey {
    pub space: Space,
    centre: DVec3,
    side: i32,
    /// The metres between samples.
    pub pitch: f64,
    pub tops: Vec<Top>,
}

impl Survey {
    pub fn middle(&self) -> DVec2 {
        DVec2::splat(f64::from(self.side / 2))
    }

    /// On a globe this is the azimuthal equidistant projection round the middle.
    pub fn foot(&self, place: DVec2) -> DVec3 {
        offset(self.space, self.centre, (place - self.middle()) * self.pitch)
    }

    /// A sample, which must be in the raster.
    pub fn top(&self, sample: IVec2) -> Top {
        self.tops[(sample.y * self.side + sample.x) as usize]
    }

    /// The top between samples, or nothing outside the raster.
    pub fn interpolate(&self, place: DVec2) -> Option<Top> {
        if place.min_element() < 0.0 || place.max_element() >= f64::from(self.side - 1) {
            return None;
        }
        let cell = place.as_ivec2();
        let within = (place - cell.as_dvec2()).as_vec2();
        let [near, far] = [cell, cell + IVec2::Y]
            .map(|first| self.top(first).altitude * (1.0 - within.x) + self.top(first + IVec2::X).altitude * within.x);
        Some(Top { altitude: near * (1.0 - within.y) + far * within.y, ..self.top((place + 0.5).as_ivec2()) })
    }

    /// The altitudes of the dry samples, rising.
    pub fn land(&self) -> Vec<f32> {
        let mut land: Vec<_> = self.tops.iter().filter(|top| !top.is_water).map(|top| top.altitude).collect();
        land.sort_by(f32::total_cmp);
        land
    }
}

/// The foot that lies so many metres east and south of another.
fn offset(space: Space, from: DVec3, metres: DVec2) -> DVec3 {
    let east = crate::grid::east(space.up(from));
    let way = east * metres.x + east.cross(space.up(from)) * metres.y;
    space.along(from, way.normalize_or(east), metres.length())
}

pub struct Surveyor<'a> {
    blueprint: &'a Blueprint,
    /// The ground, then the level and the extent of each water that lies on it.
    tape: Tape,
}

impl<'a> Surveyor<'a> {
    pub fn new(blueprint: &'a Blueprint) -> Self {
        let waters = blueprint.waters.iter().filter(|water| !water.floods);
        let fields: Vec<_> =
            [blueprint.ground].into_iter().chain(waters.flat_map(|it| [it.level, it.extent])).collect();
        Self { blueprint, tape: Tape::new(&blueprint.graph, &fields) }
    }

    /// The middle of a square near the origin that is mostly land, with hills if any has them.
    ///
    /// The search ends with the first ring that has land, or with the first beyond the origin's own square if that is dull.
    pub fn find_land(&self) -> DVec3 {
        let space = self.blueprint.world.space;
        let origin = space.locate([0.0; 2]).foot;
        let (pitch, tape) = self.coarse(SEARCH_LEVEL, SQUARE * 2);
        let mut best = origin;
        let mut best_score = 0.0;
        let mut has_land = false;
        for ring in 0..=RINGS {
            let squares = (-ring..=ring).flat_map(|south| (-ring..=ring).map(move |east| IVec2::new(east, south)));
            for square in squares.filter(|square| square.abs().max_element() == ring) {
                let centre = offset(space, origin, (square * SQUARE).as_dvec2() * pitch);
                let land = self.raster(&tape, centre, SQUARE, pitch).land();
                let (Some(lowest), Some(highest)) = (land.first(), land.last()) else { continue };
                // A coast is as good as land alone.
                let dryness = (2.0 * land.len() as f32 / (SQUARE * SQUARE) as f32).min(1.0);
                let score = dryness * ((highest - lowest) / AMPLE_RELIEF).clamp(0.1, 1.0);
                has_land |= dryness == 1.0;
                if score > best_score {
                    best = centre;
                    best_score = score;
                }
                if score == 1.0 {
                    return best;
                }
            }
            if has_land && ring > 0 {
                break;
            }
        }
        best
    }

    /// The land within 8 km of a foot.
    pub fn survey(&self, centre: DVec3) -> Survey {
        let (pitch, tape) = self.coarse(LEVEL, SIDE);
        self.raster(&tape, centre, SIDE, pitch)
    }

    /// The pitch of a level and the tape for it. On a small globe it is finer, so that `samples` span only its diameter.
    fn coarse(&self, level: u8, samples: i32) -> (f64, Tape) {
        let widest = 2.0 * self.blueprint.world.space.curvature_radius() / f64::from(samples);
        let pitch = f64::from(1u32 << level).min(widest);
        (pitch, Coarsening::new((pitch as u32).max(1).ilog2() as u8).tape(self.tape.clone()))
    }

    fn raster(&self, tape: &Tape, centre: DVec3, side: i32, pitch: f64) -> Survey {
        let world = &self.blueprint.world;
        let mut survey = Survey { space: world.space, centre, side, pitch, tops: Vec::new() };
        let point = |index| world.space.point(survey.foot(IVec2::new(index % side, index / side).as_dvec2()));
        let rows = tape.sample(&(0..side * side).map(point).collect::<Vec<_>>());
        let top = |index: usize| {
            let ground = rows[0][index].clamp(world.altitude[0], world.altitude[1]);
            let levels = rows[1..].chunks(2).filter(|water| water[1][index] > 0.0).map(|water| water[0][index]);
            let altitude = levels.fold(ground, f32::max);
            Top { altitude, is_water: altitude > ground }
        };
        survey.tops = (0..rows[0].len()).map(top).collect();
        survey
    }
}

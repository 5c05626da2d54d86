//! Ranks the places of a survey by what can be seen from them.
//!
//! Each ray walks outward and keeps its horizon, the steepest sight line so far. What rises above that is seen.

use super::survey::{SIDE, Survey};
use crate::cancel;
use glam::{DVec2, DVec3, IVec2};

/// The rays round a place, and how many of them make up a view, which thus spans 70°.
const RAYS: usize = 36;
const SECTOR: usize = 7;

/// A ray's steps. The first is one sample long, and each ends this many times as far out, the last at 64 samples.
const STEPS: usize = 31;
const GROWTH: f64 = 1.1487;

/// The steps that are the foreground, out to 1 km.
const NEAR_STEPS: usize = 16;

/// One place is tried in each block with this many samples to a side, except for so many blocks along the edges.
const BLOCK: i32 = 4;
const MARGIN: i32 = 4;

/// The share of its score that a place loses for each sample from the middle, which decides between equal views.
const REMOTENESS: f64 = 0.0005;

/// The metres that a good place stands over its foreground.
const STANCE: [f64; 2] = [40.0, 400.0];

/// The eye's metres over the survey. They are more than a body's, since a visit looks for the very edge of a brow.
const EYE: f64 = 6.0;

/// A place and a heading with a view.
#[derive(Clone, Copy, Debug)]
pub struct Vantage {
    pub foot: DVec3,
    /// In degrees.
    pub yaw: f64,
    /// More than 0.
    pub score: f64,
}

/// What one ray sees.
#[derive(Clone, Copy, Default)]
struct Sight {
    /// The shares of its steps at which it sees land, and water.
    land: f64,
    water: f64,
    /// The horizon's rise over run.
    horizon: f64,
    /// Whether the horizon is beyond the foreground.
    is_deep: bool,
    /// The metres from the feet down to the lowest of the foreground.
    drop: f64,
}

pub struct Viewshed<'a> {
    survey: &'a Survey,
    /// The only heading to consider, if the world gives one.
    facing: Option<f64>,
    ways: [DVec2; RAYS],
}

impl<'a> Viewshed<'a> {
    pub fn new(survey: &'a Survey, facing: Option<f64>) -> Self {
        let ways = std::array::from_fn(|ray| {
            let (west, north) = libm::sincos(std::f64::consts::TAU * ray as f64 / RAYS as f64);
            -DVec2::new(west, north)
        });
        Self { survey, facing, ways }
    }

    /// The best few, best first. None is in the highest third of the land, which would leave nothing to look up to.
    pub fn vantages(&self, most: usize) -> Vec<Vantage> {
        let land = self.survey.land();
        let Some(&ceiling) = land.get(land.len() * 2 / 3) else { return Vec::new() };
        let span = MARGIN..SIDE / BLOCK - MARGIN;
        let blocks = span.clone().flat_map(|south| span.clone().map(move |east| IVec2::new(east, south)));
        let brows = blocks.filter_map(|block| self.brow(block, ceiling));
        let vantage = |brow: IVec2| {
            let vantage = self.vantage(brow.as_dvec2(), self.survey.top(brow).altitude.into())?;
            let remoteness = REMOTENESS * brow.as_dvec2().distance(self.survey.middle());
            Some(Vantage { score: vantage.score * (1.0 - remoteness), ..vantage })
        };
        let mut vantages: Vec<_> = brows.filter_map(vantage).collect();
        vantages.sort_by(|a, b| b.score.total_cmp(&a.score));
        vantages.truncate(most);
        vantages
    }

    /// The dry sample of a block, no higher than `ceiling`, that is most like a shoulder: convex, and not steep.
    fn brow(&self, block: IVec2, ceiling: f32) -> Option<IVec2> {
        let merit = |sample: IVec2| {
            let [east, west, south, north] =
                [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|way| self.survey.top(sample + way).altitude);
            let convexity = 4.0 * self.survey.top(sample).altitude - east - west - south - north;
            convexity - 0.5 * ((east - west).abs() + (south - north).abs())
        };
        let samples = (0..BLOCK * BLOCK).rev().map(|index| block * BLOCK + IVec2::new(index % BLOCK, index / BLOCK));
        let fits = |&sample: &IVec2| !self.survey.top(sample).is_water && self.survey.top(sample).altitude <= ceiling;
        samples.filter(fits).max_by(|&a, &b| merit(a).total_cmp(&merit(b)))
    }

    /// The best view for feet at a place and an altitude.
    pub fn vantage(&self, place: DVec2, altitude: f64) -> Option<Vantage> {
        cancel::check();
        let space = self.survey.space;
        let foot = self.survey.foot(place);
        let sights = self.ways.map(|way| self.sight(place, altitude, way));
        let sector =
            |middle: usize| score(std::array::from_fn(|ray| sights[(middle + RAYS + ray - SECTOR / 2) % RAYS]));
        // On a globe the raster's north is true only in its middle.
        let heading = |ray: usize| (self.survey.foot(place + self.ways[ray] * 0.1) - foot).normalize_or_zero();
        let wanted = self.facing.map(|yaw| space.heading(foot, yaw));
        let merit = |ray: usize| wanted.map_or_else(|| sector(ray), |wanted| heading(ray).dot(wanted));
        let (ray, _) = (0..RAYS).rev().map(|ray| (ray, merit(ray))).max_by(|a, b| a.1.total_cmp(&b.1))?;
        let [north, west] = [0.0, 90.0].map(|yaw| heading(ray).dot(space.heading(foot, yaw)));
        let yaw = self.facing.unwrap_or_else(|| libm::atan2(west, north).to_degrees().round());
        Some(Vantage { foot, yaw, score: sector(ray) })
    }

    fn sight(&self, from: DVec2, altitude: f64, way: DVec2) -> Sight {
        let radius = self.survey.space.curvature_radius();
        let mut sight = Sight { horizon: f64::MIN, ..Sight::default() };
        let mut reach = 1.0;
        for step in 0..STEPS {
            let Some(top) = self.survey.interpolate(from + way * reach) else { break };
            let metres = reach * self.survey.pitch;
            let rise = f64::from(top.altitude) - altitude;
            // A globe falls away from the level by d² / 2r.
            let slope = (rise - EYE) / metres - metres / (2.0 * radius);
            if slope > sight.horizon {
                *(if top.is_water { &mut sight.water } else { &mut sight.land }) += 1.0 / STEPS as f64;
                sight.horizon = slope;
                sight.is_deep = step >= NEAR_STEPS;
            }
            if step < NEAR_STEPS {
                sight.drop = sight.drop.max(-rise);
            }
            reach *= GROWTH;
        }
        sight
    }
}

/// How good a view is: much land, some water, and a high, uneven skyline far off, all from above the foreground.
fn score(sights: [Sight; SECTOR]) -> f64 {
    let mean = |of: &dyn Fn(&Sight) -> f64| sights.iter().map(of).sum::<f64>() / SECTOR as f64;
    // The skyline is best from 7° to 16° up. Higher, it is a wall that fills the picture.
    let loftiness = |sight: &Sight| (sight.horizon / 0.12).min((0.55 - sight.horizon) / 0.26).clamp(0.0, 1.0);
    let skyline = mean(&|sight| if sight.is_deep { loftiness(sight) } else { 0.0 });
    let notches = sights.windows(2).filter(|pair| pair[0].is_deep && pair[1].is_deep);
    let unevenness = notches.map(|pair| (pair[0].horizon - pair[1].horizon).abs()).sum::<f64>() / 0.15;
    let water = mean(&|sight| sight.water) / 0.12;
    let scenery = mean(&|sight| sight.land) + skyline + 0.3 * unevenness.min(1.0) + 0.6 * water.min(1.0);

    let drop = mean(&|sight| sight.drop);
    let stance = (drop / STANCE[0]).min(STANCE[1] / drop.max(1.0)).clamp(0.25, 1.0);
    let depth = mean(&|sight| if sight.is_deep { 1.0 } else { 0.2 });
    (0.01 + scenery) * stance * depth
}

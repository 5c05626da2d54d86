//! Why a rule takes a place or passes it over.

use super::filters::Filters;
use crate::blueprint::{Avoid, Blueprint, MaterialId, Scatter};
use crate::field::Interval;
use crate::grid::{Point, PoissonPoint};
use crate::terrain::{Hit, Scatterer};

/// A place counts as on a row within this many metres of it.
const ROW_TOLERANCE: f32 = 1.0;

/// The filter that a place fails, with what it found there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    /// The sites' own `where` drops it.
    NoSite,
    /// It is off the rows of `along`, at this many metres beyond the edge of that line.
    OffRow(f32),
    Share(f32),
    Biome(Option<usize>),
    /// An index into the rule's `avoid`.
    Avoids(usize),
    /// No ground there faces the way that `surface` asks, at an altitude that the rule allows.
    NoGround,
    Altitude(f32),
    Slope(f32),
    Material(MaterialId),
    /// The depth of the water, or 0.
    Water(f32),
}

/// What one rule makes of a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// See [`Blueprint::rules`].
    pub rule: usize,
    /// None if only chance and the spacing decide whether an object stands there.
    pub refusal: Option<Refusal>,
}

impl Refusal {
    #[inline]
    pub(super) fn of_level(rule: &Scatter, altitude: f32, water: f32) -> Option<Self> {
        if rule.altitude.is_some_and(|range| !range.contains(altitude)) {
            Some(Self::Altitude(altitude))
        } else {
            rule.water.map_or(water > 0.0, |range| !range.contains(water)).then_some(Self::Water(water))
        }
    }

    #[inline]
    pub(super) fn of_ground(rule: &Scatter, hit: &Hit) -> Option<Self> {
        if rule.slope.is_some_and(|range| !range.contains(hit.slope)) {
            Some(Self::Slope(hit.slope))
        } else if !rule.biomes.is_empty() && hit.biome.is_none_or(|biome| !rule.biomes.contains(&biome)) {
            Some(Self::Biome(hit.biome))
        } else if !rule.on.is_empty() && !rule.on.contains(&hit.material) {
            Some(Self::Material(hit.material))
        } else {
            None
        }
    }
}

impl Verdict {
    /// The reason in words, naming the key that decides it.
    pub fn explain(&self, blueprint: &Blueprint) -> String {
        let rule = blueprint.rule(self.rule);
        let outside = |key: &str, range: Option<Interval>| match range {
            Some(Interval { low, high }) => format!("outside `{key}` ({low} to {high})"),
            None => format!("and the rule has no `{key}`"),
        };
        let Some(refusal) = self.refusal else { return "the place suits it; chance and `spacing` decide".into() };
        match refusal {
            Refusal::NoSite => "the `where` of its sites is under 0.5".into(),
            Refusal::OffRow(metres) => {
                let (name, offset) = rule.lining.as_ref().map_or(("", 0.0), |lining| (&*lining.name, lining.offset));
                let side = if metres < 0.0 {
                    "on it"
                } else if metres < offset {
                    "nearer"
                } else {
                    "farther"
                };
                format!("it stands `along` {name}, {offset} m from its edge, and this place is {side}")
            }
            Refusal::Share(share) => format!("`where` is {share:.2}"),
            Refusal::Biome(Some(biome)) => {
                format!("the biome is {}, which is not in `biome`", blueprint.biomes[biome].name)
            }
            Refusal::Biome(None) => "no biome lies here, and it has `biome`".into(),
            Refusal::Avoids(index) => match &rule.avoid[index] {
                Avoid::Ring { name, metres, .. } => format!("it avoids {name} by {metres} m"),
                Avoid::Scatter { rule, metres } => {
                    format!("it avoids {} by {metres} m", blueprint.scatters[*rule].name)
                }
            },
            Refusal::NoGround => "no ground here meets its `surface` and `altitude`".into(),
            Refusal::Altitude(metres) => {
                format!("the altitude is {metres:.1} m, {}", outside("altitude", rule.altitude))
            }
            Refusal::Slope(degrees) => format!("the slope is {degrees:.0}°, {}", outside("slope", rule.slope)),
            Refusal::Material(MaterialId(id)) => {
                let name = blueprint.materials.get(usize::from(id)).map_or("missing", |material| &material.name);
                format!("the ground is {name}, which is not in `on`")
            }
            Refusal::Water(metres) => format!("the water is {metres:.1} m deep, {}", outside("water", rule.water)),
        }
    }
}

impl Scatterer<'_> {
    /// What each scatter rule makes of the unedited ground over and under a point.
    pub fn verdicts(&self, point: Point) -> Vec<Verdict> {
        let verdict =
            |rule| Verdict { rule, refusal: self.off_row(rule, point).or_else(|| self.refusal(rule, &[point])) };
        self.terrain.blueprint().scattering_rules().map(verdict).collect()
    }

    fn off_row(&self, rule: usize, point: Point) -> Option<Refusal> {
        let rule = self.rule(rule);
        let offset = rule.spec.lining.as_ref()?.offset;
        let metres = rule.tapes(self.terrain.blueprint()).lined.as_ref()?.sample_at(point)[0];
        ((metres - offset).abs() > ROW_TOLERANCE).then_some(Refusal::OffRow(metres))
    }

    /// None if a rule could stand at any of the points, were its rows to pass there. Otherwise, the filter that stopped those that got furthest.
    pub fn refusal(&self, rule: usize, points: &[Point]) -> Option<Refusal> {
        let rule = self.rule(rule);
        let candidates = points.iter().zip(0..).map(|(point, hash)| PoissonPoint { foot: point.foot, hash }).collect();
        let mut filters =
            Filters { terrain: self.terrain, tile: None, rule, scale: rule.full_scale(), is_lucky: true, last: None };
        let landings = filters.run(candidates);
        filters.last.filter(|_| landings.is_empty())
    }
}

//! `loam.scatter`: rules that place models on the ground. `terrain::scatter` carries them out.

use super::lining::{LINES, Lining};
use super::sites::SitesKeys;
use super::{Constructor, KindInfo, Returns};
use crate::blueprint::lower::{Attempt, Confinement, Goal, GroundAt, Lowering};
use crate::blueprint::registry::{FieldArg, Id, OrderKeys, Reference};
use crate::blueprint::schema::{Choice, Constraint, Keys, keys};
use crate::blueprint::{Kind, MaterialId, Model, ModelId};
use crate::field::{Field, Interval};
use crate::grid::PoissonDisk;
use crate::region::Sites;
use crate::region::places::EarthworkFields;
use crate::source::{Place, Report};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Placing an object first places those that it avoids, so this bounds the depth of that recursion.
const LONGEST_AVOID_CHAIN: usize = 16;
/// How far a rule can keep from another's objects, in multiples of that one's spacing.
const MAX_AVOID_SPACINGS: f64 = 64.0;

pub const KIND: KindInfo = KindInfo {
    most: Some(1024),
    outline_title: Some("Scatter"),
    constructor: Some(Constructor {
        build: |values, _| Ok(Box::new((ScatterKeys::take(values), FilterKeys::take(values)))),
        returns: Returns::Name,
        ..Constructor::new::<ScatterKeys>("Models and scatter", "Places models on the ground.")
    }),
    ..KindInfo::new("scatter")
};

keys! {
    /// Scatter and creatures share these keys.
    pub struct FilterKeys as "loam.Filters" extends OrderKeys {
        /// Instead of `spacing`: one on each site.
        sites: Option<Reference> = name(Kind::Sites).optional(),
        /// A mask: the share of places taken. Noise here makes patches. By default all are taken.
        mask as "where": Option<FieldArg> = field().optional(),
        /// The materials that it may stand on.
        on: Vec<Reference> = names(Kind::Material).or_empty(),
        /// Of the ground: 0 is a floor, 90 a wall and 180 a ceiling.
        slope: Option<Interval> = range().optional(),
        /// Of the ground, in metres.
        altitude: Option<Interval> = range().optional(),
        /// It stands where one of these is the heaviest.
        biomes as "biome": Vec<Reference> = names(Kind::Biome).or_empty(),
        /// The side of the ground that it stands on. All but `"top"` are also found in caves.
        surface: Facing = choice().default("top"),
        /// The depth of water that it stands in. By default only dry ground.
        water: Option<Interval> = range().optional(),
        /// Metres to keep from the edge of a path, river or road, or from the objects of an earlier scatter. Paths and
        /// roads are avoided unless listed.
        avoid: Vec<(Reference, f32)> = numbers_by_name(64, 0.0..=100_000.0).metres().or_empty(),
        /// Scale factors.
        size: [f32; 2] = number_or_range(0.001..=1000.0).default(1.0),
        /// The draw distance. By default it follows from the model's size.
        view: Option<f32> = number(1.0..=1e6).metres().optional(),
    }
}

keys! {
    struct ScatterKeys as "loam.ScatterSpec" extends FilterKeys {
        /// A model, or a list to pick from.
        models as "model": Vec<Reference> = names(Kind::Model),
        /// No two stand closer, seen from above.
        spacing: f64 = number(0.1..=1e6).metres().default(8.0),
        /// A path, river or road to line on both sides. Objects stand in even rows, about `spacing` apart, with their -z
        /// towards it.
        along: Option<Reference> = name(Kind::Path).optional(),
        /// How far beyond the edge of `along` the rows stand.
        offset: f32 = number(0.0..=32.0).metres().default(1.0),
        /// Anticlockwise from above. With `along` it is added to the turn that faces the line. By default any turn, or with
        /// `along` none.
        yaw: Option<[f32; 2]> = number_or_range(-360.0..=360.0).degrees().optional(),
        /// 0 is upright, and 1 along the ground's normal.
        align: f32 = number(0.0..=1.0).default(0.0),
        /// Metres into the ground.
        sink: f32 = number(-1000.0..=1000.0).metres().default(0.0),
        /// How much wind moves it: 1 for grass.
        sway: f32 = amount(0.0..=10.0).default(0.0),
        /// Whether it blocks the player.
        solid: bool = boolean().default(false),
    }
    constraints [
        Constraint::AtMostOne(&["spacing", "sites"]),
        Constraint::AtMostOne(&["along", "sites"]),
        Constraint::OnlyWith { key: "offset", others: &["along"], hint: None },
    ];
}

/// A `loam.scatter`, with its names resolved.
#[derive(Clone, Debug)]
pub struct Scatter {
    /// The full name, `mod:name`.
    pub name: Arc<str>,
    pub place: Option<Place>,
    /// At least one.
    pub models: Vec<ModelId>,
    pub distribution: Distribution,
    /// With this, the candidates stand in rows, and the distribution gives only their spacing.
    pub lining: Option<Lining>,
    /// The key `where`: the share of places taken.
    pub share: Option<Field>,
    /// The materials that it may stand on; any, if empty.
    pub on: Vec<MaterialId>,
    pub slope: Option<Interval>,
    pub altitude: Option<Interval>,
    /// Indices into the blueprint's biomes; anywhere, if empty.
    pub biomes: Vec<usize>,
    pub surface: Facing,
    /// The depth of water that it may stand in; only dry ground, if none.
    pub water: Option<Interval>,
    /// Each path is here too, with 0 metres unless the rule names it.
    pub avoid: Vec<Avoid>,
    /// The least and greatest scale factor, above 0.
    pub size: [f32; 2],
    /// The least and greatest turn, in degrees.
    pub yaw: [f32; 2],
    /// From 0, upright, to 1, along the ground's normal.
    pub align: f32,
    /// Metres into the ground.
    pub sink: f32,
    /// How much wind moves it: 1 for grass.
    pub sway: f32,
    pub solid: bool,
    /// The draw distance in metres; by default it follows from the models' size.
    pub view: Option<f32>,
}

/// The candidate points that a rule chooses from.
#[derive(Clone, Copy, Debug)]
pub enum Distribution {
    /// Poisson-disk points of the rule's own, at least this many metres apart.
    Spacing(f64),
    /// The places of a `loam.sites`: those candidates at which `mask`, a surface field, is at least 0.5.
    Sites { disk: PoissonDisk, mask: Option<Field> },
}

/// The key `surface`: the side of the ground that objects hold on to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Facing {
    /// The topmost ground.
    Top,
    /// Slopes up to 45°, in caves too.
    Floors,
    Walls,
    /// Slopes from 135°. Objects hang upside down.
    Ceilings,
}

/// Something that a rule's objects keep away from, seen from above.
#[derive(Clone, Debug)]
pub enum Avoid {
    /// A river or path. `edge` is the distance to its centre line less half its width.
    Ring { name: Arc<str>, edge: Field, metres: f32 },
    /// The objects of an earlier rule, by its index in the blueprint.
    Scatter { rule: usize, metres: f32 },
}

impl Choice for Facing {
    fn choices() -> Vec<(&'static str, Self)> {
        vec![("top", Self::Top), ("floors", Self::Floors), ("walls", Self::Walls), ("ceilings", Self::Ceilings)]
    }
}

impl Lowering<'_> {
    pub fn scatters(&mut self, models: &[Arc<Model>]) -> Result<Vec<Scatter>, Report> {
        let mut rules = Vec::new();
        for id in self.active(Kind::Scatter) {
            let (keys, filters) = self.registry[id].spec::<(ScatterKeys, FilterKeys)>();
            let rule = self.filtered_rule(id, &keys.models, keys.spacing, filters)?;
            let lining =
                keys.along.as_ref().map(|along| self.lining(along, keys.offset, keys.spacing, filters.surface));
            rules.push(Scatter {
                lining: lining.transpose()?,
                avoid: self.avoided(id, filters, keys.along.as_ref(), &rules, berth(&rule, models))?,
                yaw: keys.yaw.unwrap_or([0.0, if keys.along.is_some() { 0.0 } else { 360.0 }]),
                align: keys.align,
                sink: keys.sink,
                sway: keys.sway,
                solid: keys.solid,
                ..rule
            });
        }
        Ok(rules)
    }

    /// A rule with what scatter and creatures share, but for its `avoid`, which needs the rules before it.
    pub(super) fn filtered_rule(
        &mut self,
        id: Id,
        models: &[Reference],
        spacing: f64,
        keys: &FilterKeys,
    ) -> Result<Scatter, Report> {
        let declaration = &self.registry[id];
        let attempt = |this: &mut Self| {
            let model = |model| Ok(ModelId(this.position(Kind::Model, model)? as u32));
            Ok(Scatter {
                name: declaration.name.as_str().into(),
                place: Some(declaration.place.clone()),
                models: models.iter().map(model).collect::<Result<_, Report>>()?,
                distribution: this.distribution(spacing, keys)?,
                lining: None,
                share: this.optional(&keys.mask, GroundAt::FINAL)?,
                on: keys.on.iter().map(|material| this.material(material)).collect::<Result<_, _>>()?,
                slope: keys.slope,
                altitude: keys.altitude,
                biomes: this.listed_biomes(Confinement { mask: &keys.mask, biomes: &keys.biomes })?,
                surface: keys.surface,
                water: keys.water,
                avoid: Vec::new(),
                size: keys.size,
                yaw: [0.0, 360.0],
                align: 0.0,
                sink: 0.0,
                sway: 0.0,
                solid: false,
                view: keys.view,
            })
        };
        self.solve(attempt).map_err(|report| report.or_at(&declaration.place))
    }

    fn distribution(&mut self, spacing: f64, keys: &FilterKeys) -> Attempt<Distribution> {
        let Some(sites) = &keys.sites else { return Ok(Distribution::Spacing(spacing)) };
        let id = self.registry.resolve(&[Kind::Sites], sites)?;
        self.get(Goal::Definition(id))?;
        let mask = self.optional(&self.registry[id].spec::<SitesKeys>().mask, GroundAt::FINAL)?;
        Ok(Distribution::Sites { disk: self.output::<Sites>(id).disk, mask })
    }

    /// What a rule keeps away from: whatever it lists, at 0 m each path and road that it does not list, and pads and
    /// streets by its `berth`.
    pub(super) fn avoided(
        &mut self,
        id: Id,
        keys: &FilterKeys,
        along: Option<&Reference>,
        earlier: &[Scatter],
        berth: f32,
    ) -> Result<Vec<Avoid>, Report> {
        self.charge_to(&self.registry[id].place);
        let mut rings: Vec<_> = self.active(Kind::Path).into_iter().map(|path| (path, 0.0)).collect();
        // Rows keep off their own line already, and at an offset of 0 rounding would drop half of each.
        if let Some(along) = along {
            let line = self.registry.resolve(LINES, along)?;
            rings.retain(|&(ring, _)| ring != line);
        }
        let mut avoid = Vec::new();
        for (reference, metres) in &keys.avoid {
            let other = self.registry.resolve(&[LINES, &[Kind::Scatter]].concat(), reference)?;
            if self.registry[other].kind != Kind::Scatter {
                rings.retain(|&(ring, _)| ring != other);
                rings.push((other, *metres));
            } else if !self.is_muted(other) {
                avoid.push(avoid_rule(&self.registry[other].name, *metres, reference, earlier)?);
            }
        }
        let roads = self.built.roads.iter().map(|road| road.name.clone()).zip(self.works.tracks.iter().copied());
        let pads = |EarthworkFields { edge, .. }| Avoid::Ring { name: "pads and streets".into(), edge, metres: berth };
        avoid.extend(self.works.earthworks.map(pads));
        let is_listed = |name: &str| rings.iter().any(|&(ring, _)| self.registry[ring].name == name);
        for (name, edge) in roads.filter(|(name, _)| !is_listed(name)) {
            avoid.push(Avoid::Ring { name, edge, metres: 0.0 });
        }
        for (ring, metres) in rings {
            let Some(edge) = self.beyond_edge(ring) else { continue };
            avoid.push(Avoid::Ring { name: self.registry[ring].name.as_str().into(), edge, metres });
        }
        Ok(avoid)
    }
}

/// The metres that a rule's objects keep from pads and streets. Grass grows up to them, but trees stand well back, so
/// that no crown reaches into a house and a village in a wood has a clearing.
fn berth(rule: &Scatter, models: &[Arc<Model>]) -> f32 {
    let widest = rule.models.iter().map(|id| models[id.0 as usize].spread()).fold(0.0, f32::max) * rule.size[1];
    (3.0 * (widest - 1.5)).round().clamp(0.0, 14.0)
}

fn avoid_rule(name: &str, metres: f32, reference: &Reference, earlier: &[Scatter]) -> Result<Avoid, Report> {
    let Some(rule) = earlier.iter().position(|rule| *rule.name == *name) else {
        let report = Report::error(format!("a scatter can only avoid an earlier one, and `{name}` is not earlier"));
        return Err(reference.blame(report.with_fix(format!("add `after = \"{name}\"`, or let that one avoid this"))));
    };
    if chain_length(rule, earlier) >= LONGEST_AVOID_CHAIN {
        let message = "more than 16 scatters avoid each other in a chain, which is the limit";
        return Err(reference.blame(Report::error(message)));
    }
    let spacing = match earlier[rule].distribution {
        Distribution::Spacing(spacing) => spacing,
        Distribution::Sites { disk, .. } => disk.spacing(),
    };
    let most = spacing * MAX_AVOID_SPACINGS;
    if f64::from(metres) > most {
        let message = format!("`{name}` can be avoided by at most {most} m, which is 64 times its spacing");
        return Err(reference.blame(Report::error(message)));
    }
    Ok(Avoid::Scatter { rule, metres })
}

/// The most rules in a row that starts with this one, in which each avoids the next.
fn chain_length(rule: usize, rules: &[Scatter]) -> usize {
    let avoided = |&rule: &usize| {
        rules[rule]
            .avoid
            .iter()
            .filter_map(|avoid| if let Avoid::Scatter { rule, .. } = avoid { Some(*rule) } else { None })
    };
    let next = |links: &BTreeSet<usize>| Some(links.iter().flat_map(avoided).collect::<BTreeSet<_>>());
    std::iter::successors(Some(BTreeSet::from([rule])), next).take_while(|links| !links.is_empty()).count()
}

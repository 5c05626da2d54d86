//! `loam.creature`: kinds of creature. `terrain::scatter` finds where they appear, and `sim::creatures` moves them.

use super::lining::LINES;
use super::scatter::FilterKeys;
use super::{Avoid, Constructor, Facing, KindInfo, Returns, Scatter};
use crate::blueprint::Kind;
use crate::blueprint::lower::Lowering;
use crate::blueprint::registry::{Id, Reference};
use crate::blueprint::schema::types::Callback;
use crate::blueprint::schema::{Choice, Constraint, Keys, keys};
use crate::field::Interval;
use crate::source::Report;
use std::sync::Arc;

/// Without `slope`, walkers appear on ground up to this steep, in degrees.
const WALKERS_SLOPES: Interval = Interval::new(0.0, 40.0);
/// Without `water`, swimmers appear in water at least this many metres deep.
const SWIMMERS_DEPTHS: Interval = Interval::new(1.2, f32::INFINITY);

pub const KIND: KindInfo = KindInfo {
    most: Some(256),
    outline_title: Some("Creatures"),
    constructor: Some(Constructor {
        build: |values, _| Ok(Box::new((CreatureKeys::take(values), FilterKeys::take(values)))),
        returns: Returns::Name,
        ..Constructor::new::<CreatureKeys>("Life", HELP)
    }),
    ..KindInfo::new("creature")
};

const HELP: &str = r##"Adds a kind of [creature](creatures.md). Its groups appear by the seed, as scatter does.

```lua
loam.model("beetle", { parts = { { shape = "sphere", at = { 0, 0.2, 0 }, size = { 0.4, 0.4, 0.7 }, color = "#345" } } })
loam.creature("beetles", { model = "beetle", spacing = 60, group = { 3, 7 }, speed = 0.6, flee = 4 })
```"##;

keys! {
    struct CreatureKeys as "loam.CreatureSpec" extends FilterKeys {
        /// A model, or a list to pick from.
        models as "model": Vec<Reference> = names(Kind::Model),
        /// No two groups appear closer, seen from above.
        spacing: f64 = number(1.0..=1e6).metres().default(100.0),
        /// Instead of `spacing`: a group appears in each of these structures.
        structures as "structure": Vec<Reference> = names(Kind::Structure).or_empty(),
        /// With `structure`: a group appears at each mark of this name, and not at the centre.
        mark: Option<String> = text().optional(),
        /// With `false`, only `world:spawn` makes one.
        appears: bool = boolean().default(true),
        /// How many appear together.
        group: [f32; 2] = number_or_range(1.0..=64.0).default(1.0),
        /// Without `slope`, walkers appear on slopes up to 40°. Without `water`, swimmers appear in 1.2 m or more.
        moves: Locomotion = choice().default("walk"),
        /// Metres a second. By default 1.2, or 6 for a flier.
        speed: Option<f64> = number(0.0..=100.0).optional(),
        /// Its speed when it flees. By default 4 times `speed`, or 1.5 times for a flier.
        run: Option<f64> = number(0.0..=100.0).optional(),
        /// Its group runs when the player comes this near. With 0 it never does.
        flee: f64 = number(0.0..=100.0).metres().default(0.0),
        /// How far from its home it wanders while it has no order. By default 20, or 40 for a flier, or with `think` 0.
        roam: Option<f64> = number(0.0..=200.0).metres().optional(),
        /// Runs about once a second for each that is awake.
        think: Option<Callback> = callback("fun(creature:loam.Creature,world:loam.World)").optional(),
    }
    constraints [
        Constraint::AtMostOne(&["spacing", "sites", "structure"]),
        Constraint::OnlyWith { key: "mark", others: &["structure"], hint: None },
    ];
}

/// A `loam.creature`, with its names resolved and its defaults filled in.
#[derive(Clone, Debug)]
pub struct Species {
    /// Its name, models and sizes, and the filters that its homes pass.
    pub habitat: Scatter,
    pub homes: Homes,
    /// The fewest and the most in a group, from 1.
    pub group: [u32; 2],
    pub moves: Locomotion,
    /// In metres a second.
    pub speed: f64,
    pub run: f64,
    /// In metres.
    pub flee: f64,
    pub roam: f64,
    /// Whether it has a `think`. The function stays in the Lua state.
    pub thinks: bool,
}

/// Where the groups of a species appear.
#[derive(Clone, Debug, PartialEq)]
pub enum Homes {
    /// At the candidates of its habitat.
    Scattered,
    /// In the structures with some full names: at each mark with this name, or else at their centres.
    Structures {
        kinds: Vec<Arc<str>>,
        mark: Option<String>,
    },
    Nowhere,
}

/// The key `moves`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Locomotion {
    Walk,
    Swim,
    Fly,
}

impl Choice for Locomotion {
    fn choices() -> Vec<(&'static str, Self)> {
        vec![("walk", Self::Walk), ("swim", Self::Swim), ("fly", Self::Fly)]
    }
}

impl Lowering<'_> {
    pub fn creatures(&mut self, scatters: &[Scatter]) -> Result<Vec<Species>, Report> {
        self.active(Kind::Creature).into_iter().map(|id| self.species(id, scatters)).collect()
    }

    fn species(&mut self, id: Id, scatters: &[Scatter]) -> Result<Species, Report> {
        let (keys, filters) = self.registry[id].spec::<(CreatureKeys, FilterKeys)>();
        let homes = self.homes(keys)?;
        let mut habitat = self.filtered_rule(id, &keys.models, keys.spacing, filters)?;
        // A structure's marks lie on the very pads and streets that are avoided unless listed.
        if keys.structures.is_empty() || !filters.avoid.is_empty() {
            habitat.avoid = self.avoided(id, filters, None, scatters, 0.0)?;
        }
        if !keys.structures.is_empty() {
            let listed = filters.avoid.iter().map(|(name, _)| self.registry.resolve(LINES, name));
            let listed: Vec<_> = listed.flatten().map(|line| self.registry[line].name.as_str()).collect();
            habitat.avoid.retain(|it| !matches!(it, Avoid::Ring { name, .. } if !listed.contains(&&**name)));
        }
        match keys.moves {
            Locomotion::Walk if homes == Homes::Scattered && filters.surface == Facing::Top => {
                habitat.slope.get_or_insert(WALKERS_SLOPES);
            }
            Locomotion::Swim => _ = habitat.water.get_or_insert(SWIMMERS_DEPTHS),
            _ => {}
        }
        let flies = keys.moves == Locomotion::Fly;
        let speed = keys.speed.unwrap_or(if flies { 6.0 } else { 1.2 });
        let roam = if flies { 40.0 } else { 20.0 };
        Ok(Species {
            habitat,
            homes,
            group: keys.group.map(|count| count.round() as u32),
            moves: keys.moves,
            speed,
            run: keys.run.unwrap_or((speed * if flies { 1.5 } else { 4.0 }).min(100.0)),
            flee: keys.flee,
            roam: keys.roam.unwrap_or(if keys.think.is_some() { 0.0 } else { roam }),
            thinks: keys.think.is_some(),
        })
    }

    fn homes(&self, keys: &CreatureKeys) -> Result<Homes, Report> {
        let name = |it| Ok(self.registry[self.registry.resolve(&[Kind::Structure], it)?].name.as_str().into());
        let kinds: Vec<_> = keys.structures.iter().map(name).collect::<Result<_, Report>>()?;
        Ok(match (keys.appears, kinds.is_empty()) {
            (false, _) => Homes::Nowhere,
            (true, true) => Homes::Scattered,
            (true, false) => Homes::Structures { kinds, mark: keys.mark.clone() },
        })
    }
}

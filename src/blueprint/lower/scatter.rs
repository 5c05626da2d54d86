//! Scatter rules, with their names resolved.

use super::Lowering;
use super::goals::{Attempt, Goal, View};
use crate::blueprint::registry::{Id, Places, Reference, ScatterKeys};
use crate::blueprint::{Avoid, Distribution, Effect, Kind, ModelId, Scatter};
use crate::source::Report;
use std::collections::BTreeSet;

/// Placing an object places those that it avoids first.
const LONGEST_AVOID_CHAIN: usize = 16;

impl Lowering<'_> {
    pub(super) fn scatters(&mut self) -> Result<Vec<Scatter>, Report> {
        let mut rules = Vec::new();
        for id in self.active(Kind::Scatter) {
            let place = &self.registry[id].place;
            let mut rule = self.solve(|this| this.scatter(id)).map_err(|report| report.or_at(place))?;
            rule.avoid = self.avoided(id, &rules)?;
            rules.push(rule);
        }
        Ok(rules)
    }

    fn scatter(&mut self, id: Id) -> Attempt<Scatter> {
        let declaration = &self.registry[id];
        let keys = declaration.spec.scatter();
        let model = |model| Ok(ModelId(self.position(Kind::Model, model)? as u32));
        let models = keys.models.iter().map(model).collect::<Result<_, Report>>()?;
        let usual = Scatter::new(&declaration.name, models, self.distribution(keys)?);
        Ok(Scatter {
            place: Some(declaration.place.clone()),
            share: self.optional(&keys.extent.mask, View::Final)?,
            on: keys.on.iter().map(|material| self.material(material)).collect::<Result<_, _>>()?,
            slope: keys.slope,
            altitude: keys.altitude,
            biomes: self.listed_biomes(&keys.extent)?,
            surface: keys.surface,
            water: keys.water,
            size: keys.size.unwrap_or(usual.size),
            align: keys.align.unwrap_or(usual.align),
            sink: keys.sink.unwrap_or(usual.sink),
            sway: keys.sway.unwrap_or(usual.sway),
            solid: keys.solid.unwrap_or(usual.solid),
            view: keys.view,
            ..usual
        })
    }

    fn distribution(&mut self, keys: &ScatterKeys) -> Attempt<Distribution> {
        let id = match &keys.places {
            Places::Spacing(spacing) => return Ok(Distribution::Spacing(*spacing)),
            Places::Sites(sites) => self.registry.resolve(&[Kind::Sites], sites)?,
        };
        self.get(Goal::Sites(id))?;
        let mask = self.optional(&self.registry[id].spec.sites().mask, View::Final)?;
        Ok(Distribution::Sites { disk: self.sites[&id].disk, mask })
    }

    /// What a rule keeps away from: whatever it lists, and the paths that it does not.
    fn avoided(&mut self, id: Id, earlier: &[Scatter]) -> Result<Vec<Avoid>, Report> {
        self.charge_to(&self.registry[id].place);
        let mut rings: Vec<_> = self.active(Kind::Path).into_iter().map(|path| (path, 0.0)).collect();
        let mut avoid = Vec::new();
        for (reference, metres) in &self.registry[id].spec.scatter().avoid {
            let other = self.registry.resolve(&[Kind::Path, Kind::River, Kind::Scatter], reference)?;
            if self.registry[other].kind.is_ring() {
                rings.retain(|&(ring, _)| ring != other);
                rings.push((other, *metres));
            } else if !self.is_muted(other) {
                avoid.push(avoid_rule(&self.registry[other].name, *metres, reference, earlier)?);
            }
        }
        for (ring, metres) in rings {
            if let Some(&Effect::Ring { distance, half_width }) = self.effects.get(&ring) {
                let edge = self.graph.sub(distance, half_width);
                avoid.push(Avoid::Ring { name: self.registry[ring].name.as_str().into(), edge, metres });
            }
        }
        Ok(avoid)
    }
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
    let most = spacing * Scatter::MAX_AVOID_SPACINGS;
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

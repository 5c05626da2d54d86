//! Demand-driven evaluation of [`Goal`]s, with an explicit stack in place of recursion, and reports of cycles.
//!
//! An attempt at a goal that lacks another stalls with [`Stall::Needs`]. That one goes on the stack, and once it is met
//! the first is attempted again from the start. So an attempt asks for all that it needs before it does anything
//! costly, or anything that must be done only once. A goal that is needed while it is on the stack is a cycle.

use super::{GroundAt, Lowering};
use crate::blueprint::Kind;
use crate::blueprint::registry::{Id, Op};
use crate::field::Field;
use crate::source::{Place, Report};
use rustc_hash::FxHashSet;

/// The most lines of a cycle that a report lists.
const CYCLE_LINES: usize = 100;

/// A field that lowering may have to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    /// A node of the registry.
    Node(usize, GroundAt),
    /// A `loam.field`.
    Published(Id, GroundAt),
    /// The main field of a definition, which its kind's `lower` makes.
    Definition(Id),
    /// The height after this many height layers.
    Height(usize),
    /// The height after some of the height passes.
    Ground(GroundAt),
    /// The density after this many volume layers.
    Density(usize),
    /// The density after this many volume layers, leaving out those that carve.
    Depth(usize),
    /// The share that is left by the biomes from this position on.
    Unclaimed(usize, GroundAt),
    /// The weight of the biome at this position.
    Weight(usize, GroundAt),
    /// The position of the heaviest biome.
    Heaviest(GroundAt),
}

impl Goal {
    /// The goal that it builds on, in a chain of layers or biomes.
    fn predecessor(self) -> Option<Self> {
        match self {
            Self::Height(count) => count.checked_sub(1).map(Self::Height),
            Self::Density(count) => count.checked_sub(1).map(Self::Density),
            Self::Depth(count) => count.checked_sub(1).map(Self::Depth),
            Self::Unclaimed(position, at) => Some(Self::Unclaimed(position + 1, at)),
            _ => None,
        }
    }
}

/// Why an attempt did not succeed.
pub enum Stall {
    Needs(Goal),
    Failed(Report),
}

impl From<Report> for Stall {
    fn from(report: Report) -> Self {
        Self::Failed(report)
    }
}

pub type Attempt<T> = Result<T, Stall>;

impl Lowering<'_> {
    /// The field of a goal that is met. Otherwise the attempt that asked stalls.
    pub fn get(&self, goal: Goal) -> Attempt<Field> {
        self.met.get(&goal).copied().ok_or(Stall::Needs(goal))
    }

    /// Makes an attempt, and meets the goals that it stalls on, until it succeeds or fails.
    pub fn solve<T>(&mut self, attempt: impl Fn(&mut Self) -> Attempt<T>) -> Result<T, Report> {
        loop {
            match attempt(self) {
                Ok(result) => return self.check_room().map(|()| result),
                Err(Stall::Needs(goal)) => self.meet(goal)?,
                Err(Stall::Failed(report)) => return Err(report),
            }
        }
    }

    fn meet(&mut self, goal: Goal) -> Result<(), Report> {
        let mut path = vec![goal];
        let mut open = FxHashSet::from_iter([goal]);
        while let Some(&goal) = path.last() {
            let attempt = self.attempt(goal).and_then(|field| Ok(self.check_room().map(|()| field)?));
            match attempt {
                Ok(field) => {
                    self.met.insert(goal, field);
                    open.remove(&goal);
                    path.pop();
                }
                Err(Stall::Needs(next)) if open.insert(next) => path.push(next),
                Err(Stall::Needs(next)) => {
                    let start = path.iter().position(|&goal| goal == next).unwrap_or_default();
                    return Err(self.cycle(&path[start..]));
                }
                Err(Stall::Failed(report)) => {
                    let nearest = path.iter().rev().find_map(|&goal| self.describe(goal));
                    return Err(if let Some((place, _)) = nearest { report.or_at(&place) } else { report });
                }
            }
        }
        Ok(())
    }

    fn attempt(&mut self, goal: Goal) -> Attempt<Field> {
        self.graph.set_tag(0);
        if let Some(id) = self.subject(goal) {
            self.charge_to(&self.registry[id].place);
        }
        match goal {
            Goal::Node(index, at) => self.node(&self.registry.nodes()[index], at),
            Goal::Published(id, at) => self.published_value(id, at),
            Goal::Definition(id) => {
                self.registry[id].kind.info().lower.expect("only a kind with `lower` has such a goal")(self, id)
            }
            Goal::Height(count) => self.height(count),
            Goal::Ground(at) => self.apply_pass(at),
            Goal::Density(count) => self.density(count),
            Goal::Depth(count) => self.depth(count),
            Goal::Unclaimed(position, at) => self.unclaimed(position, at),
            Goal::Weight(position, at) => self.weight(position, at),
            Goal::Heaviest(at) => self.heaviest(at),
        }
    }

    /// The definition that a goal applies.
    fn subject(&self, goal: Goal) -> Option<Id> {
        match goal {
            Goal::Published(id, _) | Goal::Definition(id) => Some(id),
            Goal::Height(count) => Some(self.heights.ids[count.checked_sub(1)?]),
            Goal::Density(count) | Goal::Depth(count) => Some(self.volumes.ids[count.checked_sub(1)?]),
            Goal::Unclaimed(position, _) | Goal::Weight(position, _) => {
                self.order[&Kind::Biome].ids.get(position).copied()
            }
            Goal::Node(..) | Goal::Ground(_) | Goal::Heaviest(_) => None,
        }
    }

    /// The line that a goal comes from, and its definition if it has one.
    fn describe(&self, goal: Goal) -> Option<(Place, Option<Id>)> {
        match goal {
            Goal::Node(index, _) => Some((self.registry.nodes()[index].place.clone(), None)),
            _ => self.subject(goal).map(|id| (self.registry[id].place.clone(), Some(id))),
        }
    }

    fn cycle(&self, goals: &[Goal]) -> Report {
        let mut lines: Vec<(Place, String)> = Vec::new();
        let mut names: Vec<String> = Vec::new();
        for (index, &goal) in goals.iter().enumerate() {
            // A layer that only waits for the one before it is not to blame.
            let only_waits = goal.predecessor() == Some(goals[(index + 1) % goals.len()]);
            let Some((place, id)) = self.describe(goal).filter(|_| !only_waits) else { continue };
            let name = id.map(|id| format!("the {} `{}`", self.registry[id].kind, self.registry[id].name));
            let role = name.as_ref().map_or("it passes through here".into(), |name| format!("{name} is in the cycle"));
            let overrides = id.iter().flat_map(|&id| &self.registry[id].overrides);
            for (place, role) in [(&place, &*role)].into_iter().chain(overrides.map(|place| (place, "overridden here")))
            {
                if lines.len() < CYCLE_LINES && lines.iter().all(|(listed, _)| listed != place) {
                    lines.push((place.clone(), role.into()));
                }
            }
            names.extend(name.filter(|name| names.len() < 8 && names.last() != Some(name)));
        }
        let chain = match names.split_first() {
            Some((first, [])) => format!("{first} depends on itself"),
            Some((first, rest)) => format!("{first} depends on {}, which depends on the first", rest.join(", then ")),
            None => "a field depends on itself".into(),
        };
        let through_engine = goals
            .iter()
            .any(|goal| matches!(goal, Goal::Height(_) | Goal::Density(_) | Goal::Depth(_) | Goal::Ground(_)));
        let is_eroded = |goal: &Goal| match *goal {
            Goal::Node(index, _) => matches!(self.registry.nodes()[index].op, Op::Eroded(..)),
            _ => false,
        };
        let fix = if goals.iter().any(is_eroded) {
            "nothing that an erosion starts from may read its fields; a height layer may if it has `erode = false`"
        } else if through_engine {
            "only volume layers, water, rings, paints and scatter may read `loam.ground`, and only paints and scatter \
             `loam.density`, `loam.depth` and `loam.slope`; `reshape = function(h)` gets the height so far"
        } else {
            "to build on a field's earlier value, use `loam.override(\"field\", name, function(old) ... end)`"
        };
        let place = (!lines.is_empty()).then(|| lines.remove(0).0);
        Report { place, related: lines, ..Report::error(format!("a cycle: {chain}")).with_fix(fix) }
    }
}

#[cfg(test)]
mod tests {
    use crate::lua::{Request, load};

    #[test]
    fn a_layer_that_reads_what_it_makes_is_named_and_one_that_only_waits_is_not() {
        for keys in ["fill = loam.slope", "density = loam.density", "carve = loam.depth"] {
            for after in ["", "loam.layer('bystander', { density = loam.y * 0.1 })"] {
                let text = format!("\nloam.layer('culprit', {{ {keys} }})\n{after}");
                let report = load(&Request::from_text(&text)).result.err().unwrap();
                assert!(report.message.ends_with("the layer `test:culprit` depends on itself"), "{report}");
                assert_eq!(report.place.unwrap().line, 2);
            }
        }
    }
}

//! What mods declare, before any name is resolved. [`Registry::lower`] turns it into a blueprint.

mod anchor;
mod expr;
mod silence;

pub use anchor::{Anchor, OrderKeys};
pub use expr::{Engine, ErosionValue, Expr, FieldArg, Formula, Node, Op, SiteValue};
pub use silence::Silence;

use super::schema::Values;
use super::{Kind, Names};
use crate::source::{Place, Report};
use std::{any::Any, collections::BTreeSet, sync::Arc};

/// The most operations on fields that the mods may make between them.
const MAX_NODES: usize = 100_000;
const MAX_DECLARATIONS: usize = 10_000;

/// Definitions and the expressions that they use.
#[derive(Debug, Default)]
pub struct Registry {
    pub seed: u64,
    /// The keys of all the calls of `loam.world`, with later ones over earlier ones.
    pub world: Values,
    nodes: Vec<Node>,
    /// The nodes that were ever given to a definition.
    given: BTreeSet<usize>,
    declarations: Vec<Declaration>,
    names: Names,
    silences: Vec<Silence>,
}

/// A declaration's position in its registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub(super) usize);

/// A definition as it was written.
#[derive(Debug)]
pub struct Declaration {
    pub kind: Kind,
    /// The full name, `mod:name`.
    pub name: String,
    pub place: Place,
    pub overrides: Vec<Place>,
    /// The line that removed it.
    pub removed: Option<Place>,
    pub anchor: Option<Anchor>,
    pub spec: Spec,
}

/// A definition's checked keys, with their names unresolved. Its type is up to its kind's module.
pub type Spec = Box<dyn Any>;

impl Declaration {
    /// Its spec, for code that knows its kind.
    pub fn spec<T: Any>(&self) -> &T {
        self.spec.downcast_ref().expect("a declaration has the spec of its kind")
    }
}

/// A name as a mod wrote it.
#[derive(Clone, Debug)]
pub struct Reference {
    pub name: String,
    /// The mod that wrote it.
    pub from: Arc<str>,
    pub place: Place,
}

impl Reference {
    /// Points a report at the line where the name stands.
    pub fn blame(&self, report: Report) -> Report {
        report.at(&self.place).narrowed_to(&self.name)
    }
}

impl Registry {
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    pub fn add(&mut self, node: Node) -> Result<Expr, Report> {
        if self.nodes.len() >= MAX_NODES {
            return Err(Report::error("the mods' fields have passed the limit of 100,000 graph nodes")
                .with_fix("each operation on a field adds a node; to place many things, use `loam.sites`"));
        }
        self.nodes.push(node);
        Ok(Expr::Node(self.nodes.len() - 1))
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Notes that a definition took a field. Its noises then count as used, whatever later mods override.
    pub fn note_use(&mut self, expr: Expr) {
        if let Expr::Node(index) = expr {
            self.given.insert(index);
        }
    }

    /// Claims a full name, with an empty spec until its keys have been read.
    pub fn declare(&mut self, kind: Kind, name: &str, place: &Place) -> Result<Id, Report> {
        if let Some(first) = self.find(kind, name) {
            let fix = match kind {
                Kind::Setting => "keep the first call's result in a variable".into(),
                _ => format!("give it another name, or change the first with `loam.override(\"{kind}\", ...)`"),
            };
            let report = Report::error(format!("the {kind} `{name}` is defined twice")).at(place).with_fix(fix);
            return Err(report.with_related(&self[first].place, "first defined here"));
        }
        if self.declarations.len() >= MAX_DECLARATIONS {
            return Err(Report::error("the mods have passed the limit of 10,000 definitions").at(place));
        }
        if kind.info().most == Some(1)
            && let Some(first) = self.of_kind(kind).next()
        {
            let fix = format!("change that one with `loam.override(\"{kind}\", {:?}, ...)`", self[first].name);
            let report = Report::error(format!("a world may have only one {kind}")).at(place).with_fix(fix);
            return Err(report.with_related(&self[first].place, "it has this one"));
        }
        if let Some(most) = kind.info().most.filter(|&most| self.of_kind(kind).count() >= most) {
            return Err(Report::error(format!("a world may have at most {most} of `loam.{kind}`")).at(place));
        }
        self.names.insert(kind, name, self.declarations.len());
        self.declarations.push(Declaration {
            kind,
            name: name.into(),
            place: place.clone(),
            overrides: Vec::new(),
            removed: None,
            anchor: None,
            spec: Box::new(()),
        });
        Ok(Id(self.declarations.len() - 1))
    }

    /// Takes back a declaration whose keys were bad, and frees its name.
    pub fn withdraw(&mut self, id: Id) {
        let declaration = &mut self.declarations[id.0];
        declaration.removed = Some(declaration.place.clone());
        self.names.forget(declaration.kind, &declaration.name);
    }

    /// Drops a definition, and the field that it publishes under its own name, if any.
    pub fn remove(&mut self, id: Id, place: &Place) -> Result<(), Report> {
        let name = &self[id].name;
        let publishes =
            |owner: &&Declaration| owner.removed.is_none() && owner.kind.published_names(&owner.name).contains(name);
        if self[id].kind == Kind::Field
            && let Some(Declaration { kind, name: owner, .. }) = self.declarations.iter().find(publishes)
        {
            let owner = if owner == name { "of that name".into() } else { format!("`{owner}`") };
            let report = Report::error(format!("the field `{name}` belongs to the {kind} {owner}")).at(place);
            return Err(report.with_fix(format!("remove the {kind}")));
        }
        let claimed: Vec<_> =
            self[id].kind.published_names(name).iter().filter_map(|name| self.find(Kind::Field, name)).collect();
        for Id(index) in claimed.into_iter().chain([id]) {
            let declaration = &mut self.declarations[index];
            declaration.removed.get_or_insert_with(|| place.clone());
            self.names.remove(declaration.kind, &declaration.name);
        }
        Ok(())
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    /// The declaration with exactly this full name.
    pub fn find(&self, kind: Kind, name: &str) -> Option<Id> {
        self.names.get(kind, name).map(Id)
    }

    /// What a reference means, even if that has been removed.
    pub fn lookup(&self, kinds: &[Kind], reference: &Reference) -> Result<Id, Report> {
        self.names.resolve(kinds, &reference.name, &reference.from).map(Id).map_err(|report| reference.blame(report))
    }

    /// What a reference means. Its use is an error if that has been removed.
    pub fn resolve(&self, kinds: &[Kind], reference: &Reference) -> Result<Id, Report> {
        let id = self.lookup(kinds, reference)?;
        self.check_present(id).map_err(|report| reference.blame(report))
    }

    pub fn check_present(&self, id: Id) -> Result<Id, Report> {
        let Declaration { kind, name, removed: Some(removal), .. } = &self[id] else { return Ok(id) };
        Err(Report::error(format!("the {kind} `{name}` was removed, but is still in use"))
            .with_related(removal, "removed here")
            .with_fix("remove or override what uses it too"))
    }

    /// The declarations of a kind that still stand, in the order defined.
    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = Id> {
        (0..self.declarations.len()).map(Id).filter(move |&id| self[id].kind == kind && self[id].removed.is_none())
    }
}

impl std::ops::Index<Id> for Registry {
    type Output = Declaration;

    fn index(&self, id: Id) -> &Declaration {
        &self.declarations[id.0]
    }
}

impl std::ops::IndexMut<Id> for Registry {
    fn index_mut(&mut self, id: Id) -> &mut Declaration {
        &mut self.declarations[id.0]
    }
}

//! `loam.field`: a field that is published under a name. The registry keeps it as a [`FieldArg`].

use super::KindInfo;
use crate::blueprint::lower::{Attempt, Goal, GroundAt, Lowering};
use crate::blueprint::registry::{Engine, FieldArg, Id, Op, Reference};
use crate::blueprint::{Effect, Kind};
use crate::field::Field;
use crate::source::Report;
use std::collections::BTreeMap;

pub const KIND: KindInfo = KindInfo::new("field");

/// What a name given to `loam.get` means.
pub enum Published {
    Engine(Engine),
    Mod(Id),
}

impl Lowering<'_> {
    /// The engine's fields and the mods', by name.
    pub fn published_fields(&mut self) -> Result<BTreeMap<String, Field>, Report> {
        let mut fields = BTreeMap::new();
        for engine in Engine::ALL {
            fields.insert(engine.name().into(), self.solve(|this| this.engine(engine, GroundAt::FINAL))?);
        }
        for id in self.ids(Kind::Field) {
            let field = self.solve(|this| this.get(Goal::Published(id, GroundAt::FINAL)))?;
            self.effects.insert(id, Effect::Value(field));
            fields.insert(self.registry[id].name.clone(), field);
        }
        Ok(fields)
    }

    /// A misspelt name is an error even in an expression that nothing reads.
    pub fn check_unread_names(&self) -> Result<(), Report> {
        for node in self.registry.nodes() {
            if let Op::Published(reference) = &node.op {
                self.published(reference)?;
            }
        }
        Ok(())
    }

    /// The engine's names match after the mod's own, and before those of other mods.
    pub fn published(&self, reference: &Reference) -> Result<Published, Report> {
        let own = self.registry.find(Kind::Field, &format!("{}:{}", reference.from, reference.name));
        match Engine::named(&reference.name).filter(|_| own.is_none()) {
            Some(engine) => Ok(Published::Engine(engine)),
            None => self.registry.lookup(&[Kind::Field], reference).map(Published::Mod),
        }
    }

    pub fn published_value(&mut self, id: Id, at: GroundAt) -> Attempt<Field> {
        self.expr(self.registry[id].spec::<FieldArg>().expr, at)
    }
}

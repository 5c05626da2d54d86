//! The manual's entries for what is declared in Rust: each kind's function, and each class of spec.

use super::{Class, Item, Member, Signature};
use crate::blueprint::Kind;
use crate::blueprint::kinds::{Constructor, Returns};
use crate::blueprint::schema::{Key, Schema};
use crate::lua::api;

/// Puts the declared entries among the written ones. A kind's function follows the prose that opens its chapter, and a
/// class follows the first function that takes it.
pub fn weave(written: impl Iterator<Item = Item>) -> Vec<Item> {
    let with_functions = written.flat_map(|item| {
        let chapter = match &item {
            Item::Prose(text) => text.lines().rev().find_map(|line| line.strip_prefix("## ")),
            _ => None,
        };
        let here = constructors().filter(|(_, constructor)| Some(constructor.chapter) == chapter);
        let functions: Vec<_> = here.map(|(kind, constructor)| Item::Function(function(kind, constructor))).collect();
        [item].into_iter().chain(functions)
    });
    let roots: Vec<_> = constructors().map(|(_, constructor)| (constructor.schema)()).chain(api::schemas()).collect();
    let mut listed = Vec::new();
    let mut items = Vec::new();
    for item in with_functions {
        let already = listed.len();
        if let Item::Function(function) = &item {
            let is_taken = |schema: &&&Schema| function.parameters.iter().any(|it| it.lua_type == schema.class);
            roots.iter().filter(is_taken).for_each(|schema| list_with_relatives(schema, &mut listed));
        }
        items.push(item);
        items.extend(listed[already..].iter().map(|schema| Item::Class(class(schema))));
    }
    items
}

pub fn constructors() -> impl Iterator<Item = (Kind, &'static Constructor)> {
    Kind::ALL.into_iter().filter_map(|kind| Some((kind, kind.info().constructor.as_ref()?)))
}

/// Adds a class, the classes of its keys, and its parent, but none that is listed already.
fn list_with_relatives(schema: &'static Schema, listed: &mut Vec<&'static Schema>) {
    if listed.iter().all(|other| other.class != schema.class) {
        listed.push(schema);
        for relative in schema.keys.iter().filter_map(|key| key.form.nested()).chain(schema.parent) {
            list_with_relatives(relative, listed);
        }
    }
}

// The manual is made once and never dropped, so the strings that are made for it are leaked.

pub fn function(kind: Kind, constructor: &Constructor) -> Signature {
    let member = |name, lua_type, about| Member { name, lua_type, about, optional: false, key: None };
    let schema = (constructor.schema)();
    let spec = Member { optional: schema.may_be_empty(), ..member("spec", schema.class, "") };
    let result = match constructor.returns {
        Returns::Nothing => None,
        Returns::Name => Some(member("name", "string", "Its full name.")),
        Returns::Weight => Some(member("weight", "loam.Field", "Its weight, as a mask.")),
        Returns::Sites => Some(member("sites", "loam.Sites", "")),
        Returns::Erosion => Some(member("land", "loam.Erosion", "")),
        Returns::PublishedField { name, help } => Some(member(name, "loam.Field", help)),
    };
    let parameters = vec![member("name", "string", ""), spec];
    Signature { name: format!("loam.{kind}").leak(), about: constructor.help.into(), parameters, result }
}

fn class(schema: &'static Schema) -> Class {
    let member = |key: &'static Key| Member {
        name: key.name,
        lua_type: key.form.lua_type().leak(),
        optional: !key.is_required(),
        about: key.description().leak(),
        key: Some(key),
    };
    Class {
        name: schema.class,
        about: schema.help.into(),
        parent: schema.parent.map(|parent| parent.class),
        keys: schema.keys.iter().map(member).collect(),
    }
}

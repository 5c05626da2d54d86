//! The API's one description, from which come hover help, completion, the bindings' parameter names and the reference.
//!
//! It has two sources. Prose, plain functions and results are written as LuaLS annotations in `scripts/definitions`.
//! The kinds' functions and all keys of specs are [declared](crate::blueprint::schema) in Rust.

mod declared;
#[cfg(test)]
mod pages;
mod parse;

use crate::blueprint::schema::Key;
use std::sync::LazyLock;

/// In the order of the reference. `specs.lua` is not among them: it is made from the declarations, for editors.
const WRITTEN: [&str; 6] = [
    include_str!("../../../scripts/definitions/mods.lua"),
    include_str!("../../../scripts/definitions/fields.lua"),
    include_str!("../../../scripts/definitions/terrain.lua"),
    include_str!("../../../scripts/definitions/places.lua"),
    include_str!("../../../scripts/definitions/playing.lua"),
    include_str!("../../../scripts/definitions/life.lua"),
];

/// Everything that the definitions say, in their order.
#[derive(Debug)]
pub struct Manual {
    items: Vec<Item>,
}

#[derive(Debug)]
enum Item {
    /// Markdown, for the reference.
    Prose(String),
    Function(Signature),
    Class(Class),
}

/// A function or a method.
#[derive(Debug)]
pub struct Signature {
    /// As it is called: `loam.noise2`, `f:clamp` or `world:dig`.
    pub name: &'static str,
    /// Markdown.
    pub about: String,
    /// Without a method's `self`.
    pub parameters: Vec<Member>,
    pub result: Option<Member>,
}

/// A class of table.
#[derive(Debug)]
pub struct Class {
    pub name: &'static str,
    /// Markdown, for the reference.
    #[cfg_attr(not(test), expect(dead_code))]
    about: String,
    pub parent: Option<&'static str>,
    pub keys: Vec<Member>,
}

/// A key of a table, a parameter or a result.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub name: &'static str,
    /// Its type, as LuaLS spells it.
    pub lua_type: &'static str,
    #[cfg_attr(not(test), expect(dead_code))]
    pub optional: bool,
    /// Markdown, on one line.
    pub about: &'static str,
    /// Its declaration, if it is a key of a spec.
    pub key: Option<&'static Key>,
}

pub fn manual() -> &'static Manual {
    static MANUAL: LazyLock<Manual> =
        LazyLock::new(|| Manual { items: declared::weave(WRITTEN.into_iter().flat_map(parse::items)) });
    &MANUAL
}

/// What the annotations of each module of the standard library say, by the name that `require` takes.
pub fn modules() -> impl Iterator<Item = (&'static str, &'static Manual)> {
    static MODULES: LazyLock<Vec<(String, Manual)>> = LazyLock::new(|| {
        let module = |file: &'static include_dir::File| {
            let name = format!("loam.{}", file.path().file_stem()?.to_str()?);
            Some((name, Manual { items: parse::items(file.contents_utf8()?) }))
        };
        super::package::SCRIPTS.get_dir("loam").iter().flat_map(|folder| folder.files()).filter_map(module).collect()
    });
    MODULES.iter().map(|(name, manual)| (name.as_str(), manual))
}

impl Manual {
    pub fn functions(&self) -> impl Iterator<Item = &Signature> {
        self.items.iter().filter_map(|item| if let Item::Function(function) = item { Some(function) } else { None })
    }

    pub fn function(&self, name: &str) -> Option<&Signature> {
        self.functions().find(|function| function.name == name)
    }

    fn classes(&self) -> impl Iterator<Item = &Class> {
        self.items.iter().filter_map(|item| if let Item::Class(class) = item { Some(class) } else { None })
    }

    /// The keys of a class, and then those that it inherits.
    pub fn keys(&self, class: &str) -> Vec<Member> {
        let parts: Vec<_> = self.classes().filter(|part| part.name == class).collect();
        let inherited = parts.iter().filter_map(|part| part.parent).flat_map(|parent| self.keys(parent));
        parts.iter().flat_map(|part| part.keys.iter().copied()).chain(inherited).collect()
    }
}

impl Signature {
    /// The name without its table: `noise2`.
    pub fn short_name(&self) -> &'static str {
        self.name.rsplit(['.', ':']).next().unwrap_or_default()
    }

    pub fn is_method(&self) -> bool {
        self.name.contains(':')
    }

    /// A call with its parameters' names: `f:clamp(lo, hi)`.
    pub fn usage(&self) -> String {
        format!("{}({})", self.name, self.parameters.iter().map(|key| key.name).collect::<Vec<_>>().join(", "))
    }
}

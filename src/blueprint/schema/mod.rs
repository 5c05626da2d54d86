//! Declarations of the keys that a spec table may have.
//!
//! [`keys!`] declares each key once, with its type, range, default and help. It makes a struct for the checked values,
//! and a [`Schema`] that describes them as data. The Lua layer checks a mod's table against the schema. The reference,
//! the limits page, the editor definitions and the random mods of the tests are written from it too.

mod form;
pub mod types;
mod value;

pub use form::Form;
pub use value::{Choice, FromValue, Value, Values};

/// The keys of one class of table.
#[derive(Debug)]
pub struct Schema {
    /// The class's name in the editor definitions, such as `loam.RiverSpec`.
    pub class: &'static str,
    /// Markdown that leads into its keys in the reference. It may be empty.
    pub help: &'static str,
    /// A class whose keys and constraints apply as well.
    pub parent: Option<&'static Schema>,
    pub keys: Vec<Key>,
    pub constraints: Vec<Constraint>,
}

#[derive(Debug)]
pub struct Key {
    pub name: &'static str,
    pub form: Form,
    /// What follows a number in its range, such as ` m`.
    pub unit: &'static str,
    pub presence: Presence,
    /// Markdown. It leaves out the range and the default, which [`Key::description`] adds.
    pub help: &'static str,
}

#[derive(Debug)]
pub enum Presence {
    Required,
    Optional,
    Default(Value),
}

/// A condition on several keys of one table.
#[derive(Debug)]
pub enum Constraint {
    /// These keys exclude each other, so an override that gives one unsets the rest.
    AtMostOne(&'static [&'static str]),
    /// As [`Constraint::AtMostOne`], and one of them must be given.
    ExactlyOne(&'static [&'static str]),
    /// `key` may be given only beside one of `others`. A `hint` ends the error's message.
    OnlyWith { key: &'static str, others: &'static [&'static str], hint: Option<&'static str> },
    /// `key` may be given only if the choice `other` is given as `word`.
    OnlyWhen { key: &'static str, other: &'static str, word: &'static str },
    /// If both are plain numbers, `key` must be less than `other`.
    Below { key: &'static str, other: &'static str },
}

/// A struct that [`keys!`] has declared.
pub trait Keys {
    fn schema() -> &'static Schema;

    /// Moves its own keys out of checked values, and fills in their defaults. A parent's keys stay behind.
    fn take(values: &mut Values) -> Self;
}

impl Schema {
    /// This class, then its parent, and so on.
    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |schema| schema.parent)
    }

    /// Its own keys, then those that it inherits.
    pub fn all_keys(&self) -> impl Iterator<Item = &Key> {
        self.lineage().flat_map(|schema| &schema.keys)
    }

    pub fn all_constraints(&self) -> impl Iterator<Item = &Constraint> {
        self.lineage().flat_map(|schema| &schema.constraints)
    }

    /// Whether an empty table will do.
    pub fn may_be_empty(&self) -> bool {
        !self.all_keys().any(Key::is_required)
            && !self.all_constraints().any(|constraint| matches!(constraint, Constraint::ExactlyOne(_)))
    }
}

impl Key {
    pub fn is_required(&self) -> bool {
        matches!(self.presence, Presence::Required)
    }

    /// Its range in words, such as "from 0.1 to 1,000 m".
    pub fn limit(&self) -> Option<String> {
        self.form.limit(self.unit)
    }

    /// Its help, range and default, as Markdown on one line.
    pub fn description(&self) -> String {
        let mut sentences = vec![self.help.to_owned()];
        sentences.extend(self.limit().map(|limit| format!("{}{}.", limit[..1].to_uppercase(), &limit[1..])));
        match &self.presence {
            Presence::Default(number @ Value::Number(_)) => sentences.push(format!("Default {}.", number.as_lua())),
            Presence::Default(value) => sentences.push(format!("Default `{}`.", value.as_lua())),
            Presence::Required | Presence::Optional => {}
        }
        sentences.join(" ")
    }
}

/// Declares a class of table: a struct with a field for each key, and its [`Keys`].
///
/// A key is written `field: RustType = type`, with a type from [`types`], which must agree with the Rust type to
/// compile. `field as "name"` gives it another name in Lua. Doc comments are the help that modders read.
macro_rules! keys {
    (
        $(#[doc = $class_help:literal])*
        $visibility:vis struct $name:ident as $class:literal $(extends $parent:ty)? {
            $($(#[doc = $help:literal])+ $field:ident $(as $key:literal)?: $rust:ty = $type:expr,)+
        }
        $(constraints $constraints:expr;)?
    ) => {
        $(#[doc = $class_help])*
        #[derive(Debug)]
        $visibility struct $name {
            $($(#[doc = $help])+ pub $field: $rust,)+
        }

        impl $crate::blueprint::schema::Keys for $name {
            fn schema() -> &'static $crate::blueprint::schema::Schema {
                use $crate::blueprint::schema::{Schema, types::*};
                static SCHEMA: std::sync::LazyLock<Schema> = std::sync::LazyLock::new(|| Schema {
                    class: $class,
                    help: concat!($($class_help),*).trim(),
                    parent: None$(.or(Some(<$parent as $crate::blueprint::schema::Keys>::schema())))?,
                    keys: vec![$(
                        Type::<$rust>::into_key($type, [$($key,)? stringify!($field)][0], concat!($($help),+).trim())
                    ),+],
                    constraints: std::iter::empty()$(.chain($constraints))?.collect(),
                });
                &SCHEMA
            }

            fn take(values: &mut $crate::blueprint::schema::Values) -> Self {
                let mut keys = Self::schema().keys.iter();
                Self { $($field: values.take(keys.next().expect("each field has a key")),)+ }
            }
        }

        impl $crate::blueprint::schema::FromValue for $name {
            fn from_value(value: $crate::blueprint::schema::Value) -> Self {
                $crate::blueprint::schema::Keys::take(&mut value.into_table())
            }
        }
    };
}

pub(crate) use keys;

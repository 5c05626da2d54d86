//! What a kind's module tells the rest of Loam.

use crate::blueprint::Appearance;
use crate::blueprint::lower::{Attempt, Lowering};
use crate::blueprint::registry::{Expr, FieldArg, Id, Op, Spec};
use crate::blueprint::schema::{Keys, Schema, Values};
use crate::field::{Field, NoiseSpec};
use crate::source::{Place, Report};

pub struct KindInfo {
    /// The kind as mods spell it.
    pub word: &'static str,
    /// How many a world may have, for kinds that each keep data of their own while the world is generated.
    pub most: Option<usize>,
    /// The heading under which the studio's outline lists them. Those that it lists can be muted.
    pub outline_title: Option<&'static str>,
    /// If they cannot be overridden or removed, what to do instead.
    pub instead_of_override: Option<&'static str>,
    /// None for settings, noises and fields, whose functions have bindings of their own.
    pub constructor: Option<Constructor>,
    /// Meets the goal of one definition, and gives its main field. It runs for each that is not muted, and for any
    /// whose field is read.
    pub(in crate::blueprint) lower: Option<fn(&mut Lowering, Id) -> Attempt<Field>>,
}

/// The function `loam.WORD(name, spec)`.
pub struct Constructor {
    /// The heading in `scripts/definitions` under which the reference describes it.
    pub chapter: &'static str,
    /// Markdown. The tests run its examples.
    pub help: &'static str,
    pub schema: fn() -> &'static Schema,
    /// Makes what the registry keeps from the checked keys. It runs again after each override.
    pub build: fn(&mut Values, &dyn LoadContext) -> Result<Spec, Report>,
    pub returns: Returns,
}

/// What a constructor gives the mod.
pub enum Returns {
    Nothing,
    /// The definition's full name.
    Name,
    /// A biome's weight.
    Weight,
    /// A handle with the fields of a set of sites.
    Sites,
    /// A handle with an erosion's fields, which are also published.
    Erosion,
    /// The field that [`KindInfo::lower`] gives, which is also published under the definition's name. `name` and `help`
    /// describe it in the manual.
    PublishedField {
        name: &'static str,
        help: &'static str,
    },
}

/// What [`Constructor::build`] may ask of the load that is running.
pub trait LoadContext {
    /// The definition's full name, `mod:name`.
    fn name(&self) -> &str;

    fn world_seed(&self) -> u64;

    /// The line that gave a key: the definition's own, or an override's.
    fn place_of(&self, key: &'static str) -> Result<Place, Report>;

    /// Reads a file from the folder of the mod that gave `key`. The error is a sentence that names the file.
    fn read_file(&self, key: &'static str, path: &str) -> Result<Vec<u8>, String>;

    /// Counts bytes against the load's memory limit.
    fn hold(&self, bytes: usize) -> Result<(), Report>;

    /// Counts a model's textures against a limit of their own. If they do not fit, it warns at `place` and says no.
    fn hold_textures(&self, appearance: &Appearance, place: &Place) -> bool;

    /// Adds a 3D noise that has the definition's name.
    fn noise3(&self, spec: NoiseSpec) -> Result<Expr, Report>;

    /// Adds a node, and takes it as if the mod had given it for `key`.
    fn field(&self, key: &'static str, op: Op, operands: Vec<Expr>) -> Result<FieldArg, Report>;
}

impl KindInfo {
    /// A kind with nothing but its word.
    pub(super) const fn new(word: &'static str) -> Self {
        Self { word, most: None, outline_title: None, instead_of_override: None, constructor: None, lower: None }
    }
}

impl Constructor {
    /// A function that keeps its keys as a `K`, and returns nothing.
    pub(super) const fn new<K: Keys + 'static>(chapter: &'static str, help: &'static str) -> Self {
        Self {
            chapter,
            help,
            schema: K::schema,
            build: |values, _| Ok(Box::new(K::take(values))),
            returns: Returns::Nothing,
        }
    }
}

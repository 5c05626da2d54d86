//! Seas, rivers and lakes.

#[derive(Clone, Debug)]
pub struct Water {
    /// The full name, `mod:name`.
    pub name: String,
}

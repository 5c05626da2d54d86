//! Rules that place models.

#[derive(Clone, Debug)]
pub struct Scatter {
    /// The full name, `mod:name`.
    pub name: String,
}

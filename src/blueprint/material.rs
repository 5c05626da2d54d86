//! What ground is made of, and how it looks.

use crate::field::Field;

/// Red, green and blue, in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 3]);

/// An index into a blueprint's materials. It means nothing in another blueprint; names do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MaterialId(pub u16);

impl MaterialId {
    /// Stands for a material that an edit names and no loaded mod defines. It is past the end of every blueprint's.
    pub const MISSING: Self = Self(u16::MAX);
}

#[derive(Clone, Debug)]
pub struct Material {
    /// The full name, `mod:name`.
    pub name: String,
    pub label: String,
    pub tint: Tint,
    pub hardness: f32,
    pub glow: f32,
}

#[derive(Clone, Debug)]
pub enum Tint {
    Plain(Color),
    /// At least one colour, spread evenly from where `by` is 0 to where it is 1, and blended.
    Palette {
        colors: Vec<Color>,
        by: Field,
    },
}

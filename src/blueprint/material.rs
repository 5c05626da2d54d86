//! What ground is made of, and how it looks.

use crate::field::Field;

/// Red, green and blue, in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 3]);

/// An index into a blueprint's materials. It means nothing in another blueprint; names do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MaterialId(pub u16);

impl MaterialId {
    /// Past the end of every blueprint's materials.
    const FIRST_MISSING: u16 = 0x8000;

    /// Stands for one of the edits' materials that no loaded mod defines, by its index among those.
    pub fn missing(index: usize) -> Self {
        Self(Self::FIRST_MISSING + index.min(0x7000) as u16)
    }

    /// The inverse of [`MaterialId::missing`].
    pub fn missing_index(self) -> Option<usize> {
        self.0.checked_sub(Self::FIRST_MISSING).map(usize::from)
    }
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

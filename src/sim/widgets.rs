//! What mods show on the screen.

use crate::blueprint::Color;
use glam::DVec3;

/// A text, a bar or a marker. The last two may have a text as their label.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Widget {
    /// It has no control characters but line breaks.
    pub text: Option<String>,
    /// How full the bar is, from 0 to 1.
    pub bar: Option<f32>,
    /// The place that it marks.
    pub at: Option<DVec3>,
    pub color: Option<Color>,
}

//! What mods show on the screen.

use crate::blueprint::Color;
use glam::DVec3;
use std::sync::Arc;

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

/// The widgets on the screen, each with its full id, in the order that they were first shown.
#[derive(Clone, Debug, Default)]
pub struct Widgets(Arc<[(String, Widget)]>);

#[derive(Debug, thiserror::Error)]
#[error("{} widgets are shown already, which is the limit", Widgets::MOST)]
pub struct TooManyWidgets;

impl Widgets {
    pub const MOST: usize = 64;

    pub fn list(&self) -> Arc<[(String, Widget)]> {
        self.0.clone()
    }

    pub fn get(&self, id: &str) -> Option<&Widget> {
        self.0.iter().find(|(known, _)| known == id).map(|(_, widget)| widget)
    }

    /// Shows a widget in place of any with the same id, or with `None` takes that away.
    pub fn set(&mut self, id: String, widget: Option<Widget>) -> Result<(), TooManyWidgets> {
        if self.get(&id) == widget.as_ref() {
            return Ok(());
        }
        let mut list = self.0.to_vec();
        match (list.iter().position(|(known, _)| *known == id), widget) {
            (Some(index), Some(widget)) => list[index].1 = widget,
            (Some(index), None) => _ = list.remove(index),
            (None, _) if list.len() == Self::MOST => return Err(TooManyWidgets),
            (None, widget) => list.extend(widget.map(|widget| (id, widget))),
        }
        self.0 = list.into();
        Ok(())
    }

    /// Keeps those whose ids are `wanted`.
    pub fn retain(&mut self, wanted: impl Fn(&str) -> bool) {
        self.0 = self.0.iter().filter(|(id, _)| wanted(id)).cloned().collect();
    }
}

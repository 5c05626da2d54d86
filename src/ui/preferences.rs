//! What the player has chosen, remembered from one run to the next.

use super::{Hand, Keys};
use crate::blueprint::WorldConfig;
use crate::export::Output;
use crate::stream::Quality;
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::{fs, io};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// How far one sees, in metres. The usual distance stands for no choice, and leaves it to the world.
    pub view: f64,
    /// With none, it suits the adapter.
    pub quality: Option<Quality>,
    /// From the bottom of the window to its top, in degrees.
    pub field_of_view: f64,
    /// A factor on how far the mouse turns the view.
    pub sensitivity: f64,
    pub invert_mouse: bool,
    /// A factor on the size of the panels, over the display's own.
    pub panel_scale: f64,
    /// Until then, each run begins with the hint of the keys.
    pub has_played: bool,
    pub show_overlay: bool,
    /// The console's lines, oldest first.
    pub history: Vec<String>,
    pub keys: Keys,
    pub hand: Hand,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            view: WorldConfig::USUAL_VIEW,
            quality: None,
            field_of_view: 60.0,
            sensitivity: 1.0,
            invert_mouse: false,
            panel_scale: 1.0,
            has_played: false,
            show_overlay: false,
            history: Vec::new(),
            keys: Keys::default(),
            hand: Hand::default(),
        }
    }
}

impl Preferences {
    pub(super) const VIEW: RangeInclusive<f64> = 64.0..=32_000.0;
    pub(super) const FIELD_OF_VIEW: RangeInclusive<f64> = 30.0..=110.0;
    pub(super) const SENSITIVITY: RangeInclusive<f64> = 0.1..=5.0;
    pub(super) const PANEL_SCALE: RangeInclusive<f64> = 0.75..=2.0;

    pub(super) fn chosen_view(&self) -> Option<f64> {
        Some(self.view).filter(|&view| view != WorldConfig::USUAL_VIEW)
    }

    pub(super) fn choose_view(&mut self, view: Option<f64>) {
        self.view = match view {
            Some(view) if view == WorldConfig::USUAL_VIEW => view.next_up(),
            view => view.unwrap_or(WorldConfig::USUAL_VIEW),
        };
    }

    /// Where they are kept, if the user has a home.
    pub fn path() -> Option<PathBuf> {
        Some(etcetera::choose_base_strategy().ok()?.config_dir().join("loam/preferences.toml"))
    }

    /// A missing file gives the defaults, and a number out of range is brought into it.
    pub fn read(path: &Path) -> io::Result<Self> {
        let text = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            bytes => crate::source::decode(&bytes?),
        };
        let mut read: Self = toml::from_str(&text).map_err(io::Error::other)?;
        for (value, range) in [
            (&mut read.view, Self::VIEW),
            (&mut read.field_of_view, Self::FIELD_OF_VIEW),
            (&mut read.sensitivity, Self::SENSITIVITY),
            (&mut read.panel_scale, Self::PANEL_SCALE),
            (&mut read.hand.radius, Hand::RADIUS),
        ] {
            *value = value.max(*range.start()).min(*range.end());
        }
        Ok(read)
    }

    /// Replaces the file whole, or leaves it as it was.
    pub fn write(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let text = toml::to_string(self).map_err(io::Error::other)?;
        let written = Output::create(path).and_then(|output| output.fill(|output| output.write_all(text.as_bytes())));
        written.map_err(io::Error::other)
    }
}

//! What panels ask of the game.

use crate::blueprint::Weather;
use crate::live::Launch;
use crate::lua::{Request, SettingValue};
use glam::{DVec2, DVec3};
use std::path::PathBuf;

/// What the player asked for in a panel.
#[derive(Clone, Debug)]
pub enum Command {
    /// A setting's full name, and its value or `None` for its default.
    Set(String, Option<SettingValue>),
    /// Set the world's clock, from 0 to 24.
    SetHour(f64),
    /// `None` is the world's own.
    SetWeather(Option<Weather>),
    /// A line for the console.
    Run(String),
    Open(Launch),
    /// Open a related save in place of the empty one that is being played.
    CarryOn(Launch),
    /// Keep to the empty save, and offer no related one again.
    StandAlone,
    RenameSave(PathBuf, String),
    CopySave(PathBuf),
    DeleteSave(PathBuf),
    /// Read this save's picture for the menu.
    LoadPicture(PathBuf),
    /// Write a new mod, or a copy of the shipped mod `from`, and open it.
    CreateMod {
        folder: PathBuf,
        from: Option<&'static str>,
    },
    /// Load the world again with this request.
    Reload(Box<Request>),
    Travel {
        feet: DVec3,
        flying: bool,
    },
    /// Look in a direction.
    Face(DVec3),
    /// Turn the view to the right and downwards, in degrees.
    Turn(DVec2),
    /// Bring an orbit lower by some notches of the wheel.
    Zoom(f64),
    /// Open the studio.
    ShowStudio,
    Quit,
}

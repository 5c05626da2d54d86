//! The save file.

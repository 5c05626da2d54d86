//! The window and its loop.

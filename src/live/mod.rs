//! A running world with no window: watching, reloading, tools and undo.

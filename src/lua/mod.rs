//! Finding mods, the sandbox they run in, and the API they call. The only user of mlua.

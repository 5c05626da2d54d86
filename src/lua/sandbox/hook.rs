//! Lets Rust look in on running Lua every few instructions, and stop it.
//!
//! mlua's own hooks will not do. When one fails, mlua clears the stack of the function that it interrupted, which runs
//! that function's `__close` handlers inside the hook, where no hook can stop them. This hook calls an ordinary
//! function instead, whose failure clears only its own stack.

#![expect(unsafe_code, reason = "mlua has no hook that can fail safely")]

use mlua::{Function, Lua, Result, ffi};
use std::ffi::{CStr, c_int};

const KEY: &CStr = c"loam.hook";

/// Chooses what the hook calls.
pub fn install(lua: &Lua, function: Function) -> Result<()> {
    lua.set_named_registry_value(&KEY.to_string_lossy(), function)
}

/// Sets the instructions between calls, for the running coroutine and those that it makes.
pub fn set_period(lua: &Lua, period: c_int) -> Result<()> {
    // SAFETY: mlua gives a live state, and `lua_sethook` neither uses the stack nor raises errors.
    unsafe { lua.exec_raw((), |state| ffi::lua_sethook(state, Some(call_installed), ffi::LUA_MASKCOUNT, period)) }
}

unsafe extern "C-unwind" fn call_installed(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: Lua gives a hook free stack slots, and lets it call and raise errors. An error jumps over this frame,
    // which owns nothing.
    unsafe {
        ffi::lua_getfield(state, ffi::LUA_REGISTRYINDEX, KEY.as_ptr());
        ffi::lua_call(state, 0, 0);
    }
}

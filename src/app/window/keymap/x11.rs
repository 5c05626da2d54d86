//! The X server's keymap.

use super::{Keymap, keysym};
use x11rb::connection::RequestConnection;
use x11rb::protocol::xkb::{ConnectionExt, GetMapRequest, ID, MapPart};

/// XKB calls a layout a group, and has at most this many.
const GROUPS: usize = 4;

pub fn keymaps() -> Option<Vec<Keymap>> {
    let (server, _) = x11rb::connect(None).ok()?;
    server.xkb_use_extension(1, 0).ok()?.reply().ok()?;
    let keyboard = ID::USE_CORE_KBD.into();
    let active = usize::from(u8::from(server.xkb_get_state(keyboard).ok()?.reply().ok()?.group));
    let request = GetMapRequest { device_spec: keyboard, full: MapPart::KEY_SYMS, ..Default::default() };
    let reply = server.send_trait_request_with_reply(request).ok()?.reply().ok()?;
    let keys = reply.map.syms_rtrn?;
    let keymap = |group: usize| {
        keysym::keymap(|keycode| {
            let key = keys.get(keycode.checked_sub(reply.first_key_sym.into())? as usize)?;
            // A key has a row of `width` keysyms for each of its groups, and wraps round if it has fewer.
            let row = group.checked_rem(usize::from(key.group_info & 0x0f))?;
            key.syms.get(row * usize::from(key.width)).copied()
        })
    };
    Some(std::iter::once(active).chain(0..GROUPS).map(keymap).collect())
}

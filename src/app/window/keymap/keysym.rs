//! XKB's keycodes and keysyms, which X11 and Wayland share.

use super::Keymap;
use xkeysym::Keysym;

/// An XKB keycode is the kernel's scancode plus this.
const KEYCODE_OFFSET: u32 = 8;

/// The keymap of a layout, given the unshifted keysym of each keycode.
pub fn keymap(keysym_of: impl Fn(u32) -> Option<u32>) -> Keymap {
    let key = |scancode| Some((scancode, character(Keysym::new(keysym_of(scancode + KEYCODE_OFFSET)?))?));
    (1..128).filter_map(key).collect()
}

/// A dead key types nothing by itself, but bears its accent.
fn character(keysym: Keysym) -> Option<char> {
    match keysym {
        Keysym::dead_acute => Some('´'),
        Keysym::dead_abovering => Some('°'),
        Keysym::dead_caron => Some('ˇ'),
        Keysym::dead_cedilla => Some('¸'),
        Keysym::dead_circumflex => Some('^'),
        Keysym::dead_diaeresis => Some('¨'),
        Keysym::dead_grave => Some('`'),
        Keysym::dead_ogonek => Some('˛'),
        Keysym::dead_tilde => Some('~'),
        _ => keysym.key_char(),
    }
}

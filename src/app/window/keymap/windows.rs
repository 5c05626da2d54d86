//! The active layout of the window's thread.

use super::Keymap;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{MAPVK_VK_TO_CHAR, MAPVK_VSC_TO_VK, MapVirtualKeyW};

#[expect(unsafe_code, reason = "winit keeps its own table of the layout private")]
pub fn keymap() -> Keymap {
    let key = |scancode| {
        // SAFETY: the function takes and returns plain numbers, and gives 0 for one that it does not know.
        let typed = unsafe { MapVirtualKeyW(MapVirtualKeyW(scancode, MAPVK_VSC_TO_VK), MAPVK_VK_TO_CHAR) };
        // The top bit marks a dead key.
        Some((scancode, char::from_u32(typed & 0xffff)?))
    };
    (1..128).filter_map(key).collect()
}

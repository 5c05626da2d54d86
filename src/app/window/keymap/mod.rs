//! Asks the system what is printed on the keys. winit tells that only of a key that is being pressed.

#[cfg(all(unix, not(target_os = "macos")))]
mod keysym;
#[cfg(all(unix, not(target_os = "macos")))]
mod wayland;
#[cfg(windows)]
mod windows;
#[cfg(all(unix, not(target_os = "macos")))]
mod x11;

use crate::ui::KeyboardLayout;
use winit::keyboard::PhysicalKey;
use winit::platform::scancode::PhysicalKeyExtScancode;
use winit::raw_window_handle::RawWindowHandle;

/// One layout: the character that each scancode types with no modifier.
type Keymap = Vec<(u32, char)>;

/// The Latin layouts that the user switches between, with the active one first if the system says which that is. There
/// are none on macOS, where keys are learnt as they are pressed.
pub fn layouts(window: Option<RawWindowHandle>) -> Vec<KeyboardLayout> {
    let keymaps: Option<Vec<Keymap>> = match window {
        #[cfg(all(unix, not(target_os = "macos")))]
        Some(RawWindowHandle::Xlib(_)) => x11::keymaps(),
        #[cfg(all(unix, not(target_os = "macos")))]
        Some(RawWindowHandle::Wayland(_)) => wayland::keymaps(),
        #[cfg(windows)]
        Some(RawWindowHandle::Win32(_)) => Some(vec![windows::keymap()]),
        _ => None,
    };
    let named = |(scancode, character)| Some((key_name(PhysicalKey::from_scancode(scancode))?, character));
    let layout = |keymap: Keymap| KeyboardLayout::latin(keymap.into_iter().filter_map(named));
    keymaps.into_iter().flatten().filter_map(layout).collect()
}

/// The W3C name of a key's place.
pub fn key_name(key: PhysicalKey) -> Option<String> {
    let PhysicalKey::Code(code) = key else { return None };
    Some(format!("{code:?}"))
}

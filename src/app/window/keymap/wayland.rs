//! The Wayland compositor's keymap. Only a window with the focus is told which layout is active.

use super::{Keymap, keysym};
use std::{fs::File, os::unix::fs::FileExt};
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_keyboard::{self, WlKeyboard};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::protocol::wl_seat::{self, Capability, WlSeat};
use wayland_client::{Connection, Dispatch, QueueHandle, WEnum};
use xkbcommon_dl::xkb_context_flags::XKB_CONTEXT_NO_FLAGS;
use xkbcommon_dl::xkb_keymap_compile_flags::XKB_KEYMAP_COMPILE_NO_FLAGS;
use xkbcommon_dl::xkb_keymap_format::XKB_KEYMAP_FORMAT_TEXT_V1;

pub fn keymaps() -> Option<Vec<Keymap>> {
    let compositor = Connection::connect_to_env().ok()?;
    let (globals, mut queue) = registry_queue_init(&compositor).ok()?;
    let _seat: WlSeat = globals.bind(&queue.handle(), 1..=1, ()).ok()?;
    let mut text = KeymapText::default();
    // The seat says that it has a keyboard, and then the keyboard sends its keymap.
    for _ in 0..2 {
        queue.roundtrip(&mut text).ok()?;
    }
    compile(&text.0?)
}

/// A keymap in XKB's text format, once it has come.
#[derive(Default)]
struct KeymapText(Option<Vec<u8>>);

impl Dispatch<WlRegistry, GlobalListContents> for KeymapText {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

impl Dispatch<WlSeat, ()> for KeymapText {
    fn event(_: &mut Self, seat: &WlSeat, event: wl_seat::Event, _: &(), _: &Connection, queue: &QueueHandle<Self>) {
        if let wl_seat::Event::Capabilities { capabilities: WEnum::Value(capabilities) } = event
            && capabilities.contains(Capability::Keyboard)
        {
            seat.get_keyboard(queue, ());
        }
    }
}

impl Dispatch<WlKeyboard, ()> for KeymapText {
    fn event(
        text: &mut Self,
        _: &WlKeyboard,
        event: wl_keyboard::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wl_keyboard::Event::Keymap { fd, size, .. } = event {
            // Other clients may share the file's offset. Its last byte is a NUL.
            let mut bytes = vec![0; size.saturating_sub(1) as usize];
            text.0 = File::from(fd).read_exact_at(&mut bytes, 0).ok().map(|()| bytes);
        }
    }
}

#[expect(unsafe_code, reason = "winit loads libxkbcommon at run time, through bindings that have no safe wrapper")]
fn compile(text: &[u8]) -> Option<Vec<Keymap>> {
    let xkb = xkbcommon_dl::xkbcommon_option()?;
    // SAFETY: the context is checked before use, and the text is passed with its length. A keymap holds its own
    // reference to its context.
    let keymap = unsafe {
        let context = std::ptr::NonNull::new((xkb.xkb_context_new)(XKB_CONTEXT_NO_FLAGS))?.as_ptr();
        let keymap = (xkb.xkb_keymap_new_from_buffer)(
            context,
            text.as_ptr().cast(),
            text.len(),
            XKB_KEYMAP_FORMAT_TEXT_V1,
            XKB_KEYMAP_COMPILE_NO_FLAGS,
        );
        (xkb.xkb_context_unref)(context);
        std::ptr::NonNull::new(keymap)?.as_ptr()
    };
    let keysym_of = |layout, keycode| {
        let mut keysyms = std::ptr::null();
        // SAFETY: the keymap is alive. For any keycode and layout, the call points `keysyms` at as many as it counts.
        unsafe {
            ((xkb.xkb_keymap_key_get_syms_by_level)(keymap, keycode, layout, 0, &mut keysyms) > 0).then(|| *keysyms)
        }
    };
    // SAFETY: the keymap is alive.
    let layouts = unsafe { (xkb.xkb_keymap_num_layouts)(keymap) };
    let keymaps = (0..layouts).map(|layout| keysym::keymap(|keycode| keysym_of(layout, keycode))).collect();
    // SAFETY: this is its only reference, and its last use.
    unsafe { (xkb.xkb_keymap_unref)(keymap) };
    Some(keymaps)
}

//! Keeps keys in their order. A text field takes a frame's keys all at once, after the shortcuts have had theirs, so on
//! a slow frame a shortcut would overtake the letters typed before it.

use egui::{Context, Event, Key, Modifiers};

/// The keys that wait for a later frame.
#[derive(Default)]
pub struct KeyQueue(Vec<Event>);

impl KeyQueue {
    /// Queues this frame's keys, and gives back only the first run of them: plain typing, or presses of one shortcut.
    pub fn release_batch(&mut self, context: &Context) {
        let is_typed = |event: &mut Event| {
            matches!(
                event,
                Event::Key { pressed: true, .. } | Event::Text(_) | Event::Paste(_) | Event::Cut | Event::Copy
            )
        };
        context.input_mut(|input| {
            self.0.extend(input.events.extract_if(.., is_typed));
            let first = self.0.first().map(shortcut);
            let run = self.0.iter().take_while(|event| Some(shortcut(event)) == first).count();
            input.events.extend(self.0.drain(..run).map(|event| match event {
                Event::Paste(text) => Event::Paste(text.replace("\r\n", "\n").replace('\r', "\n")),
                event => event,
            }));
        });
        if !self.0.is_empty() {
            context.request_repaint();
        }
    }
}

fn shortcut(event: &Event) -> Option<(Key, Modifiers)> {
    let &Event::Key { key, modifiers, .. } = event else { return None };
    let is_special = matches!(key, Key::Enter | Key::Tab | Key::Escape | Key::ArrowUp | Key::ArrowDown);
    (is_special || modifiers.command || modifiers.ctrl).then_some((key, modifiers))
}

/// Takes this frame's presses of a key, and counts them. Ask for one with Shift before the same without.
pub fn presses(context: &Context, modifiers: Modifiers, key: Key) -> usize {
    context.input_mut(|input| input.count_and_consume_key(modifiers, key))
}

pub fn pressed(context: &Context, modifiers: Modifiers, key: Key) -> bool {
    presses(context, modifiers, key) > 0
}

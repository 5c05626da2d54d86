//! Tells a test where the window's widgets are, so that it can click them by name.

use egui::{Rect, Role, accesskit::Node};
use serde_json::{Value, json};
use std::path::PathBuf;

/// If `LOAM_WIDGETS` names a file, keeps in it a JSON list of the widgets that have words.
///
/// Each has a `label`, the `text` that it shows if it is plain text or a drop-down, and a `centre` in points from the
/// window's top left corner. For a widget that runs out of the window, that is the centre of the part inside.
pub fn install(context: &egui::Context) {
    if let Some(path) = std::env::var_os("LOAM_WIDGETS") {
        context.enable_accesskit();
        context.add_plugin(WidgetDump { path: path.into(), previous: Value::Null });
    }
}

struct WidgetDump {
    path: PathBuf,
    /// The list after the previous pass of the panels.
    previous: Value,
}

impl egui::Plugin for WidgetDump {
    fn debug_name(&self) -> &'static str {
        "widget dump"
    }

    fn output_hook(&mut self, context: &egui::Context, output: &mut egui::FullOutput) {
        let Some(tree) = output.platform_output.accesskit_update.take() else { return };
        let mut widgets: Vec<_> =
            tree.nodes.iter().filter_map(|(_, node)| describe(node, context.content_rect())).collect();
        widgets.sort_by_cached_key(Value::to_string);
        let widgets = Value::from(widgets);
        // A panel may take a pass to find its size, so only a layout that has come to rest is written.
        if widgets == self.previous {
            _ = std::fs::write(&self.path, widgets.to_string());
        }
        self.previous = widgets;
    }
}

fn describe(node: &Node, window: Rect) -> Option<Value> {
    let bounds = node.bounds()?;
    let rect = Rect::from_x_y_ranges(bounds.x0 as f32..=bounds.x1 as f32, bounds.y0 as f32..=bounds.y1 as f32);
    let centre = rect.intersect(window).center();
    let text = node.value().filter(|_| matches!(node.role(), Role::Label | Role::ComboBox));
    let [label, text] = node.label().or(text).map(|_| [node.label(), text].map(Option::unwrap_or_default))?;
    Some(json!({ "label": label, "text": text, "centre": [centre.x, centre.y] }))
}

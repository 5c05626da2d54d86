//! The colours, type and frames that all panels share.

use crate::blueprint::split_name;
use crate::source::harmless;
use egui::{Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Frame, Margin, Response};
use egui::{RichText, Shadow, Stroke, TextStyle, Ui, Visuals, vec2};

pub const TEXT: Color32 = Color32::from_rgb(0xf1, 0xec, 0xe2);
pub const FAINT: Color32 = Color32::from_rgb(0xa9, 0xa5, 0x9b);
pub const ACCENT: Color32 = Color32::from_rgb(0xb5, 0xd9, 0x6c);
pub const WARNING: Color32 = Color32::from_rgb(0xf2, 0xc1, 0x5b);
pub const ERROR: Color32 = Color32::from_rgb(0xff, 0x8d, 0x7a);
pub const PANEL: Color32 = Color32::from_rgb(0x1f, 0x1e, 0x1c);
pub const WELL: Color32 = Color32::from_rgb(0x14, 0x13, 0x12);
pub const RAISED: Color32 = Color32::from_rgb(0x3a, 0x38, 0x34);
pub const CHOSEN: Color32 = Color32::from_rgb(0x48, 0x62, 0x2c);

/// The gap between a panel and the window's edge, in points.
pub const INSET: f32 = 12.0;

/// Gives a context Loam's look. Call it before the first frame.
pub fn install(context: &Context) {
    let mut fonts = FontDefinitions::empty();
    for (name, bytes) in [("text", epaint_default_fonts::UBUNTU_LIGHT), ("code", epaint_default_fonts::HACK_REGULAR)] {
        fonts.font_data.insert(name.into(), FontData::from_static(bytes).into());
    }
    fonts.families.insert(FontFamily::Proportional, vec!["text".into(), "code".into()]);
    fonts.families.insert(FontFamily::Monospace, vec!["code".into(), "text".into()]);
    context.set_fonts(fonts);
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.global_style_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Small, FontId::proportional(12.0)),
            (TextStyle::Body, FontId::proportional(15.0)),
            (TextStyle::Button, FontId::proportional(15.0)),
            (TextStyle::Heading, FontId::proportional(22.0)),
            (TextStyle::Monospace, FontId::monospace(13.0)),
        ]);
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.button_padding = vec2(10.0, 4.0);
        style.spacing.interact_size.y = 22.0;
        style.interaction.selectable_labels = false;
        style.visuals = visuals();
    });
}

fn visuals() -> Visuals {
    let mut visuals = Visuals::dark();
    visuals.window_fill = PANEL;
    visuals.panel_fill = PANEL;
    visuals.extreme_bg_color = WELL;
    visuals.warn_fg_color = WARNING;
    visuals.error_fg_color = ERROR;
    visuals.hyperlink_color = ACCENT;
    visuals.selection.bg_fill = CHOSEN;
    visuals.selection.stroke = Stroke::new(1.0, TEXT);
    visuals.weak_text_color = Some(FAINT);
    visuals.slider_trailing_fill = true;
    // A caret that blinks would ask for frames all the time.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke.color = ACCENT;
    let widgets = &mut visuals.widgets;
    let lit = Color32::from_rgb(0x52, 0x4f, 0x49);
    widgets.noninteractive.fg_stroke.color = TEXT;
    widgets.noninteractive.bg_stroke.color = RAISED;
    for (widget, fill) in [(&mut widgets.inactive, RAISED), (&mut widgets.hovered, lit), (&mut widgets.active, lit)] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.corner_radius = CornerRadius::same(5);
        widget.fg_stroke.color = TEXT;
    }
    visuals
}

/// The frame of a panel that floats over the world.
pub fn card() -> Frame {
    let shadow = Shadow { offset: [0, 3], blur: 14, spread: 0, color: Color32::from_black_alpha(70) };
    Frame::new().fill(PANEL.gamma_multiply(0.93)).corner_radius(10).inner_margin(12).shadow(shadow)
}

/// The frame of a panel that has the window to itself.
pub fn dialog() -> Frame {
    card().fill(PANEL).inner_margin(16)
}

/// The frame of a line or two of text that is only read.
pub fn chip() -> Frame {
    Frame::new().fill(PANEL.gamma_multiply(0.8)).corner_radius(7).inner_margin(Margin::symmetric(10, 5))
}

/// A small heading inside a panel.
pub fn caption(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text.to_uppercase()).small().color(FAINT).extra_letter_spacing(1.0));
}

/// The name of a key, drawn as one.
pub fn key_cap(ui: &mut Ui, name: &str) -> Response {
    let frame = Frame::new().fill(RAISED).corner_radius(4).inner_margin(Margin::symmetric(6, 1));
    frame.show(ui, |ui| ui.add(egui::Label::new(RichText::new(name).monospace()).extend())).response
}

/// A definition's full name as a title: `meadows:tall_grass` is `Tall grass`.
pub fn title(name: &str) -> String {
    let bare = harmless(split_name(name).1).replace('_', " ");
    let mut letters = bare.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

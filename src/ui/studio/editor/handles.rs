//! Numbers that can be dragged and colours that can be picked, right in the text.

use super::highlight::NUMBER;
use super::layout::TextLayout;
use crate::ui::studio::code::{self, Number, Splice};
use crate::ui::studio::files::{Document, UndoGroup};
use egui::ecolor::{Hsva, HsvaGamma};
use egui::{CursorIcon, Popup, PopupCloseBehavior, Response, Role, Sense, Ui, WidgetInfo};
use std::ops::Range;

#[derive(Default)]
pub struct Handles {
    number_drag: Option<NumberDrag>,
    /// Where the colour being picked starts, and its hue, which a grey would forget.
    picking: Option<(usize, HsvaGamma)>,
}

/// A number that is being dragged.
struct NumberDrag {
    /// As it was written when the drag began, and its span now.
    number: Number,
    span: Range<usize>,
    /// How far it has been dragged to the right, and the pointer's last x, in points.
    points: f64,
    x: f32,
    is_fine: bool,
}

impl Handles {
    /// Lays handles over the visible text, and says whether one was used. They may edit the text.
    pub fn show(&mut self, ui: &Ui, layout: &TextLayout, document: &mut Document) -> bool {
        let visible = layout.within(ui.clip_rect());
        let tokens = document.tokens();
        let [first, last] = [visible.start, visible.end].map(|at| tokens.partition_point(|token| token.span.end <= at));
        let colors = tokens[first..last]
            .iter()
            .filter_map(|token| Some((token.span.clone(), code::color_of(token.of(document.text()))?)));
        let colors: Vec<_> = colors.collect();
        let numbers: Vec<_> = code::numbers(document.text(), tokens, first..last).collect();
        let handle = |span: &Range<usize>, name: &str, sense| {
            let id = ui.scope_id().with((name, document.text()[..span.start].trim_end().len()));
            let response = ui.interact(layout.rect(span).expand2([1.0, 0.0].into()), id, sense);
            response.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, format!("{name} {}", &document.text()[span.clone()]))
            });
            response
        };
        let numbers: Vec<_> = numbers
            .into_iter()
            .map(|number| (handle(&number.span, "Drag", Sense::CLICK | Sense::DRAG), number))
            .collect();
        let colors: Vec<_> =
            colors.into_iter().map(|(span, color)| (handle(&span, "Pick", Sense::CLICK), span, color)).collect();

        let revision = document.revision();
        let mut is_used = false;
        for (response, number) in numbers {
            is_used |= document.revision() == revision && self.number(ui, layout, &response, number, document);
        }
        for (response, span, color) in colors {
            is_used |= document.revision() == revision && self.color(layout, response, span, color, document);
        }
        self.drag(ui, document) || is_used
    }

    pub fn is_picking(&self) -> bool {
        self.picking.is_some()
    }

    pub fn let_go(&mut self) {
        self.number_drag = None;
        self.picking = None;
    }

    fn number(
        &mut self,
        ui: &Ui,
        layout: &TextLayout,
        response: &Response,
        number: Number,
        document: &mut Document,
    ) -> bool {
        let is_held = self.number_drag.as_ref().is_some_and(|number_drag| number_drag.span.end == number.span.end);
        if response.hovered() || is_held {
            ui.painter().rect_filled(response.rect.expand2([1.0, 0.0].into()), 3, NUMBER.gamma_multiply(0.22));
            ui.set_cursor_icon(CursorIcon::ResizeHorizontal);
        }
        response.clone().on_hover_text("Drag sideways to change it. Shift goes finely.");
        if response.double_clicked() {
            document.selection = [number.span.start, number.span.end];
        } else if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            document.selection = [layout.at(pointer); 2];
        } else if response.drag_started() {
            document.end_step();
            document.selection = [number.span.end; 2];
            let x = ui.input(|input| input.pointer.press_origin()).unwrap_or(response.rect.center()).x;
            self.number_drag = Some(NumberDrag { span: number.span.clone(), number, points: 0.0, x, is_fine: false });
        }
        response.clicked()
    }

    fn drag(&mut self, ui: &Ui, document: &mut Document) -> bool {
        let Some(number_drag) =
            self.number_drag.as_mut().filter(|number_drag| document.text().get(number_drag.span.clone()).is_some())
        else {
            return false;
        };
        let (x, is_fine, is_down) = ui.input(|input| {
            (
                input.pointer.latest_pos().map_or(number_drag.x, |at| at.x),
                input.modifiers.shift,
                input.pointer.any_down(),
            )
        });
        // The number stays where it is when the pace changes.
        if std::mem::replace(&mut number_drag.is_fine, is_fine) != is_fine {
            number_drag.points *= if is_fine { 10.0 } else { 0.1 };
        }
        number_drag.points += f64::from(x - std::mem::replace(&mut number_drag.x, x));
        let splice =
            Splice { span: number_drag.span.clone(), text: number_drag.number.dragged(number_drag.points, is_fine) };
        document.edit(&splice, UndoGroup::Gesture);
        number_drag.span.end = splice.end();
        if !is_down {
            self.number_drag = None;
            document.end_step();
        }
        true
    }

    fn color(
        &mut self,
        layout: &TextLayout,
        response: Response,
        span: Range<usize>,
        color: [u8; 3],
        document: &mut Document,
    ) -> bool {
        let response = response.on_hover_cursor(CursorIcon::PointingHand);
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            document.end_step();
            document.selection = [layout.at(pointer); 2];
            self.picking = Some((span.start, Hsva::from_srgb(color).into()));
        }
        let Some((_, hue)) = self.picking.as_mut().filter(|(start, _)| *start == span.start) else { return false };
        let mut is_open = true;
        let closing =
            if response.clicked() { PopupCloseBehavior::IgnoreClicks } else { PopupCloseBehavior::CloseOnClickOutside };
        let picker = Popup::from_response(&response).open_bool(&mut is_open).close_behavior(closing).gap(4.0);
        let changed = picker.show(|ui| super::picker::show(ui, hue));
        if changed.is_some_and(|changed| changed.inner) {
            let [red, green, blue] = Hsva::from(*hue).to_srgb();
            let text = format!("#{red:02x}{green:02x}{blue:02x}");
            document.edit(&Splice { span: span.start + 1..span.end - 1, text }, UndoGroup::Gesture);
        }
        if !is_open {
            self.picking = None;
        }
        response.clicked()
    }
}

//! Where a laid-out text lies on the screen. Positions in the text are byte offsets.

use egui::text::CCursor;
use egui::{Galley, Pos2, Rangef, Rect};
use std::{ops::Range, sync::Arc};

pub struct TextLayout {
    pub galley: Arc<Galley>,
    pub origin: Pos2,
}

pub fn cursor_at(text: &str, at: usize) -> CCursor {
    CCursor { prefer_next_row: true, ..CCursor::new(text[..at].chars().count()) }
}

pub fn offset_of(text: &str, cursor: CCursor) -> usize {
    text.char_indices().nth(cursor.index.0).map_or(text.len(), |(at, _)| at)
}

impl TextLayout {
    pub fn caret(&self, at: usize) -> Rect {
        self.galley.pos_from_cursor(cursor_at(self.galley.text(), at)).translate(self.origin.to_vec2())
    }

    /// A span, as far as its first row goes.
    pub fn rect(&self, span: &Range<usize>) -> Rect {
        let start = self.caret(span.start);
        let end = self.caret(span.end);
        start.with_max_x(if end.top() > start.top() { self.origin.x + self.galley.size().x } else { end.right() })
    }

    /// The position nearest to a point.
    pub fn at(&self, point: Pos2) -> usize {
        offset_of(self.galley.text(), self.galley.cursor_from_pos(point - self.origin))
    }

    /// The text between the top and the bottom of a rectangle.
    pub fn within(&self, rect: Rect) -> Range<usize> {
        let start = self.at(rect.left_top());
        start..self.at(rect.right_bottom()).max(start)
    }

    /// Each line's number, and the heights that its rows take.
    pub fn lines(&self) -> impl Iterator<Item = (u32, Rangef)> {
        let lines = self.galley.rows.split_inclusive(|row| row.ends_with_newline);
        (1..).zip(
            lines
                .map(|rows| Rangef::new(self.origin.y + rows[0].min_y(), self.origin.y + rows[rows.len() - 1].max_y())),
        )
    }
}

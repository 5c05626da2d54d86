//! How Lua looks.

use crate::ui::studio::code::{self, Token, TokenKind};
use crate::ui::theme;
use egui::text::{LayoutJob, LayoutSection};
use egui::{Color32, FontId, TextFormat, epaint::text::ByteIndex};

pub const LINE_HEIGHT: f32 = 18.0;
const FONT: FontId = FontId::monospace(13.0);
/// The width of one of its letters, in points.
const LETTER: f32 = 7.83;

pub const NUMBER: Color32 = Color32::from_rgb(0xf5, 0xb4, 0x6b);
pub const CALL: Color32 = Color32::from_rgb(0x8f, 0xcd, 0xe8);
const COMMENT: Color32 = Color32::from_rgb(0x93, 0x8e, 0x80);
const KEYWORD: Color32 = Color32::from_rgb(0xdc, 0x9f, 0xd0);
const KEY: Color32 = Color32::from_rgb(0xd9, 0xcb, 0xa8);

/// A text in its colours. Lines that are too long go on under their own start.
pub fn layout(text: &str, tokens: &[Token], width: f32) -> LayoutJob {
    let mut job = LayoutJob { text: text.into(), keep_trailing_whitespace: true, ..LayoutJob::default() };
    job.wrap.max_width = width;
    let mut add = |start: usize, end: usize, format: TextFormat| {
        // A section's hanging indent counts only for the lines that begin in it.
        let line = text[start..end].rfind('\n').map_or(start, |at| start + at + 1);
        let depth = text[line..].bytes().take(24).take_while(|&byte| byte == b' ').count();
        let section = LayoutSection::new(ByteIndex(start)..ByteIndex(end), format);
        job.sections.push(LayoutSection { wrap_indent: (depth + 4) as f32 * LETTER, ..section });
    };
    let mut end = 0;
    for (index, token) in tokens.iter().enumerate() {
        let gap = &text[end..token.span.start];
        let line = gap.rfind('\n').map_or(end, |at| end + at + 1);
        for (start, end) in [(end, line), (line, token.span.start)].into_iter().filter(|(start, end)| start < end) {
            add(start, end, plain(theme::TEXT));
        }
        add(token.span.start, token.span.end, format(text, token, tokens.get(index + 1)));
        end = token.span.end;
    }
    if end < text.len() || text.is_empty() {
        add(end, text.len(), plain(theme::TEXT));
    }
    job
}

fn plain(color: Color32) -> TextFormat {
    TextFormat { line_height: Some(LINE_HEIGHT), valign: egui::Align::Center, ..TextFormat::simple(FONT, color) }
}

fn format(text: &str, token: &Token, next: Option<&Token>) -> TextFormat {
    if let Some([red, green, blue]) = code::color_of(token.of(text)) {
        let background = Color32::from_rgb(red, green, blue);
        let ink = if background.intensity() > 0.5 { Color32::BLACK } else { Color32::WHITE };
        return TextFormat { background, background_corner_radius: 3.into(), expand_bg: 0.0, ..plain(ink) };
    }
    plain(match (token.kind, next.map_or("", |next| next.of(text))) {
        (TokenKind::Comment, _) => COMMENT,
        (TokenKind::String, _) => theme::ACCENT,
        (TokenKind::Number, _) => NUMBER,
        (TokenKind::Keyword, _) => KEYWORD,
        (TokenKind::Symbol, _) => theme::FAINT,
        (TokenKind::Name, next) if next.starts_with(['(', '{', '"', '\'']) => CALL,
        (TokenKind::Name, "=") => KEY,
        (TokenKind::Name, _) => theme::TEXT,
    })
}

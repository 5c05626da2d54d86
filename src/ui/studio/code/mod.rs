//! What the editor understands of Lua text. Nothing here draws, and every position is a byte offset.

mod assist;
mod blocks;
mod literal;
mod requires;
mod typing;

pub use crate::source::lexer::{Token, TokenKind, tokens};
pub use assist::{CodeAssist, CompletionItem};
pub use blocks::{Outdent, openers};
pub use literal::{Number, color_of, numbers};
pub use requires::{ModuleRename, module_name};
pub use typing::{Splice, line_at, line_span, new_line, shift_lines, toggle_comments};

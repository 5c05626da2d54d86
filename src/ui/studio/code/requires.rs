//! The names by which `require` finds a mod's files.

use super::{Splice, Token, TokenKind};
use crate::blueprint::split_name;
use std::path::Path;

/// What to `require` for a Lua file, given by its path in its mod: `trees.oak` for `trees/oak.lua`.
pub fn module_name(file: &Path) -> Option<String> {
    let parts: Option<Vec<_>> = file.iter().map(|part| part.to_str()).collect();
    let path = parts?.join("/");
    let stem = path.strip_suffix(".lua")?;
    let stem = stem.strip_suffix("/init").unwrap_or(stem);
    // `loam.` would lead to the standard library.
    Some(if stem.starts_with("loam/") { stem.into() } else { stem.replace('/', ".") })
}

/// A module of the mod `owner` that has a new name. Both names are as [`module_name`] gives them.
pub struct ModuleRename<'a> {
    pub owner: &'a str,
    pub old: &'a str,
    pub new: &'a str,
}

impl ModuleRename<'_> {
    /// The edit that makes a text's `require`s follow, if it has any. `is_owners` is whether the text is that mod's.
    pub fn edit(&self, text: &str, tokens: &[Token], is_owners: bool) -> Option<Splice> {
        let mut edited = text.to_owned();
        for (index, token) in tokens.iter().enumerate().rev().filter(|(_, token)| token.kind == TokenKind::String) {
            let before: Vec<_> = tokens[index.saturating_sub(2)..index].iter().map(|token| token.of(text)).collect();
            if matches!(before[..], [.., "require"] | ["require", "("])
                && let Some(literal) = self.renamed(token.of(text), is_owners)
            {
                edited.replace_range(token.span.clone(), &literal);
            }
        }
        (edited != text).then(|| Splice::between(text, &edited))
    }

    fn renamed(&self, literal: &str, is_owners: bool) -> Option<String> {
        let quote = literal.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
        let name = literal[1..].strip_suffix(quote)?;
        let (owner, module) = split_name(name);
        let dotted = |module: &str| module.trim_start_matches("./").replace('/', ".");
        let is_in_mod = owner.map_or(is_owners && !name.starts_with("loam."), |owner| owner == self.owner);
        // No file's name has a double quote or a backslash, so nothing needs an escape.
        let quote = if self.new.contains(quote) { '"' } else { quote };
        let prefix = &name[..name.len() - module.len()];
        (is_in_mod && dotted(module) == dotted(self.old)).then(|| format!("{quote}{prefix}{}{quote}", self.new))
    }
}

#[cfg(test)]
mod tests {
    use super::super::tokens;
    use super::*;

    #[test]
    fn only_the_requires_of_that_module_follow_it() {
        let rename = ModuleRename { owner: "vale", old: "a.b", new: "it's" };
        let edited = |text: &str, is_owners| {
            let mut edited = text.to_owned();
            rename.edit(text, &tokens(text), is_owners).map(|splice| splice.apply(&mut edited));
            edited
        };
        let others = "print 'a.b' require 'a.bc' require 'hill:a.b' -- require 'a.b'";
        let text = format!("require 'a.b' require(\"a/b\") require 'vale:a.b' {others}");
        assert_eq!(edited(&text, true), format!("require \"it's\" require(\"it's\") require \"vale:it's\" {others}"));
        assert_eq!(edited(&text, false), text.replace("'vale:a.b'", "\"vale:it's\""));
    }
}

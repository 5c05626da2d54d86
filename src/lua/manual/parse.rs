//! Reads the part of LuaLS's annotations that our definitions use. A type there has no spaces in it.

use super::{Class, Item, Member, Signature};

/// Blank lines divide the items. Prose stands in `--[==[` comments, and may have blank lines of its own.
pub fn items(text: &'static str) -> Vec<Item> {
    let mut items = Vec::new();
    let mut lines = text.lines().peekable();
    while let Some(&first) = lines.peek() {
        if first == "--[==[" {
            let prose: Vec<_> = lines.by_ref().skip(1).take_while(|&line| line != "]==]").collect();
            items.push(Item::Prose(prose.join("\n")));
        } else {
            items.extend(item(&lines.by_ref().take_while(|line| !line.is_empty()).collect::<Vec<_>>()));
        }
    }
    items
}

fn item(lines: &[&'static str]) -> Option<Item> {
    let tagged = |tag: &'static str| lines.iter().filter_map(move |line| line.strip_prefix(tag));
    let about = tagged("---").filter(|line| !line.starts_with('@')).collect::<Vec<_>>().join("\n");
    if let Some(class) = tagged("---@class ").next() {
        let (name, parent) = class.split_once(": ").map_or((class, None), |(name, parent)| (name, Some(parent)));
        return Some(Item::Class(Class { name, about, parent, keys: tagged("---@field ").map(member).collect() }));
    }
    let (name, _) = tagged("function ").next()?.split_once('(')?;
    // A result has its type before its name.
    let result =
        tagged("---@return ").map(member).map(|it| Member { name: it.lua_type, lua_type: it.name, ..it }).next();
    Some(Item::Function(Signature { name, about, parameters: tagged("---@param ").map(member).collect(), result }))
}

fn member(text: &'static str) -> Member {
    let mut words = text.splitn(3, ' ');
    let [name, lua_type, about] = [(); 3].map(|()| words.next().unwrap_or_default());
    Member { name: name.trim_end_matches('?'), lua_type, optional: name.ends_with('?'), about, key: None }
}

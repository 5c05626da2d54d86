//! `scripts/definitions/specs.lua`: the declared functions and classes as LuaLS annotations, for editors.

use crate::lua::manual::{Class, Member, Signature, declared, manual};

const HEAD: &str = "---@meta

-- Made from the kinds and keys declared in Loam's source. To write it again: LOAM_BLESS=1 cargo test --lib manual
";

pub fn lua() -> String {
    let functions = declared::constructors().map(|(kind, it)| function_block(&declared::function(kind, it)));
    let classes = manual().classes().filter(|class| class.keys.iter().any(|member| member.key.is_some()));
    let blocks: Vec<_> = functions.chain(classes.map(class_block)).collect();
    format!("{HEAD}\n{}", blocks.join("\n"))
}

fn function_block(function: &Signature) -> String {
    let mut block = comment(&function.about);
    block.extend(function.parameters.iter().map(|parameter| annotation("param", parameter)));
    if let Some(Member { name, lua_type, about, .. }) = function.result {
        block += &comment(format!("@return {lua_type} {name} {about}").trim_end());
    }
    block + &format!("function {} end\n", function.usage())
}

fn class_block(class: &Class) -> String {
    let parent = class.parent.map(|parent| format!(": {parent}")).unwrap_or_default();
    let mut block = comment(&class.about) + &comment(&format!("@class {}{parent}", class.name));
    block.extend(class.keys.iter().map(|key| annotation("field", key)));
    block
}

fn annotation(tag: &str, Member { name, lua_type, optional, about, .. }: &Member) -> String {
    let mark = if *optional { "?" } else { "" };
    comment(format!("@{tag} {name}{mark} {lua_type} {about}").trim_end())
}

fn comment(text: &str) -> String {
    text.lines().map(|line| format!("---{line}\n")).collect()
}

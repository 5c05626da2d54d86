//! Binds Rust functions under the signatures that the manual gives them.

use super::argument::{Argument, Origin};
use crate::cancel::{Cancel, Cancelled};
use crate::lua::host::Host;
use crate::lua::manual::{Signature, manual};
use crate::lua::sandbox;
use crate::source::Report;
use mlua::{Lua, MultiValue, Result, Table, Value};
use std::rc::Rc;

pub type Binding = fn(&Invocation) -> Result<Value>;

/// One call from Lua.
pub struct Invocation<'a> {
    pub lua: &'a Lua,
    pub host: Rc<Host>,
    pub signature: &'static Signature,
    /// What a method was called on.
    receiver: Value,
    arguments: MultiValue,
}

impl<'a> Invocation<'a> {
    pub fn receiver(&self) -> Argument<'a> {
        Argument::new(self.lua, self.receiver.clone(), "self", self.signature.name, None)
    }

    /// The argument at a position counted from 0, even if it is nil.
    pub fn argument(&self, position: usize) -> Argument<'a> {
        let value = self.arguments.get(position).cloned().unwrap_or(Value::Nil);
        Argument::new(self.lua, value, self.signature.parameters[position].name, self.signature.name, None)
    }

    pub fn optional(&self, position: usize) -> Option<Argument<'a>> {
        Some(self.argument(position)).filter(|argument| !argument.value.is_nil())
    }

    pub fn origin(&self) -> Result<Origin> {
        Ok(Origin::here(self.lua)?)
    }

    /// The error for a call with a colon where a dot should stand, or the reverse.
    fn wrong_punctuation(&self) -> Option<Report> {
        let (wrong, right, mark) =
            if self.signature.is_method() { ("field", "a colon", ':') } else { ("method", "a dot", '.') };
        let written = self.lua.inspect_stack(0, |frame| frame.names().name_what)??;
        (written == wrong).then(|| {
            Report::error(format!("`{}` must be called with {right}: `{mark}`", self.signature.short_name()))
                .with_fix(format!("write `{}`", self.signature.usage()))
        })
    }

    fn run(&self, binding: Binding) -> Result<Value> {
        sandbox::check(self.lua)?;
        // `f.above(1, 2)` would pass for `(1):above(2)`.
        if self.receiver.is_number() || self.receiver.is_integer() {
            self.wrong_punctuation().map_or(Ok(()), Err)?;
        }
        let land_made = || self.signature.name.starts_with("world:").then(|| self.host.request.store.computed_in_all());
        let land_before = land_made();
        let most = self.signature.parameters.len();
        let result = match self.arguments.iter().skip(most).all(Value::is_nil) {
            // Cancelled work must not unwind through Lua, where `pcall` would catch it.
            true => Cancel::current()
                .run(|| binding(self))
                .unwrap_or_else(|Cancelled| Ok(sandbox::check(self.lua).map(|()| Value::Nil)?)),
            false => Err(Report::error(format!("too many arguments to `{}`", self.signature.name))
                .with_fix(format!("it is called as `{}`", self.signature.usage()))
                .into()),
        };
        if land_made() != land_before {
            sandbox::forgive_wait(self.lua);
        }
        result.map_err(|error| self.wrong_punctuation().map_or(error, mlua::Error::from))
    }
}

/// A table of the functions, each under the last part of its name.
pub fn bind_all(lua: &Lua, bindings: &[(&str, Binding)]) -> Result<Table> {
    let table = lua.create_table()?;
    for &(name, binding) in bindings {
        let signature = manual().function(name).expect("the definitions describe every function");
        let function = lua.create_function(move |lua, mut arguments: MultiValue| {
            let receiver = signature.is_method().then(|| arguments.pop_front()).flatten().unwrap_or(Value::Nil);
            let result = Invocation { lua, host: Host::of(lua), signature, receiver, arguments }.run(binding)?;
            Ok(MultiValue::from_iter(signature.result.map(|_| result)))
        })?;
        table.raw_set(signature.short_name(), function)?;
    }
    Ok(table)
}

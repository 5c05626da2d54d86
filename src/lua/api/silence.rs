//! `loam.silence`.

use super::call::Invocation;
use crate::blueprint::registry::Silence;
use crate::blueprint::{Kind, Lint};
use mlua::{Result, Value};

pub fn silence(call: &Invocation) -> Result<Value> {
    call.host.check_loading()?;
    let kinds: Vec<_> = Kind::ALL.into_iter().filter(|&kind| !Lint::of(kind).is_empty()).collect();
    let words: Vec<_> = kinds.iter().map(|kind| kind.word()).collect();
    let kind = kinds[call.argument(0).choice(&words)?];
    let definition = call.argument(1).reference()?;
    let mut lints = Lint::of(kind);
    if let Some(warning) = call.optional(2) {
        let words: Vec<_> = lints.iter().map(|lint| lint.word()).collect();
        lints = std::slice::from_ref(&lints[warning.choice(&words)?]);
    }
    call.host.try_registry(|registry| registry.silence(Silence { kind, definition, lints }))?;
    Ok(Value::Nil)
}

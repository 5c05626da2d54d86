//! Messages and widgets.

use super::handlers::Remark;
use crate::blueprint::schema::keys;
use crate::blueprint::{Color, SettingValue};
use crate::lua::api::call::Invocation;
use crate::lua::api::vec;
use crate::sim::Widget;
use crate::source::{Report, harmless};
use glam::DVec3;
use mlua::{Result, Value};

/// In one tick, tool use or console line. Later ones are left out.
const MOST_MESSAGES: usize = 64;

keys! {
    pub struct WidgetKeys as "loam.WidgetSpec" {
        /// What it says. With `bar` or `at`, its label.
        text: Option<SettingValue> = scalar().optional(),
        /// Makes it a bar: empty at 0 or less, and full at 1 or more.
        bar: Option<f64> = number(FINITE).optional(),
        /// Makes it a marker on this place.
        at: Option<DVec3> = position().optional(),
        /// Of the text, the bar or the marker.
        color: Option<Color> = color().optional(),
    }
    constraints [crate::blueprint::schema::Constraint::AtMostOne(&["bar", "at"])];
}

pub fn say(call: &Invocation) -> Result<Value> {
    let given = call.argument(0);
    let text = given.as_number().map_or_else(|| given.text(), |number| Ok(number.to_string()))?;
    let is_heard = call.change(|play| {
        play.said += 1;
        play.is_script || play.said <= MOST_MESSAGES
    })?;
    if is_heard {
        call.host.record.remark(Remark::Said(harmless(&text).into()));
    }
    Ok(Value::Nil)
}

/// The first argument as `mod:id`. A bare one is the calling mod's.
fn full_id(call: &Invocation) -> Result<String> {
    let id = call.argument(0).text()?;
    Ok(if id.contains(':') { id } else { format!("{}:{id}", call.host.current().name) })
}

pub fn show(call: &Invocation) -> Result<Value> {
    let id = full_id(call)?;
    let widget = call.optional(1).map(|given| -> Result<_> {
        let WidgetKeys { text, bar, at, color } = given.keys()?;
        if text.is_none() && bar.is_none() && at.is_none() {
            return Err(given
                .fault("needs the key `text`, `bar` or `at`")
                .with_fix("to take one away, give nil")
                .into());
        }
        let text = text.map(|text| harmless(&text.to_string()).into());
        Ok(Widget { text, bar: bar.map(|bar| bar.clamp(0.0, 1.0) as f32), at, color })
    });
    let widget = widget.transpose()?;
    let refused = |error: crate::sim::TooManyWidgets| {
        Report::error(error.to_string()).with_fix("show it under an id that is in use, or set one to nil")
    };
    call.change(|play| play.sim.widgets.set(id, widget))?.map_err(refused)?;
    Ok(Value::Nil)
}

pub fn shown(call: &Invocation) -> Result<Value> {
    let lua = call.lua;
    let id = full_id(call)?;
    let Some(Widget { text, bar, at, color }) = call.play(|play| play.sim.widgets.get(&id).cloned())? else {
        return Ok(Value::Nil);
    };
    let table = lua.create_table()?;
    table.set("text", text)?;
    table.set("bar", bar)?;
    table.set("at", at.map(|at| vec::value(lua, at)).transpose()?)?;
    table.set("color", color.map(|Color([red, green, blue])| format!("#{red:02x}{green:02x}{blue:02x}")))?;
    Ok(Value::Table(table))
}

//! `loam.vec`: three numbers with arithmetic.

use super::argument::Argument;
use super::call::{self, Binding, Invocation};
use super::lookup::look_up;
use crate::source::Report;
use glam::DVec3;
use mlua::{Lua, Result, UserDataFields, UserDataMethods, Value};

pub struct VecValue(pub DVec3);

const AXES: [&str; 3] = ["x", "y", "z"];

const METHODS: [(&str, Binding); 4] = [
    ("vec:length", |call| Ok(Value::Number(call.receiver().vector()?.length()))),
    ("vec:normalized", |call| value(call.lua, call.receiver().vector()?.normalize_or_zero())),
    ("vec:dot", |call| Ok(Value::Number(call.receiver().vector()?.dot(call.argument(0).vector()?)))),
    ("vec:cross", |call| value(call.lua, call.receiver().vector()?.cross(call.argument(0).vector()?))),
];

type Operator = fn(DVec3, DVec3) -> DVec3;

const OPERATORS: [(&str, &str, Operator); 4] = [
    ("__add", "+", |a, b| a + b),
    ("__sub", "-", |a, b| a - b),
    ("__mul", "*", |a, b| a * b),
    ("__div", "/", |a, b| a / b),
];

pub fn install(lua: &Lua) -> Result<()> {
    let methods = call::bind_all(lua, &METHODS)?;
    lua.register_userdata_type::<VecValue>(|vec| {
        vec.add_meta_field("__name", "vec");
        vec.add_meta_method("__index", move |_, vec, key: Value| match axis(&key) {
            Some(axis) => Ok(Value::Number(vec.0[axis])),
            None if key.is_integer() => Ok(Value::Nil),
            None => look_up(&methods, &AXES, &key, "a vec"),
        });
        vec.add_meta_method_mut("__newindex", |lua, vec, (key, number): (Value, Value)| {
            let axis = axis(&key).ok_or_else(|| Report::error("a vec has only `x`, `y` and `z`"))?;
            vec.0[axis] = Argument::new(lua, number, AXES[axis], "loam.vec", None).any_number()?;
            Ok(())
        });
        for (name, sign, operator) in OPERATORS {
            vec.add_meta_function(name, move |lua, (left, right): (Value, Value)| {
                value(lua, operator(operand(lua, left, sign)?, operand(lua, right, sign)?))
            });
        }
        vec.add_meta_method("__unm", |lua, vec, ()| value(lua, -vec.0));
        vec.add_meta_method("__len", |_, _, ()| Ok(3));
        vec.add_meta_method("__eq", |lua, vec, other: Value| {
            Ok(operand(lua, other, "==").is_ok_and(|other| other == vec.0))
        });
        vec.add_meta_method("__tostring", |_, &VecValue(vec), ()| Ok(format!("({}, {}, {})", vec.x, vec.y, vec.z)));
    })
}

fn axis(key: &Value) -> Option<usize> {
    match key {
        Value::Integer(position @ 1..=3) => Some(*position as usize - 1),
        Value::String(name) => AXES.iter().position(|axis| name == axis),
        _ => None,
    }
}

fn operand(lua: &Lua, value: Value, sign: &'static str) -> Result<DVec3> {
    let operand = Argument::new(lua, value, "each side", sign, None);
    match operand.value {
        Value::Integer(_) | Value::Number(_) if matches!(sign, "*" | "/") => operand.any_number().map(DVec3::splat),
        _ => operand.vector(),
    }
}

pub fn value(lua: &Lua, vector: DVec3) -> Result<Value> {
    lua.create_any_userdata(VecValue(vector)).map(Value::UserData)
}

pub fn new(call: &Invocation) -> Result<Value> {
    let [x, y, z] = [0, 1, 2].map(|position| call.argument(position).any_number());
    value(call.lua, DVec3::new(x?, y?, z?))
}

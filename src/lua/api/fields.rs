//! Fields in Lua: their operators and methods, each of which adds a node to the registry.

use super::argument::{Argument, Origin, described};
use super::call::{self, Binding, Invocation};
use super::landforms;
use super::lookup::look_up;
use crate::blueprint::registry::{Expr, Formula, Node, Op};
use crate::blueprint::schema::keys;
use crate::field::{Binary, Unary};
use crate::lua::{host::Host, sandbox};
use crate::region::MAX_REACH;
use crate::source::Report;
use mlua::{Lua, Result, UserDataFields, UserDataMethods, Value};

const MOST_CURVE_POINTS: usize = 256;
const NOT_NEGATIVE: std::ops::RangeInclusive<f64> = 0.0..=1e9;

pub struct FieldValue(pub Expr);

const METHODS: [(&str, Binding); 24] = [
    ("f:abs", |call| method(call, Formula::Unary(Unary::Abs), &[])),
    ("f:floor", |call| method(call, Formula::Unary(Unary::Floor), &[])),
    ("f:sqrt", |call| method(call, Formula::Unary(Unary::Sqrt), &[])),
    ("f:sin", |call| method(call, Formula::Unary(Unary::Sin), &[])),
    ("f:cos", |call| method(call, Formula::Unary(Unary::Cos), &[])),
    ("f:exp", |call| method(call, Formula::Unary(Unary::Exp), &[])),
    ("f:clamp", |call| method(call, Formula::Clamp, &ends(call)?)),
    ("f:remap", |call| method(call, Formula::Remap, &operands::<4>(call)?)),
    ("f:curve", curve),
    ("f:terrace", terrace),
    ("f:min", |call| method(call, Formula::SmoothMin, &[call.argument(0).field()?, easing(call, 1)?])),
    ("f:max", |call| method(call, Formula::SmoothMax, &[call.argument(0).field()?, easing(call, 1)?])),
    ("f:above", |call| method(call, Formula::Above, &[call.argument(0).field()?, easing(call, 1)?])),
    ("f:below", |call| method(call, Formula::Below, &[call.argument(0).field()?, easing(call, 1)?])),
    ("f:between", |call| method(call, Formula::Between, &[&ends(call)?[..], &[easing(call, 2)?]].concat())),
    ("f:warp", warp),
    ("f:coarse", coarse),
    ("f:steepness", |call| method(call, Formula::Steepness, &[])),
    ("f:contour_distance", contour_distance),
    ("f:at", landforms::at),
    ("f:blur", landforms::blur),
    ("f:curvature", landforms::curvature),
    ("f:facing", |call| method(call, Formula::Facing, &[call.argument(0).field()?])),
    ("f:gullies", landforms::gullies),
];

const OPERATORS: [(&str, &str, Formula); 7] = [
    ("__add", "+", Formula::Binary(Binary::Add)),
    ("__sub", "-", Formula::Binary(Binary::Sub)),
    ("__mul", "*", Formula::Binary(Binary::Mul)),
    ("__div", "/", Formula::Binary(Binary::Div)),
    ("__mod", "%", Formula::Binary(Binary::Rem)),
    ("__pow", "^", Formula::Binary(Binary::Pow)),
    ("__idiv", "//", Formula::FloorDivide),
];

pub fn install(lua: &Lua) -> Result<()> {
    let methods = call::bind_all(lua, &METHODS)?;
    let index = |owner| {
        let methods = methods.clone();
        move |_: &Lua, (_, key): (Value, Value)| look_up(&methods, &[], &key, owner)
    };
    let numbers = lua.create_table_from([("__index", lua.create_function(index("a number"))?)])?;
    numbers.raw_set("__metatable", false)?;
    lua.set_type_metatable::<mlua::Number>(Some(numbers));
    lua.register_userdata_type::<FieldValue>(|field| {
        field.add_meta_field("__name", "field");
        field.add_meta_function("__index", index("a field"));
        field.add_meta_method("__tostring", |_, field, ()| {
            Ok(match field.0 {
                Expr::Node(index) => format!("field {index}"),
                other => format!("field {other:?}").to_lowercase(),
            })
        });
        for (name, sign, formula) in OPERATORS {
            field.add_meta_function(name, move |lua, (left, right): (Value, Value)| {
                apply(lua, formula.clone(), vec![operand(lua, left, sign)?, operand(lua, right, sign)?])
            });
        }
        field.add_meta_method("__unm", |lua, field, ()| apply(lua, Formula::Unary(Unary::Neg), vec![field.0]));
        for name in ["__lt", "__le"] {
            field.add_meta_function(name, |lua, ()| -> Result<()> { Err(comparison(lua).into()) });
        }
    })?;
    super::handles::install(lua)
}

/// The error for comparing a field, which `math.min` and `math.max` also do.
fn comparison(lua: &Lua) -> Report {
    let caller = lua.inspect_stack(1, |frame| frame.names().name.map(String::from)).flatten();
    match caller.as_deref() {
        Some(name @ ("min" | "max")) => Report::error(format!("`math.{name}` takes plain numbers, not fields"))
            .with_fix(format!("write `f:{name}(g)`")),
        _ => Report::error("a field cannot be compared with `<`, `<=`, `>` or `>=`: it has a value at each place")
            .with_fix("make a mask with `f:below(t)`, `f:above(t)` or `f:between(lo, hi)`, and choose with `loam.mix`"),
    }
}

fn operand(lua: &Lua, value: Value, sign: &str) -> Result<Expr> {
    let operand = Argument::new(lua, value, "", "", None);
    let complaint = || format!("`{sign}` takes fields and numbers, but one side is {}", described(&operand.value));
    operand.field().map_err(|_| Report::error(complaint()).into())
}

/// An expression as Lua sees it. A number has the digits that tell its 32 bits apart, so 0.1 is still 0.1.
pub fn value(lua: &Lua, expr: Expr) -> Result<Value> {
    match expr {
        Expr::Number(number) => Ok(Value::Number(number.to_string().parse().unwrap_or(number.into()))),
        _ => lua.create_any_userdata(FieldValue(expr)).map(Value::UserData),
    }
}

/// Adds a node at the line that is running.
pub fn add_node(lua: &Lua, op: Op, operands: Vec<Expr>) -> std::result::Result<Expr, Report> {
    let place = Origin::here(lua)?.place;
    sandbox::hold(lua, size_of::<Node>() + 2 * size_of_val(&operands[..]))?;
    let added = Host::of(lua).with_registry(|registry| registry.add(Node { op, operands, place }))?;
    added.map_err(|report| sandbox::stop(lua, report))
}

pub fn node(lua: &Lua, op: Op, operands: Vec<Expr>) -> Result<Value> {
    value(lua, add_node(lua, op, operands)?)
}

fn apply(lua: &Lua, formula: Formula, operands: Vec<Expr>) -> Result<Value> {
    match formula.fold(&operands) {
        Some(number) => value(lua, Expr::Number(number)),
        None => node(lua, Op::Formula(formula), operands),
    }
}

fn method(call: &Invocation, formula: Formula, others: &[Expr]) -> Result<Value> {
    apply(call.lua, formula, [&[call.receiver().field()?], others].concat())
}

fn operands<const N: usize>(call: &Invocation) -> Result<[Expr; N]> {
    let mut operands = [Expr::Number(0.0); N];
    for (position, operand) in operands.iter_mut().enumerate() {
        *operand = call.argument(position).field()?;
    }
    Ok(operands)
}

/// The first two arguments, `lo` and `hi`, which must be in order if both are numbers.
fn ends(call: &Invocation) -> Result<[Expr; 2]> {
    match operands(call)? {
        [Expr::Number(low), Expr::Number(high)] if low > high => {
            let report = call.argument(0).fault(format_args!("is {low}, which is more than `hi`, {high}"));
            Err(report.with_fix("write the lower end first").into())
        }
        ends => Ok(ends),
    }
}

/// The optional width `soft` or `smooth`, which is 0 by default.
fn easing(call: &Invocation, position: usize) -> Result<Expr> {
    call.optional(position).map_or(Ok(Expr::Number(0.0)), |width| width.field_within(NOT_NEGATIVE))
}

pub fn mix(call: &Invocation) -> Result<Value> {
    apply(call.lua, Formula::Mix, operands::<3>(call)?.into())
}

pub fn get(call: &Invocation) -> Result<Value> {
    let name = call.argument(0).text()?;
    sandbox::hold(call.lua, name.len())?;
    node(call.lua, Op::Published(call.origin()?.reference(name)), Vec::new())
}

fn terrace(call: &Invocation) -> Result<Value> {
    let sharpness = call.optional(1).map_or(Ok(Expr::Number(0.8)), |sharpness| sharpness.field_within(0.0..=1.0))?;
    method(call, Formula::Terrace, &[call.argument(0).field_within(1e-6..=1e9)?, sharpness])
}

fn curve(call: &Invocation) -> Result<Value> {
    let given = call.argument(0);
    let points = given.list(1..=MOST_CURVE_POINTS, "a list of points `{in, out}`", |point| {
        let [at, out] = point.array("a point `{in, out}`", |half| Ok(half.clone()))?;
        Ok((at.float(-1e30..=1e30).map_err(|_| at.must_be("a point whose `in` is a finite number"))?, out.field()?))
    })?;
    let (ins, outs): (Vec<_>, Vec<_>) = points.into_iter().unzip();
    if let Some(pair) = ins.windows(2).find(|pair| pair[0] >= pair[1]) {
        let report = given.fault(format_args!("must have rising `in`s, but {} follows {}", pair[1], pair[0]));
        return Err(report.with_fix("sort the points; for a sheer step, put two close together").into());
    }
    method(call, Formula::Curve(ins), &outs)
}

keys! {
    pub struct WarpKeys as "loam.WarpSpec" {
        /// In metres.
        x: Expr = operand().default(0.0),
        /// In metres.
        y: Expr = operand().default(0.0),
        /// In metres.
        z: Expr = operand().default(0.0),
        /// Upwards, on a globe too.
        altitude: Expr = operand().default(0.0),
    }
}

fn warp(call: &Invocation) -> Result<Value> {
    let WarpKeys { x, y, z, altitude } = call.argument(0).keys()?;
    method(call, Formula::Warp, &[x, y, z, altitude])
}

fn coarse(call: &Invocation) -> Result<Value> {
    let step = |step: &Argument| {
        let power = step.whole(1..=1024).ok().filter(|step| step.is_power_of_two());
        power.ok_or_else(|| step.must_be("a power of two from 1 to 1024").into())
    };
    let given = call.argument(0);
    let steps = if given.value.is_table() { given.array("`{sx, sy, sz}`", step)? } else { [step(&given)?; 3] };
    method(call, Formula::Coarse(steps), &[])
}

fn contour_distance(call: &Invocation) -> Result<Value> {
    let reach = call.optional(0).map_or(Ok(256.0), |reach| reach.float(0.1..=MAX_REACH.into()))?;
    node(call.lua, Op::ContourDistance(reach), vec![call.receiver().field()?])
}

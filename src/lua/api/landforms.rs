//! The methods of surface fields that read them at other places: `at`, `blur`, `curvature` and `gullies`.

use super::call::Invocation;
use super::fields::{node, value};
use crate::blueprint::registry::{Expr, Op};
use crate::blueprint::schema::keys;
use crate::grid::WORLD_EDGE;
use crate::region::BLUR_RADII;
use mlua::{Result, Value};

keys! {
    pub struct GullyKeys as "loam.GulliesSpec" {
        /// Roughly how far apart they are.
        scale: f64 = number(1.0..=10_000.0).metres().default(60.0),
        /// The most metres that they cut, which they do on slopes of 25° or more.
        depth: Expr = operand().default(6.0),
    }
}

pub fn at(call: &Invocation) -> Result<Value> {
    let coordinate = |position| call.argument(position).number(-WORLD_EDGE..=WORLD_EDGE);
    unless_level(call, Op::At([coordinate(0)?, coordinate(1)?]), &[])
}

pub fn blur(call: &Invocation) -> Result<Value> {
    unless_level(call, Op::Blur(call.argument(0).number(BLUR_RADII)?), &[])
}

pub fn curvature(call: &Invocation) -> Result<Value> {
    let radius = call.argument(0).number(BLUR_RADII)?;
    match call.receiver().field()? {
        Expr::Number(_) => value(call.lua, Expr::Number(0.0)),
        field => node(call.lua, Op::Curvature(radius), vec![field]),
    }
}

pub fn gullies(call: &Invocation) -> Result<Value> {
    let GullyKeys { scale, depth } = call.argument(0).keys()?;
    unless_level(call, Op::Gullies(scale), &[depth])
}

/// Applies an operation that leaves a plain number as it is.
fn unless_level(call: &Invocation, op: Op, others: &[Expr]) -> Result<Value> {
    match call.receiver().field()? {
        number @ Expr::Number(_) => value(call.lua, number),
        field => node(call.lua, op, [&[field], others].concat()),
    }
}

//! The `site` that a plan lays out.

use super::brushes::BrushKeys;
use super::call::{self, Binding, Invocation};
use super::check::check;
use super::lookup::look_up;
use super::vec;
use crate::blueprint::Catalogue;
use crate::blueprint::schema::types::Location;
use crate::blueprint::schema::{Constraint, Form, FromValue, keys};
use crate::edit::Shape;
use crate::grid::Cells;
use crate::lua::sandbox;
use crate::region::places::{Draft, Land, Pad, PadShape, Piece, Site, Solid, Spot, Street};
use crate::source::Report;
use glam::{DVec2, DVec3, Vec2, Vec3Swizzles};
use mlua::{AnyUserData, Lua, Result, UserDataFields, UserDataMethods, UserDataRefMut, Value};
use std::sync::Arc;

// What calls are charged, in Lua's steps.
const LOOK_UP: u64 = 100;
const PAD: u64 = 2000;
const STREET_METRE: f64 = 100.0;

// The most that one site may have.
const MOST_PIECES: usize = 20_000;
const MOST_PADS: usize = 1000;
const MOST_SOLIDS: usize = 2000;
const MOST_MARKS: usize = 4000;
const MOST_GATES: usize = 16;
const MOST_STREET_METRES: f64 = 20_000.0;

/// The metres by which a place may pass the radius, as rounding makes one on the rim do.
const RIM: f64 = 0.01;

/// The same for the edge of a street, so that one of a usual width may end on the rim.
const OVERHANG: f64 = 4.0;

keys! {
    pub struct PadKeys as "loam.PadSpec" {
        /// Its centre. A triple also gives its level.
        at: Location = location().default([0.0, 0.0]),
        /// Of a round one.
        radius: Option<f32> = number(0.1..=512.0).metres().optional(),
        /// Instead of `radius`: the sides of a square one, or `{east, south}` before it is turned.
        size: Vec<f32> = one_or_pair("`{east, south}`", number(0.1..=1024.0)).metres().or_empty(),
        /// Degrees anticlockwise from above.
        yaw: f64 = number(-1e6..=1e6).default(0.0),
        /// Its altitude. By default the mean of the land under it. On a globe it is rounded to a whole metre.
        level: Option<f64> = number(ALTITUDES).metres().optional(),
        /// The metres over which it blends into the land, as far as the structure's radius leaves room. By default 4, and
        /// more where it cuts or fills much.
        blend: Option<f32> = number(0.0..=512.0).metres().optional(),
        /// What its surface is made of.
        material: Option<String> = text().optional(),
    }
    constraints [Constraint::ExactlyOne(&["radius", "size"])];
}

keys! {
    pub struct PieceKeys as "loam.PieceSpec" {
        /// A model's name.
        model: String = text(),
        /// Where its origin stands. With a pair, on the ground as all pads and streets leave it.
        at: Location = location().default([0.0, 0.0]),
        /// Degrees about its upright axis, anticlockwise from above.
        yaw: f32 = number(-1e6..=1e6).default(0.0),
        /// A scale factor.
        size: f32 = number(0.001..=1000.0).default(1.0),
        /// Whether it blocks the player.
        solid: bool = boolean().default(false),
        /// A material whose colour and glow the model takes.
        material: Option<String> = text().optional(),
    }
}

keys! {
    pub struct SolidKeys as "loam.SolidSpec" {
        /// Its centre. With a pair, on the ground as the pads so far leave it.
        at: Option<Location> = location().optional(),
        /// Instead of `at`: one end of a capsule.
        from: Option<Location> = location().optional(),
        /// The other end, at most 256 m away.
        to: Option<Location> = location().optional(),
        /// At most 128.
        radius: f64 = any_number().default(2.0),
        /// Instead of `radius`: its full extent.
        size: Option<DVec3> = size(FINITE).optional(),
        /// As for `world:dig`.
        shape: Option<Shape> = choice().optional(),
        /// Degrees about its upright axis, anticlockwise from above.
        yaw: Option<f64> = number(FINITE).optional(),
        /// What a fill is made of. Without it, the paints decide.
        material: Option<String> = text().optional(),
    }
    constraints BrushKeys::CONSTRAINTS;
}

keys! {
    pub struct StreetKeys as "loam.StreetSpec" {
        /// The places that it joins in straight lines.
        through: Vec<Location> = list(1000, "a list of places, each `{x, z}`", location()),
        /// Of its track.
        width: f32 = number(0.5..=64.0).metres().default(3.0),
        /// What its track is made of.
        material: Option<String> = text().optional(),
        /// The steepest that it climbs, unless the pads that it runs over leave it no choice.
        slope: f32 = number(0.0..=45.0).degrees().default(16.0),
    }
}

pub struct SiteHandle {
    site: Site,
    land: Land,
    catalogue: Arc<Catalogue>,
    has_solids: bool,
    draft: Draft,
    street_metres: f64,
}

const METHODS: [(&str, Binding); 10] = [
    ("site:ground", ground),
    ("site:water", water),
    ("site:sample", sample),
    ("site:pad", pad),
    ("site:place", place),
    ("site:fill", |call| solid(call, true)),
    ("site:carve", |call| solid(call, false)),
    ("site:path", path),
    ("site:gate", gate),
    ("site:mark", mark),
];

impl SiteHandle {
    pub fn new(site: Site, land: Land, catalogue: Arc<Catalogue>, has_solids: bool) -> Self {
        Self { site, land, catalogue, has_solids, draft: Draft::default(), street_metres: 0.0 }
    }

    /// A state has only one.
    pub fn into_value(self, lua: &Lua) -> Result<AnyUserData> {
        let methods = call::bind_all(lua, &METHODS)?;
        lua.register_userdata_type::<Self>(|handle| {
            handle.add_meta_field("__name", "site");
            handle.add_meta_method("__tostring", |_, _, ()| Ok("site"));
            handle.add_meta_method("__index", move |lua, &Self { site, .. }, key: Value| match key.as_string() {
                Some(key) if key == "at" => {
                    vec::value(lua, site.frame.space.position(site.frame.point(DVec2::ZERO, site.altitude)))
                }
                Some(key) if key == "altitude" => Ok(Value::Number(site.altitude)),
                Some(key) if key == "radius" => Ok(Value::Number(site.candidate.radius)),
                _ => look_up(&methods, &["at", "altitude", "radius"], &key, "`site`"),
            });
        })?;
        lua.create_any_userdata(self)
    }

    pub fn into_draft(self) -> Draft {
        self.draft
    }

    /// The metres between the rim and something that reaches so far from the centre. It is an error if there are none.
    fn room(&self, call: &Invocation, extent: f64) -> Result<f32> {
        let radius = self.site.candidate.radius;
        if extent <= radius + RIM {
            return Ok((radius - extent).max(RIM) as f32);
        }
        let message =
            format!("`{}` reaches {extent:.1} m from the centre, past the radius of {radius} m", call.signature.name);
        let fix = "raise the structure's `radius`. In a plan, places count east and south from the site's centre";
        Err(sandbox::stop(call.lua, Report::error(message).with_fix(fix)).into())
    }

    fn spot(&self, call: &Invocation, location: Location) -> Result<Spot> {
        let spot = match location {
            Location::Ground(pair) => Spot { at: pair.into(), altitude: None },
            Location::Position(triple) => Spot { at: triple.xz(), altitude: Some(triple.y) },
        };
        self.room(call, spot.at.length()).map(|_| spot)
    }

    fn material(&self, call: &Invocation, name: Option<String>) -> Result<Option<u16>> {
        Ok(name.map(|name| self.catalogue.material(&name, &call.host.current().name)).transpose()?)
    }
}

/// The site that a method was called on. No Lua may run while it is held.
fn handle(call: &Invocation) -> Result<UserDataRefMut<SiteHandle>> {
    let receiver = call.receiver();
    receiver
        .value
        .as_userdata()
        .and_then(|data| data.borrow_mut().ok())
        .ok_or_else(|| receiver.must_be("`site`").into())
}

fn check_count(call: &Invocation, count: usize, most: usize, what: &str) -> Result<()> {
    let refusal = || Report::error(format!("the site has passed the limit of {most} {what}"));
    if count < most { Ok(()) } else { Err(sandbox::stop(call.lua, refusal()).into()) }
}

/// The point at altitude 0 that two arguments name. A plan may look a little beyond its site.
fn look_at(call: &Invocation, first: usize) -> Result<crate::grid::Point> {
    let site = handle(call)?.site;
    let farthest = site.candidate.radius + 1024.0;
    let [x, z] = [first, first + 1].map(|position| call.argument(position).number(-farthest..=farthest));
    sandbox::spend(call.lua, LOOK_UP)?;
    Ok(site.frame.point(DVec2::new(x?, z?), 0.0))
}

fn ground(call: &Invocation) -> Result<Value> {
    let point = look_at(call, 0)?;
    Ok(Value::Number(handle(call)?.land.ground.sample_at(point)[0].into()))
}

fn water(call: &Invocation) -> Result<Value> {
    let point = look_at(call, 0)?;
    call.lua.pack(Some(handle(call)?.land.water.sample_at(point)[0]).filter(|&level| level > -1e8))
}

fn sample(call: &Invocation) -> Result<Value> {
    let name = call.argument(0).text()?;
    let point = look_at(call, 1)?;
    let land = &handle(call)?.land;
    let Some((_, tape)) = land.fields.iter().find(|(known, _)| *known == name) else {
        let fix = "write out the name of a published field that does not read `density`, `depth` or `slope`";
        return Err(Report::error(format!("a plan cannot sample `{name}`")).with_fix(fix).into());
    };
    Ok(Value::Number(tape.sample_at(point.with_altitude(land.ground.sample_at(point)[0].into()))[0].into()))
}

fn pad(call: &Invocation) -> Result<Value> {
    let PadKeys { at, radius, size, yaw, level, blend, material } = call.argument(0).keys()?;
    sandbox::spend(call.lua, PAD)?;
    let mut handle = handle(call)?;
    check_count(call, handle.draft.pads(), MOST_PADS, "pads")?;
    let spot = handle.spot(call, at)?;
    let (sin, cos) = libm::sincos(yaw.to_radians());
    let sides = || Vec2::new(size[0], size[size.len() - 1]);
    let shape =
        radius.map_or_else(|| PadShape::Rectangle(sides() / 2.0, DVec2::new(cos, -sin).as_vec2()), PadShape::Disc);
    let mut pad =
        Pad { at: spot.at.as_vec2(), shape, level: 0.0, blend: 0.0, material: handle.material(call, material)? };
    let room = handle.room(call, pad.extent().into())?;
    let frame = handle.site.frame;
    let probes: Vec<_> = pad.probes().map(|probe| frame.point(probe.as_dvec2(), 0.0)).collect();
    let heights = handle.land.ground.sample(&probes).swap_remove(0);
    let mean = heights.iter().copied().map(f64::from).sum::<f64>() / heights.len() as f64;
    pad.level = Cells::of(frame.space).floor_nearest(level.or(spot.altitude).unwrap_or(mean)) as f32;
    let rise = heights.iter().map(|height| (height - pad.level).abs()).fold(0.0, f32::max);
    pad.blend = blend.unwrap_or((2.5 * rise).max(4.0)).clamp(RIM as f32, room);
    handle.draft.add_pad(pad);
    Ok(Value::Number(pad.level.into()))
}

fn place(call: &Invocation) -> Result<Value> {
    let PieceKeys { model, at, yaw, size, solid, material } = call.argument(0).keys()?;
    let mut handle = handle(call)?;
    check_count(call, handle.draft.pieces.len(), MOST_PIECES, "objects")?;
    let model = handle.catalogue.model(&model, &call.host.current().name)?;
    let piece =
        Piece { place: handle.spot(call, at)?, model, material: handle.material(call, material)?, yaw, size, solid };
    handle.draft.pieces.push(piece);
    Ok(Value::Nil)
}

fn solid(call: &Invocation, fills: bool) -> Result<Value> {
    let SolidKeys { at, from, to, radius, size, shape, yaw, material } = call.argument(0).keys()?;
    sandbox::spend(call.lua, LOOK_UP)?;
    let mut handle = handle(call)?;
    if !handle.has_solids {
        return Err(Report::error("a plan must write out `site:fill` and `site:carve` to use them").into());
    }
    check_count(call, handle.draft.solids.len(), MOST_SOLIDS, "fills and carves")?;
    let frame = handle.site.frame;
    let resolve = |location: Location| {
        let spot = handle.spot(call, location)?;
        let point = handle.draft.resolve(&handle.site, &handle.land, std::iter::once(spot))[0];
        Ok::<_, mlua::Error>((spot.at, frame.space.position(point)))
    };
    let [at, from, to] = [at, from, to].map(|location| location.map(resolve).transpose());
    let ends = [at?, from?, to?];
    let [at, from, to] = ends.map(|end| end.map(|(_, position)| position));
    let turned = at.map(|at| yaw.unwrap_or(0.0) + frame.convergence(frame.space.project(at)));
    let keys = BrushKeys { at, from, to, radius, size, shape, yaw: turned, material: None, flood: false };
    let brush = keys.brush(frame.space)?;
    let half = size.map_or(DVec2::splat(radius), |size| size.xz() / 2.0);
    let (sin, cos) = libm::sincos(yaw.unwrap_or(0.0).to_radians());
    for (centre, _) in ends.into_iter().flatten() {
        // The farthest corner is the one on the side away from the site's centre, along each of the brush's own axes.
        let corner = (DVec2::new(cos, sin).rotate(centre).abs() + half).length();
        let is_square = matches!(shape, Some(Shape::Box | Shape::Wedge));
        handle.room(call, if is_square { corner } else { corner.min(centre.length() + half.max_element()) })?;
    }
    let material = handle.material(call, material)?;
    let distance = Box::new(brush.sdf(frame.space));
    handle.draft.solids.push(Solid { bounds: brush.bounds(frame.space), distance, fills, material });
    Ok(Value::Nil)
}

fn path(call: &Invocation) -> Result<Value> {
    let StreetKeys { through, width, material, slope } = call.argument(0).keys()?;
    let mut handle = handle(call)?;
    let corner = |place: Location| {
        let Spot { at, altitude: None } = handle.spot(call, place)? else {
            let report = Report::error("`through` in `site:path` takes pairs, `{x, z}`, and one has three numbers");
            return Err(report.with_fix("a street follows the ground; lay a pad where it must have a level").into());
        };
        handle.room(call, at.length() + (f64::from(width) / 2.0 - OVERHANG).max(0.0)).map(|_| at)
    };
    let through = through.into_iter().map(corner).collect::<Result<Vec<_>>>()?;
    let metres: f64 = through.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    if metres < RIM {
        return Err(Report::error("`through` in `site:path` needs two different places at least").into());
    }
    sandbox::spend(call.lua, (metres * STREET_METRE) as u64)?;
    handle.street_metres += metres.max(3.0 * through.len() as f64);
    check_count(call, handle.street_metres as usize, MOST_STREET_METRES as usize, "metres of streets")?;
    let material = handle.material(call, material)?;
    let grade = libm::tanf(slope.to_radians());
    handle.draft.streets.push(Street { through, half_width: width / 2.0, grade, material });
    Ok(Value::Nil)
}

fn gate(call: &Invocation) -> Result<Value> {
    let pair = [call.argument(0).finite()?, call.argument(1).finite()?];
    let mut handle = handle(call)?;
    check_count(call, handle.draft.gates.len(), MOST_GATES, "gates")?;
    let spot = handle.spot(call, Location::Ground(pair))?;
    handle.draft.gates.push(spot.at);
    Ok(Value::Nil)
}

fn mark(call: &Invocation) -> Result<Value> {
    let name = call.argument(0).text()?;
    let location = Location::from_value(check(&call.argument(1), &Form::Location, None)?);
    let mut handle = handle(call)?;
    check_count(call, handle.draft.marks.len(), MOST_MARKS, "marks")?;
    let spot = handle.spot(call, location)?;
    handle.draft.marks.push((name, spot));
    Ok(Value::Nil)
}

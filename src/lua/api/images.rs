//! `loam.image`.

use super::argument::Argument;
use super::call::Call;
use super::fields;
use super::keys::Keys;
use crate::blueprint::registry::Op;
use crate::lua::sandbox;
use crate::region::Image;
use crate::source::Report;
use mlua::{Result, Value};
use std::sync::Arc;

pub fn image(call: &Call) -> Result<Value> {
    let keys = call.argument(0).keys("loam.ImageSpec")?;
    let range = keys.read("range", |range| range.array("`{black, white}`", |end| end.float(-1e9..=1e9)))?;
    let side = |side: &Argument| side.number(0.001..=1e9);
    let sides = keys.read("size", |size| {
        if size.value.is_table() { size.list(2..=2, "`{x, z}`", side) } else { Ok(vec![side(size)?]) }
    })?;
    let image = match keys.one_of(&["file", "values"])? {
        Some(file) if file.key == "file" => read_image(call, &keys, &file)?,
        Some(values) => computed_image(&keys, &values)?,
        None => return Err(keys.lacks(&["file", "values"]).into()),
    };
    let extent = match sides.as_deref() {
        Some(&[x, z]) => [x, z],
        Some(&[size]) => image.extent(size),
        _ => image.extent(image.longer_side().max(2) as f64 - 1.0),
    };
    fields::node(call.lua, Op::Image { image: Arc::new(image), extent, range: range.unwrap_or([0.0, 1.0]) }, Vec::new())
}

fn read_image(call: &Call, keys: &Keys, file: &Argument) -> Result<Image> {
    keys.refuse("width", "with `values`")?;
    keys.refuse("height", "with `values`")?;
    let name = file.text()?;
    let bytes = call.host.reader.asset(&file.origin()?.package.folder, &name).map_err(|error| error.report(&name))?;
    let refuse = |error| Report::error(format!("the image `{name}` {error}"));
    // A small file can unpack to more than the memory limit.
    sandbox::hold(call.lua, Image::decoded_bytes(&bytes).map_err(refuse)?)?;
    Ok(Image::decode(&bytes).map_err(refuse)?)
}

fn computed_image(keys: &Keys, values: &Argument) -> Result<Image> {
    let [width, height] = ["width", "height"].map(|side| keys.need(side)?.whole(1..=16_384));
    let table = values.value.as_table().ok_or_else(|| values.must_be("a list of numbers"))?;
    let numbers = table.sequence_values::<f32>().map(|number| number.unwrap_or(f32::NAN)).collect();
    let image = Image::from_values(width? as usize, height? as usize, numbers)
        .map_err(|error| Report::error(format!("the image {error}")))?;
    sandbox::hold(values.lua, image.bytes())?;
    Ok(image)
}

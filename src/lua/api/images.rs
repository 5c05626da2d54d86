//! `loam.image`.

use super::call::Invocation;
use super::fields;
use crate::blueprint::registry::Op;
use crate::blueprint::schema::types::NumberList;
use crate::blueprint::schema::{Constraint, Keys, keys};
use crate::lua::sandbox;
use crate::region::Image;
use crate::source::Report;
use mlua::{Result, Value};
use std::sync::Arc;

keys! {
    pub struct ImageKeys as "loam.ImageSpec" {
        /// A PNG in the mod's folder.
        file: Option<String> = text().optional(),
        /// Metres from the first pixel's centre to the last's: along the longer side, or `{x, z}`. By default a metre
        /// per pixel.
        size: Vec<f64> = one_or_pair("`{x, z}`", number(0.001..=1e9)).metres().or_empty(),
        /// The values of black and of white.
        range: [f32; 2] = pair("`{black, white}`", number(-1e9..=1e9)).default([0.0, 1.0]),
        /// Instead of `file`, with `height` and `values`.
        width: Option<u32> = integer(1..=16_384).optional(),
        /// The number of rows.
        height: Option<u32> = integer(1..=16_384).optional(),
        /// Row by row, with 0 for black and 1 for white.
        values: Option<NumberList> = number_list().optional(),
    }
    constraints [
        Constraint::ExactlyOne(&["file", "values"]),
        Constraint::OnlyWith { key: "width", others: &["values"], hint: None },
        Constraint::OnlyWith { key: "height", others: &["values"], hint: None },
    ];
}

pub fn image(call: &Invocation) -> Result<Value> {
    let table = call.argument(0).spec_table(ImageKeys::schema())?;
    let ImageKeys { file, size, range, width, height, values } = table.keys()?;
    let image = match values {
        Some(NumberList(values)) => {
            let width = width.ok_or_else(|| table.lacks(&["width"]))?;
            let height = height.ok_or_else(|| table.lacks(&["height"]))?;
            Arc::new(computed_image(call, width, height, values)?)
        }
        None => read_image(call, &file.expect("the constraints ask for `file` or `values`"))?,
    };
    let extent = match size[..] {
        [x, z] => [x, z],
        [size] => image.extent(size),
        _ => image.extent(image.longer_side().max(2) as f64 - 1.0),
    };
    fields::node(call.lua, Op::Image { image, extent, range }, Vec::new())
}

fn read_image(call: &Invocation, name: &str) -> Result<Arc<Image>> {
    let bytes = call.host.reader.asset(&call.origin()?.package.folder, name).map_err(|error| error.report(name))?;
    let refuse = |error| Report::error(format!("the image `{name}` {error}"));
    // A small file can unpack to more than the memory limit.
    sandbox::hold(call.lua, Image::decoded_bytes(&bytes).map_err(refuse)?)?;
    Ok(Image::decode_once(&call.host.request.store, &bytes).map_err(refuse)?)
}

fn computed_image(call: &Invocation, width: u32, height: u32, values: Vec<f32>) -> Result<Image> {
    let image = Image::from_values(width as usize, height as usize, values)
        .map_err(|error| Report::error(format!("the image {error}")))?;
    sandbox::hold(call.lua, image.bytes())?;
    Ok(image)
}

//! A glTF file put together on disk, since its JSON comes first and grows with the area as its meshes do.

use super::primitive::{GlbMaterial, Primitive, STRIDE};
use crate::export::Output;
use gltf::json::accessor::{FLOAT, UNSIGNED_INT, UNSIGNED_SHORT};
use gltf::json::buffer::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER};
use serde_json::{Value, json};
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

pub struct GlbWriter {
    binary: Spool,
    views: List,
    accessors: List,
    meshes: List,
    nodes: List,
    /// The scene's list of nodes.
    roots: List,
}

/// Bytes in a scratch file.
struct Spool {
    file: BufWriter<File>,
    length: u64,
}

/// The items of a JSON array, with commas between.
struct List {
    text: Spool,
    count: usize,
}

impl Spool {
    fn new(output: &Output) -> io::Result<Self> {
        Ok(Self { file: BufWriter::with_capacity(1 << 16, output.scratch()?), length: 0 })
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.length += bytes.len() as u64;
        self.file.write_all(bytes)
    }

    fn copy_to(self, output: &mut Output) -> io::Result<()> {
        let mut file = self.file.into_inner()?;
        file.rewind()?;
        io::copy(&mut io::BufReader::with_capacity(1 << 18, file), output).map(drop)
    }
}

impl List {
    fn new(output: &Output) -> io::Result<Self> {
        Ok(Self { text: Spool::new(output)?, count: 0 })
    }

    /// Returns the item's index.
    fn push(&mut self, item: &Value) -> io::Result<usize> {
        self.text.append(if self.count == 0 { b"" } else { b"," })?;
        self.text.append(item.to_string().as_bytes())?;
        self.count += 1;
        Ok(self.count - 1)
    }
}

impl GlbWriter {
    pub fn new(output: &Output) -> io::Result<Self> {
        let list = || List::new(output);
        Ok(Self {
            binary: Spool::new(output)?,
            views: list()?,
            accessors: list()?,
            meshes: list()?,
            nodes: list()?,
            roots: list()?,
        })
    }

    /// Returns the mesh's index.
    pub fn add_mesh(&mut self, name: &str, primitive: &Primitive) -> io::Result<usize> {
        let Primitive { material, vertices, bounds: [min, max], indices, index_size } = primitive;
        let view = self.add_view(vertices, json!({ "target": ARRAY_BUFFER, "byteStride": STRIDE }))?;
        let mut attribute = |offset: usize, mut accessor: Value| {
            accessor["bufferView"] = view.into();
            accessor["byteOffset"] = offset.into();
            accessor["count"] = (vertices.len() / STRIDE).into();
            self.accessors.push(&accessor)
        };
        let attributes = json!({
            "POSITION": attribute(0, json!({ "type": "VEC3", "componentType": FLOAT, "min": min, "max": max }))?,
            "NORMAL": attribute(12, json!({ "type": "VEC3", "componentType": FLOAT }))?,
            "COLOR_0": attribute(24, json!({ "type": "VEC4", "componentType": UNSIGNED_SHORT, "normalized": true }))?,
        });
        let view = self.add_view(indices, json!({ "target": ELEMENT_ARRAY_BUFFER }))?;
        let kind = if *index_size == 2 { UNSIGNED_SHORT } else { UNSIGNED_INT };
        let count = indices.len() / index_size;
        let indices = self
            .accessors
            .push(&json!({ "bufferView": view, "type": "SCALAR", "componentType": kind, "count": count }))?;
        let primitive = json!({ "attributes": attributes, "indices": indices, "material": *material as usize });
        self.meshes.push(&json!({ "name": name, "primitives": [primitive] }))
    }

    pub fn add_node(&mut self, node: &Value) -> io::Result<()> {
        self.roots.push(&self.nodes.push(node)?.into())?;
        let lists = [&self.views, &self.accessors, &self.meshes, &self.nodes, &self.roots];
        fit(self.binary.length + lists.iter().map(|list| list.text.length).sum::<u64>()).map(drop)
    }

    fn add_view(&mut self, bytes: &[u8], mut view: Value) -> io::Result<usize> {
        view["buffer"] = 0.into();
        view["byteOffset"] = self.binary.length.into();
        view["byteLength"] = bytes.len().into();
        self.binary.append(bytes)?;
        self.binary.append(&[0; 3][..bytes.len().next_multiple_of(4) - bytes.len()])?;
        self.views.push(&view)
    }

    /// Returns the number of nodes.
    pub fn write(self, output: &mut Output) -> io::Result<usize> {
        let asset = json!({ "version": "2.0", "generator": concat!("Loam ", env!("CARGO_PKG_VERSION")) });
        let count = self.nodes.count;
        let binary = self.binary.length;
        // glTF allows no empty list or buffer.
        let (lists, mut end) = if count == 0 {
            (Vec::new(), format!(r#"{{"asset":{asset},"scene":0,"scenes":[{{}}]}}"#))
        } else {
            let lists = vec![
                (format!(r#"{{"asset":{asset},"scene":0,"scenes":[{{"nodes":["#), self.roots),
                (r#"]}],"nodes":["#.to_owned(), self.nodes),
                (r#"],"meshes":["#.to_owned(), self.meshes),
                (r#"],"accessors":["#.to_owned(), self.accessors),
                (r#"],"bufferViews":["#.to_owned(), self.views),
            ];
            (lists, format!(r#"],"materials":{},"buffers":[{{"byteLength":{binary}}}]}}"#, GlbMaterial::materials()))
        };
        let bare =
            lists.iter().map(|(start, list)| start.len() as u64 + list.text.length).sum::<u64>() + end.len() as u64;
        let text = bare.next_multiple_of(4);
        end.push_str(&" ".repeat((text - bare) as usize));

        let total = 20 + text + if count == 0 { 0 } else { 8 + binary };
        output.write_all([*b"glTF", 2u32.to_le_bytes(), fit(total)?, fit(text)?, *b"JSON"].as_flattened())?;
        for (start, list) in lists {
            output.write_all(start.as_bytes())?;
            list.text.copy_to(output)?;
        }
        output.write_all(end.as_bytes())?;
        if count > 0 {
            output.write_all([fit(binary)?, *b"BIN\0"].as_flattened())?;
            self.binary.copy_to(output)?;
        }
        Ok(count)
    }
}

/// A length as the format records it.
fn fit(length: u64) -> io::Result<[u8; 4]> {
    let too_large = "a .glb file holds at most 4 GiB; export smaller areas, which meet exactly, or use --simplify";
    u32::try_from(length).map(u32::to_le_bytes).map_err(|_| io::Error::new(io::ErrorKind::FileTooLarge, too_large))
}

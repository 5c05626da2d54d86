//! What a glTF file's URIs lead to.

use super::accessor::ParsedGltf;
use super::{MemoryBudget, bitmap};
use crate::blueprint::model::texture::Bitmap;
use crate::blueprint::model::{ModelError, ReadFile, damaged};
use base64::Engine;
use gltf::json::{self, Index};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub(super) struct UriLoader<'a, 'b> {
    model: &'a str,
    read: &'a mut ReadFile<'b>,
    budget: MemoryBudget,
    bitmaps: FxHashMap<usize, Arc<Bitmap>>,
}

impl<'a, 'b> UriLoader<'a, 'b> {
    pub fn new(model: &'a str, read: &'a mut ReadFile<'b>, budget: MemoryBudget) -> Self {
        Self { model, read, budget, bitmaps: FxHashMap::default() }
    }

    pub fn fetch(&mut self, uri: &str) -> Result<Vec<u8>, ModelError> {
        let bytes = if let Some(data) = uri.strip_prefix("data:") {
            let (_, text) = data.split_once(";base64,").ok_or_else(|| damaged("embedded data is not base64"))?;
            base64::engine::general_purpose::STANDARD.decode(text).map_err(damaged)?
        } else {
            let path = beside(self.model, uri).ok_or_else(|| ModelError::Outside(uri.chars().take(200).collect()))?;
            (self.read)(&path).map_err(|why| ModelError::Unreadable(format!("it needs `{path}`: {why}")))?
        };
        self.budget.add(bytes.len())?;
        Ok(bytes)
    }

    /// A texture's picture. Some exporters write textures that have none.
    pub fn bitmap(
        &mut self,
        parsed: &ParsedGltf,
        source: Index<json::Image>,
    ) -> Result<Option<Arc<Bitmap>>, ModelError> {
        let source = source.value();
        let Some(image) = parsed.root.images.get(source) else { return Ok(None) };
        if let Some(known) = self.bitmaps.get(&source) {
            return Ok(Some(known.clone()));
        }
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => &self.fetch(uri)?,
            (None, Some(view)) => {
                // Many images can share a view, and each takes time to decode.
                let bytes = parsed.view(view)?;
                self.budget.add(bytes.len())?;
                bytes
            }
            (None, None) => return Ok(None),
        };
        let file = image.uri.as_ref().filter(|uri| !uri.starts_with("data:"));
        let name = file.map_or_else(|| format!("number {source}"), |uri| format!("`{uri:.200}`"));
        let bitmap = bitmap::decode(&name, bytes, &mut self.budget)?;
        Ok(Some(self.bitmaps.entry(source).or_insert(bitmap).clone()))
    }
}

/// The path from the mod's folder that `uri` means in the file `model`, unless it leaves that folder.
fn beside(model: &str, uri: &str) -> Option<String> {
    let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    if path.starts_with(['/', '\\']) || path.contains(':') {
        return None;
    }
    let folder = model.rsplit_once(['/', '\\']).map_or("", |(folder, _)| folder);
    let mut steps = Vec::new();
    for step in folder.split(['/', '\\']).chain(path.split(['/', '\\'])) {
        match step {
            "" | "." => {}
            ".." => _ = steps.pop()?,
            step => steps.push(step),
        }
    }
    Some(steps.join("/"))
}

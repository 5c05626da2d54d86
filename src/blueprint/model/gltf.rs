//! glTF files, as text or binary.

use super::accessor::{Document, entry, valid};
use super::scene::{self, Node};
use super::texture::{Texture, srgb};
use super::{ModelError, ModelVertex, ReadFile, Triangles, damaged};
use base64::Engine;
use glam::{DVec2, Mat4, Quat, Vec3, Vec4, Vec4Swizzles};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::{self, Root, validation::Checked};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// For a model's buffers and decoded textures together.
const MAX_BYTES: usize = 256 << 20;
/// Extensions that a file may require, since Loam either reads them or loses nothing it would show.
const HARMLESS: [&str; 3] = ["KHR_mesh_quantization", "KHR_materials_", "KHR_lights_"];

pub(super) fn load(file: &str, scale: f32, read: &mut ReadFile) -> Result<Triangles, ModelError> {
    let bytes = read(file).map_err(ModelError::Unreadable)?;
    let (root, mut embedded) = parse(&bytes)?;
    if let Some(name) = root.extensions_required.iter().find(|name| !HARMLESS.iter().any(|ok| name.starts_with(ok))) {
        return Err(ModelError::Unsupported(name.clone()));
    }
    let mut files = Files { model: file, read, spent: 0, textures: FxHashMap::default() };
    let buffer = |buffer: &json::Buffer| match &buffer.uri {
        Some(uri) => files.fetch(uri),
        None => embedded.take().ok_or_else(|| damaged("a buffer has no data")),
    };
    let buffers = root.buffers.iter().map(buffer).collect::<Result<_, _>>()?;
    let (nodes, roots) = (root.nodes.iter().map(node).collect::<Vec<_>>(), roots(&root)?);
    let document = Document { root, buffers };
    scene::flatten(&nodes, &roots, Mat4::from_scale(Vec3::splat(scale)), |index| {
        let mut triangles = Triangles::default();
        for primitive in &entry(&document.root.meshes, json::Index::new(index as u32))?.primitives {
            add_primitive(&mut triangles, &document, primitive, &Look::of(primitive, &document, &mut files)?)?;
        }
        Ok(triangles)
    })
}

/// The description, and a binary file's own buffer.
fn parse(bytes: &[u8]) -> Result<(Root, Option<Vec<u8>>), ModelError> {
    if !bytes.starts_with(b"glTF") {
        return Ok((Root::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes)).map_err(damaged)?, None));
    }
    // `gltf` takes the header's size from this length unchecked.
    if bytes.get(8..).and_then(<[u8]>::first_chunk).is_none_or(|length| u32::from_le_bytes(*length) < 12) {
        return Err(damaged("its header is not whole"));
    }
    let glb = gltf::Glb::from_slice(bytes).map_err(damaged)?;
    Ok((Root::from_slice(&glb.json).map_err(damaged)?, glb.bin.map(Into::into)))
}

fn node(node: &json::Node) -> Node {
    let transform = node.matrix.as_ref().map(Mat4::from_cols_array).unwrap_or_else(|| {
        let turn = node.rotation.map_or(Vec4::W, |turn| Vec4::from(turn.0).normalize_or(Vec4::W));
        let [scale, shift] = [node.scale.unwrap_or([1.0; 3]), node.translation.unwrap_or_default()].map(Vec3::from);
        Mat4::from_scale_rotation_translation(scale, Quat::from_vec4(turn), shift)
    });
    let children = node.children.iter().flatten().map(json::Index::value).collect();
    Node { transform, children, mesh: node.mesh.map(|mesh| mesh.value()) }
}

/// The nodes of the file's scene, or with none, those that have no parent.
fn roots(root: &Root) -> Result<Vec<usize>, ModelError> {
    if let Some(scene) = root.scene.map(|scene| entry(&root.scenes, scene)).transpose()?.or(root.scenes.first()) {
        return Ok(scene.nodes.iter().map(json::Index::value).collect());
    }
    let children = root.nodes.iter().flat_map(|node| node.children.iter().flatten());
    let children: rustc_hash::FxHashSet<usize> = children.map(json::Index::value).collect();
    let roots: Vec<usize> = (0..root.nodes.len()).filter(|node| !children.contains(node)).collect();
    if roots.is_empty() && !root.nodes.is_empty() { Err(ModelError::Cyclic) } else { Ok(roots) }
}

/// What a model's URIs lead to.
struct Files<'a, 'b> {
    model: &'a str,
    read: &'a mut ReadFile<'b>,
    spent: usize,
    textures: FxHashMap<usize, Rc<Texture>>,
}

fn spend(spent: &mut usize, bytes: usize) -> Result<(), ModelError> {
    *spent = spent.saturating_add(bytes);
    if *spent > MAX_BYTES { Err(ModelError::TooLarge("256 MiB of buffers and textures")) } else { Ok(()) }
}

impl Files<'_, '_> {
    fn fetch(&mut self, uri: &str) -> Result<Vec<u8>, ModelError> {
        let bytes = if let Some(data) = uri.strip_prefix("data:") {
            let (_, text) = data.split_once(";base64,").ok_or_else(|| damaged("embedded data is not base64"))?;
            base64::engine::general_purpose::STANDARD.decode(text).map_err(damaged)?
        } else {
            let path = beside(self.model, uri).ok_or_else(|| ModelError::Outside(uri.chars().take(200).collect()))?;
            (self.read)(&path).map_err(|why| ModelError::Unreadable(format!("it needs `{path}`: {why}")))?
        };
        spend(&mut self.spent, bytes.len())?;
        Ok(bytes)
    }

    /// A texture's picture. Some exporters write textures that have none.
    fn texture(&mut self, document: &Document, info: &json::texture::Info) -> Result<Option<Rc<Texture>>, ModelError> {
        let source = entry(&document.root.textures, info.index)?.source.value();
        let Some(image) = document.root.images.get(source) else { return Ok(None) };
        if let Some(known) = self.textures.get(&source) {
            return Ok(Some(known.clone()));
        }
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => &self.fetch(uri)?,
            (None, Some(view)) => document.view(view)?,
            (None, None) => return Ok(None),
        };
        let texture = Texture::decode(bytes, |more| spend(&mut self.spent, more.saturating_add(bytes.len())))?;
        Ok(Some(self.textures.entry(source).or_insert(Rc::new(texture)).clone()))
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

/// As much of a material as Loam draws.
struct Look {
    color: Vec3,
    glow: f32,
    /// With the number of its texture coordinates.
    texture: Option<(Rc<Texture>, u32)>,
    two_sided: bool,
}

impl Look {
    fn of(primitive: &Primitive, document: &Document, files: &mut Files) -> Result<Self, ModelError> {
        let Some(material) = primitive.material else {
            return Ok(Self { color: Vec3::ONE, glow: 0.0, texture: None, two_sided: false });
        };
        let material = entry(&document.root.materials, material)?;
        let surface = &material.pbr_metallic_roughness;
        let texture = match &surface.base_color_texture {
            Some(info) => files.texture(document, info)?.map(|texture| (texture, info.tex_coord)),
            None => None,
        };
        // With a texture the factor says how bright the lit spots are, and most of the surface is not lit.
        let light = if material.emissive_texture.is_some() { Vec3::ZERO } else { material.emissive_factor.0.into() };
        let (base, glow) = (Vec4::from(surface.base_color_factor.0).xyz(), light.max_element().clamp(0.0, 1.0));
        let color = base * (1.0 - glow) + light;
        Ok(Self { color, glow, texture, two_sided: material.double_sided })
    }
}

fn add_primitive(
    out: &mut Triangles,
    document: &Document,
    primitive: &Primitive,
    look: &Look,
) -> Result<(), ModelError> {
    let attribute = |semantic| {
        primitive.attributes.get(&Checked::Valid(semantic)).map(|&index| document.accessor(index)).transpose()
    };
    let Some(positions) = attribute(Semantic::Positions)? else { return Ok(()) };
    let (normals, colors) = (attribute(Semantic::Normals)?, attribute(Semantic::Colors(0))?);
    let uvs = attribute(Semantic::TexCoords(look.texture.as_ref().map_or(0, |(_, set)| *set)))?;
    let indices = primitive.indices.map(|index| document.accessor(index)).transpose()?;
    let corners = indices.as_ref().unwrap_or(&positions).count;
    let (count, corners_of): (usize, fn(usize) -> [usize; 3]) = match valid(&primitive.mode)? {
        Mode::Triangles => (corners / 3, |n| [3 * n, 3 * n + 1, 3 * n + 2]),
        Mode::TriangleStrip => (corners.saturating_sub(2), |n| [n, n + 1 + n % 2, n + 2 - n % 2]),
        Mode::TriangleFan => (corners.saturating_sub(2), |n| [n + 1, n + 2, 0]),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => return Ok(()),
    };
    out.make_room(count)?;
    let plain = look.color.to_array().map(srgb);
    for number in 0..count {
        let mut corners = corners_of(number);
        if let Some(indices) = &indices {
            corners = indices.triple(corners)?.map(|index| index.x as usize);
        }
        let points = positions.triple(corners)?.map(|point| point.xyz().as_vec3());
        let facing = Triangles::facing(points);
        let normals = normals.as_ref().map(|normals| normals.triple(corners)).transpose()?;
        let mut tints =
            colors.as_ref().map(|all| all.triple(corners)).transpose()?.map(|t| t.map(|t| t.xyz().as_vec3()));
        if let (Some((texture, _)), Some(uvs)) = (&look.texture, &uvs) {
            // Corners lie on the borders of their patch of the picture, so look a little inside.
            let uvs = uvs.triple(corners)?.map(|uv| uv.xy());
            let middle = uvs.iter().sum::<DVec2>() / 3.0;
            let tint = |i: usize| tints.map_or(Vec3::ONE, |tints| tints[i]) * texture.sample(uvs[i].lerp(middle, 0.25));
            tints = Some([0, 1, 2].map(tint));
        }
        let [a, b, c] = [0, 1, 2].map(|i| {
            let [red, green, blue] = tints.map_or(plain, |tints| (tints[i] * look.color).to_array().map(srgb));
            let normal = normals.map_or(facing, |normals| normals[i].xyz().as_vec3().normalize_or(facing));
            ModelVertex { position: points[i], normal, color: [red, green, blue, (look.glow * 255.0) as u8] }
        });
        out.push([a, b, c])?;
        if look.two_sided {
            out.push([a, c, b].map(|vertex| ModelVertex { normal: -vertex.normal, ..vertex }))?;
        }
    }
    Ok(())
}

//! The triangles of a glTF mesh, with their texture, and their material baked into colours at their corners.

use super::accessor::{ParsedGltf, entry, valid};
use super::files::UriLoader;
use crate::blueprint::material::srgb;
use crate::blueprint::model::triangles::{TexturedCorner, Texturing};
use crate::blueprint::model::{ModelError, ModelVertex, Texture, Triangles};
use glam::{DVec2, Vec3, Vec4, Vec4Swizzles};
use gltf::json::material::{AlphaMode, Material};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked;
use std::sync::Arc;

/// As much of a material as Loam draws.
pub(super) struct BaseMaterial {
    color: Vec3,
    glow: f32,
    binding: Option<TextureBinding>,
    two_sided: bool,
}

struct TextureBinding {
    texture: Arc<Texture>,
    /// The number of its texture coordinates.
    coordinates: u32,
}

impl TextureBinding {
    fn of(info: &Info, cutoff: u8, parsed: &ParsedGltf, files: &mut UriLoader) -> Result<Option<Self>, ModelError> {
        let texture = entry(&parsed.root.textures, info.index)?;
        let sampler = texture.sampler.map(|sampler| entry(&parsed.root.samplers, sampler)).transpose()?;
        let wrap = match sampler {
            Some(sampler) => [valid(&sampler.wrap_s)?, valid(&sampler.wrap_t)?],
            None => [WrappingMode::Repeat; 2],
        };
        let is_pixelated =
            sampler.is_some_and(|sampler| sampler.mag_filter == Some(Checked::Valid(MagFilter::Nearest)));
        let Some(bitmap) = files.bitmap(parsed, texture.source)? else { return Ok(None) };
        let texture = Arc::new(Texture::new(bitmap, wrap, is_pixelated, cutoff));
        Ok(Some(Self { texture, coordinates: info.tex_coord }))
    }
}

/// The least alpha of a pixel of a material's texture that is drawn. Blending is taken for a cut-out at one half.
fn cutoff(material: &Material) -> u8 {
    let least = match material.alpha_mode {
        Checked::Valid(AlphaMode::Mask) => {
            let factor = material.pbr_metallic_roughness.base_color_factor.0[3];
            material.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0) / factor
        }
        Checked::Valid(AlphaMode::Blend) => 0.5,
        Checked::Valid(AlphaMode::Opaque) | Checked::Invalid => 0.0,
    };
    (least * 255.0).ceil() as u8
}

impl BaseMaterial {
    pub fn of(primitive: &Primitive, parsed: &ParsedGltf, files: &mut UriLoader) -> Result<Self, ModelError> {
        let Some(material) = primitive.material else {
            return Ok(Self { color: Vec3::ONE, glow: 0.0, binding: None, two_sided: false });
        };
        let material = entry(&parsed.root.materials, material)?;
        let surface = &material.pbr_metallic_roughness;
        let binding = match &surface.base_color_texture {
            Some(info) => TextureBinding::of(info, cutoff(material), parsed, files)?,
            None => None,
        };
        // With a texture the factor says how bright the lit spots are, and most of the surface is not lit.
        let light = if material.emissive_texture.is_some() { Vec3::ZERO } else { material.emissive_factor.0.into() };
        let base = Vec4::from(surface.base_color_factor.0).xyz();
        let glow = light.max_element().clamp(0.0, 1.0);
        let color = base * (1.0 - glow) + light;
        Ok(Self { color, glow, binding, two_sided: material.double_sided })
    }
}

pub(super) fn add_primitive(
    out: &mut Triangles,
    parsed: &ParsedGltf,
    primitive: &Primitive,
    material: &BaseMaterial,
) -> Result<(), ModelError> {
    let attribute =
        |semantic| primitive.attributes.get(&Checked::Valid(semantic)).map(|&index| parsed.accessor(index)).transpose();
    let Some(positions) = attribute(Semantic::Positions)? else { return Ok(()) };
    let normals = attribute(Semantic::Normals)?;
    let colors = attribute(Semantic::Colors(0))?;
    let uvs = attribute(Semantic::TexCoords(material.binding.as_ref().map_or(0, |binding| binding.coordinates)))?;
    let indices = primitive.indices.map(|index| parsed.accessor(index)).transpose()?;
    let corners = indices.as_ref().unwrap_or(&positions).count;
    let (count, corners_of): (usize, fn(usize) -> [usize; 3]) = match valid(&primitive.mode)? {
        Mode::Triangles => (corners / 3, |n| [3 * n, 3 * n + 1, 3 * n + 2]),
        Mode::TriangleStrip => (corners.saturating_sub(2), |n| [n, n + 1 + n % 2, n + 2 - n % 2]),
        Mode::TriangleFan => (corners.saturating_sub(2), |n| [n + 1, n + 2, 0]),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => return Ok(()),
    };
    out.make_room(count)?;
    let plain = material.color.to_array().map(srgb);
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
        let mut texturing = None;
        if let (Some(TextureBinding { texture, .. }), Some(uvs)) = (&material.binding, &uvs) {
            let uvs = uvs.triple(corners)?.map(|uv| uv.xy());
            let corner = |i: usize| TexturedCorner {
                uv: Some(uvs[i].as_vec2()).filter(|uv| uv.is_finite()).unwrap_or_default(),
                tint: tints.map_or(plain, |tints| (tints[i] * material.color).to_array().map(srgb)),
            };
            texturing = Some(Texturing { texture: texture.clone(), corners: [0, 1, 2].map(corner) });
            // Corners lie on the borders of their part of the picture, so look a little inside.
            let middle = uvs.iter().sum::<DVec2>() / 3.0;
            let tint = |i: usize| tints.map_or(Vec3::ONE, |tints| tints[i]) * texture.color(uvs[i].lerp(middle, 0.25));
            tints = Some([0, 1, 2].map(tint));
        }
        let [a, b, c] = [0, 1, 2].map(|i| {
            let [red, green, blue] = tints.map_or(plain, |tints| (tints[i] * material.color).to_array().map(srgb));
            let normal = normals.map_or(facing, |normals| normals[i].xyz().as_vec3().normalize_or(facing));
            ModelVertex { position: points[i], normal, color: [red, green, blue, (material.glow * 255.0) as u8] }
        });
        out.push_textured([a, b, c], texturing.clone())?;
        if material.two_sided {
            let back = [a, c, b].map(|vertex| ModelVertex { normal: -vertex.normal, ..vertex });
            out.push_textured(back, texturing.map(Texturing::flipped))?;
        }
    }
    Ok(())
}

//! The objects that one frustum sees, sorted by what they are drawn with.

use super::arena::Arena;
use super::draws::DrawList;
use super::instance::InstanceRange;
use super::model_textures::Material;
use super::models::Lod;
use super::pipelines::Pipeline;
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct ModelPipelines {
    pub plain: Pipeline,
    pub textured: Pipeline,
    pub impostor: Pipeline,
}

#[derive(Default)]
pub struct ModelDraws {
    /// Meshes with no texture.
    plain: DrawList,
    /// By whether they are impostors, which are the farthest and so come last, and then by their material's id.
    others: BTreeMap<(bool, u64), (Arc<Material>, DrawList)>,
    count: usize,
}

impl ModelDraws {
    pub fn push(&mut self, lod: &Lod, instances: InstanceRange) {
        self.count += instances.count as usize;
        for part in &lod.parts {
            let list = match &part.material {
                None => &mut self.plain,
                Some(material) => {
                    let entry = self.others.entry((material.is_impostor, material.id));
                    &mut entry.or_insert_with(|| (material.clone(), DrawList::default())).1
                }
            };
            list.push(part.triangles, instances);
        }
    }

    /// The number of objects.
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn lists(&self) -> impl Iterator<Item = &DrawList> {
        self.others.values().map(|(_, list)| list).chain([&self.plain])
    }

    pub fn lists_mut(&mut self) -> impl Iterator<Item = &mut DrawList> {
        self.others.values_mut().map(|(_, list)| list).chain([&mut self.plain])
    }

    /// As [`DrawList::record`]. It may rebind group 2.
    pub fn record(
        &self,
        pass: &mut wgpu::RenderPass,
        pipelines: &ModelPipelines,
        arena: &Arena,
        arguments: Option<&wgpu::Buffer>,
    ) {
        self.plain.record(pass, &pipelines.plain, arena, arguments);
        for (material, list) in self.others.values() {
            let pipeline = if material.is_impostor { &pipelines.impostor } else { &pipelines.textured };
            pass.set_bind_group(2, &material.group, &[]);
            list.record(pass, pipeline, arena, arguments);
        }
    }
}

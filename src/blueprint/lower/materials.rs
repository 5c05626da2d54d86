//! Materials, and the models that may take their colours.

use super::Lowering;
use super::goals::View;
use crate::blueprint::registry::{Id, ModelKeys, PartKeys, Reference, Registry};
use crate::blueprint::{BASE, Color, Kind, Material, MaterialId, Model, Part, Tint, split_name};
use crate::source::Report;
use std::sync::Arc;

/// The position of the material of unpainted ground: the first that a mod other than `base` defines.
pub fn default_material(registry: &Registry) -> Option<usize> {
    registry.of_kind(Kind::Material).position(|id| split_name(&registry[id].name).0 != Some(BASE))
}

impl Lowering<'_> {
    /// The default material has the id 0, and the others follow in the order defined.
    pub(super) fn material(&self, reference: &Reference) -> Result<MaterialId, Report> {
        let position = self.position(Kind::Material, reference)?;
        Ok(MaterialId(match self.default_material {
            Some(default) if position == default => 0,
            Some(default) if position > default => position,
            _ => position + 1,
        } as u16))
    }

    pub(super) fn materials(&mut self) -> Result<Vec<Material>, Report> {
        let materials = self.ids(Kind::Material).into_iter().map(|id| self.lower_material(id));
        let mut materials = materials.collect::<Result<Vec<_>, _>>()?;
        match self.default_material {
            Some(default) => materials[..=default].rotate_right(1),
            None => materials.insert(0, built_in_grey()),
        }
        Ok(materials)
    }

    fn lower_material(&mut self, id: Id) -> Result<Material, Report> {
        let declaration = &self.registry[id];
        let keys = declaration.spec.material();
        let tint = match self.solve(|this| this.optional(&keys.by, View::Final))? {
            Some(by) => Tint::Palette { colors: keys.colors.clone(), by },
            None => Tint::Plain(keys.colors[0]),
        };
        let name = declaration.name.clone();
        let label = keys.label.clone();
        Ok(Material { name, label, tint, hardness: keys.hardness, glow: keys.glow })
    }

    pub(super) fn models(&self) -> Result<Vec<Arc<Model>>, Report> {
        let lower = |id| self.lower_model(id).map_err(|report| report.or_at(&self.registry[id].place));
        self.ids(Kind::Model).into_iter().map(lower).collect()
    }

    fn lower_model(&self, id: Id) -> Result<Arc<Model>, Report> {
        let name = &self.registry[id].name;
        let parts = match self.registry[id].spec.model() {
            ModelKeys::Read(model) => return Ok(model.clone()),
            ModelKeys::Parts(parts) => parts.iter().map(|part| self.lower_part(part)).collect::<Result<Vec<_>, _>>()?,
        };
        let model = Model::from_parts(name, &parts)
            .map_err(|error| Report::error(format!("the model `{name}` cannot be made: {error}")))?;
        (self.options.spend)(model.bytes())?;
        // So that time which ran out here is blamed on this model.
        (self.options.spend)(0)?;
        Ok(Arc::new(model))
    }

    fn lower_part(&self, keys: &PartKeys) -> Result<Part, Report> {
        let material = keys.material.as_ref().map(|material| self.registry.resolve(&[Kind::Material], material));
        let material = material.transpose()?.map(|id| self.registry[id].spec.material());
        let color = keys.color.or(material.map(|material| material.colors[material.colors.len() / 2]));
        let glow = keys.glow.or(material.map(|material| material.glow));
        Ok(Part { color: color.unwrap_or(keys.part.color), glow: glow.unwrap_or(keys.part.glow), ..keys.part })
    }
}

fn built_in_grey() -> Material {
    let tint = Tint::Plain(Color([0x8c; 3]));
    Material { name: "loam:grey".into(), label: "Grey".into(), tint, hardness: 1.0, glow: 0.0 }
}

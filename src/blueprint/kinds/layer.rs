//! `loam.layer`: height layers, which are the first height pass, and volume layers, which build the density.

use super::{Constructor, KindInfo};
use crate::blueprint::lower::{Attempt, Confinement, Goal, GroundAt, HeightPass, Lowering};
use crate::blueprint::registry::{Declaration, FieldArg, OrderKeys, Reference};
use crate::blueprint::schema::{Constraint, Keys, keys};
use crate::blueprint::{Effect, HinderedLayer, Kind, MaterialId};
use crate::field::{Field, Input, Unary};
use crate::source::Report;

/// The density of empty space in a world without ground. A masked layer fades towards it.
const EMPTY: f32 = -32.0;
/// Density for each metre past the altitude range: so steep that it changes nothing well inside.
const LIMIT_STEEPNESS: f32 = 1024.0;

pub const KIND: KindInfo = KindInfo {
    outline_title: Some("Layers"),
    constructor: Some(Constructor {
        build: |values, _| Ok(Box::new(Layer::new(LayerKeys::take(values)))),
        ..Constructor::new::<LayerKeys>("Terrain", HELP)
    }),
    ..KindInfo::new("layer")
};

pub(super) const PASS: HeightPass =
    HeightPass::new(&[Kind::Layer], |lowering, _| lowering.get(Goal::Height(lowering.eroded_heights)));

/// The layers with `erode = false`.
pub(super) const LATER_PASS: HeightPass = HeightPass::new(&[Kind::Layer], |lowering, before| {
    let count = lowering.heights.ids.len();
    if count == lowering.eroded_heights { Ok(before) } else { lowering.get(Goal::Height(count)) }
});

const HELP: &str = r#"Shapes the land. The spec has exactly one of its first five keys.

```lua
loam.layer("hills", { height = loam.noise2("hills", { scale = 300, octaves = 5 }) * 40 })
loam.layer("caves", { carve = (loam.noise3("caves", { scale = 60 }) - 0.5) * 20 })
```"#;

keys! {
    struct LayerKeys as "loam.LayerSpec" extends OrderKeys {
        /// Adds a surface field to the height, which starts at 0.
        height: Option<FieldArg> = field().optional(),
        /// Replaces the height so far.
        reshape: Option<FieldArg> = reshape().optional(),
        /// Adds to the density, which starts at ground minus altitude. With `ground = false`, the first volume layer is
        /// the start.
        density: Option<FieldArg> = field().optional(),
        /// Solid where it is over 0.
        fill: Option<FieldArg> = field().optional(),
        /// Air where it is over 0.
        carve: Option<FieldArg> = field().optional(),
        /// Rounds the edge of a fill or a carve, over this many metres.
        smooth: Option<FieldArg> = field_within(0.0..=1e9).metres().optional(),
        /// What a fill is made of.
        material: Option<Reference> = name(Kind::Material).optional(),
        /// `false` applies a `height` or a `reshape` after erosion and the other height layers. It may then read the
        /// erosion's fields.
        erode: Option<bool> = boolean().optional(),
        /// A mask that mixes the result with what was there.
        mask as "where": Option<FieldArg> = field().optional(),
        /// Mixes it in by the weight of these biomes.
        biomes as "biome": Vec<Reference> = names(Kind::Biome).or_empty(),
    }
    constraints [
        Constraint::ExactlyOne(&["height", "reshape", "density", "fill", "carve"]),
        Constraint::OnlyWith { key: "material", others: &["fill"], hint: Some("a `loam.paint` colours other ground") },
        Constraint::OnlyWith { key: "smooth", others: &["fill", "carve"], hint: None },
        Constraint::OnlyWith { key: "erode", others: &["height", "reshape"], hint: Some("no volume layer is eroded") },
    ];
}

/// A layer's keys, and which of the five that exclude each other it has.
struct Layer {
    mode: LayerMode,
    /// The value of the key that `mode` names.
    field: FieldArg,
    keys: LayerKeys,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LayerMode {
    Height,
    Reshape,
    Density,
    Fill,
    Carve,
}

impl Layer {
    fn new(keys: LayerKeys) -> Self {
        let modes = [
            (LayerMode::Height, &keys.height),
            (LayerMode::Reshape, &keys.reshape),
            (LayerMode::Density, &keys.density),
            (LayerMode::Fill, &keys.fill),
            (LayerMode::Carve, &keys.carve),
        ];
        let given = modes.into_iter().find_map(|(mode, field)| Some((mode, field.clone()?)));
        let (mode, field) = given.expect("the constraints ask for exactly one");
        Self { mode, field, keys }
    }

    fn confinement(&self) -> Confinement<'_> {
        Confinement { mask: &self.keys.mask, biomes: &self.keys.biomes }
    }
}

/// Whether a layer changes the density, and not the height.
pub(in crate::blueprint) fn is_volume(layer: &Declaration) -> bool {
    !matches!(layer.spec::<Layer>().mode, LayerMode::Height | LayerMode::Reshape)
}

/// Whether a height layer comes before erosion.
pub(in crate::blueprint) fn is_eroded(layer: &Declaration) -> bool {
    layer.spec::<Layer>().keys.erode != Some(false)
}

impl Lowering<'_> {
    /// The height that the height layer at a position is applied to.
    pub fn height_before(&self, position: usize) -> Attempt<Field> {
        match position == self.eroded_heights {
            true => self.ground(GroundAt::after(Kind::Erosion)),
            false => self.get(Goal::Height(position)),
        }
    }

    /// The height after the first `count` height layers.
    pub fn height(&mut self, count: usize) -> Attempt<Field> {
        let Some(position) = count.checked_sub(1) else { return self.ground(GroundAt::before(Kind::Layer)) };
        let id = self.heights.ids[position];
        let before = self.height_before(position)?;
        if self.is_muted(id) {
            return Ok(before);
        }
        let layer = self.registry[id].spec::<Layer>();
        // A layer is lowered against the final ground, so reading `loam.ground` here is a cycle: `reshape` is the way
        // to read the height so far.
        let field = self.surface(&layer.field, GroundAt::FINAL)?;
        self.optional_surface(&layer.keys.mask, GroundAt::FINAL)?;
        let weight = self.weight_of(layer.confinement())?;
        self.check_surface_biomes(weight, layer.confinement())?;
        let after = match layer.mode {
            LayerMode::Height => self.add_weighted(before, field, weight),
            _ => self.blend(before, field, weight),
        };
        self.effects.insert(id, Effect::Height { before, after });
        Ok(after)
    }

    /// The density after the first `count` volume layers.
    pub fn density(&mut self, count: usize) -> Attempt<Field> {
        let Some(position) = count.checked_sub(1) else { return self.bare_density() };
        let id = self.volumes.ids[position];
        let before = self.get(Goal::Density(position))?;
        if self.is_muted(id) {
            return Ok(before);
        }
        let after = self.apply_volume(self.registry[id].spec::<Layer>(), before)?;
        self.effects.insert(id, Effect::Density { before, after });
        Ok(after)
    }

    /// As [`Self::density`], without the layers that carve.
    pub fn depth(&mut self, count: usize) -> Attempt<Field> {
        let Some(position) = count.checked_sub(1) else { return self.bare_density() };
        let id = self.volumes.ids[position];
        let layer = self.registry[id].spec::<Layer>();
        let before = self.get(Goal::Depth(position))?;
        // No layer may read the depth, not even one that has no part in it.
        self.get(Goal::Density(count))?;
        if self.is_muted(id) || layer.mode == LayerMode::Carve { Ok(before) } else { self.apply_volume(layer, before) }
    }

    /// The density before any volume layer: metres under the ground.
    fn bare_density(&mut self) -> Attempt<Field> {
        let ground = self.ground(GroundAt::FINAL)?;
        if !self.world.ground {
            return Ok(self.graph.constant(EMPTY));
        }
        let altitude = self.graph.input(Input::Altitude);
        Ok(self.graph.sub(ground, altitude))
    }

    /// A volume layer that is not muted, as it is and as it would be if it kept clear of nothing.
    pub(super) fn hindered_layer(&mut self, position: usize) -> Attempt<HinderedLayer> {
        let declaration = &self.registry[self.volumes.ids[position]];
        let layer = declaration.spec::<Layer>();
        let before = self.get(Goal::Density(position))?;
        let field = self.expr(layer.field.expr, GroundAt::FINAL)?;
        let weight = self.weight_of(layer.confinement())?;
        Ok(HinderedLayer {
            name: declaration.name.clone(),
            fill: (layer.mode == LayerMode::Fill).then_some(field),
            weight,
            after: self.get(Goal::Density(position + 1))?,
            unhindered: self.apply_weighted(layer, before, |_| Ok(weight))?,
        })
    }

    fn apply_volume(&mut self, layer: &Layer, before: Field) -> Attempt<Field> {
        self.apply_weighted(layer, before, |this| this.volume_weight(layer))
    }

    fn apply_weighted(
        &mut self,
        layer: &Layer,
        before: Field,
        weight: impl FnOnce(&mut Self) -> Attempt<Option<Field>>,
    ) -> Attempt<Field> {
        let field = self.expr(layer.field.expr, GroundAt::FINAL)?;
        let smooth = self.optional(&layer.keys.smooth, GroundAt::FINAL)?.unwrap_or_else(|| self.graph.constant(0.0));
        let weight = weight(self)?;
        let is_empty = !self.world.ground && self.graph.as_constant(before) == Some(EMPTY);
        let result = match layer.mode {
            LayerMode::Carve if is_empty => before,
            _ if is_empty => field,
            LayerMode::Fill => self.graph.smooth_max(before, field, smooth),
            LayerMode::Carve => {
                let outside = self.graph.unary(Unary::Neg, field);
                self.graph.smooth_min(before, outside, smooth)
            }
            _ => return Ok(self.add_weighted(before, field, weight)),
        };
        Ok(self.blend(before, result, weight))
    }

    /// How strongly a volume layer applies: by its `where` and `biome`, and less near what the height passes keep
    /// clear.
    fn volume_weight(&mut self, layer: &Layer) -> Attempt<Option<Field>> {
        let weight = self.weight_of(layer.confinement())?;
        let openness = self.openness()?;
        Ok(self.both(weight, openness))
    }

    /// The fills that have a material, each with a mask of 0 or 1 that says where. Later ones cover earlier ones.
    pub fn fill_materials(&mut self) -> Result<Vec<(Field, MaterialId)>, Report> {
        let mut overlays = Vec::new();
        for position in 0..self.volumes.ids.len() {
            let id = self.volumes.ids[position];
            if let Some(material) = &self.registry[id].spec::<Layer>().keys.material
                && !self.is_muted(id)
            {
                overlays.push((self.solve(|this| this.filled(position))?, self.material(material)?));
            }
        }
        Ok(overlays)
    }

    /// 1 where the fill at this position among the volume layers gives the ground its material, else 0.
    ///
    /// A smoothed fill adds ground a little outside its own zero level. So the test is not `field > 0`, but that the
    /// field is above the density before it, wherever that was air.
    fn filled(&mut self, position: usize) -> Attempt<Field> {
        let declaration = &self.registry[self.volumes.ids[position]];
        self.charge_to(&declaration.place);
        let layer = declaration.spec::<Layer>();
        let before = self.get(Goal::Density(position))?;
        let after = self.get(Goal::Density(position + 1))?;
        let field = self.expr(layer.field.expr, GroundAt::FINAL)?;
        let weight = self.volume_weight(layer)?;
        let graph = &mut self.graph;
        let edge = graph.min(before, 0.0);
        let outside = graph.at_least(edge, field);
        let inside = graph.sub(1.0, outside);
        let Some(weight) = weight else { return Ok(inside) };
        // A faint fill still has its material wherever it has added ground.
        let added = graph.sub(after, before);
        let strength = graph.max(weight, added);
        let strong = graph.at_least(strength, 0.5);
        Ok(graph.mul(inside, strong))
    }

    fn add_weighted(&mut self, before: Field, field: Field, weight: Option<Field>) -> Field {
        let added = weight.map_or(field, |weight| self.graph.mul(field, weight));
        self.graph.add(before, added)
    }

    fn blend(&mut self, before: Field, after: Field, weight: Option<Field>) -> Field {
        weight.map_or(after, |weight| self.graph.mix(before, after, weight))
    }

    /// Air above the world's altitude range, and below it rock, or air in a world without ground.
    pub fn cut_to_altitude(&mut self, density: Field) -> Field {
        let graph = &mut self.graph;
        let altitude = graph.input(Input::Altitude);
        let [under_floor, under_roof] = self.world.altitude.map(|limit| {
            let metres = graph.sub(limit, altitude);
            graph.mul(metres, LIMIT_STEEPNESS)
        });
        let roofed = graph.min(density, under_roof);
        if self.world.ground {
            return graph.max(roofed, under_floor);
        }
        let over_floor = graph.unary(Unary::Neg, under_floor);
        graph.min(roofed, over_floor)
    }
}

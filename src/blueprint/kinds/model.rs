//! `loam.model`: a mesh from a file or from parts. [`Model`] reads and builds them.

use super::material::MaterialKeys;
use super::{Constructor, KindInfo, LoadContext, Returns};
use crate::blueprint::lower::Lowering;
use crate::blueprint::model::ModelFile;
use crate::blueprint::registry::{Id, Reference, Registry, Spec};
use crate::blueprint::schema::{Choice, Constraint, Keys, Values, keys};
use crate::blueprint::{Color, Kind, LimbKind, Lint, Model, Part, PartShape};
use crate::source::Report;
use glam::{DVec3, Vec3};
use std::sync::Arc;

/// The colour of a part with no `color` and no `material`.
const PART_GREY: Color = Color([0xb0; 3]);

pub const KIND: KindInfo = KindInfo {
    constructor: Some(Constructor {
        build,
        returns: Returns::Name,
        ..Constructor::new::<ModelKeys>("Models and scatter", HELP)
    }),
    ..KindInfo::new("model")
};

const HELP: &str = r##"A mesh to scatter or to place, from a file or from parts. Its origin is where it meets the ground.

```lua
loam.model("fir", { parts = {
  { shape = "cylinder", at = { 0, 1, 0 }, size = { 0.4, 2, 0.4 }, color = "#6b4a2f" },
  { shape = "cone", at = { 0, 4, 0 }, size = { 3, 5, 3 }, color = "#2f6b3a" },
} })
loam.scatter("firs", { model = "fir", spacing = 6, slope = { 0, 30 }, size = { 0.8, 1.3 } })
```"##;

keys! {
    struct ModelKeys as "loam.ModelSpec" {
        /// A `.glb`, `.gltf`, `.obj` or `.vox` in the mod's folder.
        file: Option<String> = text().optional(),
        /// Metres in one of the file's units. By default 1, or 0.1 for `.vox`.
        scale: Option<f32> = number(1e-6..=1e6).optional(),
        /// Multiplies its colours.
        color: Option<Color> = color().optional(),
        /// The side that goes first when it is a creature. By default `"+z"` for a file, and `"-z"` for parts.
        front: Option<Front> = choice().optional(),
        /// Instead of `file`.
        parts: Vec<PartKeys> = list(20_000, "a list of parts", table()).or_empty(),
    }
    constraints [
        Constraint::ExactlyOne(&["parts", "file"]),
        Constraint::OnlyWith { key: "scale", others: &["file"], hint: None },
    ];
}

keys! {
    /// Each part has these keys:
    struct PartKeys as "loam.PartSpec" {
        /// A blade is a two-sided leaf. A wedge has its full height at -z, and slopes down to nothing at +z.
        shape: PartShape = choice(),
        /// Its centre.
        at: DVec3 = vector(-10_000.0..=10_000.0).metres().default(DVec3::ZERO),
        /// Its full extent.
        size: DVec3 = size(0.0..=10_000.0).metres().default(1.0),
        /// Degrees about x, y, then z.
        rotate: DVec3 = vector(-1e6..=1e6).degrees().default(DVec3::ZERO),
        /// By default its material's, or else that of the material that the model is placed with, or else grey.
        color: Option<Color> = color().optional(),
        /// A factor on that colour, for beams and trim.
        shade: f32 = number(0.0..=4.0).default(1.0),
        /// The colour that it fades to at its top.
        tip: Option<Color> = color().optional(),
        /// Supplies its colour and glow.
        material: Option<Reference> = name(Kind::Material).optional(),
        /// By default its material's, or else 0.
        glow: Option<f32> = number(0.0..=1.0).optional(),
        /// Makes it a light that shows only from dusk to dawn, and is not solid. Its `glow` is then 1 by default. A box with
        /// no depth is a window's pane, which is seen only from its -z side.
        night: bool = boolean().default(false),
        /// How far its corners stray.
        roughen: f32 = number(0.0..=1.0).default(0.0),
        /// Round a sphere, cone or cylinder.
        sides: u32 = integer(3..=64).default(8.0),
        /// The width of a box's or a cylinder's top over that of its bottom.
        taper: f32 = number(0.0..=100.0).default(1.0),
        /// What it swings as, when the model is a creature. Parts with the same `limb` and `pivot` move as one.
        limb: Option<LimbKind> = choice().optional(),
        /// The point that its limb turns about. By default the top of a leg, a shin or an arm, the foot of an ear, and
        /// otherwise the part's nearest point to the middle of the body.
        pivot: Option<DVec3> = vector(-10_000.0..=10_000.0).metres().optional(),
    }
    constraints [Constraint::OnlyWith { key: "pivot", others: &["limb"], hint: None }];
}

/// The way that a model faces.
#[derive(Clone, Copy, Debug)]
struct Front(Vec3);

impl Choice for Front {
    fn choices() -> Vec<(&'static str, Self)> {
        vec![("-z", Self(Vec3::NEG_Z)), ("+z", Self(Vec3::Z)), ("-x", Self(Vec3::NEG_X)), ("+x", Self(Vec3::X))]
    }
}

impl Choice for LimbKind {
    fn choices() -> Vec<(&'static str, Self)> {
        vec![
            ("leg", Self::Leg),
            ("shin", Self::Shin),
            ("arm", Self::Arm),
            ("wing", Self::Wing),
            ("tail", Self::Tail),
            ("neck", Self::Neck),
            ("head", Self::Head),
            ("ear", Self::Ear),
        ]
    }
}

impl Choice for PartShape {
    fn choices() -> Vec<(&'static str, Self)> {
        vec![
            ("box", Self::Box),
            ("sphere", Self::Sphere),
            ("cone", Self::Cone),
            ("cylinder", Self::Cylinder),
            ("blade", Self::Blade),
            ("wedge", Self::Wedge),
        ]
    }
}

/// A file is read at once, while its mod's folder is at hand. Parts wait for lowering, since they may name materials.
enum ModelSource {
    /// The warning lists what was left out of the file.
    File {
        model: Arc<Model>,
        warning: Option<Report>,
    },
    Parts {
        parts: Vec<PartKeys>,
        color: Option<Color>,
        front: Option<Front>,
    },
}

fn build(values: &mut Values, load: &dyn LoadContext) -> Result<Spec, Report> {
    let ModelKeys { file, scale, color, front, parts } = ModelKeys::take(values);
    let Some(file) = file else {
        let names: usize = parts.iter().flat_map(|part| &part.material).map(|material| material.name.len()).sum();
        load.hold(size_of_val(&parts[..]) + names)?;
        return Ok(Box::new(ModelSource::Parts { parts, color, front }));
    };
    let place = load.place_of("file")?;
    let source = ModelFile { path: &file, scale, color };
    let (model, left_out) =
        Model::from_file(load.name(), &source, &mut |path| load.read_file("file", path)).map_err(|error| {
            let report = Report::error(format!("the model file `{file}` cannot be used: {error}"));
            Report { fix: error.fix().map(Into::into), ..report.at(&place).narrowed_to("file") }
        })?;
    let warning = (!left_out.is_empty())
        .then(|| Report::warning(format!("some of the model file `{file}` is left out: {left_out}")).at(&place));
    load.hold(model.bytes())?;
    let model = if load.hold_textures(&model.appearance, &place) { model } else { model.without_textures() };
    let model = turned(model, front);
    Ok(Box::new(ModelSource::File { model: Arc::new(model), warning }))
}

fn turned(model: Model, front: Option<Front>) -> Model {
    match front {
        Some(Front(forward)) => model.facing(forward),
        None => model,
    }
}

impl Registry {
    /// A warning for each model whose file holds something that is not drawn.
    pub fn incomplete_models(&self) -> Vec<Report> {
        let warning = |id: Id| match self[id].spec() {
            ModelSource::File { warning, .. } => Some((id, warning.clone()?)),
            ModelSource::Parts { .. } => None,
        };
        self.unsilenced(Lint::LeftOut, self.of_kind(Kind::Model).filter_map(warning))
    }
}

impl Lowering<'_> {
    /// Indexed by [`ModelId`](crate::blueprint::ModelId).
    pub fn models(&self) -> Result<Vec<Arc<Model>>, Report> {
        let lower = |id| self.lower_model(id).map_err(|report| report.or_at(&self.registry[id].place));
        self.ids(Kind::Model).into_iter().map(lower).collect()
    }

    pub(super) fn lower_model(&self, id: Id) -> Result<Arc<Model>, Report> {
        let name = &self.registry[id].name;
        let (parts, color, front) = match self.registry[id].spec() {
            ModelSource::File { model, .. } => return Ok(model.clone()),
            ModelSource::Parts { parts, color, front } => (parts, *color, *front),
        };
        let lower = |night: bool| -> Result<Vec<_>, _> {
            parts.iter().filter(|part| part.night == night).map(|part| self.lower_part(part, color)).collect()
        };
        let day_parts = lower(false)?;
        let night_parts = lower(true)?;
        let model = Model::from_parts(name, &day_parts)
            .and_then(|model| turned(model, front).with_limbs(&day_parts))
            .and_then(|model| model.with_night_parts(&night_parts))
            .map_err(|error| Report::error(format!("the model `{name}` cannot be made: {error}")))?;
        (self.options.spend)(model.bytes())?;
        // So that time which ran out here is blamed on this model.
        (self.options.spend)(0)?;
        Ok(Arc::new(model))
    }

    fn lower_part(&self, keys: &PartKeys, tint: Option<Color>) -> Result<Part, Report> {
        let material = keys.material.as_ref().map(|material| self.registry.resolve(&[Kind::Material], material));
        let material = material.transpose()?.map(|id| self.registry[id].spec::<MaterialKeys>());
        let tinted = |color: Color| tint.map_or(color, |tint| color.times(tint));
        Ok(Part {
            shape: keys.shape,
            at: keys.at.as_vec3(),
            size: keys.size.as_vec3(),
            rotate: keys.rotate.as_vec3(),
            color: tinted(keys.color.or(material.map(MaterialKeys::middle_color)).unwrap_or(PART_GREY)),
            tip: keys.tip.map(tinted),
            glow: keys.glow.or(keys.night.then_some(1.0)).or(material.map(|material| material.glow)).unwrap_or(0.0),
            roughen: keys.roughen,
            shade: keys.shade,
            takes_dye: keys.color.is_none() && material.is_none(),
            sides: keys.sides,
            taper: keys.taper,
            limb: keys.limb.unwrap_or(LimbKind::Body),
            pivot: keys.pivot.map(|pivot| pivot.as_vec3()),
        })
    }
}

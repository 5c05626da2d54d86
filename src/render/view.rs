//! What a frame is to show.

use crate::blueprint::{Color, WorldConfig};
use crate::sim::Figures;
use crate::terrain::Object;
use glam::{DVec3, Quat, Vec2, Vec3};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub eye: DVec3,
    /// The way it looks, of any length.
    pub forward: DVec3,
    /// Roughly the top of the picture. It may lie along `forward`.
    pub up: DVec3,
    /// From the bottom of the picture to its top, in degrees.
    pub field_of_view: f32,
}

impl Camera {
    pub fn new(eye: DVec3, forward: DVec3, up: DVec3) -> Self {
        Self { eye, forward, up, field_of_view: 60.0 }
    }

    /// The unit direction through a point of the picture: to the right and up from its middle, in half-heights.
    pub fn ray(&self, point: Vec2) -> DVec3 {
        let [right, top, forward] = super::frustum::axes(self.forward, self.up);
        let aside = (point * self.half_extents()).as_dvec2();
        (forward + right * aside.x + top * aside.y).normalize()
    }

    /// The point of the picture that shows a position, if that is ahead.
    pub fn project(&self, position: DVec3) -> Option<Vec2> {
        let [right, top, ahead] =
            super::frustum::axes(self.forward, self.up).map(|axis| axis.dot(position - self.eye) as f32);
        (ahead > 0.0).then(|| Vec2::new(right, top) / ahead / self.half_extents())
    }

    fn half_extents(&self) -> f32 {
        super::frustum::half_extents(self, [1, 1])[1]
    }
}

/// The outline of what a tool is about to change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BrushOutline {
    pub at: DVec3,
    /// Half its extent along each of its axes, in metres.
    pub reach: Vec3,
    /// From its axes to the world's. A cylinder stands along its y.
    pub rotation: Quat,
    pub shape: BrushShape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BrushShape {
    Sphere,
    Box,
    Cylinder,
}

/// The objects that a tool is about to place, which are drawn translucent.
#[derive(Clone, Debug, Default)]
pub struct Ghosts(pub Arc<[Object]>);

impl PartialEq for Ghosts {
    /// Whether they are the very same list, or both empty.
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.is_empty() && other.0.is_empty()
    }
}

/// All that a frame depends on, besides the pieces.
#[derive(Clone, Debug, PartialEq)]
pub struct RenderView {
    pub camera: Camera,
    /// Its space, sea level and sky are used.
    pub world: WorldConfig,
    /// How far pieces reach, in metres. Fog hides that edge.
    pub distance: f32,
    /// In seconds, for currents, rain and fades.
    pub time: f64,
    /// The same for all that the wind moves. It runs at the [wind's pace](super::wind_pace), so nothing jumps when the wind
    /// changes.
    pub wind_time: f64,
    pub lamp: bool,
    /// The colour of the water that the eye is in.
    pub underwater: Option<Color>,
    /// Whether the eye is in a cave. Distant caves are drawn only then.
    pub underground: bool,
    pub brush: Option<BrushOutline>,
    pub ghosts: Ghosts,
    pub figures: Figures,
}

impl RenderView {
    /// From the open air, at time 0, with no lamp or tool.
    pub fn new(camera: Camera, world: WorldConfig, distance: f32) -> Self {
        Self {
            camera,
            world,
            distance,
            time: 0.0,
            wind_time: 0.0,
            lamp: false,
            underwater: None,
            underground: false,
            brush: None,
            ghosts: Ghosts::default(),
            figures: Figures::default(),
        }
    }

    /// Whether a figure is ahead of the eye, and near enough to be drawn.
    pub fn may_show_figures(&self) -> bool {
        let is_near = |at: DVec3, view: f32| at.distance(self.camera.eye) < view.min(self.distance).into();
        self.figures.latest().iter().any(|it| is_near(it.at, it.view) && self.camera.project(it.at).is_some())
    }

    /// The same with no brush and no ghosts, for a picture to keep.
    pub fn without_tool(self) -> Self {
        Self { brush: None, ghosts: Ghosts::default(), ..self }
    }
}

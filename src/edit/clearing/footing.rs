//! Whether an edit leaves one object its ground and its room.

use crate::edit::index::{Index, Reach};
use crate::edit::quad::Quad;
use crate::edit::stroke::Stroke;
use crate::edit::{Brush, Edit};
use crate::grid::{Cells, Space};
use glam::{DVec3, Mat3, Vec3, Vec4};

/// An object goes once its ground has sunk or risen by more than this many metres.
const SHIFT: f32 = 0.15;

/// A floor whose top lies up to this many metres under an object's foot is flush with the ground there.
const FLUSH: f32 = 0.05;

/// A search along a stem takes steps of at least this many metres.
const LEAST_STEP: f32 = 0.05;

/// The room that an object needs: a capsule that stands on the ground.
#[derive(Clone, Copy, Debug)]
pub struct Stem {
    /// Where it meets the unedited ground.
    pub anchor: DVec3,
    /// The unit vector along it.
    pub outward: Vec3,
    /// In metres, from end to end.
    pub length: f32,
    pub radius: f32,
}

impl Stem {
    /// A box that holds it, and the samples that decide its ground.
    pub(super) fn reach(&self) -> Reach {
        let tip = self.anchor + (self.outward * self.length).as_dvec3();
        Reach::covering(self.anchor.min(tip) - 1.0, self.anchor.max(tip) + 1.0)
    }
}

/// An object, with the samples that decide its ground. They are those that the mesh reads, so it goes as its ground is
/// seen to.
pub(super) struct Footing {
    pub number: usize,
    stem: Stem,
    samples: Samples,
}

enum Samples {
    /// The corners of the cell that has this least corner, laid out as [`Quad::blend`] takes them.
    Corners(DVec3),
    /// The centres of the prism that it stands on and of the one that it stands in, each with a quad to itself.
    Prisms([DVec3; 2]),
}

impl Footing {
    pub fn new(number: usize, stem: Stem, cells: Cells) -> Self {
        let outward = stem.outward.as_dvec3();
        let samples = match cells {
            Cells::Smooth => Samples::Corners(stem.anchor.floor()),
            Cells::Prisms(_) => Samples::Prisms([outward, -outward].map(|way| cells.support(stem.anchor, way))),
        };
        Self { number, stem, samples }
    }

    /// Adds an edit to the transforms at its samples.
    pub fn extend(&self, ground: &mut [Quad; 2], stroke: &Stroke) {
        let offsets = match self.samples {
            Samples::Corners(least) => {
                let [low, high] = [least, least + 1.0].map(|corner| (corner - stroke.centre()).as_vec3());
                let xs = Vec4::new(low.x, high.x, low.x, high.x);
                let ys = Vec4::new(low.y, low.y, high.y, high.y);
                [low.z, high.z].map(|z| [xs, ys, Vec4::splat(z)])
            }
            Samples::Prisms(centres) => centres.map(|centre| stroke.offsets(centre)),
        };
        ground.iter_mut().zip(offsets).for_each(|(quad, offsets)| stroke.extend(quad, offsets));
    }

    /// Whether the transforms at its samples have moved the surface away from its foot, where the density was 0.
    pub fn has_shifted(&self, ground: &[Quad; 2]) -> bool {
        match self.samples {
            Samples::Corners(least) => {
                Quad::blend(ground, self.stem.anchor - least).is_some_and(|it| it.apply(0.0).abs() > SHIFT)
            }
            Samples::Prisms(_) => {
                let [under, over] = ground.each_ref().map(|quad| quad.get(0));
                // The centre of the prism over the surface is about half a metre out of the ground.
                under.high <= 0.0 || under.apply(0.0) < -SHIFT || over.apply(-0.5) > 0.0
            }
        }
    }

    /// How far a surface must rise to count as risen, in metres. Prisms rise only once it passes their centres.
    fn least_rise(&self) -> f32 {
        match self.samples {
            Samples::Corners(_) => SHIFT,
            Samples::Prisms(_) => 0.5,
        }
    }
}

/// Footings that can be searched by place.
pub(super) struct Footings {
    all: Vec<Footing>,
    /// One for each [`Footings::GROUP`] of them.
    indexes: Vec<Index>,
}

impl Footings {
    /// As many as an [`Index`] can number.
    const GROUP: usize = u16::MAX as usize;

    pub fn new(all: Vec<Footing>) -> Self {
        let index = |group: &[Footing]| Index::new(group.iter().map(|it| it.stem.reach()).zip(0..).collect());
        Self { indexes: all.chunks(Self::GROUP).map(index).collect(), all }
    }

    /// Visits those that an edit with this reach may bear on.
    pub fn search(&self, reach: &Reach, mut visit: impl FnMut(&Footing)) {
        for (index, group) in self.indexes.iter().zip(self.all.chunks(Self::GROUP)) {
            index.search(reach, &mut |number| visit(&group[usize::from(number)]));
        }
    }
}

/// The solid that an edit adds: a build's brush, or the part of a flatten's that lies under its centre.
pub(super) struct Addition<'a> {
    brush: &'a Brush,
    /// From the world's axes to the brush's.
    to_own: Mat3,
    space: Space,
    /// The altitude above which it adds nothing.
    top: f64,
    /// Whether it is something built. Otherwise it is only the land, levelled, and what stands on it may stay.
    is_built: bool,
}

impl<'a> Addition<'a> {
    pub fn of(edit: &'a Edit, space: Space) -> Option<Self> {
        let (brush, top, is_built) = match edit {
            Edit::Build(brush, _) => (brush, f64::INFINITY, true),
            Edit::Flatten(brush, material) => (brush, space.point(brush.at).altitude, material.is_some()),
            _ => return None,
        };
        Some(Self { brush, to_own: brush.axes(space).transpose(), space, top, is_built })
    }

    /// Its SDF.
    fn distance(&self, position: DVec3) -> f32 {
        let own = self.to_own * (position - self.brush.at).as_vec3();
        let over = self.space.point(position).altitude - self.top;
        self.brush.distances(own.to_array().map(Vec4::splat)).x.max(over as f32)
    }

    /// Whether it cuts into an object's stem, by sphere tracing along that.
    pub fn meets(&self, footing: &Footing) -> bool {
        let Stem { anchor, outward, length, radius } = footing.stem;
        let start = if self.is_built { -FLUSH } else { footing.least_rise() };
        let radius = radius.min((length - start) / 2.0).max(0.0);
        let last = length - radius;
        let mut along = start + radius;
        loop {
            let gap = self.distance(anchor + (outward * along).as_dvec3()) - radius;
            if gap < 0.0 || along >= last {
                return gap < 0.0;
            }
            along = (along + gap.max(LEAST_STEP)).min(last);
        }
    }
}

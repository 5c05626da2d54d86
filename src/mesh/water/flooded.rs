//! The faces of flooded water over smooth ground.
//!
//! In each cell, the flooded runs at its corners that are one water make a *pool*. A pool's top covers the cell, and so
//! goes on into the ground, as natural water's does. Beside natural water it takes that water's level and draws the cell
//! for both, so the two meet edge to edge. Where a corner is dry air, the top ends halfway to it, in a wall.

use super::joins::Body;
use super::outline::{Corner, Outline};
use super::{CORNERS, SINK, draw_face, index, square, vertex};
use crate::blueprint::Water;
use crate::grid::{CHUNK, ChunkKey, Column, Mask, SIDE};
use crate::mesh::Mesh;
use crate::terrain::{FloodMap, FloodRun, Terrain, Voxels, WaterColumns};
use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The extent of a corner that is in the ground. It is so small that a wall ends there, out of sight.
const BURIED: f32 = 1.0 / 64.0;

/// The floods in one chunk. Heights are measured from its origin.
pub struct Flooded<'a> {
    waters: &'a [Water],
    naturals: &'a [WaterColumns<'a>],
    base: f32,
    step: f32,
    /// For each column of the chunk's samples.
    runs: Vec<&'a [FloodRun]>,
    solid: Mask,
    floors: FxHashMap<IVec3, f32>,
}

/// The runs at a cell's corners that are one water, and the highest of them.
struct Pool {
    lead: FloodRun,
    members: [Option<FloodRun>; 4],
}

/// The number among a chunk's columns of the one at a corner, from -1 to 33 along each axis.
fn column(at: IVec2) -> usize {
    (at.y + 1) as usize * SIDE + (at.x + 1) as usize
}

/// A corner and the eight round it.
fn around(at: IVec2) -> impl Iterator<Item = IVec2> {
    square(3).map(move |offset| at + offset - 1)
}

impl<'a> Flooded<'a> {
    pub fn new(
        terrain: &'a Terrain,
        key: ChunkKey,
        map: &'a FloodMap,
        naturals: &'a [WaterColumns<'a>],
        voxels: &Voxels,
    ) -> Self {
        let runs = |at: IVec2| map.of(Column { root: 0, at: key.origin().xz() + (at - 1) * key.step() });
        Self {
            waters: &terrain.blueprint().waters,
            naturals,
            base: key.origin().y as f32,
            step: key.step() as f32,
            runs: square(SIDE as i32).map(runs).collect(),
            solid: voxels.signs(),
            floors: voxels.floors(),
        }
    }

    /// Whether a cell has a flood that looks like some water, at or next to the heights from `low` to `high`.
    pub fn joins(&self, water: &Water, cell: IVec2, [low, high]: [f32; 2]) -> bool {
        let is_near = |run: &FloodRun| {
            self.water(run).material == water.material
                && (run.low - 1) as f32 - self.base < high
                && low - self.step < run.high as f32 - self.base
        };
        CORNERS.iter().any(|&corner| self.runs[column(cell + corner)].iter().any(is_near))
    }

    /// The faces of each water that has any. The natural `bodies` lose the cells whose tops are among them.
    pub fn mesh(&self, bodies: &mut [Body]) -> Vec<(&'a Water, Mesh)> {
        let mut meshes: Vec<_> = self.waters.iter().map(|water| (water, Mesh::default())).collect();
        let mut tops = FxHashMap::default();
        for cell in square(CHUNK) {
            for pool in self.pools(cell) {
                self.draw(cell, &pool, &mut meshes[usize::from(pool.lead.body)].1, &mut tops);
                for body in bodies.iter_mut().filter(|_| pool.lead.has_surface()) {
                    if self.takes_over(cell, &pool.lead, body) {
                        body.shared.insert(cell, None);
                    }
                }
            }
        }
        meshes.retain(|(_, mesh)| !mesh.indices.is_empty());
        meshes
    }

    fn water(&self, run: &FloodRun) -> &'a Water {
        &self.waters[usize::from(run.body)]
    }

    fn height(&self) -> f32 {
        self.step * CHUNK as f32
    }

    /// Whether some water at an altitude is one with a run's: it looks the same, and the two can meet in a slope.
    fn is_level_with(&self, run: &FloodRun, water: &Water, level: f32) -> bool {
        water.material == self.water(run).material && (level - run.level).abs() <= self.step
    }

    fn pools(&self, cell: IVec2) -> SmallVec<[Pool; 2]> {
        let is_in_chunk = |run: &&FloodRun| {
            run.high as f32 > self.base - self.step && (run.low - 1) as f32 <= self.base + self.height() + self.step
        };
        let runs_at = |corner: usize| self.runs[column(cell + CORNERS[corner])].iter().filter(is_in_chunk);
        let mut runs: SmallVec<[_; 8]> = (0..4).flat_map(|at| runs_at(at).map(move |&run| (at, run))).collect();
        runs.sort_by(|(_, a), (_, b)| b.high.cmp(&a.high).then(b.level.total_cmp(&a.level)));
        let mut pools = SmallVec::<[Pool; 2]>::new();
        for (corner, run) in runs {
            let fits = |Pool { lead, members }: &&mut Pool| {
                members[corner].is_none()
                    && lead.low <= run.high
                    && self.is_level_with(lead, self.water(&run), run.level)
            };
            match pools.iter_mut().find(fits) {
                Some(pool) => {
                    pool.members[corner] = Some(run);
                    pool.lead = if run.has_surface() && !pool.lead.has_surface() { run } else { pool.lead };
                }
                None => {
                    pools.push(Pool { lead: run, members: std::array::from_fn(|at| (at == corner).then_some(run)) })
                }
            }
        }
        pools
    }

    /// Whether a natural body has a top in a cell that is level with a run's.
    fn takes_over(&self, cell: IVec2, run: &FloodRun, body: &Body) -> bool {
        body.cell(cell).is_some_and(|corners| {
            let mut within = corners.iter().filter(|corner| corner.extent > 0.0).peekable();
            within.peek().is_some()
                && within.all(|corner| self.is_level_with(run, body.water, corner.level + self.base))
                && corners.iter().any(|corner| corner.level - corner.floor > -SINK * self.step)
        })
    }

    /// The level at a corner of natural water that stands at or next to it, and is one with a run's.
    fn natural_level(&self, at: IVec2, run: &FloodRun) -> Option<f32> {
        self.naturals.iter().rev().find_map(|natural| {
            let level = natural.at(column(at)).level;
            let stands = |near: IVec2| {
                let water_column = natural.at(column(near));
                water_column.extent > 0.0 && water_column.floor < water_column.level
            };
            (self.is_level_with(run, natural.water, level) && around(at).any(stands)).then_some(level)
        })
    }

    /// The height of a pool's top at a corner. It follows from the corner's surroundings, so the cells round it agree.
    fn level(&self, at: IVec2, lead: &FloodRun) -> f32 {
        let surface = |at: IVec2| {
            let is_level = |run: &&FloodRun| run.has_surface() && self.is_level_with(lead, self.water(run), run.level);
            self.runs[column(at)].iter().find(is_level).map(|run| run.level)
        };
        let flooded = || surface(at).or_else(|| around(at).filter_map(surface).reduce(f32::max));
        self.natural_level(at, lead).or_else(flooded).unwrap_or(lead.level) - self.base
    }

    /// The lowest and highest height at which a corner that is no member has dry air beside a pool.
    fn bare(&self, at: IVec2, pool: &Pool) -> Option<[f32; 2]> {
        let natural_level = self.natural_level(at, &pool.lead);
        let mut span: Option<[f32; 2]> = None;
        for layer in 0..=CHUNK {
            let corner = IVec3::new(at.x, layer, at.y);
            let height = layer as f32 * self.step;
            // The lowest air of the layer: its sample, or else the ground's surface just above that.
            let air = match self.floors.get(&corner) {
                _ if !self.solid.at_corner(corner) => self.base + height,
                Some(rise) => self.base + height + (rise + SINK) * self.step,
                None => continue,
            };
            let fills = |run: &FloodRun| (run.low - 1) as f32 <= air && air < run.level.min(run.high as f32);
            let is_beside = pool.members.iter().flatten().any(|run| fills(run) && run.low as f32 <= air.ceil());
            // A dig that is near moves the surface a little, so it may lie under the floor of the water that covers it.
            let sample = self.base + height + if self.solid.at_corner(corner) { self.step } else { 0.0 };
            let holds =
                |natural: &WaterColumns| [air, sample].iter().any(|&it| natural.at(column(at)).holds(it.into()));
            let is_wet = || {
                self.runs[column(at)].iter().any(fills)
                    || self.naturals.iter().any(holds)
                    || natural_level.is_some_and(|level| air >= level - self.step)
            };
            if is_beside && !is_wet() {
                span = Some([span.map_or(height - self.step, |[low, _]| low), height + self.step]);
            }
        }
        span
    }

    /// `tops` has the vertices that whole tops share, by their water, their corner and the bits of their height.
    fn draw(&self, cell: IVec2, pool: &Pool, mesh: &mut Mesh, tops: &mut FxHashMap<(u16, usize, u32), u32>) {
        let lead = &pool.lead;
        let bare =
            [0, 1, 2, 3].map(|at| pool.members[at].is_none().then(|| self.bare(cell + CORNERS[at], pool)).flatten());
        let span = bare.iter().flatten().copied().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        if span.is_none() && !lead.has_surface() {
            return;
        }
        let corners = [0, 1, 2, 3].map(|index| {
            let at = cell + CORNERS[index];
            let level = self.level(at, lead);
            let (floor, extent) = match pool.members[index] {
                Some(run) => (level.min(run.low as f32 - 0.5 - self.base), 1.0),
                None => (level, BURIED),
            };
            Corner { position: Vec3::new(at.x as f32, 0.0, at.y as f32) * self.step, level, floor, extent }
        });
        let cut = |is_bare: &dyn Fn(usize) -> bool| {
            let corner =
                |at: usize| Corner { extent: if is_bare(at) { -1.0 } else { corners[at].extent }, ..corners[at] };
            let mut outline = Outline((0..4).map(corner).collect());
            let sides = outline.clip(|corner| corner.extent);
            (outline, sides)
        };
        if let Some([low, high]) = span {
            for [from, to] in cut(&|at| bare[at].is_some()).1 {
                let over = |at: Corner| at.at_height(at.level.min(high).max(low));
                draw_face(
                    mesh,
                    Outline(vec![from.at_height(low), to.at_height(low), over(to), over(from)]),
                    self.height(),
                );
            }
        }
        if !lead.has_surface() {
            return;
        }
        let is_bare_on_top = |at: usize| bare[at].is_some_and(|[_, high]| high >= corners[at].level);
        if (0..4).any(is_bare_on_top)
            || corners.iter().any(|corner| corner.level <= 0.0 || corner.level > self.height())
        {
            return draw_face(mesh, cut(&is_bare_on_top).0.laid(|corner| corner.level), self.height());
        }
        let [a, b, c, d] = [0, 1, 2, 3].map(|at| {
            let corner = corners[at];
            *tops.entry((lead.body, index(cell + CORNERS[at]), corner.level.to_bits())).or_insert_with(|| {
                mesh.vertices.push(vertex(&corner.at_height(corner.level), Vec3::Y));
                mesh.vertices.len() as u32 - 1
            })
        });
        mesh.indices.extend([a, b, c, a, c, d]);
    }
}

//! Columns with their neighbours, and the painting of their cells.

use crate::grid::{CHUNK, Column, HexGrid, Neighbours, Patch, Point, STEPS};
use crate::region::Stored;
use crate::terrain::Volume;
use crate::terrain::columns::{Columns, Spot};
use crate::terrain::daylight::daylight;
use crate::terrain::paint::{Conditions, depth_between, slopes};
use crate::terrain::{Query, SurfaceSample, program::Program};
use glam::{DVec3, IVec2};
use rustc_hash::FxHashMap;

/// A cell, the two over and under it, and the six round it.
const STENCIL: usize = 9;

/// Some columns of a globe, followed by those of their neighbours that are not among them.
pub struct HexColumns {
    /// See [`HexGrid::spoke`].
    pub spokes: Vec<DVec3>,
    pub columns: Columns,
    /// See [`HexGrid::pitch`].
    pub pitch: f64,
    feet: Vec<DVec3>,
    /// For each of the first columns, its neighbours counter-clockwise. A pentagon's sixth is its first again.
    around: Vec<[u32; 6]>,
}

impl HexColumns {
    /// Columns along a side of a patch, both borders included.
    pub const SIDE: i32 = CHUNK + 1;

    /// The local coordinates of a patch's columns, in the order of their indices.
    pub fn locals() -> impl Iterator<Item = IVec2> {
        (0..Self::SIDE * Self::SIDE).map(|index| IVec2::new(index % Self::SIDE, index / Self::SIDE))
    }

    /// The index among a patch's columns of the one at some local coordinates, if those are in the patch.
    pub fn index(local: IVec2) -> Option<usize> {
        (local.min_element() >= 0 && local.max_element() <= CHUNK).then(|| (local.y * Self::SIDE + local.x) as usize)
    }

    pub(in crate::terrain) fn of_patch(
        program: &Program,
        grid: HexGrid,
        patch: Patch,
        earlier: Option<&Columns>,
    ) -> Self {
        let grid = grid.coarser(patch.level);
        let inset = |local: IVec2| local.min(CHUNK - local).min_element();
        let mut spokes: Vec<_> = Self::locals().map(|local| grid.spoke(patch.column(local))).collect();
        let near_border = Self::locals().zip(0..).filter(|&(local, _)| inset(local) <= 1);
        let mut known: FxHashMap<_, _> =
            near_border.map(|(local, index)| (grid.owner(patch.column(local)), index)).collect();
        let neighbours = |local| match inset(local) {
            0 => numbered(grid.neighbours(patch.column(local)), |column| {
                *known.entry(column).or_insert_with(|| append(&mut spokes, grid.spoke(column)))
            }),
            _ => STEPS.map(|step| (local + step).dot(IVec2::new(1, Self::SIDE)) as u32),
        };
        let around = Self::locals().map(neighbours).collect();
        Self::new(program, grid, spokes, around, earlier)
    }

    /// Any columns, of which there is at least one, and then the neighbours of each.
    pub fn with_neighbours(program: &Program, grid: HexGrid, columns: impl Iterator<Item = Column> + Clone) -> Self {
        let mut spokes: Vec<_> = columns.clone().map(|column| grid.spoke(column)).collect();
        let neighbours = |column| numbered(grid.neighbours(column), |column| append(&mut spokes, grid.spoke(column)));
        let around = columns.map(neighbours).collect();
        Self::new(program, grid, spokes, around, None)
    }

    fn new(
        program: &Program,
        grid: HexGrid,
        spokes: Vec<DVec3>,
        around: Vec<[u32; 6]>,
        earlier: Option<&Columns>,
    ) -> Self {
        let feet: Vec<_> = spokes.iter().map(|spoke| spoke.normalize() * grid.radius).collect();
        let points: Vec<_> = feet.iter().map(|&foot| Point { foot, altitude: 0.0 }).collect();
        Self {
            columns: Columns::through(program, &points, grid.pitch(), earlier),
            pitch: grid.pitch(),
            spokes,
            feet,
            around,
        }
    }

    /// The indices of a column's five or six neighbours, counter-clockwise.
    pub fn around(&self, column: usize) -> &[u32] {
        let around = &self.around[column];
        &around[..if around[5] == around[0] { 5 } else { 6 }]
    }

    pub fn point(&self, spot: Spot) -> Point {
        Point { foot: self.feet[spot.column], altitude: spot.altitude }
    }

    fn stencil(&self, spot: Spot, rise: f64) -> [Spot; STENCIL] {
        std::array::from_fn(|index| match index {
            0..3 => Spot { altitude: spot.altitude + [0.0, rise, -rise][index], ..spot },
            _ => Spot { column: self.around[spot.column][index - 3] as usize, ..spot },
        })
    }

    /// The level part of the gradient of some densities round a column, by least squares.
    ///
    /// With w the way to each neighbour, that solves (Σ w wᵀ) g = Σ w · rise. Round a nearly regular polygon the
    /// matrix is Σ |w|² / 2 times the identity, in the level plane.
    fn gradient(&self, column: usize, densities: &[f32; STENCIL]) -> DVec3 {
        let mut sum = DVec3::ZERO;
        let mut spread = 0.0;
        for (&neighbour, &density) in self.around(column).iter().zip(&densities[3..]) {
            let way = self.feet[neighbour as usize] - self.feet[column];
            sum += way * f64::from(density - densities[0]);
            spread += way.length_squared();
        }
        sum * (2.0 / spread)
    }
}

impl Stored for HexColumns {
    fn bytes(&self) -> usize {
        self.columns.bytes() + 2 * size_of_val(&self.feet[..]) + size_of_val(&self.around[..])
    }
}

fn append(spokes: &mut Vec<DVec3>, spoke: DVec3) -> u32 {
    spokes.push(spoke);
    spokes.len() as u32 - 1
}

fn numbered(around: Neighbours, mut number: impl FnMut(Column) -> u32) -> [u32; 6] {
    let mut numbers = [number(around[0]); 6];
    (1..around.len()).for_each(|index| numbers[index] = number(around[index]));
    numbers
}

impl HexColumns {
    /// Paints the solid cells centred on some spots, and gives the conditions that the paints saw. The cells over and
    /// under each are sampled `rise` metres away.
    ///
    /// A cell that the mods left open to the air is painted as the surface is there, so that thin turf covers it.
    pub fn paint(&self, query: Query, spots: &[Spot], rise: f64) -> (Vec<SurfaceSample>, Conditions) {
        let terrain = query.terrain;
        let stencils: Vec<_> = spots.iter().map(|&spot| self.stencil(spot, rise)).collect();
        let densities = self.columns.sample(Volume::Density, stencils.as_flattened());
        let densities: &[[f32; STENCIL]] = densities.as_chunks().0;
        let slope = slopes(spots.iter().zip(densities).map(|(spot, round)| {
            (self.gradient(spot.column, round).as_vec3(), (round[2] - round[1]) / (2.0 * rise) as f32)
        }));
        let airs: Vec<_> = densities.iter().map(|round| round.iter().position(|&density| density <= 0.0)).collect();
        let depths = terrain.program().carves.then(|| {
            let ends = stencils.iter().zip(&airs).flat_map(|(stencil, air)| [stencil[0], stencil[air.unwrap_or(0)]]);
            self.columns.sample(Volume::Depth, &ends.collect::<Vec<_>>())
        });
        let buried = |index: usize| {
            let round = &densities[index];
            let ends = [round[0], round[airs[index].unwrap_or(0)]];
            let depths = depths.as_ref().map_or(ends, |depths| depths.as_chunks().0[index]);
            match airs[index] {
                None => (ends[0], depths[0]),
                Some(0) => (0.0, depths[0].max(0.0)),
                Some(_) => (0.0, depth_between(depths, ends[0] / (ends[0] - ends[1]))),
            }
        };
        let (density, depth) = (0..spots.len()).map(buried).unzip();
        let conditions = Conditions { density, depth, slope };
        let painted = terrain.painter().paint(&self.columns, spots, &conditions);
        let daylight = daylight(&self.columns, &conditions.depth, |cell| stencils[cell][airs[cell].unwrap_or(0)]);
        let surface_sample = |((&spot, painted), daylight): ((&Spot, _), u8)| {
            let position = || query.space().position(self.point(spot));
            let transform = query.is_edited.then(position).and_then(|position| terrain.transform_at(position));
            SurfaceSample {
                material: transform.and_then(|transform| terrain.painter().chosen(&transform)).unwrap_or(painted),
                daylight,
            }
        };
        (spots.iter().zip(painted).zip(daylight).map(surface_sample).collect(), conditions)
    }
}

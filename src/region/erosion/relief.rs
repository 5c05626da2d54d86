//! Tiles of eroded land. Each level halves the cell of the one before, and adds the gullies and spurs of its own size.
//!
//! The rivers and lakes are drawn in afresh at each level and held fixed, so no finer level moves them.

use super::basin::Finder;
use super::gully::Gully;
use super::raster::{
    self, APRON, BORDER, CELLS, CORE, PARENT_WIDTH, Raster, WIDTH, boxed, each, least, most, saturate,
};
use super::stamp::{BANK, Stamps};
use super::valleys::STEEPNESSES;
use super::{Erosion, chance, hash_of, knob, mix, steady_slope, yielding};
use crate::field::Foot;
use crate::grid::{Aabb, Chart};
use crate::region::Stored;
use glam::{DVec2, I64Vec2, Vec2};
use std::sync::Arc;

/// The cells that a tile keeps along a side.
pub const KEPT: usize = CORE + 2 * BORDER;

/// A cell that drains this many begins a gully.
const GULLY: f32 = 5.0;
/// How much of the mod's finer detail erosion wears off a hillside.
const WEAR: f32 = 0.6;
/// The rise in each metre from a lake's bed to its rim, and the fall beyond that, where the land would not hold it.
const RIM_SLOPES: [f32; 2] = [0.2, 0.45];

pub struct Relief {
    /// Row by row, with the border.
    pub cells: Vec<Cell>,
    gullies: Vec<Gully>,
}

/// An eroded sample.
#[derive(Clone, Copy, Default)]
pub struct Cell {
    /// The height before erosion, and the metres that erosion adds to that.
    pub height: f32,
    pub change: f32,
    /// The upper halves of the bits of two `f32`s, in metres and km².
    above_river: u16,
    catchment: u16,
    /// The rest are in 255ths of their ranges.
    root_steepness: u8,
    wetness: u8,
    alluvium: u8,
    smoothing: u8,
}

impl Cell {
    /// The most metres of alluvium and scree.
    pub const DEEPEST: f32 = 12.0;

    pub fn above_river(&self) -> f32 {
        f32::from_bits(u32::from(self.above_river) << 16)
    }

    pub fn catchment(&self) -> f32 {
        f32::from_bits(u32::from(self.catchment) << 16)
    }

    pub fn wetness(&self) -> f32 {
        f32::from(self.wetness) / 255.0
    }

    pub fn alluvium(&self) -> f32 {
        f32::from(self.alluvium) / 255.0 * Self::DEEPEST
    }

    /// The share of the mod's finer detail that is worn off or buried.
    pub fn smoothing(&self) -> f32 {
        f32::from(self.smoothing) / 255.0
    }

    fn steepness(&self) -> f32 {
        let root = f32::from(self.root_steepness) / 255.0;
        root * root * STEEPNESSES[1]
    }
}

#[inline(always)]
fn byte(share: f32) -> u8 {
    // Adding 2²³ rounds a float, and leaves the whole number in its low bits.
    (saturate(share) * 255.0 + 8_388_608.0).to_bits() as u8
}

#[inline(always)]
fn upper_half(value: f32) -> u16 {
    ((most(value, 0.0).to_bits() + 0x8000) >> 16) as u16
}

impl Stored for Relief {
    fn bytes(&self) -> usize {
        self.cells.bytes() + self.gullies.bytes()
    }
}

/// Where a tile's raster lies. Cell 0 of every level is the middle of a node on a plane, and of tile 0. Then half of
/// the tiles along an axis lie within one tile of the level before, apron and all.
pub struct Window {
    chart: Chart,
    /// In metres.
    pub cell: f64,
    /// The metres from the chart's middle to cell 0, along each axis.
    offset: f64,
    /// Its first cell, among all those of its level.
    origin: I64Vec2,
}

impl Window {
    pub fn new(erosion: &Erosion, chart: Chart, level: u8, tile: I64Vec2) -> Self {
        let origin = tile * CORE as i64 - (CORE / 2 + APRON) as i64;
        Self { chart, cell: erosion.cell(level), offset: erosion.nodes.side / 2.0, origin }
    }

    /// The tile whose core has a cell of its level.
    #[inline(always)]
    pub fn tile_of(cell: I64Vec2) -> I64Vec2 {
        (cell + CORE as i64 / 2) >> CORE.ilog2()
    }

    /// The foot at a place in the raster, in cells.
    fn foot(&self, x: i64, y: i64) -> Foot {
        self.chart.foot((self.origin + I64Vec2::new(x, y)).as_dvec2() * self.cell + self.offset)
    }

    /// The inverse, rounded to where it is exact in any raster that is near.
    pub fn place(&self, foot: Foot) -> Vec2 {
        let cells: DVec2 = ((self.chart.place(foot) - self.offset) / self.cell * 256.0).round() / 256.0;
        (cells - self.origin.as_dvec2()).as_vec2()
    }
}

impl Erosion {
    /// A tile of a level from 1 on.
    pub(super) fn relief(&self, chart: Chart, level: u8, tile: I64Vec2) -> Arc<Relief> {
        let refine = || self.refine(level, &Window::new(self, chart, level, tile));
        self.reliefs.get_at(level, tile.extend(chart.face.into()), refine)
    }

    /// The square of the level before that a window is interpolated from, and its gullies as they lie in the window.
    fn parent(&self, level: u8, window: &Window) -> (Vec<Cell>, Vec<Gully>) {
        if level == 1 {
            return (self.node_cells(window), Vec::new());
        }
        let first = window.origin / 2 - 1;
        let mut cells = vec![Cell::default(); PARENT_WIDTH * PARENT_WIDTH];
        let mut gullies = Vec::new();
        // A gully is under 3 cells long.
        let [low, high] = [first - 2, first + PARENT_WIDTH as i64 + 2].map(Window::tile_of);
        for tile in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| I64Vec2::new(x, y))) {
            let relief = self.relief(window.chart, level - 1, tile);
            let origin = Window::new(self, window.chart, level - 1, tile).origin;
            let core = origin + APRON as i64;
            let from = core.max(first);
            let size = ((core + CORE as i64).min(first + PARENT_WIDTH as i64) - from).max(I64Vec2::ZERO).as_usizevec2();
            let [source, target] = [from - core + BORDER as i64, from - first].map(|corner| corner.as_usizevec2());
            for row in (0..size.y).filter(|_| size.x > 0) {
                let cells_of_row = &relief.cells[(source.y + row) * KEPT + source.x..][..size.x];
                cells[(target.y + row) * PARENT_WIDTH + target.x..][..size.x].copy_from_slice(cells_of_row);
            }
            let shift = (window.origin - 2 * origin).as_vec2();
            let is_near = |gully: &&Gully| {
                (2.0 * gully.ends[0] - shift - WIDTH as f32 / 2.0).abs().max_element() < WIDTH as f32 / 2.0 + 6.0
            };
            let near = relief.gullies.iter().filter(is_near);
            gullies.extend(near.flat_map(|gully| gully.halves(shift, window.origin, self.salt)));
        }
        (cells, gullies)
    }

    /// The same square for level 1, from the nodes.
    fn node_cells(&self, window: &Window) -> Vec<Cell> {
        let side = PARENT_WIDTH as i64;
        let feet = (0..side * side).map(|index| window.foot(2 * (index % side - 1), 2 * (index / side - 1)));
        let survey = self.survey(0, feet.collect());
        let mut finder = Finder::new(self);
        let cell = |index: usize| {
            let height = survey.heights[index];
            let Some((_, node)) = finder.find(self.nodes.containing(survey.feet[index])) else {
                return Cell { height, wetness: u8::MAX, ..Cell::default() };
            };
            let strength = survey.strengths[index];
            let change = (node.height - height) * saturate(8.0 * strength - 1.0);
            Cell {
                height,
                change,
                above_river: upper_half(node.above_river),
                root_steepness: byte((node.steepness / STEEPNESSES[1]).sqrt()),
                wetness: byte(1.0 / (1.0 + node.above_river.max(0.0) / 40.0)),
                smoothing: byte(strength * mix(WEAR, 1.0, saturate(change))),
                ..Cell::default()
            }
        };
        (0..survey.feet.len()).map(cell).collect()
    }

    fn refine(&self, level: u8, window: &Window) -> Relief {
        let (parent, mut gullies) = self.parent(level, window);
        let inherit =
            |tension, of: fn(&Cell) -> f32| raster::upsample(&parent.iter().map(of).collect::<Vec<_>>(), tension);
        let mut feet = Vec::with_capacity(CELLS);
        (0..WIDTH as i64).for_each(|y| feet.extend((0..WIDTH as i64).map(|x| window.foot(x, y))));
        let stamps = Stamps::new(self, window, &Aabb::enclosing(feet.iter().copied()), &gullies);
        let survey = self.survey(level, feet);
        let [heights, strengths, rains, taluses] =
            [survey.heights, survey.strengths, survey.rains, survey.taluses].map(boxed);
        let salt = self.salt.wrapping_add(u32::from(level) << 24 | u32::from(window.chart.face) << 28);
        let [first_x, first_y] = window.origin.to_array().map(|first| first as u32);
        let hashes = each(
            #[inline(always)]
            |index| {
                let index = index as u32;
                hash_of(first_x.wrapping_add(index % WIDTH as u32), first_y.wrapping_add(index / WIDTH as u32), salt)
            },
        );
        let cell = window.cell as f32;
        let sea = self.sea_level;

        // The level before, with what is left of the mod's finer detail.
        let coarse_heights = inherit(0.0625, |cell| cell.height);
        let changes = inherit(0.0625, |cell| cell.change);
        let smoothings = inherit(0.0, Cell::smoothing);
        let inherited = each(
            #[inline(always)]
            |i| heights[i] + changes[i] - smoothings[i] * (heights[i] - coarse_heights[i]),
        );

        // Lakes' rims, then the floors of valleys, then the fans on those.
        let Stamps { covers, extents, lakes, .. } = &stamps;
        let rims = each(
            #[inline(always)]
            |i| {
                let inside = extents[i] - 4.0 - 0.7 * cell * chance(hashes[i], 0);
                lakes[i] + 0.7 - most(RIM_SLOPES[0] * inside, 0.0) - most(-RIM_SLOPES[1] * extents[i], 0.0)
            },
        );
        let floors = each(
            #[inline(always)]
            |i| {
                let floor = stamps.floor_sums[i] / stamps.floor_weights[i];
                mix(
                    most(inherited[i], rims[i]),
                    most(floor, least(stamps.fans[i], floor + stamps.alluvia[i] * 4.0)),
                    covers[i],
                )
            },
        );
        let laid = each(
            #[inline(always)]
            |i| mix(inherited[i], floors[i], yielding(strengths[i])),
        );
        let waters = each(
            #[inline(always)]
            |i| if extents[i] > 0.0 { most(lakes[i], sea) } else { sea },
        );
        let surface = each(
            #[inline(always)]
            |i| most(laid[i], waters[i]),
        );
        let fixed = each(
            #[inline(always)]
            |i| if laid[i] < waters[i] { 1.0 } else { covers[i] },
        );

        let ways = raster::route(&surface, &hashes);
        let drained = raster::accumulate(&ways, &rains);
        let own_area = cell * cell / 1e6;
        let catchments = each(
            #[inline(always)]
            |i| most(most(drained[i], 0.01) * own_area, stamps.catchments[i]),
        );

        // A hillside's steady slope follows from its basin's steepness, or from its own if the nodes missed it.
        let steepnesses = inherit(0.0, Cell::steepness);
        let slopes = raster::blurred(&raster::blurred(&raster::slopes(&surface, cell)));
        let node_area = self.cell_area();
        let own_factor = knob("OWN", 1.2) / steady_slope(own_area / node_area);
        let basin_factor = knob("BASIN", 1.0);
        let rough = knob("ROUGH", 0.8);
        let most_own = knob("MOSTOWN", 3.0);
        let rises = each(
            #[inline(always)]
            |i| {
                let steepness = least(
                    most(steepnesses[i] * basin_factor, slopes[i] * own_factor),
                    (slopes[i] + 0.01) * own_factor * most_own,
                );
                least(steepness * steady_slope(catchments[i] / node_area), taluses[i])
                    * cell
                    * (1.0 + rough * (chance(hashes[i], 3) - 0.5))
            },
        );
        let over = knob("OVER", 0.0);
        let ceilings = each(
            #[inline(always)]
            |i| most(heights[i] + over * rises[i], surface[i]),
        );
        let graded = raster::grade(&surface, &rises, &ceilings, &fixed);
        let pace = knob("PACE", 0.7) * libm::powf(cell / 128.0, knob("FADE", 0.25)).min(1.0);
        let wear = each(
            #[inline(always)]
            |i| graded[i] - surface[i],
        );
        let bias = raster::blurred(&raster::blurred(&wear));
        let unbias = knob("BIAS", 0.7);
        let worn = each(
            #[inline(always)]
            |i| {
                let wear = wear[i] - unbias * least(bias[i], 0.0) * (1.0 - fixed[i]);
                let worn = laid[i] + wear * pace * strengths[i];
                let bank = stamps.floor_sums[i] / stamps.floor_weights[i] - cell * most(stamps.gaps[i] - 2.0, 0.0);
                let worn = if stamps.gaps[i] < BANK { most(worn, least(bank, laid[i])) } else { worn };
                mix(worn, most(worn, rims[i]), (1.0 - covers[i]) * yielding(strengths[i]))
            },
        );

        // Scree gathers in the angle under a cliff.
        let means = raster::blurred(&raster::blurred(&worn));
        let scree = knob("SCREE", 1.0) * saturate(2.0 - cell / 32.0);
        let screes = each(
            #[inline(always)]
            |i| {
                most(means[i] - worn[i], 0.0)
                    * saturate(2.5 * slopes[i] - 2.0)
                    * (1.0 - fixed[i])
                    * strengths[i]
                    * scree
            },
        );

        let above_rivers = inherit(0.0, Cell::above_river);
        let wetnesses = inherit(0.0, Cell::wetness);
        let alluvia = inherit(0.0, Cell::alluvium);
        let all: Raster<Cell> = each(
            #[inline(always)]
            |i| {
                let ground = worn[i] + screes[i];
                let change = if strengths[i] > 0.0 { ground - heights[i] } else { 0.0 };
                let above = above_rivers[i] + ground - (coarse_heights[i] + changes[i]);
                // The topographic wetness index, ln(catchment / slope), from the exponent's bits.
                let index =
                    (catchments[i] / (own_area * (slopes[i] + 0.03))).to_bits() as i32 as f32 / 8_388_608.0 - 127.0;
                let alluvium = mix(alluvia[i] * 0.7 + screes[i], stamps.alluvia[i], covers[i]) * yielding(strengths[i]);
                let buried = saturate(most(covers[i], change));
                let ashore = saturate((ground - sea) * 0.5 + 1.0);
                Cell {
                    height: heights[i],
                    change,
                    above_river: upper_half(mix(
                        above,
                        least(above, ground - floors[i] + 0.6 + stamps.alluvia[i] * 0.1),
                        fixed[i] * saturate(stamps.catchments[i] / node_area - 3.0),
                    )),
                    catchment: upper_half(catchments[i]),
                    root_steepness: byte((steepnesses[i] / STEEPNESSES[1]).sqrt()),
                    wetness: byte(mix(wetnesses[i], saturate(index / 7.0), 0.3) * saturate(rains[i] * 0.5 + 0.5)),
                    alluvium: byte(alluvium / Cell::DEEPEST),
                    smoothing: byte(mix(WEAR * strengths[i], yielding(strengths[i]), buried) * ashore),
                }
            },
        );

        let kept = APRON - BORDER..APRON + CORE + BORDER;
        let cells =
            all.as_chunks::<WIDTH>().0[kept.clone()].iter().map(|row| &row[kept.clone()]).collect::<Vec<_>>().concat();
        if level == self.finest_level() {
            return Relief { cells, gullies: Vec::new() };
        }
        let gully = knob("GULLY", GULLY);
        let is_new = |&i: &usize| drained[i] >= gully && stamps.catchments[i] < drained[i] * own_area && fixed[i] < 0.5;
        let inner = (APRON - 1..=APRON + CORE).flat_map(|y| (APRON - 1..=APRON + CORE).map(move |x| y * WIDTH + x));
        gullies.extend(inner.filter(is_new).filter_map(|i| Gully::leaving(i, &*ways, &*hashes, catchments[i])));
        gullies.retain(Gully::is_own);
        gullies.shrink_to_fit();
        Relief { cells, gullies }
    }
}

//! The ground and water of one chunk of a globe, as runs of cells.
//!
//! A coarse level has wider columns, and samples them at longer steps. But it places each run's ends between its
//! samples, to the metre, so distant land keeps its height and the coast its place.

use super::{HexColumns, Run, Runs, uncovered};
use crate::blueprint::Blueprint;
use crate::field::{Axis, Interval, Leaf, Tape};
use crate::grid::{CHUNK, Cells, Column, HexGrid, Patch, PrismKey};
use crate::terrain::Volume;
use crate::terrain::columns::Spot;
use crate::terrain::water::WaterColumn;
use crate::terrain::{FloodMap, FloodRun, Terrain, prune};
use std::sync::Arc;

/// Beyond any altitude: the ends of runs that go on past the samples.
const ENDLESS: i32 = 1 << 30;

/// Past this level, water is drawn at least twice as deep with each level. From so far, floats could not tell a
/// shallow sea from its bed, and the two would flicker.
const SHALLOWS: u8 = 11;

/// The cells of a chunk and of those next to it.
pub struct Slab {
    /// The grid at full detail.
    pub grid: HexGrid,
    pub hex_columns: Arc<HexColumns>,
    /// The metres between samples up a column.
    pub rise: i32,
    /// Whether the beds of its waters lie deeper than the fields have them, and yet in daylight.
    pub is_dredged: bool,
    pub solids: Runs,
    /// For each of the blueprint's waters that is here, its index and its cells. Then the same for their floods.
    pub waters: Vec<(usize, Runs)>,
    /// How many of those are not floods.
    pub natural_waters: usize,
}

/// The lowest and highest altitude between which a world, edits aside, has anything to be seen from the sky.
pub fn skyline(blueprint: &Blueprint) -> [f32; 2] {
    let [lowest, highest] = blueprint.world.altitude;
    let graph = &blueprint.graph;
    let tape = Tape::new(graph, &[blueprint.density]);
    let mut bottom = lowest;
    let mut top = highest;
    while top - bottom > 8.0 {
        let middle = bottom.midpoint(top);
        let bounds = tape.bounds(1, &mut |leaf, out| {
            let is_altitude = matches!(leaf, Leaf::Position(Axis::Altitude, _));
            out[0] = if is_altitude { Interval::new(middle, highest) } else { Interval::EVERYTHING };
        });
        if bounds[0].high <= 0.0 { top = middle } else { bottom = middle }
    }
    let levels = blueprint.waters.iter().map(|water| graph.range(water.level).high);
    let floor = if blueprint.world.ground { graph.range(blueprint.ground).low } else { lowest };
    [floor.min(top), levels.fold(top, f32::max)].map(|altitude| altitude.clamp(lowest, highest))
}

impl Slab {
    /// A chunk's cells, edits included, unless it has nothing to draw. Smooth ground has no slabs.
    pub fn of(terrain: &Terrain, key: PrismKey) -> Option<Self> {
        let Cells::Prisms(grid) = terrain.cells else { return None };
        SlabBuilder { terrain, hex_columns: terrain.generator().hex_columns(grid, key.patch) }.build(grid, key)
    }

    /// The solid cells of one slab of a patch at full detail, edits included, however deep it is buried.
    pub(in crate::terrain) fn solids(terrain: &Terrain, grid: HexGrid, patch: Patch, slab: i32) -> Arc<Runs> {
        let builder = SlabBuilder { terrain, hex_columns: terrain.generator().hex_columns(grid, patch) };
        let whole = [slab * CHUNK - 1, (slab + 1) * CHUNK];
        let stamp = terrain.edits.stamp(&patch.bounds(grid, [whole[0], whole[1] + 1].map(f64::from)));
        match if stamp == 0 { builder.doubtful(whole, 1) } else { Ok(whole) } {
            Ok(samples) => terrain
                .generator()
                .solid_runs(patch, (samples, 1), stamp, || builder.solid_runs(samples, 1, stamp != 0)),
            Err(is_solid) => Arc::new(plain_runs(&builder.hex_columns, is_solid)),
        }
    }
}

/// Samples the columns of one patch.
struct SlabBuilder<'a> {
    terrain: &'a Terrain,
    hex_columns: Arc<HexColumns>,
}

impl SlabBuilder<'_> {
    fn build(self, grid: HexGrid, key: PrismKey) -> Option<Slab> {
        let [lowest, highest] = self.terrain.blueprint.world.altitude;
        let [bottom, top] = key.altitudes();
        let rise = self.rise(key.patch);
        let bounds = key.patch.bounds(grid, [bottom - rise, top + rise].map(f64::from));
        let stamp = self.terrain.edits.stamp(&bounds);
        let is_edited = stamp != 0;
        // Sample `n` is the centre of the cell `n · rise` metres up.
        let first = bottom.max(lowest.floor() as i32).div_euclid(rise) - 1;
        let last = top.min(highest.ceil() as i32 + rise).div_euclid(rise).max(first);
        let doubtful = if is_edited { Ok([first, last]) } else { self.doubtful([first, last], rise) };
        let reach = [bottom - 1, top + 1].map(|altitude| altitude as f32);
        let is_wet =
            self.terrain.water_columns(&self.hex_columns.columns).any(|water_columns| water_columns.may_reach(reach));
        let floods = self.terrain.floods().shown_in(&bounds, key.patch.level);
        let roof = self.roof(key);
        let has_skirt = key.cuts != Default::default() && roof.is_none();
        let is_seen = || key.caves || is_edited || roof.is_none_or(|roof| self.is_open([roof, top as f32]));
        let mut solids = match doubtful {
            Ok(samples) if is_seen() => {
                let sample = || self.solid_runs(samples, rise, is_edited);
                Arc::unwrap_or_clone(self.terrain.generator().solid_runs(key.patch, (samples, rise), stamp, sample))
            }
            Err(true) if has_skirt => plain_runs(&self.hex_columns, true),
            Err(false) if (is_wet || !floods.is_empty()) && is_seen() => plain_runs(&self.hex_columns, false),
            _ => return None,
        };

        let is_dredged = key.patch.level > SHALLOWS;
        if is_dredged {
            solids = self.deepened(&solids, 1 << (key.patch.level - SHALLOWS));
        }
        let mut waters = if is_wet { self.water_runs(&solids, key.patch.level, reach) } else { Vec::new() };
        let natural_waters = waters.len();
        if !floods.is_empty() {
            waters.extend(self.flood_runs(&floods, grid, key.patch, &solids));
        }
        Some(Slab { grid, hex_columns: self.hex_columns, rise, is_dredged, solids, waters, natural_waters })
    }

    /// The metres between samples up a column: the cells' width, but no more than gives about 128 samples over the
    /// world's altitudes, or 8 m if that is more.
    fn rise(&self, patch: Patch) -> i32 {
        let [lowest, highest] = self.terrain.blueprint.world.altitude;
        (1 << patch.level).min((((highest - lowest) / 128.0) as u32).next_power_of_two().max(8) as i32)
    }

    /// The lowest ground over a chunk, if that is so far up that neither a skirt nor a cave's mouth reaches down to it.
    fn roof(&self, key: PrismKey) -> Option<f32> {
        let ground = self
            .hex_columns
            .columns
            .hull(self.terrain.program().ground()?)
            .low
            .min(self.terrain.blueprint.world.altitude[1]);
        (((key.altitudes()[1] + key.patch.skirt()) as f32) < ground).then_some(ground)
    }

    /// Whether some column seems to be air all the way between two altitudes, as in a ravine.
    fn is_open(&self, [from, to]: [f32; 2]) -> bool {
        let mut open: Vec<_> = (0..self.hex_columns.spokes.len()).collect();
        for share in [0.05, 1.0, 0.35, 0.65] {
            let altitude = f64::from(from + (to - from) * share);
            let spots: Vec<_> = open.iter().map(|&column| Spot { column, altitude }).collect();
            let mut densities = self.hex_columns.columns.sample(Volume::Density, &spots).into_iter();
            open.retain(|_| densities.next() <= Some(0.0));
        }
        !open.is_empty()
    }

    /// The first and last sample that the surface may lie between, or else whether all are solid.
    fn doubtful(&self, [first, last]: [i32; 2], rise: i32) -> Result<[i32; 2], bool> {
        let sign = |low: i32, high: i32| {
            let altitudes = Interval::new((low * rise) as f32, (high * rise + 1) as f32);
            prune::sign(self.hex_columns.columns.bounds(Volume::Density, altitudes))
        };
        if let Some(is_solid) = sign(first, last) {
            return Err(is_solid);
        }
        let samples: Vec<_> = (first..=last).collect();
        let plain_below = samples.partition_point(|&sample| sign(first, sample).is_some());
        let plain_above = samples.partition_point(|&sample| sign(sample, last).is_none());
        let low = samples[plain_below.saturating_sub(1)];
        Ok([low, samples[plain_above.min(samples.len() - 1)].max(low)])
    }

    /// Samples every column, and puts each run's ends where the density, taken as linear between samples, is 0.
    fn solid_runs(&self, [first, last]: [i32; 2], rise: i32, is_edited: bool) -> Runs {
        let count = self.hex_columns.spokes.len();
        let altitudes = || (first..=last).map(|sample| f64::from(sample * rise) + 0.5);
        let mut densities = self.hex_columns.columns.sample_layers(Volume::Density, &altitudes().collect::<Vec<_>>());
        if is_edited {
            let spots = altitudes().flat_map(|altitude| (0..count).map(move |column| Spot { column, altitude }));
            let positions: Vec<_> =
                spots.map(|spot| self.terrain.space().position(self.hex_columns.point(spot))).collect();
            for &(index, transform) in self
                .terrain
                .edits
                .transforms_at(&positions)
                .iter()
                .filter(|transform| self.terrain.can_edit(positions[transform.0 as usize]))
            {
                densities[index as usize] = transform.apply(densities[index as usize]);
            }
        }
        let mut runs = Runs::default();
        for column in 0..count {
            let mut below = densities[column];
            let mut low = -ENDLESS;
            for (sample, &above) in (first..).zip(densities[column..].iter().step_by(count).skip(1)) {
                if (below > 0.0) != (above > 0.0) {
                    let turn = sample * rise + ((below / (below - above) * rise as f32).ceil() as i32).clamp(1, rise);
                    if below > 0.0 { runs.push(Run { low, high: turn }) } else { low = turn }
                }
                below = above;
            }
            if below > 0.0 {
                runs.push(Run { low, high: ENDLESS });
            }
            runs.end_column();
        }
        runs
    }

    /// Dredges the seas of a distant view: the solids, less those within `depth` of the top of any open water.
    fn deepened(&self, solids: &Runs, depth: i32) -> Runs {
        let open: Vec<_> = self
            .terrain
            .water_columns(&self.hex_columns.columns)
            .filter(|water_columns| !water_columns.water.floods)
            .collect();
        let mut runs = Runs::default();
        for column in 0..self.hex_columns.spokes.len() {
            let wet = open.iter().find_map(|water_columns| wet_cells(water_columns.at(column)));
            let dredged = wet.map(|wet| Run { low: wet.high - depth, ..wet });
            solids.of(column).iter().for_each(|&run| uncovered(run, dredged.as_slice(), |run| runs.push(run)));
            runs.end_column();
        }
        runs
    }

    fn water_runs(&self, solids: &Runs, level: u8, reach: [f32; 2]) -> Vec<(usize, Runs)> {
        let mut waters = Vec::new();
        for (index, water_columns) in
            self.terrain.water_columns(&self.hex_columns.columns).enumerate().filter(|it| it.1.may_reach(reach))
        {
            // Between coarse samples the ground is only estimated, and must leave no gap under its water.
            let slack = if water_columns.water.floods { 0 } else { (1 << level) - 1 };
            let mut runs = Runs::default();
            for column in 0..self.hex_columns.spokes.len() {
                if let Some(Run { low, high }) = wet_cells(water_columns.at(column)) {
                    uncovered(Run { low: low - slack, high }, solids.of(column), |run| runs.push(run));
                }
                runs.end_column();
            }
            waters.push((index, runs));
        }
        waters
    }

    /// A coarse column has the floods of the fine one at its centre.
    fn flood_runs(&self, floods: &FloodMap, grid: HexGrid, patch: Patch, solids: &Runs) -> Vec<(usize, Runs)> {
        let own = HexColumns::locals().map(|local| patch.column(local));
        let own = own.map(|column| grid.owner(Column { at: column.at << patch.level, ..column }));
        let beyond = self.hex_columns.spokes.iter().skip(HexColumns::locals().count());
        let columns: Vec<_> = own.chain(beyond.map(|&spoke| grid.column_at(spoke))).map(|it| floods.of(it)).collect();
        let mut bodies: Vec<_> = columns.iter().flat_map(|runs| runs.iter().map(|run| run.body)).collect();
        bodies.sort_unstable();
        bodies.dedup();
        let cells = |run: &FloodRun| wet_cells(run.filled(self.terrain.cells));
        let of_body = |body: u16| {
            let mut runs = Runs::default();
            for (column, flooded) in columns.iter().enumerate() {
                let mut top = -ENDLESS;
                for Run { low, high } in flooded.iter().filter(|run| run.body == body).filter_map(cells) {
                    // As under natural water, ground that is only estimated must leave no gap.
                    let low = (low + 1 - (1 << patch.level)).max(top);
                    uncovered(Run { low, high }, solids.of(column), |run| runs.push(run));
                    top = high;
                }
                runs.end_column();
            }
            (usize::from(body), runs)
        };
        bodies.into_iter().map(of_body).collect()
    }
}

/// The cells whose centres a water would fill, if they were air.
fn wet_cells(water_column: WaterColumn) -> Option<Run> {
    let [low, high] =
        [water_column.floor, water_column.level].map(|end| ((end - 0.5).ceil() as i32).clamp(-ENDLESS, ENDLESS));
    (water_column.extent > 0.0 && low < high).then_some(Run { low, high })
}

fn plain_runs(hex_columns: &HexColumns, is_solid: bool) -> Runs {
    let mut runs = Runs::default();
    for _ in &hex_columns.spokes {
        if is_solid {
            runs.push(Run { low: -ENDLESS, high: ENDLESS });
        }
        runs.end_column();
    }
    runs
}

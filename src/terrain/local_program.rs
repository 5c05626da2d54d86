//! What a program comes to over one footprint of columns: which surface fields matter there, and shorter tapes.
//!
//! The cut between columns and voxels hides from the columns' tape which of its outputs matter. So the bounds go
//! forwards through it and on through the volume tapes, and the demand comes back. A house 7 km away loses a `max` in
//! the density, and the height that it stands on is then never computed.

use super::program::Program;
use crate::field::{Demand, Domain, Interval, Restriction, Tape, Zone};
use crate::grid::Aabb;
use std::sync::Arc;

/// A program restricted to a footprint.
pub(super) struct LocalProgram {
    /// Bounds on each surface field there. Any value within them can stand for a field that does not matter.
    pub ranges: Vec<Interval>,
    /// The surface fields that are needed at once.
    pub ground: Outputs,
    /// Those that only water needs, which wait until it is asked about.
    pub water: Vec<usize>,
    /// By [`Volume`](super::Volume).
    pub volumes: [Arc<Tape>; 4],
}

/// Some outputs of a program's columns, and a tape for them in that order.
pub(super) struct Outputs {
    pub indices: Vec<usize>,
    pub tape: Tape,
}

impl LocalProgram {
    /// One that holds for some feet, with no field known and none blurred. Columns in one zone share it.
    pub fn shared(program: &Program, feet: Aabb) -> Arc<Self> {
        let over = |feet| Arc::new(Self::new(program, feet, 0.0, |_| false));
        Zone::fitting(&feet).map_or_else(|| over(feet), |zone| program.local.get(zone, || over(zone.feet())))
    }

    /// The fields for which `is_known` holds are not computed, but read as columns. See [`Tape::blurred`] for `pitch`.
    pub fn new(program: &Program, feet: Aabb, pitch: f64, is_known: impl Fn(usize) -> bool) -> Self {
        let domain = Domain::over(feet);
        let blurred = program.columns.blurred(pitch);
        let near = near(program, &blurred, &feet);
        let columns = near.as_deref().unwrap_or(&blurred).restrict(&domain, &|_| Interval::EVERYTHING);
        let ranges: Vec<_> = columns.ranges().collect();

        let mut for_ground = vec![false; ranges.len()];
        program.ground.into_iter().for_each(|output| for_ground[output] = true);
        let mut restrict = |tape: &Arc<Tape>| {
            let restriction = tape.restrict(&domain, &|output| ranges[output]);
            let live = restriction.live(|_| Demand::Compute);
            restriction.columns(&live).for_each(|output| for_ground[output] = true);
            restriction.shorter(&live).map_or_else(|| tape.clone(), Arc::new)
        };
        let [density, depth, paint, biome] = &program.volumes;
        let density = restrict(density);
        let depth = if program.carves { restrict(depth) } else { density.clone() };
        let volumes = [density, depth, restrict(paint), restrict(biome)];

        // A water that is absent needs none of its fields, and one with no edge here needs no extent.
        let mut for_water = vec![false; ranges.len()];
        for &[level, floor, extent] in program.waters.iter().filter(|water| ranges[water[2]].high > 0.0) {
            for_water[level] = true;
            for_water[floor] = true;
            for_water[extent] |= ranges[extent].low <= 0.0;
        }

        let missing = |is_wanted: &dyn Fn(usize) -> bool| {
            let varies = |output: usize| ranges[output].low < ranges[output].high;
            (0..ranges.len()).filter(|&output| is_wanted(output) && varies(output) && !is_known(output)).collect()
        };
        let water = missing(&|output| for_water[output] && !for_ground[output]);
        let ground = Outputs::of(&columns, missing(&|output| for_ground[output]), &is_known);
        Self { ranges, ground, water, volumes }
    }
}

/// [`Tape::near`] of a program's columns, unless blurring has made a copy, which would forget the result at once.
fn near(program: &Program, blurred: &Tape, feet: &Aabb) -> Option<Arc<Tape>> {
    if std::ptr::eq(blurred, &program.columns) { blurred.near(feet) } else { None }
}

impl Outputs {
    /// For the same arguments as [`LocalProgram::new`] takes. `indices` rise.
    pub fn new(
        program: &Program,
        feet: Aabb,
        pitch: f64,
        indices: Vec<usize>,
        is_known: impl Fn(usize) -> bool,
    ) -> Self {
        let blurred = program.columns.blurred(pitch);
        let near = near(program, &blurred, &feet);
        let columns = near.as_deref().unwrap_or(&blurred);
        Self::of(&columns.restrict(&Domain::over(feet), &|_| Interval::EVERYTHING), indices, is_known)
    }

    fn of(columns: &Restriction, indices: Vec<usize>, is_known: impl Fn(usize) -> bool) -> Self {
        let demand = |output: usize| match indices.binary_search(&output) {
            Ok(_) => Demand::Compute,
            Err(_) if is_known(output) => Demand::Known,
            Err(_) => Demand::Skip,
        };
        Self { tape: columns.tape(&columns.live(demand)), indices }
    }
}

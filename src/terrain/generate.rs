//! Generating a chunk's voxels: the sign of every sample, and the density of those near the surface.
//!
//! Bounds decide only which signs need no sampling. Which densities are kept follows from the signs, so the voxels are
//! the same however much was skipped.

use super::columns::Columns;
use super::voxels::{Samples, Voxels};
use super::{Terrain, prune};
use crate::field::{Axis, Leaf, Tape};
use crate::grid::{ChunkKey, LAYER, Lattice, Mask, SIDE};
use glam::{IVec3, Vec4};

/// Samples are taken in runs of this many along x, so that their inputs can be moved as vectors.
const RUN: usize = 4;

impl Terrain {
    pub(super) fn generate(&self, key: ChunkKey) -> Voxels {
        let (density, columns) = (&self.program().density, self.chunk_columns(key));
        if !self.is_edited(key)
            && let Some(solid) = prune::chunk_sign(density, &columns, key)
        {
            return Voxels::Plain { solid };
        }
        let (solid, doubtful) = prune::signs(density, &columns, key);
        self.generate_from(key, &columns, solid, doubtful)
    }

    /// The voxels, given the samples known to be solid and those whose sign is in doubt.
    pub(super) fn generate_from(&self, key: ChunkKey, columns: &Columns, solid: Mask, mut doubtful: Mask) -> Voxels {
        let lattice = key.samples();
        let folds = self.folds(&lattice);
        folds.iter().for_each(|&(index, _)| doubtful.set(index as usize, true));

        Samples::with_scratch(|samples| {
            samples.solid = solid;
            let mut sampler = Sampler { tape: &self.program().density, columns, lattice, taken: Mask::default() };
            sampler.take(&doubtful, samples);
            for &(index, fold) in &folds {
                let density = &mut samples.density[index as usize];
                *density = fold.apply(*density);
                samples.solid.set(index as usize, *density > 0.0);
            }

            let ends = samples.solid.ends();
            if ends.is_empty() {
                return Voxels::Plain { solid: samples.solid.get(lattice.index(IVec3::ONE)) };
            }
            let band = ends.grown();
            sampler.take(&band, samples);
            let skin = self.paint_skin(key, columns, samples, &ends, &folds);
            Voxels::pack(samples, &band, &skin, key.step())
        })
    }
}

struct Sampler<'a> {
    tape: &'a Tape,
    columns: &'a Columns,
    lattice: Lattice,
    taken: Mask,
}

impl Sampler<'_> {
    /// Samples what is `wanted` and not yet taken, and leaves the rest as it is.
    fn take(&mut self, wanted: &Mask, samples: &mut Samples) {
        let runs = self.runs(wanted);
        let mut outputs = self.tape.run(runs.len() * RUN, &mut |leaf, first, out| {
            let lanes = out.as_chunks_mut::<RUN>().0.iter_mut().zip(&runs[first / RUN..]);
            if let Leaf::Position(Axis::Altitude, part) = leaf {
                let (mut layer, mut value) = (u8::MAX, 0.0);
                for (out, run) in lanes {
                    if run.y != layer {
                        (layer, value) = (run.y, part.of(self.lattice.position(IVec3::splat(run.y.into())).y));
                    }
                    *out = [value; RUN];
                }
            } else {
                let row = self.columns.row(leaf);
                lanes.for_each(|(out, run)| out.copy_from_slice(&row[usize::from(run.column)..][..RUN]));
            }
        });
        for (run, &values) in runs.iter().zip(outputs.swap_remove(0).as_chunks::<RUN>().0) {
            let index = usize::from(run.y) * LAYER + usize::from(run.column);
            let (old, values) = (&mut samples.density[index..][..RUN], Vec4::from_array(values));
            let fresh = glam::BVec4A::from_array([0, 1, 2, 3].map(|lane| run.fresh >> lane & 1 == 1));
            Vec4::select(fresh, values, Vec4::from_slice(old)).write_to_slice(old);
            samples.solid.0[index / SIDE] |= u64::from((values.cmpgt(Vec4::ZERO) & fresh).bitmask()) << (index % SIDE);
        }
    }

    fn runs(&mut self, wanted: &Mask) -> Vec<Run> {
        let mut runs = Vec::with_capacity(4096);
        for (row, (&wanted, taken)) in wanted.0.iter().zip(self.taken.0.iter_mut()).enumerate() {
            while wanted & !*taken != 0 {
                let x = ((wanted & !*taken).trailing_zeros() as usize).min(SIDE - RUN);
                let fresh = (!*taken >> x) as u8 & 0xf;
                runs.push(Run { column: (row % SIDE * SIDE + x) as u16, y: (row / SIDE) as u8, fresh });
                *taken |= 0xf << x;
            }
        }
        runs
    }
}

#[derive(Clone, Copy)]
struct Run {
    /// The column of its first sample.
    column: u16,
    y: u8,
    /// A bit for each of its samples that no earlier run took. The others may have been edited since.
    fresh: u8,
}

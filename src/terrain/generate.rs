//! Generating a chunk's voxels: the sign of every sample, and the density of those near the surface.
//!
//! Bounds decide only which signs need no sampling. Which densities are kept follows from the signs, so the voxels are
//! the same however much was skipped.

use super::columns::Columns;
use super::voxels::{Samples, Voxels};
use super::{Terrain, prune};
use crate::field::{Axis, Leaf, Tape};
use crate::grid::{ChunkKey, LAYER, Lattice, Mask, SIDE};
use glam::{IVec3, IVec4, Vec4};
use std::ops::Range;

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
        let signs = prune::signs(density, &columns, key);
        self.generate_from(key, &columns, |sampler, samples| {
            samples.solid = signs.solid;
            for (layers, shortcuts) in signs.layers {
                sampler.take(&density.shortened(&shortcuts), &signs.doubtful, layers, samples);
            }
        })
    }

    /// The slow, plain way: every sample of the core is taken, with the whole tape.
    #[cfg(test)]
    pub(super) fn generate_unpruned(&self, key: ChunkKey) -> Voxels {
        self.generate_from(key, &self.chunk_columns(key), |sampler, samples| {
            samples.solid = Mask::default();
            sampler.take(&self.program().density, &Mask(Box::new([(1 << SIDE) - 1; LAYER])), 0..SIDE, samples);
        })
    }

    /// The voxels, given a way to find the unedited sign of each sample of the core.
    fn generate_from(
        &self,
        key: ChunkKey,
        columns: &Columns,
        signs: impl FnOnce(&mut Sampler, &mut Samples),
    ) -> Voxels {
        let (lattice, density) = (key.samples(), &self.program().density);
        let folds = self.folds(&lattice);
        Samples::with_scratch(|samples| {
            let mut sampler = Sampler { columns, lattice, taken: Mask::default(), runs: Vec::with_capacity(4096) };
            signs(&mut sampler, samples);
            if !folds.is_empty() {
                let mut edited = Mask::default();
                folds.iter().for_each(|&(index, _)| edited.set(index as usize, true));
                sampler.take(density, &edited, 0..SIDE, samples);
            }
            for &(index, fold) in folds.iter() {
                let density = &mut samples.density[index as usize];
                *density = fold.apply(*density);
                samples.solid.set(index as usize, *density > 0.0);
            }

            let ends = samples.solid.ends();
            if ends.is_empty() {
                return Voxels::Plain { solid: samples.solid.get(lattice.index(IVec3::ONE)) };
            }
            let band = ends.grown();
            sampler.take(density, &band, 0..SIDE, samples);
            let skin = self.paint_skin(key, columns, samples, &ends, &folds);
            Voxels::pack(samples, &ends, &band, &skin, key.step())
        })
    }
}

struct Sampler<'a> {
    columns: &'a Columns,
    lattice: Lattice,
    taken: Mask,
    runs: Vec<Run>,
}

#[derive(Clone, Copy)]
struct Run {
    /// The column of its first sample.
    column: u16,
    y: u8,
    /// A bit for each of its samples that is wanted. The values of the others are dropped.
    wanted: u8,
}

impl Sampler<'_> {
    /// Samples what is `wanted` in some layers and not yet taken, and leaves the rest as it is.
    fn take(&mut self, tape: &Tape, wanted: &Mask, layers: Range<usize>, samples: &mut Samples) {
        self.find_runs(wanted, layers);
        let outputs = tape.run(self.runs.len() * RUN, &mut |leaf, first, out| self.load(leaf, first, out));
        for (run, &values) in self.runs.iter().zip(outputs[0].as_chunks::<RUN>().0) {
            let index = usize::from(run.y) * LAYER + usize::from(run.column);
            let (old, values) = (&mut samples.density[index..][..RUN], Vec4::from_array(values));
            let wanted = (IVec4::splat(run.wanted.into()) & IVec4::new(1, 2, 4, 8)).as_vec4().cmpgt(Vec4::ZERO);
            Vec4::select(wanted, values, Vec4::from_slice(old)).write_to_slice(old);
            samples.solid.0[index / SIDE] |= u64::from((values.cmpgt(Vec4::ZERO) & wanted).bitmask()) << (index % SIDE);
        }
    }

    fn find_runs(&mut self, wanted: &Mask, layers: Range<usize>) {
        self.runs.clear();
        for y in layers {
            for (z, (wanted, taken)) in wanted.layer(y).iter().zip(&mut self.taken.0[y * SIDE..]).enumerate() {
                let mut rest = wanted & !*taken;
                *taken |= rest;
                while rest != 0 {
                    let x = (rest.trailing_zeros() as usize).min(SIDE - RUN);
                    self.runs.push(Run { column: (z * SIDE + x) as u16, y: y as u8, wanted: (rest >> x) as u8 & 0xf });
                    rest &= !(0xf << x);
                }
            }
        }
    }

    fn load(&self, leaf: Leaf, first: usize, out: &mut [f32]) {
        let (out, runs) = (out.as_chunks_mut::<RUN>().0, &self.runs[first / RUN..]);
        if let Leaf::Position(Axis::Altitude, part) = leaf {
            let mut done = 0;
            while done < out.len() {
                let y = runs[done].y;
                let end = runs[..out.len()].partition_point(|run| run.y <= y);
                out[done..end].fill([part.of(self.lattice.position(IVec3::splat(y.into())).y); RUN]);
                done = end;
            }
        } else if let Some(value) = self.columns.constant(leaf) {
            out.fill([value; RUN]);
        } else {
            let row = self.columns.row(leaf);
            out.iter_mut().zip(runs).for_each(|(out, run)| out.copy_from_slice(&row[usize::from(run.column)..][..RUN]));
        }
    }
}

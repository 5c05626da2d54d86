//! Generating a chunk's voxels: the sign of every sample, and the density of those near the surface.
//!
//! Pruning decides only which signs need no sampling. Which densities are kept follows from the signs, so the voxels
//! are the same however much was skipped.

use super::columns::Columns;
use super::prune::{self, Pruner, Signs};
use super::sampler::Sampler;
use super::skin::Skin;
use super::voxels::{Samples, Shell, Voxels};
use super::{Terrain, Volume};
use crate::field::{Shortcuts, Tape};
use crate::grid::{ChunkKey, LAYER, Mask, SIDE};
use glam::IVec3;

/// With the voxels comes their shell, if they have one, which spares a caller the work of finding it again.
pub(super) fn generate(terrain: &Terrain, key: ChunkKey) -> (Voxels, Option<Shell>) {
    let columns = terrain.generator().columns(key);
    if !terrain.is_edited(key)
        && let Some(solid) = prune::chunk_sign(&columns, key)
    {
        return (Voxels::Plain { solid }, None);
    }
    let density = columns.tape(Volume::Density);
    let blocks = prune::blocks(key);
    generate_with(terrain, key, (density, &columns), Some(&Pruner::new(density, &columns, key, &blocks)))
}

/// The slow, plain way: every sample of the core is taken, with the whole tape.
#[cfg(test)]
pub(super) fn generate_unpruned(terrain: &Terrain, key: ChunkKey) -> Voxels {
    generate_with(terrain, key, (terrain.program.tape(Volume::Density), &terrain.generator().columns(key)), None).0
}

fn generate_with(
    terrain: &Terrain,
    key: ChunkKey,
    (density, columns): (&Tape, &Columns),
    pruner: Option<&Pruner>,
) -> (Voxels, Option<Shell>) {
    let lattice = key.samples();
    let transforms = terrain.transforms(&lattice);
    let Signs { mut solid, doubtful } =
        pruner.map_or_else(|| Signs { solid: Mask::default(), doubtful: Mask::core() }, Pruner::signs);
    let mut sampler = DensitySampler { density, sampler: Sampler { lattice, columns }, pruner, taken: doubtful };
    Samples::with_scratch(|samples| {
        let doubtful = sampler.take_in_core(&sampler.taken, samples);
        for index in doubtful.into_iter().map(usize::from) {
            solid.0[index / SIDE] |= u64::from(samples.density[index] > 0.0) << (index % SIDE);
        }
        if !transforms.is_empty() {
            let mut edited = Mask::default();
            transforms.iter().for_each(|&(index, _)| edited.set(index as usize, true));
            sampler.take(&edited, samples);
        }
        for &(index, transform) in transforms.iter() {
            let density = &mut samples.density[index as usize];
            *density = transform.apply(*density);
            solid.set(index as usize, *density > 0.0);
        }

        let shell = Shell::of(solid);
        if shell.skin.is_empty() {
            return (Voxels::Plain { solid: shell.solid.get(lattice.index(IVec3::ONE)) }, None);
        }
        sampler.take(&shell.band, samples);
        let is_hollowed = terrain.program.carves || !transforms.is_empty();
        let skin = Skin::measure(&sampler.sampler, samples, &shell.skin, &transforms, is_hollowed);
        (Voxels::pack(samples, &shell, skin, key.step()), Some(shell))
    })
}

/// Takes each sample's density once at most.
struct DensitySampler<'a> {
    density: &'a Tape,
    sampler: Sampler<'a>,
    pruner: Option<&'a Pruner<'a>>,
    taken: Mask,
}

impl DensitySampler<'_> {
    fn take(&mut self, wanted: &Mask, samples: &mut Samples) {
        let mut apron = wanted.with(&self.taken, |wanted, taken| wanted & !taken);
        self.taken.add(wanted);
        self.take_in_core(&apron.take_core(), samples);
        self.run(&Shortcuts::default(), &apron.numbers(), samples);
    }

    /// Only the core has bounds, and so shortcuts. Gives the samples' numbers.
    fn take_in_core(&self, wanted: &Mask, samples: &mut Samples) -> Vec<u16> {
        let numbers = wanted.numbers();
        let whole = || vec![(0..SIDE, Shortcuts::default())];
        let first_of = |layer: usize| numbers.partition_point(|&number| usize::from(number) < layer * LAYER);
        for (layers, shortcuts) in self.pruner.map_or_else(whole, |pruner| pruner.shortcuts(wanted)) {
            self.run(&shortcuts, &numbers[first_of(layers.start)..first_of(layers.end)], samples);
        }
        numbers
    }

    fn run(&self, shortcuts: &Shortcuts, numbers: &[u16], samples: &mut Samples) {
        for (&index, value) in numbers.iter().zip(self.sampler.sample(self.density, shortcuts, numbers)) {
            samples.density[usize::from(index)] = value;
        }
    }
}

//! A chunk's voxels as they are kept, and laid out for meshing.

use super::skin::Skin;
use crate::blueprint::MaterialId;
use crate::field::SimdLevel;
use crate::grid::{CORE, LAYER, Mask, SIDE, Voxel};
use crate::region::Stored;
use glam::IVec3;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// The voxels of a chunk.
#[derive(Debug, PartialEq)]
pub enum Voxels {
    /// No surface passes through it.
    Plain {
        solid: bool,
    },
    Mixed(Band),
}

/// Every sample's sign, and a whole voxel only for those that the mesh depends on: the ends of the edges that the
/// surface crosses, and their neighbours. Which those are follows from the signs.
#[derive(Debug, PartialEq)]
pub struct Band {
    /// Each row of the core's signs that differs from the one before: the bits that do, and above them its number.
    signs: Box<[u64]>,
    /// Those of the skin, the solid side of the surface, and then the rest.
    voxels: Box<[Voxel]>,
    pub(super) skin: Skin,
}

/// How a voxel of the skin looks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SurfaceSample {
    pub material: MaterialId,
    /// From 0 deep in a cave to 127 in the open.
    pub daylight: u8,
}

/// A chunk's samples, numbered as in a [`Mask`]. Away from the surface only the signs mean anything.
pub struct Samples {
    pub solid: Mask,
    pub density: Box<[f32; SIDE * LAYER]>,
    pub surface_samples: Box<[SurfaceSample; SIDE * LAYER]>,
}

impl Samples {
    /// The densities from the sample under one to the sample over it. Its own is at [`LAYER`].
    #[inline(always)]
    pub fn round(&self, index: usize) -> &[f32] {
        &self.density[index - LAYER..][..=2 * LAYER]
    }

    /// Lends this thread's samples, as its last user left them.
    pub fn with_scratch<R>(work: impl FnOnce(&mut Self) -> R) -> R {
        thread_local!(static SCRATCH: RefCell<Option<Samples>> = const { RefCell::new(None) });
        let mut samples = SCRATCH.take().unwrap_or_else(|| Self {
            solid: Mask::default(),
            density: boxed(),
            surface_samples: boxed(),
        });
        let result = work(&mut samples);
        SCRATCH.set(Some(samples));
        result
    }
}

fn boxed<T: Clone + Default, const N: usize>() -> Box<[T; N]> {
    vec![T::default(); N].try_into().unwrap_or_else(|_| unreachable!("it has N items"))
}

/// A chunk's signs, and the samples round the surface that follow from them.
pub struct Shell {
    pub solid: Mask,
    /// All that have a whole voxel.
    pub band: Mask,
    /// The numbers of those on the solid side of the surface.
    pub skin: Vec<u16>,
    /// And of the others.
    rest: Vec<u16>,
}

impl Shell {
    pub fn of(solid: Mask) -> Self {
        let ends = solid.ends();
        let band = ends.grown();
        let skin = ends.with(&solid, |ends, solid| ends & solid);
        Self { rest: band.with(&skin, |band, skin| band & !skin).numbers(), skin: skin.numbers(), band, solid }
    }
}

impl Voxels {
    /// Packs the samples of a shell.
    pub(super) fn pack(samples: &Samples, shell: &Shell, skin: Skin, step: i32) -> Self {
        let numbers = shell.skin.iter().chain(&shell.rest);
        let densities: Vec<_> = numbers.map(|&index| samples.density[usize::from(index)]).collect();
        let per_metre = (step as f32).recip();
        let mut voxels = vec![Voxel::default(); densities.len()];
        SimdLevel::active().widen(
            #[inline(always)]
            || {
                for (voxel, density) in voxels.iter_mut().zip(&densities) {
                    // The least densities would scale to 0, which is air.
                    *voxel = Voxel::new(density * per_metre + if *density > 0.0 { f32::MIN_POSITIVE } else { 0.0 });
                }
            },
        );

        Self::Mixed(Band { signs: changes(&shell.solid), voxels: voxels.into(), skin })
    }

    /// Which samples of the core are solid.
    pub fn signs(&self) -> Mask {
        match self {
            Self::Plain { solid } => Mask(Box::new([if *solid { Mask::CORE_BITS } else { 0 }; LAYER])),
            Self::Mixed(band) => band.signs(),
        }
    }

    /// The solid corners of the chunk's cells that have air at the next one up, each with the share of the way to that
    /// at which the surface lies.
    pub fn floors(&self) -> FxHashMap<IVec3, f32> {
        let Self::Mixed(band) = self else { return FxHashMap::default() };
        let shell = Shell::of(band.signs());
        let is_floor = |&index: &usize| index / LAYER < *CORE.end() && !shell.solid.get(index + LAYER);
        let floors: Vec<_> = shell.skin.iter().map(|&index| usize::from(index)).filter(is_floor).collect();
        Samples::with_scratch(|samples| {
            band.unpack(shell, &[], samples);
            let floor = |index: usize| {
                let corner =
                    IVec3::from([index % SIDE, index / LAYER, index / SIDE % SIDE].map(|along| along as i32)) - 1;
                let below = samples.density[index];
                (corner, below / (below - samples.density[index + LAYER]))
            };
            floors.into_iter().map(floor).collect()
        })
    }
}

impl Stored for Voxels {
    fn bytes(&self) -> usize {
        let Self::Mixed(Band { signs, voxels, skin }) = self else { return 0 };
        size_of_val(&**signs) + size_of_val(&**voxels) + skin.bytes()
    }
}

/// Signs as a [`Band`] keeps them.
fn changes(solid: &Mask) -> Box<[u64]> {
    let mut changes = [0; LAYER];
    let mut count = 0;
    let mut last = 0;
    for y in CORE {
        for (row, bits) in (y * SIDE + 1..).zip(&solid.layer(y)[CORE]) {
            let changed = (bits ^ last) & Mask::CORE_BITS;
            changes[count] = changed | (row as u64) << SIDE;
            count += usize::from(changed != 0);
            last = *bits;
        }
    }
    changes[..count].into()
}

impl Band {
    fn signs(&self) -> Mask {
        let mut signs = Mask::default();
        let mut last = 0;
        self.signs.iter().for_each(|change| signs.0[(change >> SIDE) as usize] = change & Mask::CORE_BITS);
        for y in CORE {
            for row in &mut signs.0[y * SIDE..][CORE] {
                last ^= *row;
                *row = last;
            }
        }
        signs
    }

    /// Lays the voxels out, with densities in voxel widths, given the material of each in the skin.
    pub(super) fn unpack(
        &self,
        Shell { solid, skin, rest, .. }: Shell,
        materials: &[MaterialId],
        samples: &mut Samples,
    ) {
        samples.solid = solid;
        let mut densities = vec![0.0; self.voxels.len()];
        SimdLevel::active().widen(
            #[inline(always)]
            || {
                for (density, voxel) in densities.iter_mut().zip(&self.voxels) {
                    *density = voxel.density();
                }
            },
        );
        for (numbers, densities) in [(&skin, &densities[..]), (&rest, &densities[skin.len()..])] {
            numbers.iter().zip(densities).for_each(|(&index, &density)| samples.density[usize::from(index)] = density);
        }
        for ((&index, &material), &daylight) in skin.iter().zip(materials).zip(&self.skin.daylight) {
            samples.surface_samples[usize::from(index)] = SurfaceSample { material, daylight };
        }
    }
}

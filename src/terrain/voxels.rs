//! A chunk's voxels as they are kept, and laid out for meshing.

use crate::blueprint::MaterialId;
use crate::grid::{CORE, LAYER, Mask, SIDE, Voxel};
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
    /// Each run of equal rows of signs: the row's bits, and above them how many times it comes.
    signs: Box<[u64]>,
    /// Those of the skin, the solid side of the surface, and then the rest.
    voxels: Box<[Voxel]>,
    palette: Vec<MaterialId>,
    /// For each voxel of the skin.
    daylight: Box<[u8]>,
    /// For each voxel of the skin, which run of 64 in the palette its slot is in. Empty if there is only one.
    pages: Box<[u16]>,
}

/// How a voxel of the skin looks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coat {
    pub material: MaterialId,
    /// From 0 deep in a cave to 127 in the open.
    pub daylight: u8,
}

/// A chunk's samples, numbered as in a [`Mask`]. Away from the surface only the signs mean anything.
pub struct Samples {
    pub solid: Mask,
    pub density: Box<[f32; SIDE * LAYER]>,
    pub coats: Box<[Coat; SIDE * LAYER]>,
}

impl Samples {
    /// Lends this thread's samples, as its last user left them.
    pub fn with_scratch<R>(work: impl FnOnce(&mut Self) -> R) -> R {
        thread_local!(static SCRATCH: RefCell<Option<Samples>> = const { RefCell::new(None) });
        let mut samples =
            SCRATCH.take().unwrap_or_else(|| Self { solid: Mask::default(), density: boxed(), coats: boxed() });
        let result = work(&mut samples);
        SCRATCH.set(Some(samples));
        result
    }
}

fn boxed<T: Clone + Default, const N: usize>() -> Box<[T; N]> {
    vec![T::default(); N].try_into().unwrap_or_else(|_| unreachable!("it has N items"))
}

impl Voxels {
    /// Packs the samples in `band`, given the number and coat of each solid one among `ends`, in order.
    pub(super) fn pack(samples: &Samples, ends: &Mask, band: &Mask, skin: &[(usize, Coat)], step: i32) -> Self {
        let mut densities = Vec::with_capacity(6 * skin.len());
        densities.extend(skin.iter().map(|&(index, _)| samples.density[index]));
        let inner = ends.with(&samples.solid, |ends, solid| ends & solid);
        band.with(&inner, |band, skin| band & !skin).each(|index| densities.push(samples.density[index]));
        let per_metre = (step as f32).recip();
        let mut voxels: Box<[_]> = densities.iter().map(|density| Voxel::new(density * per_metre)).collect();

        let (mut palette, mut entry) = (vec![skin[0].1.material], 0);
        let mut pages = Vec::with_capacity(skin.len());
        for (voxel, (_, Coat { material, .. })) in voxels.iter_mut().zip(skin) {
            if palette[entry] != *material {
                entry = palette.iter().position(|known| known == material).unwrap_or(palette.len());
                palette.extend((entry == palette.len()).then_some(material));
            }
            pages.push((entry / Voxel::SLOTS) as u16);
            *voxel = voxel.with_slot(entry % Voxel::SLOTS);
        }
        let rows: Vec<_> = CORE.flat_map(|y| &samples.solid.layer(y)[CORE]).map(|row| row & Mask::CORE_BITS).collect();
        Self::Mixed(Band {
            signs: rows.chunk_by(u64::eq).map(|run| run[0] | (run.len() as u64) << SIDE).collect(),
            voxels,
            daylight: skin.iter().map(|(_, coat)| coat.daylight).collect(),
            pages: if palette.len() > Voxel::SLOTS { pages.into() } else { Box::default() },
            palette,
        })
    }

    /// Which samples of the core are solid.
    pub fn signs(&self) -> Mask {
        match self {
            Self::Plain { solid } => Mask(Box::new([if *solid { Mask::CORE_BITS } else { 0 }; LAYER])),
            Self::Mixed(band) => band.signs(),
        }
    }

    pub fn bytes(&self) -> usize {
        let Self::Mixed(Band { signs, voxels, palette, daylight, pages }) = self else { return size_of::<Self>() };
        size_of::<Self>() + 8 * signs.len() + 2 * (voxels.len() + palette.len() + pages.len()) + daylight.len()
    }
}

impl Band {
    fn signs(&self) -> Mask {
        let (mut signs, mut rows) = (Mask::default(), Vec::with_capacity(LAYER));
        self.signs.iter().for_each(|run| rows.resize(rows.len() + (run >> SIDE) as usize, run & Mask::CORE_BITS));
        CORE.zip(rows.chunks(SIDE - 2)).for_each(|(y, rows)| signs.0[y * SIDE..][CORE].copy_from_slice(rows));
        signs
    }

    /// Lays the voxels out, with densities in voxel widths.
    pub fn unpack(&self, samples: &mut Samples) {
        samples.solid = self.signs();
        let ends = samples.solid.ends();
        let skin = ends.with(&samples.solid, |ends, solid| ends & solid);
        let densities: Vec<_> = self.voxels.iter().map(|voxel| voxel.density()).collect();
        let mut next = 0;
        skin.each(|index| {
            let page = self.pages.get(next).map_or(0, |&page| usize::from(page));
            let material = self.palette[page * Voxel::SLOTS + self.voxels[next].slot()];
            samples.coats[index] = Coat { material, daylight: self.daylight[next] };
            samples.density[index] = densities[next];
            next += 1;
        });
        ends.grown().with(&skin, |band, skin| band & !skin).each(|index| {
            samples.density[index] = densities[next];
            next += 1;
        });
    }
}

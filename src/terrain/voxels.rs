//! A chunk's voxels as they are kept, and laid out for meshing.

use crate::blueprint::MaterialId;
use crate::grid::{LAYER, Mask, SIDE, Voxel};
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
    solid: Mask,
    voxels: Box<[Voxel]>,
    palette: Vec<MaterialId>,
    /// For each voxel of the skin, the solid side of the surface.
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
    /// Packs the samples in `band`, given the number and coat of each voxel of the skin, in order.
    pub(super) fn pack(samples: &Samples, band: &Mask, skin: &[(usize, Coat)], step: i32) -> Self {
        let (mut palette, mut pages, mut voxels) = (Vec::new(), Vec::new(), Vec::with_capacity(4 * skin.len()));
        let (per_metre, mut rest) = ((step as f32).recip(), skin);
        band.each(|index| {
            let mut voxel = Voxel::new(samples.density[index] * per_metre);
            if let [(next, Coat { material, .. }), after @ ..] = rest
                && *next == index
            {
                let entry = palette.iter().position(|known| known == material).unwrap_or_else(|| {
                    palette.push(*material);
                    palette.len() - 1
                });
                pages.push((entry / Voxel::SLOTS) as u16);
                (voxel, rest) = (voxel.with_slot(entry % Voxel::SLOTS), after);
            }
            voxels.push(voxel);
        });
        let mut solid = Mask::default();
        Mask::core_rows()
            .map(|(y, z)| y * SIDE + z)
            .for_each(|row| solid.0[row] = samples.solid.0[row] & Mask::CORE_BITS);
        Self::Mixed(Band {
            solid,
            voxels: voxels.into(),
            daylight: skin.iter().map(|(_, coat)| coat.daylight).collect(),
            pages: if palette.len() > Voxel::SLOTS { pages.into() } else { Box::default() },
            palette,
        })
    }

    /// Whether a corner of the chunk's cells, from 0 to 32 along each axis, is solid.
    pub fn is_solid(&self, corner: glam::IVec3) -> bool {
        let [x, y, z] = (corner + 1).to_array().map(|part| part as usize);
        match self {
            Self::Plain { solid } => *solid,
            Self::Mixed(band) => band.solid.0[y * SIDE + z] >> x & 1 == 1,
        }
    }

    pub fn bytes(&self) -> usize {
        let Self::Mixed(band) = self else { return size_of::<Self>() };
        let Band { solid, voxels, palette, daylight, pages } = band;
        size_of::<Self>() + size_of_val(&*solid.0) + 2 * (voxels.len() + palette.len() + pages.len()) + daylight.len()
    }
}

impl Band {
    /// Lays the voxels out, with densities in voxel widths.
    pub fn unpack(&self, samples: &mut Samples) {
        let ends = self.solid.ends();
        let skin = ends.with(&self.solid, |ends, solid| ends & solid);
        let (mut voxels, mut coated) = (self.voxels.iter(), 0);
        ends.grown().each(|index| {
            let Some(voxel) = voxels.next() else { return };
            samples.density[index] = voxel.density();
            if skin.get(index) {
                let page = self.pages.get(coated).map_or(0, |&page| usize::from(page));
                let material = self.palette[page * Voxel::SLOTS + voxel.slot()];
                samples.coats[index] = Coat { material, daylight: self.daylight[coated] };
                coated += 1;
            }
        });
        samples.solid.clone_from(&self.solid);
    }
}

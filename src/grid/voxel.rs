//! The 16-bit voxel.

/// A density in two bytes.
///
/// The top 10 bits are a float: the sign, 3 bits of exponent and 6 of mantissa. It holds the density divided by the
/// voxel's width, within ±64. A float, because a narrow fixed range turns cliffs into stairs, and coarse fixed steps
/// turn plains into terraces. The low 6 bits are 0: materials are kept apart, so that a paint can change alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Voxel(u16);

impl Voxel {
    const SOLID: u16 = 1 << 15;
    const LARGEST: f32 = 63.5;
    /// Mantissa bits of an `f32` that a voxel drops.
    const DROPPED: u32 = 17;

    /// Packs a density given in voxel widths. It is solid exactly if `density > 0`.
    #[inline]
    pub fn new(density: f32) -> Self {
        let size = if density.abs() < Self::LARGEST { density.abs() } else { Self::LARGEST };
        // Below the least exponent the steps are even. Adding 2¹⁶ rounds to one, and leaves its number in the low bits.
        let small = (size + 65_536.0).to_bits() & 0xff;
        let large = ((size.to_bits() + (1 << (Self::DROPPED - 1))) >> Self::DROPPED).wrapping_sub(125 << 6);
        let magnitude = if size < 0.5 { small } else { large };
        let solid = u32::from(density > 0.0);
        Self((solid << 15 | (magnitude + (solid & u32::from(magnitude == 0))) << 6) as u16)
    }

    pub fn is_solid(self) -> bool {
        self.0 & Self::SOLID != 0
    }

    /// The density in voxel widths.
    #[inline]
    pub fn density(self) -> f32 {
        let magnitude = u32::from(self.0 >> 6 & 0x1ff);
        let small = magnitude as i32 as f32 / 128.0;
        let large = f32::from_bits((magnitude + (125 << 6)) << Self::DROPPED);
        let size = if magnitude < 64 { small } else { large };
        f32::from_bits(size.to_bits() | u32::from(!self.is_solid()) << 31)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packing_keeps_the_sign_and_nearly_the_value() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let density = (random.f32() - 0.5) * 2f32.powi(random.i32(-30..7));
            let voxel = Voxel::new(density);
            assert_eq!(voxel.is_solid(), density > 0.0);
            assert_eq!(voxel.density() > 0.0, density > 0.0);
            assert!((voxel.density() - density).abs() <= (density.abs() / 128.0).max(1.0 / 128.0), "{density}");
        }
    }

    #[test]
    fn large_densities_saturate() {
        assert_eq!(Voxel::new(f32::INFINITY).density(), 63.5);
        assert_eq!(Voxel::new(-1e9).density(), -63.5);
        assert!(!Voxel::new(0.0).is_solid());
    }
}

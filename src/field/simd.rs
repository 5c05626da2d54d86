//! Which vector instructions run the kernels, and the rows of samples that they work on.

#[cfg(target_arch = "x86_64")]
use super::skylake::Skylake;
use fearless_simd::Level;
use std::sync::LazyLock;

/// How many points a tape works on at once: few enough that its registers stay in the first-level cache.
pub const BATCH: usize = 256;

/// The widest vector of any level, in lanes. Kernels take slices whose length is a multiple of it.
pub const LANES: usize = 16;

/// One value for each point of a batch.
#[derive(Clone)]
#[repr(align(64))]
pub struct Row(pub [f32; BATCH]);

/// An instruction set that this CPU has. All of them give the same bits.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel {
    name: &'static str,
    pub(super) level: Level,
    /// If there is one, it runs the code in place of `level`.
    #[cfg(target_arch = "x86_64")]
    pub(super) skylake: Option<Skylake>,
}

/// Evaluates `$work` with the instructions of a [`SimdLevel`], and with `$simd` as the token of its vectors.
macro_rules! dispatch {
    ($level:expr, $simd:pat => $work:expr) => {
        match $level {
            #[cfg(target_arch = "x86_64")]
            $crate::field::SimdLevel { skylake: Some(skylake), .. } => skylake.vectorize(
                #[inline(always)]
                || {
                    let $simd = skylake.avx2();
                    $work
                },
            ),
            level => fearless_simd::dispatch!(level.level, $simd => $work),
        }
    };
}
pub(super) use dispatch;

#[derive(Clone, Debug, thiserror::Error)]
#[error("LOAM_SIMD is {0:?}, but the levels are {levels}", levels = SimdLevel::NAMES.join(", "))]
pub struct UnknownLevel(String);

impl SimdLevel {
    /// Every level, from the narrowest to the widest.
    pub const NAMES: [&str; 7] = ["scalar", "sse2", "sse4.2", "neon", "avx2", "skylake", "avx512"];

    pub const SCALAR: Self = Self::new("scalar", Level::fallback());

    const fn new(name: &'static str, level: Level) -> Self {
        Self {
            name,
            level,
            #[cfg(target_arch = "x86_64")]
            skylake: None,
        }
    }

    /// The levels that this CPU has, in the order of [`Self::NAMES`].
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let found = [
            ("sse2", best.as_sse2().map(Level::Sse2)),
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            ("avx2", best.as_avx2().map(Level::Avx2)),
            ("avx512", best.as_avx512().map(Level::Avx512)),
        ];
        #[cfg(target_arch = "aarch64")]
        let found = [("neon", best.as_neon().map(Level::Neon))];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
        let found = [("scalar", best.is_fallback().then_some(best))];
        let found = found.into_iter().filter_map(|(name, level)| Some(Self::new(name, level?)));
        #[cfg(target_arch = "x86_64")]
        let found = found.chain(Skylake::detect().map(|skylake| Self {
            name: "skylake",
            level: Level::Avx2(skylake.avx2()),
            skylake: Some(skylake),
        }));
        let mut levels: Vec<_> = [Self::SCALAR].into_iter().chain(found).collect();
        levels.sort_by_key(|level| Self::NAMES.iter().position(|&name| name == level.name));
        levels
    }

    /// The widest level that this CPU has, up to the one named. An empty name is no cap.
    fn capped(cap: &str) -> Result<Self, UnknownLevel> {
        let plain = |name: &str| name.to_lowercase().replace(['.', '_', '-'], "");
        let rank = |name: &str| Self::NAMES.iter().position(|known| plain(known) == plain(name));
        let cap = if cap.is_empty() { usize::MAX } else { rank(cap).ok_or_else(|| UnknownLevel(cap.into()))? };
        Ok(Self::available().into_iter().rfind(|level| rank(level.name) <= Some(cap)).unwrap_or(Self::SCALAR))
    }

    /// The widest level that this CPU has and `LOAM_SIMD` allows.
    pub fn requested() -> Result<Self, UnknownLevel> {
        Self::capped(&std::env::var_os("LOAM_SIMD").unwrap_or_default().to_string_lossy())
    }

    /// The level that tapes run at: the requested one, or scalar if the request makes no sense.
    pub fn active() -> Self {
        static ACTIVE: LazyLock<SimdLevel> = LazyLock::new(|| SimdLevel::requested().unwrap_or(SimdLevel::SCALAR));
        *ACTIVE
    }

    pub fn name(self) -> &'static str {
        self.name
    }

    /// Lets the compiler vectorise scalar code with this level's instructions. Only what is inlined into `work` gets
    /// them, so write its loops with `for`: `for_each` is often left as a call.
    #[inline(always)]
    pub fn widen<R>(self, work: impl FnOnce() -> R) -> R {
        dispatch!(self, _ => work())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cap_never_raises_the_level() {
        let available = SimdLevel::available();
        for level in &available {
            assert_eq!(SimdLevel::capped(&level.name.to_uppercase()).unwrap().name, level.name);
        }
        assert_eq!(SimdLevel::capped("AVX-512").unwrap().name, available.last().unwrap().name);
        assert!(SimdLevel::capped("mmx").unwrap_err().to_string().contains("scalar, sse2"));
    }
}

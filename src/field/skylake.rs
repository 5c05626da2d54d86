//! AVX-512 on the CPUs that had it first, such as Skylake and Cascade Lake Xeons.
//!
//! `fearless_simd` gives its 512-bit vectors only to a CPU with Ice Lake's extensions, since it lets the compiler use
//! those anywhere in a kernel, and no other crate can add a level to it. So here its AVX2 vectors run in a function
//! that has the first AVX-512 instructions, known as x86-64-v4. Loops that the compiler vectorises get 512 bits. The
//! noise and arithmetic kernels keep 256, but have twice the registers.

#![expect(unsafe_code, reason = "fearless_simd has no level for these CPUs")]

use fearless_simd::{Avx2, Level};

/// Proof that this CPU has x86-64-v4.
#[derive(Clone, Copy, Debug)]
pub struct Skylake(Avx2);

impl Skylake {
    pub fn detect() -> Option<Self> {
        let has_avx512 = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        Level::new().as_avx2().filter(|_| has_avx512).map(Self)
    }

    pub fn avx2(self) -> Avx2 {
        self.0
    }

    /// Gives those instructions to whatever is inlined into `work`.
    #[inline(always)]
    pub fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
        #[inline]
        #[target_feature(enable = "avx2,bmi1,bmi2,cmpxchg16b,f16c,fma,fxsr,lzcnt,movbe,popcnt,xsave")]
        #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: Only `detect` makes a `Skylake`. Its `Avx2` proves the first list of features, and it has asked the CPU
        // for the second.
        unsafe { with_features(work) }
    }
}

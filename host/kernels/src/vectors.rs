//! Choosing the vector instructions at run time.

/// Runs `work` with the widest instructions that it was compiled for and that this CPU has. The closure, and all that
/// it calls in its loops, must be `#[inline(always)]`.
///
/// The results are the same either way, since Rust neither reorders nor contracts the arithmetic of floats.
#[inline(always)]
pub fn with_vectors<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        #[target_feature(enable = "avx2,fma")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the CPU has both features.
        return unsafe { with_avx2(work) };
    }
    #[inline(never)]
    fn with_baseline<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    with_baseline(work)
}

/// Runs an expression under `with_vectors`.
macro_rules! vectorized {
    ($work:expr) => {
        $crate::vectors::with_vectors(
            #[inline(always)]
            || $work,
        )
    };
}
pub(crate) use vectorized;

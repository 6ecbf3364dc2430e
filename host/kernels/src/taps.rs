//! The innermost loop of filters and convolutions: vectors of sums stay in registers while all taps go by.

use crate::simd::Lanes;
use pulp::Simd;

/// Adds each tap's inputs, times its weight in each filter, to that filter's totals. `offsets` tells where in `inputs`
/// each tap's values start.
///
/// # Safety
/// The inputs have `VECTORS` vectors from each offset on.
#[inline(always)]
pub(crate) unsafe fn add_taps<T: Lanes, S: Simd, const FILTERS: usize, const VECTORS: usize>(
    simd: S,
    inputs: &[T],
    offsets: &[usize],
    weights: [&[T]; FILTERS],
    mut totals: [[T::Vector<S>; VECTORS]; FILTERS],
) -> [[T::Vector<S>; VECTORS]; FILTERS] {
    assert!(weights.iter().all(|weights| weights.len() == offsets.len()));
    for (tap, offset) in offsets.iter().enumerate() {
        // SAFETY: the caller's promise.
        let values = unsafe { inputs.as_ptr().add(*offset).cast::<[T::Vector<S>; VECTORS]>().read_unaligned() };
        for (totals, weights) in totals.iter_mut().zip(weights) {
            // SAFETY: each list of weights is as long as that of the offsets.
            let weight = T::splat(simd, unsafe { *weights.get_unchecked(tap) });
            for (total, value) in totals.iter_mut().zip(values) {
                *total = T::multiply_add(simd, value, weight, *total);
            }
        }
    }
    totals
}

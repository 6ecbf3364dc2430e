//! The step of attention that lies between its two matrix products.

use crate::folds;
use crate::math::exp;
use crate::simd::{Lanes, with_simd};
use pulp::Simd;

/// Which keys one query sees.
pub enum Mask<'a, T> {
    All,
    /// It sees those that are not 0.
    Bools(&'a [u8]),
    /// These are added to the scores.
    Added(&'a [T]),
}

pub trait Softmax: Sized {
    /// Turns one query's products with the keys into their weights. If it sees no key, all weights are 0.
    fn softmax(scores: &mut [Self], scale: f64, mask: Mask<Self>);
}

impl Softmax for f32 {
    fn softmax(scores: &mut [Self], scale: f64, mask: Mask<Self>) {
        with_simd!(|simd| softmax(simd, scores, scale as f32, mask))
    }
}

impl Softmax for f64 {
    fn softmax(scores: &mut [Self], scale: f64, mask: Mask<Self>) {
        with_simd!(|simd| softmax(simd, scores, scale, mask))
    }
}

#[inline(always)]
fn softmax<T: Lanes>(simd: impl Simd, scores: &mut [T], scale: T, mask: Mask<T>) {
    match mask {
        Mask::All => {
            for score in &mut *scores {
                *score = *score * scale;
            }
        }
        Mask::Bools(mask) => {
            for (score, is_seen) in scores.iter_mut().zip(mask) {
                *score = if *is_seen != 0 { *score * scale } else { T::LEAST };
            }
        }
        Mask::Added(mask) => {
            for (score, added) in scores.iter_mut().zip(mask) {
                *score = *score * scale + *added;
            }
        }
    }
    let largest = folds::extreme::<T, _, true>(simd, scores);
    if largest == T::LEAST {
        scores.fill(T::zero());
        return;
    }

    // A weight that could be subnormal counts for nothing, and would slow the product after it.
    let negligible = T::either(-70.0, -690.0);
    for score in &mut *scores {
        let difference = *score - largest;
        *score = exp(if difference < negligible { T::LEAST } else { difference });
    }
    let share = folds::sum(simd, scores).recip();
    for score in scores {
        *score = *score * share;
    }
}

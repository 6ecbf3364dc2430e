//! Index arithmetic: a number plus multiples of variables.
//!
//! It wraps around, here and in kernels. A remainder is written `n - d * (n / d)`, whose terms can outgrow their type
//! while their sum cannot; in return the quotient cancels out wherever memory is contiguous.

use smallvec::{SmallVec, smallvec};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Affine {
    pub offset: i64,
    /// Each variable once, in order, with a factor that is not 0.
    pub terms: SmallVec<[(usize, i64); 3]>,
}

impl Affine {
    pub fn number(offset: i64) -> Self {
        Self { offset, terms: SmallVec::new() }
    }

    pub fn variable(id: usize) -> Self {
        Self { offset: 0, terms: smallvec![(id, 1)] }
    }

    pub fn plus(mut self, other: &Self, times: i64) -> Self {
        self.offset = self.offset.wrapping_add(other.offset.wrapping_mul(times));
        for (id, factor) in &other.terms {
            let more = factor.wrapping_mul(times);
            match self.terms.binary_search_by_key(id, |term| term.0) {
                Ok(at) => self.terms[at].1 = self.terms[at].1.wrapping_add(more),
                Err(at) => self.terms.insert(at, (*id, more)),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        self
    }

    pub fn dot(index: &[Self], strides: &[isize]) -> Self {
        index.iter().zip(strides).fold(Self::default(), |sum, (part, stride)| sum.plus(part, *stride as i64))
    }

    pub fn factor(&self, id: usize) -> i64 {
        self.terms.iter().find(|term| term.0 == id).map_or(0, |term| term.1)
    }

    pub fn variables(&self) -> impl Iterator<Item = usize> + Clone {
        self.terms.iter().map(|term| term.0)
    }

    pub fn substituted(&self, replacements: &[(usize, Self)]) -> Self {
        self.terms.iter().fold(Self::number(self.offset), |sum, (id, factor)| {
            match replacements.iter().find(|(replaced, _)| replaced == id) {
                Some((_, replacement)) => sum.plus(replacement, *factor),
                None => sum.plus(&Self::variable(*id), *factor),
            }
        })
    }

    /// Writes the quotient by `divisor` as the first result, plus the quotient of the second if that is still needed.
    /// Each variable is below its `length`, where that is known.
    pub fn divided(&self, divisor: i64, length: impl Fn(usize) -> Option<usize>) -> (Self, Option<Self>) {
        let (whole, rest): (SmallVec<_>, SmallVec<_>) =
            self.terms.iter().copied().partition(|term| term.1 % divisor == 0);
        let range = rest.iter().try_fold([self.offset; 2], |[least, most], (id, factor): &(usize, i64)| {
            let span = factor.checked_mul(length(*id)? as i64 - 1)?;
            Some([least.checked_add(span.min(0))?, most.checked_add(span.max(0))?])
        });
        let Some([least, most]) = range.map(|range| range.map(|end| end.div_euclid(divisor))) else {
            return (Self::default(), Some(self.clone()));
        };
        let terms = whole.iter().map(|(id, factor): &(usize, i64)| (*id, factor / divisor)).collect();
        (
            Self { offset: least, terms },
            (least != most).then(|| Self { offset: self.offset - least * divisor, terms: rest }),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_simplified_quotient_is_the_quotient(
            factors in [-12..13i64, -12..13i64], offset in 100..130i64, divisor in 1..13i64, at in [0..3i64, 0..4i64],
        ) {
            let sum = Affine::number(offset).plus(&Affine::variable(0), factors[0]).plus(&Affine::variable(1), factors[1]);
            let value = |sum: &Affine| sum.substituted(&[(0, Affine::number(at[0])), (1, Affine::number(at[1]))]).offset;
            let (whole, rest) = sum.divided(divisor, |id| Some(3 + id));
            let rest = rest.map_or(0, |rest| value(&rest));
            prop_assert!(rest >= 0);
            prop_assert_eq!(value(&whole) + rest / divisor, value(&sum) / divisor);
        }
    }
}

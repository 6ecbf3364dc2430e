//! Index arithmetic: a constant plus multiples of variables.
//!
//! The arithmetic wraps around, here and in kernels. A remainder is written as `n - d * (n / d)`, whose terms can
//! outgrow their type although their sum cannot. In return, the quotient cancels out wherever memory is contiguous.

use super::value::Id;
use smallvec::{SmallVec, smallvec};

/// The position of an element in an array, with one expression for each axis.
pub type Index = SmallVec<[Affine; 4]>;

/// The expression `offset + coefficient * variable + …`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Affine {
    pub offset: i64,
    /// The terms are sorted by their variables. Each variable occurs once, and no coefficient is 0.
    pub terms: SmallVec<[Term; 3]>,
}

/// A multiple of a variable, which is a value of the body such as a loop's counter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term {
    pub variable: Id,
    pub coefficient: i64,
}

/// A simplified division. The quotient is `whole + rest / divisor`.
pub struct Division {
    pub whole: Affine,
    /// What a kernel still has to divide, if anything.
    pub rest: Option<Affine>,
}

impl Affine {
    pub fn number(offset: i64) -> Self {
        Self { offset, terms: SmallVec::new() }
    }

    pub fn variable(variable: Id) -> Self {
        Self { offset: 0, terms: smallvec![Term { variable, coefficient: 1 }] }
    }

    /// Returns `self + other * times`.
    pub fn plus(mut self, other: &Self, times: i64) -> Self {
        self.offset = self.offset.wrapping_add(other.offset.wrapping_mul(times));
        for term in &other.terms {
            let coefficient = term.coefficient.wrapping_mul(times);
            match self.terms.binary_search_by_key(&term.variable, |own| own.variable) {
                Ok(position) => {
                    let own = &mut self.terms[position];
                    own.coefficient = own.coefficient.wrapping_add(coefficient);
                }
                Err(position) => self.terms.insert(position, Term { variable: term.variable, coefficient }),
            }
        }
        self.terms.retain(|term| term.coefficient != 0);
        self
    }

    /// Returns the address, counted in elements, of `index` in an array with these strides.
    pub fn address(index: &[Self], strides: &[isize]) -> Self {
        let mut address = Self::default();
        for (position, stride) in index.iter().zip(strides) {
            address = address.plus(position, *stride as i64);
        }
        address
    }

    /// Returns the coefficient of a variable, which is 0 if the variable does not occur.
    pub fn coefficient(&self, variable: Id) -> i64 {
        match self.terms.iter().find(|term| term.variable == variable) {
            Some(term) => term.coefficient,
            None => 0,
        }
    }

    /// Whether the variable has a term of its own. It may also act through another variable, such as a quotient.
    pub fn uses(&self, variable: Id) -> bool {
        self.coefficient(variable) != 0
    }

    pub fn variables(&self) -> impl Iterator<Item = Id> + Clone {
        self.terms.iter().map(|term| term.variable)
    }

    /// Returns this expression with some of its variables replaced by other expressions.
    pub fn substituted(&self, replacements: &[(Id, Self)]) -> Self {
        let mut result = Self::number(self.offset);
        for term in &self.terms {
            result = match replacements.iter().find(|(replaced, _)| *replaced == term.variable) {
                Some((_, replacement)) => result.plus(replacement, term.coefficient),
                None => result.plus(&Self::variable(term.variable), term.coefficient),
            };
        }
        result
    }

    /// Divides as much of the expression as can be divided without knowing its variables.
    /// `bound` gives the number that a variable stays below, where that is known.
    pub fn divided(&self, divisor: i64, bound: impl Fn(Id) -> Option<usize>) -> Division {
        let mut whole = Self::default();
        let mut rest = Self::number(self.offset);
        for term in &self.terms {
            if term.coefficient % divisor == 0 {
                whole.terms.push(Term { variable: term.variable, coefficient: term.coefficient / divisor });
            } else {
                rest.terms.push(*term);
            }
        }
        let Some((least, most)) = rest.range(bound) else {
            return Division { whole: Self::default(), rest: Some(self.clone()) };
        };

        whole.offset = least.div_euclid(divisor);
        if most.div_euclid(divisor) == whole.offset {
            // The other terms are too small to change the quotient.
            return Division { whole, rest: None };
        }
        rest.offset -= whole.offset * divisor;
        Division { whole, rest: Some(rest) }
    }

    /// Returns the least and the greatest value, or `None` if a variable has no known bound or the range overflows.
    fn range(&self, bound: impl Fn(Id) -> Option<usize>) -> Option<(i64, i64)> {
        let mut least = self.offset;
        let mut most = self.offset;
        for term in &self.terms {
            let last = bound(term.variable)? as i64 - 1;
            let extreme = term.coefficient.checked_mul(last)?;
            least = least.checked_add(extreme.min(0))?;
            most = most.checked_add(extreme.max(0))?;
        }
        Some((least, most))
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
            coefficients in [-12..13i64, -12..13i64], offset in 100..130i64, divisor in 1..13i64, at in [0..3i64, 0..4i64],
        ) {
            let dividend = Affine::number(offset)
                .plus(&Affine::variable(0), coefficients[0])
                .plus(&Affine::variable(1), coefficients[1]);
            let variables = [(0, Affine::number(at[0])), (1, Affine::number(at[1]))];
            let evaluate = |expression: &Affine| expression.substituted(&variables).offset;

            let division = dividend.divided(divisor, |id| Some(3 + id));
            let rest = division.rest.map_or(0, |rest| evaluate(&rest));
            prop_assert!(rest >= 0);
            prop_assert_eq!(evaluate(&division.whole) + rest / divisor, evaluate(&dividend) / divisor);
        }
    }
}

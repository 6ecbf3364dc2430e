//! The types of results. They are NumPy 2's, so no value is rounded to a narrow type that the script did not choose.
//!
//! There are two exceptions, and neither loses a digit of the input: element-wise floats from 8- and 16-bit integers
//! are `Float32`, and sums of their products widen.

use super::dtype::{complex, is_complex, is_float, is_inexact, is_integer, is_signed, part_of, signed};
use crate::types::Number;
use crate::types::Scalar::{self, *};

/// Whether it is an integer of 8 or 16 bits, such as a pixel or a sample of sound.
pub fn is_short_integer(dtype: Scalar) -> bool {
    is_integer(dtype) && dtype.size() <= 2
}

/// The type of a mean, a norm, a factorization or a transform of such values.
pub fn statistic(dtype: Scalar) -> Scalar {
    if is_inexact(dtype) { dtype } else { Double }
}

/// The type of a quotient, a root or another element-wise float from arrays of these types.
pub fn elementwise_float(dtypes: &[Scalar]) -> Scalar {
    if dtypes.iter().any(|dtype| is_inexact(*dtype)) {
        return promote_all(dtypes);
    }
    let widest_integer = dtypes.iter().filter(|dtype| is_integer(**dtype)).map(|dtype| dtype.size()).max();
    if matches!(widest_integer, Some(1 | 2)) { Float } else { Double }
}

/// The type of a sum or a product.
pub fn total(dtype: Scalar) -> Scalar {
    match dtype {
        _ if is_inexact(dtype) => dtype,
        UChar | UShort | UInt | ULong => ULong,
        _ => Long,
    }
}

/// The type of a sum of `count` products, each of one factor of each type.
pub fn sum_of_products(factors: &[Scalar], count: usize) -> Scalar {
    let common = promote_all(factors);
    let are_short = factors.iter().all(|dtype| *dtype == Bool || is_short_integer(*dtype));
    if common == Bool || !are_short {
        return common;
    }
    let largest_magnitude = |dtype: &Scalar| match dtype {
        Bool => 1,
        Char => 1 << 7,
        UChar => 255,
        // Two such factors can already fill an `Int32`.
        _ => usize::MAX,
    };
    let largest_sum = factors.iter().map(largest_magnitude).fold(count.max(1), usize::saturating_mul);
    if largest_sum <= i32::MAX as usize { Int } else { Long }
}

/// The narrowest float that NumPy takes to hold all values of a type.
fn float_holding(dtype: Scalar) -> Scalar {
    match dtype.size() {
        _ if is_float(dtype) => dtype,
        1 => Half,
        2 => Float,
        _ => Double,
    }
}

/// The narrowest type that NumPy takes to hold the values of both.
pub fn promote(a: Scalar, b: Scalar) -> Scalar {
    let wider = |a: Scalar, b: Scalar| if a.size() >= b.size() { a } else { b };
    match (a, b) {
        (Bool, other) | (other, Bool) => other,
        _ if is_complex(a) || is_complex(b) => complex(promote(part_of(a), part_of(b))),
        (Half, BFloat) | (BFloat, Half) => Float,
        (BFloat, Char | UChar) | (Char | UChar, BFloat) => BFloat,
        _ if is_float(a) || is_float(b) => wider(float_holding(a), float_holding(b)),
        _ if is_signed(a) == is_signed(b) => wider(a, b),
        (ULong, _) | (_, ULong) => Double,
        _ if is_signed(a) => wider(a, signed(b.size() * 2)),
        _ => wider(b, signed(a.size() * 2)),
    }
}

/// `promote()` for any number of types. Floats go first: Int8 and UInt8 each fit Float16, though their common type does not.
pub fn promote_all(dtypes: &[Scalar]) -> Scalar {
    let floats = dtypes.iter().filter(|dtype| is_inexact(**dtype));
    floats.chain(dtypes).copied().fold(Bool, promote)
}

/// Whether the cast is one that NumPy calls safe.
pub fn can_cast(from: Scalar, to: Scalar) -> bool {
    promote(from, to) == to
}

/// The type that a script's number has by itself.
pub fn of_number(number: Number) -> Scalar {
    match number {
        Number::Bool(_) => Bool,
        Number::Int(_) => Long,
        Number::Float(_) => Double,
    }
}

/// The type of an array together with a script's number, which takes the array's type unless it is of a higher kind.
pub fn promote_weak(dtype: Scalar, number: Number) -> Scalar {
    match number {
        Number::Int(_) if dtype == Bool => Long,
        Number::Float(_) => elementwise_float(&[dtype]),
        _ => dtype,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn promotion_is_symmetric_and_never_narrows() {
        let all = || Scalar::ALL.into_iter().chain([BFloat]);
        for (a, b) in all().flat_map(|a| all().map(move |b| (a, b))) {
            let both = promote(a, b);
            assert_eq!(both, promote(b, a));
            assert!(both.size() >= a.size().max(b.size()));
        }
        assert_eq!([promote(Char, UChar), promote(UInt, Char), promote(Short, Half)], [Short, Long, Float]);
        assert_eq!([promote(Int, Float), promote(ULong, Char), promote(Long, BFloat)], [Double; 3]);
    }

    #[test]
    fn a_sum_of_products_is_int32_only_where_it_cannot_wrap() {
        assert_eq!(sum_of_products(&[UChar, UChar], 33_025), Int);
        assert_eq!(sum_of_products(&[UChar, UChar], 33_026), Long);
        assert_eq!(sum_of_products(&[Char, Char], (1 << 17) - 1), Int);
        assert_eq!(sum_of_products(&[Char, Char], 1 << 17), Long);
        assert_eq!(sum_of_products(&[Short, UShort], 1), Long);
        assert_eq!(sum_of_products(&[Char, Float], 1), Float);
    }
}

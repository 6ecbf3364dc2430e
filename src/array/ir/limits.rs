//! What each type can hold.

use super::dtype::{is_integer, is_signed, part_of};
use crate::types::Scalar::{self, *};

pub struct FloatLimits {
    /// The distance from 1 to the next value.
    pub epsilon: f64,
    pub max: f64,
    pub smallest_normal: f64,
}

impl FloatLimits {
    /// The limits of a float type, or of the parts of a complex one.
    pub fn of(dtype: Scalar) -> Option<Self> {
        let (fraction_bits, greatest_exponent) = match part_of(dtype) {
            Half => (10, 15),
            BFloat => (7, 127),
            Float => (23, 127),
            Double => (52, 1023),
            _ => return None,
        };
        let epsilon = 2_f64.powi(-fraction_bits);
        let greatest_power = 2_f64.powi(greatest_exponent);
        Some(Self { epsilon, max: (2.0 - epsilon) * greatest_power, smallest_normal: 2.0 / greatest_power })
    }
}

/// The least and the greatest value of an integer type. `None` for any other, `Bool` included.
pub fn integer_limits(dtype: Scalar) -> Option<[i128; 2]> {
    if !is_integer(dtype) {
        return None;
    }
    let count = 1_i128 << (8 * dtype.size());
    Some(if is_signed(dtype) { [-count / 2, count / 2 - 1] } else { [0, count - 1] })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limits_are_those_of_rust() {
        let [single, double] = [Float, ComplexDouble].map(|dtype| FloatLimits::of(dtype).unwrap());
        assert_eq!(
            [single.epsilon, single.max, single.smallest_normal],
            [f32::EPSILON, f32::MAX, f32::MIN_POSITIVE].map(f64::from)
        );
        assert_eq!([double.epsilon, double.max, double.smallest_normal], [f64::EPSILON, f64::MAX, f64::MIN_POSITIVE]);
        assert_eq!([integer_limits(Char), integer_limits(ULong)], [Some([-128, 127]), Some([0, u64::MAX.into()])]);
    }
}

//! What the two float types have in common, so that each function is written once.

use crate::lane::Number;

pub trait Float: Number + num_traits::Float {
    /// The bits after the point.
    const FRACTION_BITS: u32;
    const IS_DOUBLE: bool;

    /// Rounds a constant to this type.
    fn of(value: f64) -> Self;

    fn widened(self) -> f64;

    /// Chooses a constant by the type.
    #[inline(always)]
    fn either(for_floats: f64, for_doubles: f64) -> Self {
        Self::of(if Self::IS_DOUBLE { for_doubles } else { for_floats })
    }

    /// Returns 2 to the power of this whole number, which must give a normal value.
    fn power_of_two(self) -> Self;

    /// Splits a positive normal value into a part between √½ and √2, and the exponent of a power of two.
    fn split_near_one(self) -> (Self, Self);

    /// Keeps only the bits of the exponent.
    fn without_fraction(self) -> Self;

    /// Whether a bit of this small whole number is set.
    fn has_bit(self, bit: u32) -> bool;

    fn round_to_even(self) -> Self;
}

/// Adding `SHIFTER` to a small whole number puts that number in the low bits of the sum. Vectors of doubles have no
/// quicker way to become integers.
macro_rules! implement_float {
    ($T:ident, $Bits:ident) => {
        impl Float for $T {
            const FRACTION_BITS: u32 = $T::MANTISSA_DIGITS - 1;
            const IS_DOUBLE: bool = size_of::<$T>() == 8;

            #[inline(always)]
            fn of(value: f64) -> Self {
                value as $T
            }

            #[inline(always)]
            fn widened(self) -> f64 {
                self.into()
            }

            #[inline(always)]
            fn power_of_two(self) -> Self {
                let shifted = self + Self::of(shifter::<Self>());
                Self::from_bits((shifted.to_bits() << Self::FRACTION_BITS).wrapping_add($T::to_bits(1.0)))
            }

            #[inline(always)]
            fn split_near_one(self) -> (Self, Self) {
                let least = std::$T::consts::FRAC_1_SQRT_2.to_bits();
                let moved = self.to_bits().wrapping_add($T::to_bits(1.0) - least);
                let fraction = moved & ((1 << Self::FRACTION_BITS) - 1);
                let shifter = Self::of(shifter::<Self>());
                let biased_exponent = Self::from_bits(shifter.to_bits() + (moved >> Self::FRACTION_BITS)) - shifter;
                (Self::from_bits(fraction + least), biased_exponent - ($T::MAX_EXP - 1) as $T)
            }

            #[inline(always)]
            fn without_fraction(self) -> Self {
                Self::from_bits(self.to_bits() & $T::INFINITY.to_bits())
            }

            #[inline(always)]
            fn has_bit(self, bit: u32) -> bool {
                let bits: $Bits = (self + Self::of(shifter::<Self>())).to_bits();
                bits & (1 << bit) != 0
            }

            #[inline(always)]
            fn round_to_even(self) -> Self {
                self.round_ties_even()
            }
        }
    };
}

implement_float!(f32, u32);
implement_float!(f64, u64);

#[inline(always)]
fn shifter<T: Float>() -> f64 {
    (3_u64 << (T::FRACTION_BITS - 1)) as f64
}

/// Returns 2 to a power, for constants.
pub const fn two_to(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

/// Vectors of 64-bit integers cannot be converted to doubles and back before AVX-512. Below this magnitude they can, by
/// way of the low bits of a large double.
pub const SMALL_WHOLE: i64 = 1 << 51;

#[inline(always)]
pub fn is_small_whole(a: i64) -> bool {
    (a > -SMALL_WHOLE) & (a < SMALL_WHOLE)
}

#[inline(always)]
pub fn small_whole_to_double(a: i64) -> f64 {
    f64::from_bits(shifter::<f64>().to_bits().wrapping_add_signed(a)) - shifter::<f64>()
}

#[inline(always)]
pub fn small_whole_of_double(a: f64) -> i64 {
    (a + shifter::<f64>()).to_bits().wrapping_sub(shifter::<f64>().to_bits()) as i64
}

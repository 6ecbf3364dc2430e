//! Values of any type are ordered by keys: unsigned integers that are made from their bits.

use crate::lane::Integer;

/// How a type's bits stand for its values.
#[derive(Clone, Copy)]
pub struct Encoding {
    /// The bytes of one value.
    pub size: usize,
    pub is_signed: bool,
    /// For a float, the bits of infinity. Any greater magnitude is NaN.
    pub infinity: Option<u64>,
}

/// Turns values into keys and back. Every NaN gets the same key, which is greater than all others.
#[derive(Clone, Copy)]
pub struct Keys<B> {
    /// The bits to flip in a value whose highest bit is clear, and in one where it is set.
    flip_if_clear: B,
    flip_if_set: B,
    greatest_magnitude: B,
    /// The bits of -0, or of 0 for an integer.
    negative_zero: B,
    /// All bits are set to reverse the order.
    reversal: B,
}

impl<B: Integer> Keys<B> {
    pub fn new(encoding: Encoding, is_descending: bool) -> Self {
        let all_or_none = |is_all: bool| if is_all { B::max_value() } else { B::zero() };
        let is_float = encoding.infinity.is_some();
        let sign_flip = Self::sign() & all_or_none(encoding.is_signed || is_float);
        Self {
            flip_if_clear: sign_flip,
            flip_if_set: sign_flip | all_or_none(is_float),
            greatest_magnitude: encoding.infinity.map_or(B::max_value(), B::truncated),
            negative_zero: Self::sign() & all_or_none(is_float),
            reversal: all_or_none(is_descending),
        }
    }

    #[inline(always)]
    fn sign() -> B {
        !(B::max_value() >> 1)
    }

    #[inline(always)]
    pub fn key(&self, value: B) -> B {
        let ordered = value ^ if value >= Self::sign() { self.flip_if_set } else { self.flip_if_clear };
        let is_nan = value & !Self::sign() > self.greatest_magnitude;
        (if is_nan { B::max_value() } else { ordered }) ^ self.reversal
    }

    /// Returns the keys of 0 and -0, the lesser first.
    pub fn of_zeros(&self) -> [B; 2] {
        let [positive, negative] = [self.key(B::zero()), self.key(self.negative_zero)];
        [positive.min(negative), positive.max(negative)]
    }

    /// As `key`, but the two zeros count as equal.
    #[inline(always)]
    pub fn rank(&self, value: B) -> B {
        self.key(if value == self.negative_zero { B::zero() } else { value })
    }

    #[inline(always)]
    pub fn value(&self, key: B) -> B {
        let ordered = key ^ self.reversal;
        ordered ^ if ordered >= Self::sign() { self.flip_if_clear } else { self.flip_if_set }
    }
}

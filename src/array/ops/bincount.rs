//! Counting how often each integer occurs.

use crate::array::ir::{Array, ArrayType, Primitive, dtype, shape};
use crate::cl::Result;
use crate::types::Number::Int;
use crate::types::Scalar;
use std::rc::Rc;

impl Array {
    /// With `weights`, each occurrence adds its weight in the place of 1.
    pub fn bincount(self: &Rc<Self>, least_length: usize, weights: Option<&Rc<Self>>) -> Result<Rc<Self>> {
        if dtype::is_inexact(self.dtype) && self.size() > 0 {
            return Err(dtype::unsupported("bincount()", self.dtype, "; use astype() first"));
        }
        self.need_one_axis()?;
        shape::check("minlength", &[least_length])?;
        let bins = least_length.max(self.count_of_places("")?);
        shape::check("", &[bins])?;
        let Some(weights) = weights else { return self.count_into(bins) };
        weights.check_shape("weights", &self.shape)?;
        weights.sum_by(self, Some(bins), false)?.astype(weights.statistic_type())
    }

    /// `bincount()` for a list whose values are known to lie below `bins`.
    pub(in crate::array) fn count_into(self: &Rc<Self>, bins: usize) -> Result<Rc<Self>> {
        if self.size() == 0 {
            return Self::constant(&self.session, Scalar::Long, &[bins], Int(0));
        }
        Self::call_one(Primitive::Bincount, &[self], ArrayType::new(Scalar::Long, &[bins]))
    }
}

/// The range of integers that lie close enough together to be counted in a table.
pub(super) struct NarrowRange {
    /// The least value, as a scalar.
    pub least: Rc<Array>,
    /// The length of the table.
    pub length: usize,
}

impl NarrowRange {
    /// Reads the range of the values. It is `None` unless they are integers that fit a table of `max_length`.
    pub fn of(values: &Rc<Array>, max_length: usize) -> Result<Option<Self>> {
        if dtype::is_inexact(values.dtype) || values.size() == 0 {
            return Ok(None);
        }
        let [Int(least), Int(greatest)] = values.read_min_max()? else { return Ok(None) };
        let distance = greatest.wrapping_sub(least) as u64 as usize;
        if distance >= max_length {
            return Ok(None);
        }
        Ok(Some(Self { least: values.scalar(Int(least))?, length: distance + 1 }))
    }

    /// Each value's place in the table. It is unsigned, so that it wraps for no value from the least one up.
    pub fn offsets(&self, values: &Rc<Array>) -> Result<Rc<Array>> {
        let unsigned = dtype::unsigned(values.dtype.size());
        values.astype(unsigned)?.minus(&self.least.astype(unsigned)?)
    }
}

/// The narrowest unsigned type that holds the numbers up to `largest`, which is not 0.
pub(super) fn narrowest_unsigned(largest: usize) -> Scalar {
    let bytes = largest.ilog2() as usize / 8 + 1;
    dtype::unsigned(bytes.next_power_of_two())
}

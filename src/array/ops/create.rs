//! New arrays: constants, identities and ranges.

use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::{Array, dtype, shape};
use crate::cl::{Error, Result};
use crate::runtime::Session;
use crate::types::Number;
use crate::types::Scalar::{self, *};
use std::rc::Rc;

/// Where new arrays go, and the type that was asked for, if any.
pub struct CreateOptions {
    pub session: Rc<Session>,
    pub dtype: Option<Scalar>,
}

impl CreateOptions {
    /// Checks a new array's shape and type, and gives the type: the one that was asked for, or else `default`.
    pub(in crate::array) fn check(&self, shape: &[usize], default: Scalar) -> Result<Scalar> {
        shape::check("shape", shape)?;
        // A device that is asked for must be there.
        self.session.backend()?;
        Ok(self.dtype.unwrap_or(default))
    }

    pub fn full(&self, shape: &[usize], value: Number) -> Result<Rc<Array>> {
        let dtype = self.check(shape, dtype::of_number(value))?;
        Array::constant(&self.session, dtype, shape, value)
    }

    /// A matrix with ones on diagonal `k`, which counts upwards.
    pub fn eye(&self, rows: usize, columns: usize, k: i64) -> Result<Rc<Array>> {
        let dtype = self.check(&[rows, columns], Double)?;
        let diagonal_numbers = Array::iota(&self.session, &[rows, columns], &[-1, 1]);
        diagonal_numbers.scalar_op(Equal, Number::Int(k))?.astype(dtype)
    }

    /// The values from `start` up to, and without, `stop`.
    pub fn arange(&self, start: Number, stop: Number, step: Number) -> Result<Rc<Array>> {
        if step.as_f64() == 0.0 {
            return Err(Error::value("step", "must not be 0"));
        }
        if let (Number::Int(start), Number::Int(stop), Number::Int(step)) = (start, stop, step) {
            return self.integer_range(start, stop, step);
        }
        let count = ((stop.as_f64() - start.as_f64()) / step.as_f64()).ceil();
        if !count.is_finite() {
            return Err(Error::value("", format!("the range from {start} to {stop} by {step} has no finite length")));
        }
        let dtype = self.check(&[count as usize], Double)?;
        self.float_range(count as usize, start.as_f64(), step.as_f64())?.astype(dtype)
    }

    /// `count` evenly spaced values from `start` on. With `endpoint`, the last is `stop`.
    pub fn linspace(&self, start: f64, stop: f64, count: usize, endpoint: bool) -> Result<Rc<Array>> {
        let dtype = self.check(&[count], Double)?;
        let intervals = count.saturating_sub(endpoint.into()).max(1) as f64;
        let mut values = if (stop - start).is_infinite() {
            // Half of the distance always fits.
            let half_step = (stop / 2.0 - start / 2.0) / intervals;
            self.float_range(count, start / 2.0, half_step)?.scalar_op(Multiply, Number::Int(2))?
        } else {
            self.float_range(count, start, (stop - start) / intervals)?
        };
        if endpoint && count > 1 {
            let is_last = self.flat_positions(&[count]).scalar_op(Equal, Number::Int(count as i64 - 1))?;
            values = is_last.select(&values.scalar(Number::Float(stop))?, &values)?;
        }
        if !dtype::is_inexact(dtype) {
            values = values.unary(Floor)?;
        }
        values.astype(dtype)
    }

    /// An array in which each element is its own position in C order.
    pub(super) fn flat_positions(&self, shape: &[usize]) -> Rc<Array> {
        Array::iota(&self.session, shape, &shape::contiguous(shape))
    }

    fn integer_range(&self, start: i64, stop: i64, step: i64) -> Result<Rc<Array>> {
        let distance = (i128::from(stop) - i128::from(start)) * i128::from(step.signum());
        let count = (distance.max(0) as u64).div_ceil(step.unsigned_abs()) as usize;
        let dtype = self.check(&[count], Long)?;
        let last = start.wrapping_add(step.wrapping_mul(count.saturating_sub(1) as i64));
        let offsets = self.flat_positions(&[count]).scalar_op(Multiply, Number::Int(step))?;
        let values = offsets.scalar_op(Add, Number::Int(start))?;
        values.with_bounds(Some([start.min(last), start.max(last)])).astype(dtype)
    }

    /// The list of `start + i * step`, in the widest float that the device has.
    fn float_range(&self, count: usize, start: f64, step: f64) -> Result<Rc<Array>> {
        let positions = self.flat_positions(&[count]).astype(Double)?;
        positions.scalar_op(Multiply, Number::Float(step))?.scalar_op(Add, Number::Float(start))
    }
}

/// New arrays on the device of an existing one.
impl Array {
    /// The list 0, 1, 2 and so on, on this array's device.
    pub fn arange_like(&self, length: usize) -> Rc<Self> {
        Self::iota(&self.session, &[length], &[1]).with_bounds(Some([0, length as i64 - 1]))
    }

    /// One value everywhere, in this array's type and on its device.
    pub fn filled_like(&self, shape: &[usize], value: Number) -> Result<Rc<Self>> {
        shape::check("", shape)?;
        Self::constant(&self.session, self.dtype, shape, value)
    }

    /// Uploads a list of numbers to this array's device.
    pub(in crate::array) fn listing(
        &self,
        dtype: Scalar,
        values: impl IntoIterator<Item = Number>,
    ) -> Result<Rc<Self>> {
        let mut bytes = Vec::new();
        for value in values {
            let bits = dtype::constant_bits(dtype, value).unwrap_or_default();
            bytes.extend(&bits.to_le_bytes()[..dtype.size()]);
        }
        self.upload(dtype, &[bytes.len() / dtype.size()], &bytes)
    }

    /// Uploads values in C order to this array's device.
    pub(in crate::array) fn upload(&self, dtype: Scalar, shape: &[usize], bytes: &[u8]) -> Result<Rc<Self>> {
        self.create_options(dtype).of_bytes(shape, bytes)
    }

    /// `count` matrices with ones on their diagonals, on this array's device.
    pub(in crate::array) fn identities(&self, dtype: Scalar, [count, rows, columns]: [usize; 3]) -> Result<Rc<Self>> {
        self.create_options(dtype).eye(rows, columns, 0)?.broadcast_to(&[count, rows, columns])
    }

    /// The options for new arrays of `dtype` on this array's device.
    pub fn create_options(&self, dtype: Scalar) -> CreateOptions {
        CreateOptions { session: self.session.clone(), dtype: Some(dtype) }
    }
}

//! Arrays from a rule: constants and ranges.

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

impl Array {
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
    pub(super) fn create_options(&self, dtype: Scalar) -> CreateOptions {
        CreateOptions { session: self.session.clone(), dtype: Some(dtype) }
    }
}

impl CreateOptions {
    pub(in crate::array) fn check(&self, shape: &[usize], default: Scalar) -> Result<Scalar> {
        shape::check("shape", shape)?;
        let dtype = self.dtype.unwrap_or_else(|| self.session.supported(default));
        self.session.check_supports(dtype).map(|()| dtype)
    }

    pub fn full(&self, shape: &[usize], value: Number) -> Result<Rc<Array>> {
        Array::constant(&self.session, self.check(shape, dtype::of_number(value))?, shape, value)
    }

    /// Ones on diagonal `k`, which counts upwards.
    pub fn eye(&self, rows: usize, columns: usize, k: i64) -> Result<Rc<Array>> {
        let dtype = self.check(&[rows, columns], Double)?;
        let diagonals = Array::iota(&self.session, &[rows, columns], &[-1, 1]);
        diagonals.scalar_op(Equal, Number::Int(k))?.astype(dtype)
    }

    pub(super) fn counting(&self, shape: &[usize]) -> Rc<Array> {
        Array::iota(&self.session, shape, &shape::contiguous(shape))
    }

    /// `start + i * step`, in the best float that the device has.
    fn ramp(&self, count: usize, start: f64, step: f64) -> Result<Rc<Array>> {
        let precise = self.session.supported(Double);
        let scaled = self.counting(&[count]).astype(precise)?.scalar_op(Multiply, Number::Float(step))?;
        scaled.scalar_op(Add, Number::Float(start))
    }

    pub fn arange(&self, start: Number, stop: Number, step: Number) -> Result<Rc<Array>> {
        if step.as_f64() == 0.0 {
            return Err(Error::value("step", "must not be 0"));
        }
        if let (Number::Int(first), Number::Int(end), Number::Int(stride)) = (start, stop, step) {
            let distance = ((i128::from(end) - i128::from(first)) * i128::from(stride.signum())).max(0) as u64;
            let count = distance.div_ceil(stride.unsigned_abs()) as usize;
            let dtype = self.check(&[count], Long)?;
            let scaled = self.counting(&[count]).scalar_op(Multiply, step)?;
            let last = first.wrapping_add(stride.wrapping_mul(count.saturating_sub(1) as i64));
            return scaled.scalar_op(Add, start)?.within(Some([first.min(last), first.max(last)])).astype(dtype);
        }
        let count = ((stop.as_f64() - start.as_f64()) / step.as_f64()).ceil();
        if !count.is_finite() {
            return Err(Error::value("", format!("the range from {start} to {stop} by {step} has no finite length")));
        }
        let dtype = self.check(&[count as usize], Double)?;
        self.ramp(count as usize, start.as_f64(), step.as_f64())?.astype(dtype)
    }

    pub fn linspace(&self, start: f64, stop: f64, count: usize, endpoint: bool) -> Result<Rc<Array>> {
        let dtype = self.check(&[count], Double)?;
        let steps = count.saturating_sub(endpoint.into()).max(1) as f64;
        let mut values = match (stop - start).is_infinite() {
            // Half of the distance always fits.
            true => self
                .ramp(count, start / 2.0, (stop / 2.0 - start / 2.0) / steps)?
                .scalar_op(Multiply, Number::Int(2))?,
            false => self.ramp(count, start, (stop - start) / steps)?,
        };
        if endpoint && count > 1 {
            let is_last = self.counting(&[count]).scalar_op(Equal, Number::Int(count as i64 - 1))?;
            values = is_last.select(&values.scalar(Number::Float(stop))?, &values)?;
        }
        if !dtype::is_inexact(dtype) {
            values = values.unary(Floor)?;
        }
        values.astype(dtype)
    }
}

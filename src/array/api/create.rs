//! Arrays from a rule: constants, ranges and random numbers.

use crate::array::graph::Operation::{self, *};
use crate::array::graph::dtype::{self, is_float, out_of_range};
use crate::array::graph::{Array, Function, shape};
use crate::cl::{Error, Result};
use crate::os;
use crate::runtime::Session;
use crate::types::Number;
use crate::types::Scalar::{self, *};
use std::rc::Rc;

/// Where new arrays go, and the type that was asked for, if any.
pub struct Maker {
    pub session: Rc<Session>,
    pub dtype: Option<Scalar>,
}

impl Maker {
    pub(in crate::array) fn check(&self, shape: &[usize], default: Scalar) -> Result<Scalar> {
        shape::check("shape", shape)?;
        let dtype = self.dtype.unwrap_or(default);
        self.session.check_supports(dtype).map(|()| dtype)
    }

    pub fn full(&self, shape: &[usize], value: Number) -> Result<Rc<Array>> {
        Array::constant(&self.session, self.check(shape, dtype::of_number(value))?, shape, value)
    }

    /// Ones on diagonal `k`, which counts upwards.
    pub fn eye(&self, rows: usize, columns: usize, k: i64) -> Result<Rc<Array>> {
        let dtype = self.check(&[rows, columns], Float)?;
        let diagonals = Array::iota(&self.session, &[rows, columns], &[-1, 1]);
        diagonals.step_by(Equal, Number::Int(k))?.astype(dtype)
    }

    fn counting(&self, shape: &[usize]) -> Rc<Array> {
        Array::iota(&self.session, shape, &shape::contiguous(shape))
    }

    /// `start + i * step`, in the best float that the device has.
    fn ramp(&self, count: usize, start: f64, step: f64) -> Result<Rc<Array>> {
        let precise = if self.session.check_supports(Double).is_ok() { Double } else { Float };
        let scaled = self.counting(&[count]).astype(precise)?.step_by(Multiply, Number::Float(step))?;
        scaled.step_by(Add, Number::Float(start))
    }

    pub fn arange(&self, start: Number, stop: Number, step: Number) -> Result<Rc<Array>> {
        if step.as_f64() == 0.0 {
            return Err(Error::value("step", "must not be 0"));
        }
        if let (Number::Int(first), Number::Int(end), Number::Int(stride)) = (start, stop, step) {
            let distance = ((i128::from(end) - i128::from(first)) * i128::from(stride.signum())).max(0) as u64;
            let count = distance.div_ceil(stride.unsigned_abs()) as usize;
            let dtype = self.check(&[count], Long)?;
            let scaled = self.counting(&[count]).step_by(Multiply, step)?;
            let last = first.wrapping_add(stride.wrapping_mul(count.saturating_sub(1) as i64));
            return scaled.step_by(Add, start)?.within(Some([first.min(last), first.max(last)])).astype(dtype);
        }
        let count = ((stop.as_f64() - start.as_f64()) / step.as_f64()).ceil();
        if !count.is_finite() {
            return Err(Error::value("", format!("the range from {start} to {stop} by {step} has no finite length")));
        }
        let dtype = self.check(&[count as usize], Float)?;
        self.ramp(count as usize, start.as_f64(), step.as_f64())?.astype(dtype)
    }

    pub fn linspace(&self, start: f64, stop: f64, count: usize, endpoint: bool) -> Result<Rc<Array>> {
        let dtype = self.check(&[count], Float)?;
        let mut values =
            self.ramp(count, start, (stop - start) / count.saturating_sub(endpoint.into()).max(1) as f64)?;
        if endpoint && count > 1 {
            let is_last = self.counting(&[count]).step_by(Equal, Number::Int(count as i64 - 1))?;
            values = is_last.select(&values.scalar(Number::Float(stop))?, &values)?;
        }
        if !dtype::is_inexact(dtype) {
            values = values.unary(Floor)?;
        }
        values.astype(dtype)
    }

    /// A function of random.cl, on 128 random bits for each element and two parameters of `dtype`. It is computed
    /// at once: drawing again at each use would cost more than a read.
    fn draw(
        &self,
        operation: Operation,
        shape: &[usize],
        seed: Option<i64>,
        dtype: Scalar,
        parameters: [Number; 2],
        result: Scalar,
    ) -> Result<Rc<Array>> {
        let counter = self.counting(shape).astype(ULong)?;
        let half = |philox| match seed {
            Some(seed) => counter.step_by(philox, Number::Int(seed)),
            // Nobody can ask for these again, so a quicker generator does.
            None => counter.step_by(SplitMix, Number::Int(os::random_seed() as i64)),
        };
        let [a, b] = parameters.map(|parameter| Array::constant(&self.session, dtype, &[], parameter));
        let (bits, more) = (half(Philox)?, half(MorePhilox)?);
        let drawn = Array::apply(Function::Table(operation), dtype, &[&bits, &more, &a?, &b?])?.astype(result)?;
        // Whatever is still held might be stored too.
        drop((bits, more, counter));
        drawn.evaluate().map(|()| drawn)
    }

    fn draw_floats(
        &self,
        operation: Operation,
        shape: &[usize],
        seed: Option<i64>,
        parameters: [(&'static str, f64); 2],
    ) -> Result<Rc<Array>> {
        let dtype = self.check(shape, Float)?;
        if !is_float(dtype) {
            return Err(Error::value("dtype", format!("must be a float type, {} given", dtype::name(dtype))));
        }
        let is_finite = |value: f64| dtype::coerce(dtype, Number::Float(value)).as_f64().is_finite();
        if let Some((name, value)) = parameters.iter().find(|(_, value)| !is_finite(*value)) {
            return Err(Error::value(name, format!("must be finite as {}, {value:?} given", dtype::name(dtype))));
        }
        self.draw(operation, shape, seed, dtype, parameters.map(|(_, value)| Number::Float(value)), dtype)
    }

    /// From `min` up to, and without, `max`.
    pub fn uniform(&self, shape: &[usize], min: f64, max: f64, seed: Option<i64>) -> Result<Rc<Array>> {
        if max < min {
            return Err(Error::value("max", format!("must not be less than $min ({min:?}), {max:?} given")));
        }
        let operation = match self.dtype {
            Some(Half) => UniformHalf,
            Some(BFloat) => UniformBFloat,
            _ => Uniform,
        };
        self.draw_floats(operation, shape, seed, [("min", min), ("max", max)])
    }

    pub fn normal(&self, shape: &[usize], mean: f64, std: f64, seed: Option<i64>) -> Result<Rc<Array>> {
        if std < 0.0 {
            return Err(Error::value("std", format!("must be greater than or equal to 0, {std:?} given")));
        }
        self.draw_floats(if seed.is_some() { Normal } else { QuickNormal }, shape, seed, [("mean", mean), ("std", std)])
    }

    /// Numbers so unlikely to be equal that sorting them is a fair shuffle.
    pub fn shuffling_keys(&self, count: usize, seed: Option<i64>) -> Result<Rc<Array>> {
        shape::check("n", &[count]).and_then(|()| self.integers(&[count], i64::MIN, i64::MAX, seed))
    }

    /// From `min` to `max`, both included.
    pub fn integers(&self, shape: &[usize], min: i64, max: i64, seed: Option<i64>) -> Result<Rc<Array>> {
        let dtype = self.check(shape, Long)?;
        if dtype::is_inexact(dtype) {
            return Err(Error::value("dtype", format!("must be an integer type, {} given", dtype::name(dtype))));
        }
        if max < min {
            return Err(Error::value("max", format!("must not be less than $min ({min}), {max} given")));
        }
        let fits = |end: i64| match dtype {
            Bool => matches!(end, 0 | 1),
            ULong => end >= 0,
            _ => dtype::constant_bits(dtype, Number::Int(end)).is_some(),
        };
        if let Some(end) = [min, max].into_iter().find(|end| !fits(*end)) {
            return Err(out_of_range(dtype, Number::Int(end)));
        }
        Ok(self.draw(Integers, shape, seed, Long, [min, max].map(Number::Int), dtype)?.within(Some([min, max])))
    }
}

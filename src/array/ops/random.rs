//! Random arrays. An element depends only on the seed and its own number, so every device draws the same bits.

use super::create::CreateOptions;
use crate::array::ir::ElementwiseOp::{self, *};
use crate::array::ir::dtype::{self, is_float, out_of_range};
use crate::array::ir::{Array, Function, shape};
use crate::cl::{Error, Result};
use crate::os;
use crate::types::Number;
use crate::types::Scalar::{self, *};
use std::rc::Rc;

/// Where in SplitMix64's period one of a seed's streams starts: that generator's own output, as in random.cl. So the
/// streams of neighbouring seeds have nothing in common.
fn start_of_stream(seed: i64, stream: u64) -> Number {
    let mut bits = (seed as u64).wrapping_add((stream + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    Number::Int((bits ^ bits >> 31) as i64)
}

impl CreateOptions {
    /// A function of random.cl, on 128 random bits for each element and two parameters of `dtype`. It is computed
    /// at once: drawing again at each use would cost more than a read.
    fn draw(
        &self,
        operation: ElementwiseOp,
        shape: &[usize],
        seed: Option<i64>,
        dtype: Scalar,
        parameters: [Number; 2],
        result: Scalar,
    ) -> Result<Rc<Array>> {
        let counter = self.counting(shape).astype(ULong)?;
        let seed = seed.unwrap_or_else(|| os::random_seed() as i64);
        let stream = |number| counter.scalar_op(SplitMix, start_of_stream(seed, number));
        let [a, b] = parameters.map(|parameter| Array::constant(&self.session, dtype, &[], parameter));
        let (bits, more) = (stream(0)?, stream(1)?);
        let drawn = Array::apply(Function::Table(operation), dtype, &[&bits, &more, &a?, &b?])?.astype(result)?;
        // Whatever is still held might be stored too.
        drop((bits, more, counter));
        drawn.evaluate().map(|()| drawn)
    }

    fn draw_floats(
        &self,
        operation: ElementwiseOp,
        shape: &[usize],
        seed: Option<i64>,
        parameters: [(&'static str, f64); 2],
        spread: f64,
    ) -> Result<Rc<Array>> {
        // Far from 0, as among timestamps, a `Float32` would have few values within the spread, or none.
        let spacing = parameters[0].1.abs() * f64::from(f32::EPSILON);
        let is_too_coarse = spread > 0.0 && spread < 1024.0 * spacing;
        let dtype = self.check(shape, self.session.supported(if is_too_coarse { Double } else { Float }))?;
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
        self.draw_floats(operation, shape, seed, [("min", min), ("max", max)], max - min)
    }

    pub fn normal(&self, shape: &[usize], mean: f64, std: f64, seed: Option<i64>) -> Result<Rc<Array>> {
        if std < 0.0 {
            return Err(Error::value("std", format!("must be greater than or equal to 0, {std:?} given")));
        }
        self.draw_floats(Normal, shape, seed, [("mean", mean), ("std", std)], std)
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

//! Random arrays. An element depends only on the seed and its own position, so every device draws the same bits.

use super::create::CreateOptions;
use crate::array::ir::ElementwiseOp::{self, *};
use crate::array::ir::{Array, Function, dtype, shape};
use crate::cl::{Error, Result};
use crate::os;
use crate::types::Number;
use crate::types::Scalar::{self, *};
use std::rc::Rc;

/// A function of random.cl, which makes a value of `dtype` from 128 random bits and two parameters of that type.
struct Distribution {
    op: ElementwiseOp,
    dtype: Scalar,
    parameters: [Number; 2],
}

impl CreateOptions {
    /// Floats from `min` up to, and without, `max`.
    pub fn uniform(&self, shape: &[usize], min: f64, max: f64, seed: Option<i64>) -> Result<Rc<Array>> {
        if max < min {
            return Err(Error::value("max", format!("must not be less than $min ({min:?}), {max:?} given")));
        }
        let dtype = self.float_type(shape, min, max - min)?;
        let op = match dtype {
            Half => UniformHalf,
            BFloat => UniformBFloat,
            _ => Uniform,
        };
        let parameters = [check_finite("min", min, dtype)?, check_finite("max", max, dtype)?];
        self.draw(&Distribution { op, dtype, parameters }, shape, seed, dtype)
    }

    pub fn normal(&self, shape: &[usize], mean: f64, std: f64, seed: Option<i64>) -> Result<Rc<Array>> {
        if std < 0.0 {
            return Err(Error::value("std", format!("must be greater than or equal to 0, {std:?} given")));
        }
        let dtype = self.float_type(shape, mean, std)?;
        let parameters = [check_finite("mean", mean, dtype)?, check_finite("std", std, dtype)?];
        self.draw(&Distribution { op: Normal, dtype, parameters }, shape, seed, dtype)
    }

    /// Integers from `min` to `max`, both included.
    pub fn integers(&self, shape: &[usize], min: i64, max: i64, seed: Option<i64>) -> Result<Rc<Array>> {
        let dtype = self.check(shape, Long)?;
        if dtype::is_inexact(dtype) {
            return Err(Error::value("dtype", format!("must be an integer type, {} given", dtype::name(dtype))));
        }
        if max < min {
            return Err(Error::value("max", format!("must not be less than $min ({min}), {max} given")));
        }
        let [lowest, highest] = dtype::integer_limits(dtype).unwrap_or([0, 1]);
        for end in [min, max] {
            if !(lowest..=highest).contains(&end.into()) {
                return Err(dtype::out_of_range(dtype, Number::Int(end)));
            }
        }
        let distribution = Distribution { op: Integers, dtype: Long, parameters: [Number::Int(min), Number::Int(max)] };
        Ok(self.draw(&distribution, shape, seed, dtype)?.with_bounds(Some([min, max])))
    }

    /// Numbers so unlikely to be equal that sorting them is a fair shuffle.
    pub fn shuffling_keys(&self, count: usize, seed: Option<i64>) -> Result<Rc<Array>> {
        shape::check("n", &[count])?;
        self.integers(&[count], i64::MIN, i64::MAX, seed)
    }

    /// Checks the shape and the type of floats that lie within about `spread` of `location`, and gives that type.
    fn float_type(&self, shape: &[usize], location: f64, spread: f64) -> Result<Scalar> {
        // Far from 0, as among timestamps, a `Float32` would have few values within the spread, or none.
        let spacing = location.abs() * f64::from(f32::EPSILON);
        let is_too_coarse = spread > 0.0 && spread < 1024.0 * spacing;
        let dtype = self.check(shape, if is_too_coarse { Double } else { Float })?;
        if !dtype::is_float(dtype) {
            return Err(Error::value("dtype", format!("must be a float type, {} given", dtype::name(dtype))));
        }
        Ok(dtype)
    }

    /// Computes the values at once, as `dtype`: drawing again at each use would cost more than a read.
    fn draw(
        &self,
        distribution: &Distribution,
        shape: &[usize],
        seed: Option<i64>,
        dtype: Scalar,
    ) -> Result<Rc<Array>> {
        let seed = seed.unwrap_or_else(|| os::random_seed() as i64);
        let values = self.record_draw(distribution, shape, seed)?.astype(dtype)?;
        values.evaluate()?;
        Ok(values)
    }

    fn record_draw(&self, distribution: &Distribution, shape: &[usize], seed: i64) -> Result<Rc<Array>> {
        let Distribution { op, dtype, parameters } = *distribution;
        let positions = self.flat_positions(shape).astype(ULong)?;
        let first_bits = positions.scalar_op(SplitMix, start_of_stream(seed, 0))?;
        let second_bits = positions.scalar_op(SplitMix, start_of_stream(seed, 1))?;
        let first_parameter = Array::constant(&self.session, dtype, &[], parameters[0])?;
        let second_parameter = Array::constant(&self.session, dtype, &[], parameters[1])?;
        Array::apply(Function::Table(op), dtype, &[&first_bits, &second_bits, &first_parameter, &second_parameter])
    }
}

fn check_finite(argument: &'static str, value: f64, dtype: Scalar) -> Result<Number> {
    let number = Number::Float(value);
    if !dtype::coerce(dtype, number).as_f64().is_finite() {
        return Err(Error::value(argument, format!("must be finite as {}, {value:?} given", dtype::name(dtype))));
    }
    Ok(number)
}

/// Where in SplitMix64's period one of a seed's streams starts. It is that generator's own output, as in random.cl, so
/// the streams of neighbouring seeds have nothing in common.
fn start_of_stream(seed: i64, stream: u64) -> Number {
    let mut bits = (seed as u64).wrapping_add((stream + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    Number::Int((bits ^ (bits >> 31)) as i64)
}

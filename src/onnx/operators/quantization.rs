//! Tensors of small integers that stand for floats: `(integer - zero point) × scale`.

use super::convolution::Convolution;
use super::prelude::*;

pub const OPERATORS: &[Operator] = &[
    Operator("ConvInteger", 2..=4, 1, conv_integer),
    Operator("DequantizeLinear", 2..=3, 1, dequantize_linear),
    Operator("DynamicQuantizeLinear", 1..=1, 3, |_| tensors(|inputs| quantize_dynamically(inputs.tensor(0)?))),
    Operator("MatMulInteger", 2..=4, 1, matmul_integer),
    Operator("QLinearConv", 8..=9, 1, q_linear_conv),
    Operator("QLinearMatMul", 8..=8, 1, |_| tensor(q_linear_matmul)),
    Operator("QuantizeLinear", 2..=3, 1, quantize_linear),
];

/// Which elements share a scale and a zero point.
#[derive(Clone, Copy)]
struct Granularity {
    axis: i64,
    /// If it is not 0, there is one for so many neighbours along the axis.
    block_size: usize,
}

impl Granularity {
    fn of(node: &Node) -> Result<Self> {
        Ok(Self { axis: node.int("axis", 1)?, block_size: lengths(&[node.int("block_size", 0)?])?[0] })
    }

    fn along(axis: i64) -> Self {
        Self { axis, block_size: 0 }
    }

    /// Makes scales or zero points broadcast to `x`.
    fn spread(self, parameter: &Tensor, x: &Tensor) -> Result<Tensor> {
        if parameter.size() == 1 {
            return Ok(parameter.reshape(&[])?);
        }
        if self.block_size > 0 {
            return Ok(parameter.repeat_each(self.block_size, Some(self.axis))?.narrow(
                self.axis,
                0,
                x.shape[x.axis(self.axis)?],
            )?);
        }
        if parameter.shape.len() == 1 { along_axis(parameter, x, self.axis) } else { Ok(parameter.clone()) }
    }

    /// The integers as `dtype`, less their zero point.
    fn centred(self, x: &Tensor, zero_point: Option<&Tensor>, dtype: Scalar) -> Result<Tensor> {
        let is_zero = |point: &Tensor| point.constant_value().is_some_and(|number| number.as_f64() == 0.0);
        match zero_point.filter(|point| !is_zero(point)) {
            Some(point) => Ok(x.astype(dtype)?.sub(self.spread(point, x)?.astype(dtype)?)?),
            None => Ok(x.astype(dtype)?),
        }
    }
}

/// Rounds values that count in steps of the scale, adds the zero point, and limits them to what `dtype` holds.
fn quantize(steps: &Tensor, zero_point: Option<Tensor>, dtype: Scalar) -> Result<Tensor> {
    let [least, most] = dtype::integer_limits(dtype).context("it must give integers")?;
    let rounded = steps.widened()?.unary(ElementwiseOp::Round)?;
    let shifted = zero_point.map_or(Ok(rounded.clone()), |point| rounded.add(point))?;
    Ok(clamp(&shifted, least as f64, most as f64)?.astype(dtype)?)
}

fn quantize_linear(node: &Node) -> Result<Function> {
    let granularity = Granularity::of(node)?;
    let declared_type = node.dtype("output_dtype")?;
    let precision = node.dtype("precision")?;
    // It matters only for floats of 8 bits.
    node.allow(&["saturate"]);
    tensor(move |inputs| {
        let (x, scale) = (inputs.tensor(0)?, inputs.tensor(1)?);
        let precision = precision.unwrap_or(scale.dtype);
        let steps = x.astype(precision)?.div(granularity.spread(scale, x)?.astype(precision)?)?;
        let zero_point = inputs.optional(2)?.map(|point| granularity.spread(point, x)).transpose()?;
        let dtype = zero_point.as_ref().map(|point| point.dtype).or(declared_type).unwrap_or(Scalar::UChar);
        quantize(&steps, zero_point, dtype)
    })
}

fn dequantize_linear(node: &Node) -> Result<Function> {
    let granularity = Granularity::of(node)?;
    let declared_type = node.dtype("output_dtype")?;
    tensor(move |inputs| {
        let (x, scale) = (inputs.tensor(0)?, inputs.tensor(1)?);
        let centred = granularity.centred(x, inputs.optional(2)?, Scalar::Float)?;
        Ok(centred.mul(granularity.spread(scale, x)?)?.astype(declared_type.unwrap_or(scale.dtype))?)
    })
}

fn quantize_dynamically(x: &Tensor) -> Result<Vec<Tensor>> {
    x.evaluate()?;
    let least = x.min(ReduceOptions::ALL_AXES)?.minimum(0)?;
    let range = x.max(ReduceOptions::ALL_AXES)?.maximum(0)?.sub(&least)?;
    let scale = range.equal(0)?.if_else(1, range.div(255)?)?;
    scale.evaluate()?;
    let zero_point = quantize(&least.neg()?.div(&scale)?, None, Scalar::UChar)?;
    zero_point.evaluate()?;
    drop(least);
    let quantized = quantize(&x.div(&scale)?, Some(zero_point.clone()), Scalar::UChar)?;
    // A product reads each element several times.
    quantized.evaluate()?;
    Ok(vec![quantized, scale, zero_point])
}

/// The positions of a quantized operand's values and of its zero points, among the inputs.
type Positions = [usize; 2];

/// The type in which integers are multiplied. Floats are quicker, and round only sums past 2²⁴, which a cast of the result
/// to floats would round too.
fn working_type(node: &Node, exact: Scalar) -> Scalar {
    if node.is_cast_to_float { Scalar::Float } else { exact }
}

/// The product of two quantized matrices, whose elements are taken as `working`.
fn product(inputs: &Inputs, [a, a_zero]: Positions, [b, b_zero]: Positions, working: Scalar) -> Result<Tensor> {
    let a = Granularity::along(-2).centred(inputs.tensor(a)?, inputs.optional(a_zero)?, working)?;
    let b = Granularity::along(-1).centred(inputs.tensor(b)?, inputs.optional(b_zero)?, working)?;
    Ok(a.matmul(&b, (working == Scalar::Short).then_some(Scalar::Int), false)?)
}

/// As `product`, for a convolution.
fn convolve(
    how: &Convolution,
    inputs: &Inputs,
    [x, x_zero]: Positions,
    [w, w_zero]: Positions,
    working: Scalar,
) -> Result<Tensor> {
    let x = Granularity::along(1).centred(inputs.tensor(x)?, inputs.optional(x_zero)?, working)?;
    let weight = Granularity::along(0).centred(inputs.tensor(w)?, inputs.optional(w_zero)?, working)?;
    how.apply(&x, &weight, None)
}

fn matmul_integer(node: &Node) -> Result<Function> {
    let working = working_type(node, Scalar::Short);
    tensor(move |inputs| Ok(product(inputs, [0, 2], [1, 3], working)?.astype(Scalar::Int)?))
}

fn conv_integer(node: &Node) -> Result<Function> {
    let convolution = Convolution::of(node)?;
    let working = working_type(node, Scalar::Double);
    tensor(move |inputs| Ok(convolve(&convolution, inputs, [0, 2], [1, 3], working)?.astype(Scalar::Int)?))
}

/// Quantizes the sums of a `QLinear` operator. The scales of its two operands lie along `axes` of the sums.
fn requantize(sums: &Tensor, inputs: &Inputs, axes: [i64; 2]) -> Result<Tensor> {
    let scale =
        |position: usize, axis: i64| Granularity::along(axis).spread(&inputs.tensor(position)?.widened()?, sums);
    let factor = scale(1, axes[0])?.mul(scale(4, axes[1])?)?.div(scale(6, axes[1])?)?;
    let zero_point = inputs.tensor(7)?;
    let steps = sums.mul(factor)?;
    quantize(&steps, Some(Granularity::along(axes[1]).spread(zero_point, sums)?), zero_point.dtype)
}

fn q_linear_matmul(inputs: &Inputs) -> Result<Tensor> {
    requantize(&product(inputs, [0, 2], [3, 5], Scalar::Float)?, inputs, [-2, -1])
}

fn q_linear_conv(node: &Node) -> Result<Function> {
    let convolution = Convolution::of(node)?;
    tensor(move |inputs| {
        let mut sums = convolve(&convolution, inputs, [0, 2], [3, 5], Scalar::Float)?;
        if let Some(bias) = inputs.optional(8)? {
            sums = sums.add(along_axis(&bias.astype(sums.dtype)?, &sums, 1)?)?;
        }
        requantize(&sums, inputs, [1, 1])
    })
}

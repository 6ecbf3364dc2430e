//! Activation functions, and the softmax.

use super::prelude::*;
use crate::array::Activation;
use crate::onnx::softmax_axis::SoftmaxAxis;

pub const OPERATORS: &[Operator] = &[
    Operator("Celu", 1..=1, 1, celu),
    Operator("Dropout", 1..=3, 2, dropout),
    Operator("Elu", 1..=1, 1, |node| elu(node.float("alpha", 1.0)?, 1.0)),
    Operator("GeGLU", 2..=2, 1, ge_glu),
    Operator("Gelu", 1..=1, 1, gelu),
    Operator("HardSigmoid", 1..=1, 1, hard_sigmoid),
    Operator("HardSwish", 1..=1, 1, |_| formula(|x, _| Ok(x.mul(clamp(&x.mul(1.0 / 6.0)?.add(0.5)?, 0, 1)?)?))),
    Operator("Hardmax", 1..=1, 1, |node| along_softmax_axis(node, hardmax)),
    Operator("LeakyRelu", 1..=1, 1, leaky_relu),
    Operator("LogSoftmax", 1..=1, 1, |node| along_softmax_axis(node, |x, axis| Ok(x.softmax(axis, true)?))),
    Operator("Mish", 1..=1, 1, |_| formula(|x, _| Ok(x.mul(softplus(x)?.tanh()?)?))),
    Operator("PRelu", 2..=2, 1, |_| like_first(|x, inputs| Ok(x.less(0)?.if_else(x.mul(inputs.tensor(1)?)?, x)?))),
    Operator("Relu", 1..=1, 1, |_| like_first(|x, _| Ok(x.relu()?))),
    Operator("Selu", 1..=1, 1, |node| elu(node.float("alpha", SELU_ALPHA)?, node.float("gamma", SELU_GAMMA)?)),
    Operator("Shrink", 1..=1, 1, shrink),
    Operator("Softmax", 1..=1, 1, |node| along_softmax_axis(node, |x, axis| Ok(x.softmax(axis, false)?))),
    Operator("Softplus", 1..=1, 1, |_| formula(|x, _| softplus(x))),
    Operator("Softsign", 1..=1, 1, |_| formula(|x, _| Ok(x.div(x.abs()?.add(1)?)?))),
    Operator("SwiGLU", 2..=2, 1, swish),
    Operator("Swish", 1..=1, 1, swish),
    Operator("ThresholdedRelu", 1..=1, 1, thresholded_relu),
];

const SELU_ALPHA: f64 = 1.673_263_242_354_377_2;
const SELU_GAMMA: f64 = 1.050_700_987_355_480_5;

fn softplus(x: &Tensor) -> Result<Tensor> {
    Ok(x.combined(ElementwiseOp::LogAddExp, 0.0.into())?)
}

fn elu(alpha: f64, gamma: f64) -> Result<Function> {
    formula(move |x, _| {
        let below_zero = x.greater(0)?.if_else(0, x)?.unary(ElementwiseOp::Expm1)?.mul(alpha)?;
        Ok(x.greater(0)?.if_else(x, below_zero)?.mul(gamma)?)
    })
}

fn celu(node: &Node) -> Result<Function> {
    let alpha = node.float("alpha", 1.0)?;
    formula(move |x, _| {
        let below_zero = x.greater(0)?.if_else(0, x)?.div(alpha)?.unary(ElementwiseOp::Expm1)?.mul(alpha)?;
        Ok(x.greater(0)?.if_else(x, below_zero)?)
    })
}

fn kind_of_gelu(node: &Node) -> Result<Activation> {
    node.choice("approximate", &[("none", Activation::Gelu), ("tanh", Activation::TanhGelu)])
}

fn gelu(node: &Node) -> Result<Function> {
    let activation = kind_of_gelu(node)?;
    like_first(move |x, _| Ok(x.activated(activation)?))
}

fn ge_glu(node: &Node) -> Result<Function> {
    let activation = kind_of_gelu(node)?;
    formula(move |x, inputs| Ok(x.activated(activation)?.mul(inputs.tensor(1)?)?))
}

/// With a second input this is SwiGLU.
fn swish(node: &Node) -> Result<Function> {
    let alpha = node.float("alpha", 1.0)?;
    formula(move |x, inputs| {
        let swish = x.mul(x.mul(alpha)?.sigmoid()?)?;
        Ok(match inputs.optional(1)? {
            Some(factor) => swish.mul(factor)?,
            None => swish,
        })
    })
}

fn hard_sigmoid(node: &Node) -> Result<Function> {
    let alpha = node.float("alpha", 0.2)?;
    let beta = node.float("beta", 0.5)?;
    formula(move |x, _| clamp(&x.mul(alpha)?.add(beta)?, 0, 1))
}

fn leaky_relu(node: &Node) -> Result<Function> {
    let alpha = node.float("alpha", 0.01)?;
    formula(move |x, _| Ok(x.less(0)?.if_else(x.mul(alpha)?, x)?))
}

fn thresholded_relu(node: &Node) -> Result<Function> {
    let alpha = node.float("alpha", 1.0)?;
    like_first(move |x, _| Ok(x.greater(alpha)?.if_else(x, 0)?))
}

fn shrink(node: &Node) -> Result<Function> {
    let bias = node.float("bias", 0.0)?;
    let limit = node.float("lambd", 0.5)?;
    formula(move |x, _| {
        let unless_low = x.greater(limit)?.if_else(x.sub(bias)?, 0)?;
        Ok(x.less(-limit)?.if_else(x.add(bias)?, unless_low)?)
    })
}

fn along_softmax_axis(node: &Node, function: fn(&Tensor, i64) -> Result<Tensor>) -> Result<Function> {
    let axis = SoftmaxAxis::new(node.optional_int("axis")?, node.opset);
    like_first(move |x, _| axis.apply(x, function))
}

fn hardmax(x: &Tensor, axis: i64) -> Result<Tensor> {
    let best = x.argmax(ReduceOptions::along(&[axis]).keepdims())?;
    let positions = x.arange_like(x.shape[x.axis(axis)?]);
    Ok(along_axis(&positions, x, axis)?.equal(best)?)
}

/// Outside of training, dropout keeps everything.
fn dropout(node: &Node) -> Result<Function> {
    node.allow(&["ratio", "seed"]);
    tensors(|inputs| {
        let x = inputs.tensor(0)?;
        let is_training = inputs.optional_int(2)?.is_some_and(|flag| flag != 0);
        ensure!(!is_training || inputs.optional_float(1)? == Some(0.0), "training_mode is not supported");
        Ok(vec![x.clone(), x.create_options(Scalar::Bool).full(&x.shape, Number::Bool(true))?])
    })
}

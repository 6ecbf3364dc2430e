//! Norms.

use super::prelude::*;
use crate::array::{Affine, AxisSliding, Pool};

pub const OPERATORS: &[Operator] = &[
    Operator("BatchNormalization", 5..=5, 1, batch_norm),
    Operator("GroupNormalization", 3..=3, 1, group_norm),
    Operator("InstanceNormalization", 3..=3, 1, instance_norm),
    Operator("LRN", 1..=1, 1, local_response_norm),
    Operator("LayerNormalization", 2..=3, 3, |node| layer_norm(node, true)),
    Operator("LpNormalization", 1..=1, 1, lp_norm),
    Operator("MeanVarianceNormalization", 1..=1, 1, mean_variance_norm),
    Operator("RMSNormalization", 2..=2, 1, |node| layer_norm(node, false)),
];

fn epsilon(node: &Node) -> Result<f64> {
    node.float("epsilon", 1e-5)
}

/// Gives a function that casts its operand to the type that the node is to be computed in, or to a wider one.
fn stash(node: &Node) -> Result<impl Fn(&Tensor) -> Result<Tensor> + use<>> {
    let least = if node.dtype("stash_type")? == Some(Scalar::Double) { Scalar::Double } else { Scalar::Float };
    Ok(move |x: &Tensor| Ok(x.astype(dtype::promote(x.dtype, least))?))
}

fn affine(inputs: &Inputs, eps: f64) -> Result<Affine> {
    Ok(Affine { weight: Some(inputs.tensor(1)?.clone()), bias: Some(inputs.tensor(2)?.clone()), eps: Some(eps) })
}

fn batch_norm(node: &Node) -> Result<Function> {
    node.only_int("training_mode", 0)?;
    node.only_int("spatial", 1)?;
    // It matters only in training.
    node.allow(&["momentum"]);
    let eps = epsilon(node)?;
    like_first(move |x, inputs| Ok(x.batch_norm(inputs.tensor(3)?, inputs.tensor(4)?, &affine(inputs, eps)?)?))
}

fn instance_norm(node: &Node) -> Result<Function> {
    let eps = epsilon(node)?;
    like_first(move |x, inputs| Ok(x.group_norm(x.shape[x.axis(1)?], &affine(inputs, eps)?)?))
}

fn group_norm(node: &Node) -> Result<Function> {
    let groups = node.count("num_groups", None)?;
    let eps = epsilon(node)?;
    let stash = stash(node)?;
    let has_group_weights = node.opset < 21;
    like_first(move |x, inputs| {
        let repeats = if has_group_weights { x.shape[x.axis(1)?] / groups } else { 1 };
        let [weight, bias] =
            [1, 2].map(|position| Ok::<_, anyhow::Error>(inputs.tensor(position)?.repeat_each(repeats, None)?));
        Ok(stash(x)?.group_norm(groups, &Affine { weight: Some(weight?), bias: Some(bias?), eps: Some(eps) })?)
    })
}

fn layer_norm(node: &Node, is_centred: bool) -> Result<Function> {
    let axis = node.int("axis", -1)?;
    let eps = epsilon(node)?;
    let stash = stash(node)?;
    let has_statistics = node.output_count > 1;
    tensors(move |inputs| {
        let dtype = inputs.tensor(usize::from(!is_centred))?.dtype;
        let x = stash(inputs.tensor(0)?)?;
        let first_axis = x.axis(axis)?;
        let mut result = x.standardized(first_axis, Number::Float(eps), is_centred)?.mul(inputs.tensor(1)?)?;
        if let Some(bias) = inputs.optional(2)? {
            result = result.add(bias)?;
        }
        let mut outputs = vec![result.astype(dtype)?];
        if has_statistics {
            let axes = axes_from(first_axis, &x);
            let along = ReduceOptions::along(&axes).keepdims();
            outputs.extend([x.mean(along)?, x.var(along)?.add(eps)?.sqrt()?.reciprocal()?]);
        }
        Ok(outputs)
    })
}

fn lp_norm(node: &Node) -> Result<Function> {
    let axes = [node.int("axis", -1)?];
    let order = node.count("p", Some(2))? as f64;
    formula(move |x, _| over_unless_zero(x, &x.vector_norm(Some(&axes), true, order)?))
}

/// Divides by `norm`, and leaves the values whose norm is 0.
pub fn over_unless_zero(x: &Tensor, norm: &Tensor) -> Result<Tensor> {
    Ok(x.div(norm.equal(0)?.if_else(1, norm)?)?)
}

fn mean_variance_norm(node: &Node) -> Result<Function> {
    let axes = node.ints("axes")?.unwrap_or(vec![0, 2, 3]);
    let eps = node.float("epsilon", 1e-9)?;
    formula(move |x, _| {
        let along = ReduceOptions { axes: (!axes.is_empty()).then_some(&axes), ..ReduceOptions::ALL_AXES }.keepdims();
        Ok(x.sub(x.mean(along)?)?.div(x.std(along)?.add(eps)?)?)
    })
}

fn local_response_norm(node: &Node) -> Result<Function> {
    let size = node.count("size", None)?;
    let alpha = node.float("alpha", 1e-4)?;
    let beta = node.float("beta", 0.75)?;
    let bias = node.float("bias", 1.0)?;
    formula(move |x, _| {
        x.need_axes(2)?;
        let squares = x.square()?.reshape_to(&[x.shape[0], 1, x.shape[1], x.shape[2..].iter().product()])?;
        let over_channels = AxisSliding { padding: [(size - 1) / 2, size / 2], ..AxisSliding::PLAIN };
        let means = squares.pool(Pool::Average, &[size, 1], &[over_channels, AxisSliding::PLAIN])?;
        Ok(x.div(means.reshape_to(&x.shape)?.mul(alpha)?.add(bias)?.pow(beta)?)?)
    })
}

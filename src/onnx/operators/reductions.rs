//! Reductions, running sums, and the order of values.

use super::prelude::*;
use crate::array::UniqueParts;

pub const OPERATORS: &[Operator] = &[
    Operator("ArgMax", 1..=1, 1, |node| position_of_extreme(node, Array::argmax)),
    Operator("ArgMin", 1..=1, 1, |node| position_of_extreme(node, Array::argmin)),
    Operator("CumProd", 2..=2, 1, |node| running(node, Array::cumprod)),
    Operator("CumSum", 2..=2, 1, |node| running(node, Array::cumsum)),
    Operator("LogCumSumExp", 1..=1, 1, log_cum_sum_exp),
    Operator("ReduceL1", 1..=2, 1, |node| reduction(node, |x, along| Ok(x.abs()?.sum(along)?))),
    Operator("ReduceL2", 1..=2, 1, |node| {
        reduction(node, |x, along| Ok(x.vector_norm(along.axes, along.keepdims, 2.0)?))
    }),
    Operator("ReduceLogSum", 1..=2, 1, |node| reduction(node, |x, along| Ok(x.sum(along)?.log()?))),
    Operator("ReduceLogSumExp", 1..=2, 1, |node| reduction(node, log_sum_exp)),
    Operator("ReduceMax", 1..=2, 1, |node| reduction(node, |x, along| extreme(x, along, true))),
    Operator("ReduceMean", 1..=2, 1, |node| reduction(node, |x, along| Ok(x.mean(along)?))),
    Operator("ReduceMin", 1..=2, 1, |node| reduction(node, |x, along| extreme(x, along, false))),
    Operator("ReduceProd", 1..=2, 1, |node| reduction(node, |x, along| Ok(x.prod(along)?))),
    Operator("ReduceSum", 1..=2, 1, |node| reduction(node, |x, along| Ok(x.sum(along)?))),
    Operator("ReduceSumSquare", 1..=2, 1, |node| reduction(node, |x, along| Ok(x.square()?.sum(along)?))),
    Operator("TopK", 2..=2, 2, top_k),
    Operator("Unique", 1..=1, 4, unique),
];

type Scan = fn(&Tensor, Option<i64>, Option<Scalar>, bool) -> crate::cl::Result<Tensor>;

fn reduction(node: &Node, reduce: fn(&Tensor, ReduceOptions) -> Result<Tensor>) -> Result<Function> {
    let axes = node.ints_or_input("axes", 1)?;
    let keepdims = node.flag("keepdims", true)?;
    let empty_means_none = node.flag("noop_with_empty_axes", false)?;
    formula(move |x, inputs| {
        let axes = axes.optional(inputs)?.unwrap_or_default();
        let axes = (empty_means_none || !axes.is_empty()).then_some(&axes[..]);
        reduce(x, ReduceOptions { axes, keepdims, ..ReduceOptions::ALL_AXES })
    })
}

/// The extreme of no values is the type's limit on the other side.
fn extreme(x: &Tensor, along: ReduceOptions, is_max: bool) -> Result<Tensor> {
    if x.size() > 0 {
        return Ok(if is_max { x.max(along)? } else { x.min(along)? });
    }
    let limits = match dtype::integer_limits(x.dtype) {
        Some(limits) => limits.map(|limit| Number::Int(limit as i64)),
        None if x.dtype == Scalar::Bool => [false, true].map(Number::Bool),
        None => [f64::NEG_INFINITY, f64::INFINITY].map(Number::Float),
    };
    Ok(x.filled_like(&x.sum(along)?.shape, limits[usize::from(!is_max)])?)
}

fn log_sum_exp(x: &Tensor, along: ReduceOptions) -> Result<Tensor> {
    // Subtracting the largest value keeps the exponentials in range.
    let largest = extreme(x, along.keepdims(), true)?;
    let shift = largest.unary(ElementwiseOp::IsFinite)?.if_else(&largest, 0)?;
    let logarithms = x.sub(&shift)?.exp()?.sum(along)?.log()?;
    Ok(logarithms.add(shift.reshape_to(&logarithms.shape)?)?)
}

fn position_of_extreme(node: &Node, find: fn(&Tensor, ReduceOptions) -> crate::cl::Result<Tensor>) -> Result<Function> {
    let axes = [node.int("axis", 0)?];
    let keepdims = node.flag("keepdims", true)?;
    let takes_last = node.flag("select_last_index", false)?;
    tensor(move |inputs| {
        let x = inputs.tensor(0)?;
        let along = ReduceOptions { keepdims, ..ReduceOptions::along(&axes) };
        if !takes_last {
            return Ok(find(x, along)?);
        }
        let last = x.shape[x.axis(axes[0])?] as i64 - 1;
        Ok(find(&x.flip(Some(&axes))?, along)?.neg()?.add(last)?)
    })
}

fn running(node: &Node, scan: Scan) -> Result<Function> {
    let is_exclusive = node.flag("exclusive", false)?;
    let step = if node.flag("reverse", false)? { -1 } else { 1 };
    formula(move |x, inputs| {
        let axis = inputs.int(1)?;
        let results = scan(&x.slice(axis, None, None, step)?, Some(axis), None, is_exclusive)?;
        Ok(results.narrow(axis, 0, x.shape[x.axis(axis)?])?.slice(axis, None, None, step)?)
    })
}

/// Each round doubles the number of values that a result covers.
fn log_cum_sum_exp(node: &Node) -> Result<Function> {
    let axis = node.int("axis", 0)?;
    formula(move |x, _| {
        let length = x.shape[x.axis(axis)?];
        let mut sums = x.clone();
        let mut covered = 1;
        while covered < length {
            let earlier = sums.narrow(axis, 0, length - covered)?;
            let longer = sums.narrow(axis, covered, length)?.combined(ElementwiseOp::LogAddExp, earlier.into())?;
            sums = Array::concat(&[sums.narrow(axis, 0, covered)?, longer], axis)?;
            sums.evaluate()?;
            covered *= 2;
        }
        Ok(sums)
    })
}

fn top_k(node: &Node) -> Result<Function> {
    let axis = node.int("axis", -1)?;
    let is_largest = node.flag("largest", true)?;
    // The values are sorted even where they need not be.
    node.allow(&["sorted"]);
    tensors(move |inputs| {
        let x = inputs.tensor(0)?;
        let k = lengths(&[inputs.int(1)?])?[0];
        Ok(if is_largest { x.topk(k, axis)? } else { x.bottomk(k, axis)? }.into())
    })
}

fn unique(node: &Node) -> Result<Function> {
    let is_sorted = node.flag("sorted", true)?;
    tensors(move |inputs| {
        let wanted = UniqueParts { indices: true, inverse: true, counts: true };
        let mut parts = inputs.tensor(0)?.flatten()?.unique(wanted, true)?;
        if !is_sorted {
            let order = parts[1].argsort(0, false)?;
            parts[2] = order.argsort(0, false)?.take(&parts[2], None)?;
            for part in [0, 1, 3] {
                parts[part] = parts[part].take(&order, None)?;
            }
        }
        Ok(parts)
    })
}

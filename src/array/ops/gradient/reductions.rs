//! The gradients of reductions, scans and matmuls.

use super::rule::{Rule, listed};
use crate::array::exec::tape::no_gradient;
use crate::array::ir::ElementwiseOp::{self, Add, Length, MeanInRange, Multiply};
use crate::array::ir::{Array, Axes, Function, ReduceOp, Summand};
use crate::cl::Result;
use std::rc::Rc;

/// The further operands of a reduction are positions, or the same values at another scale.
pub fn of_reduction(rule: &Rule, op: ReduceOp, axes: Axes) -> Result<Rc<Array>> {
    let x = rule.operand(0);
    let g = rule.cotangent.with_reduced_axes(axes, x)?.widened()?;
    let y = || rule.result().with_reduced_axes(axes, x);
    let count = (x.size() / g.size()) as f64;
    match op {
        ReduceOp::Sum => Ok(g),
        ReduceOp::Sums { finish: MeanInRange, .. } => g.div(count),
        // The operand holds the squares.
        ReduceOp::Sums { finish: Length, .. } => g.mul(0.5)?.over_lengths(&y()?),
        ReduceOp::Sums { finish: ElementwiseOp::InverseRootMeanSquare, .. } => g.mul(y()?.pow(3)?)?.mul(-0.5 / count),
        ReduceOp::Min | ReduceOp::Max => {
            let is_extreme = is_same(x, &y()?)?;
            is_extreme.if_else(g.div(is_extreme.astype(g.dtype)?.sum_keeping(&listed(axes, x))?)?, 0)
        }
        ReduceOp::Product => g.mul(products_of_others(x, &listed(axes, x))?),
        _ => Err(no_gradient("this statistic of complex values")),
    }
}

/// Whether values are equal to an extreme. Where that is NaN, the NaNs are.
pub fn is_same(x: &Rc<Array>, extreme: &Rc<Array>) -> Result<Rc<Array>> {
    x.equal(extreme)?.combined(ElementwiseOp::LogicalOr, x.not_equal(x)?.into())
}

/// For each element, the product of the others of its result. Dividing the whole product by it would fail at 0.
fn products_of_others(x: &Rc<Array>, axes: &[i64]) -> Result<Rc<Array>> {
    let last_axes: Vec<i64> = (-(axes.len() as i64)..0).collect();
    let moved = x.move_axes(axes, &last_axes)?;
    let length = moved.shape[x.shape.len() - axes.len()..].iter().product();
    let rows = moved.reshaped(&[x.size() / length, length])?;
    let before = products_before(&rows, 1)?;
    let after = products_before(&rows.flip(Some(&[1]))?, 1)?.flip(Some(&[1]))?;
    before.mul(after)?.reshaped(&moved.shape)?.move_axes(&last_axes, axes)
}

fn products_before(x: &Rc<Array>, axis: usize) -> Result<Rc<Array>> {
    x.cumprod(Some(axis as i64), None, true)?.sliced(axis, 0..x.shape[axis])
}

pub fn of_scan(rule: &Rule, axis: usize, combine: &Function) -> Result<Rc<Array>> {
    let (x, g) = (rule.operand(0), rule.cotangent);
    let along = [axis as i64];
    match combine {
        Function::Table(Add) => g.flip(Some(&along))?.cumsum(Some(along[0]), None, false)?.flip(Some(&along)),
        Function::Table(Multiply) => products_before(x, axis)?.mul(weighted_sums_after(g, x, axis)?),
        _ => Err(no_gradient("scanWith()")),
    }
}

/// Solves `s[i] = g[i] + x[i + 1] × s[i + 1]`. Each round doubles the number of terms that a sum has.
fn weighted_sums_after(g: &Rc<Array>, x: &Rc<Array>, axis: usize) -> Result<Rc<Array>> {
    let length = g.shape[axis];
    let shifted = |array: &Rc<Array>, by: usize| array.sliced(axis, by..length)?.pad_with_zeros(axis, [0, by]);
    let mut sums = g.clone();
    let mut factors = shifted(x, 1)?;
    let mut terms = 1;
    while terms < length {
        sums = sums.add(factors.mul(shifted(&sums, terms)?)?)?;
        factors = factors.mul(shifted(&factors, terms)?)?;
        sums.evaluate()?;
        factors.evaluate()?;
        terms *= 2;
    }
    Ok(sums)
}

/// The cotangent of one operand of a matmul that sums over its last `axes`.
pub fn of_matmul(rule: &Rule, position: usize, axes: usize, summand: Summand) -> Result<Rc<Array>> {
    let g = rule.cotangent.with_trailing_axes(axes)?;
    let rank = g.shape.len();
    let with_all_axes = |x: &Rc<Array>| x.reshaped(&[&vec![1; rank - x.shape.len()], &x.shape[..]].concat());
    let x = with_all_axes(rule.operand(position))?;
    let other = with_all_axes(rule.operand(1 - position))?;
    match summand {
        Summand::SquaredDifference => return x.sub(other)?.mul(g.mul(2)?),
        Summand::AbsoluteDifference => return x.sub(other)?.unary(ElementwiseOp::Sign)?.mul(g),
        Summand::Product | Summand::FastProduct => {}
    }
    // This is a matmul again, over the axes that the operand was broadcast along.
    let (summed, mut order): (Vec<usize>, Vec<usize>) =
        (0..rank).partition(|axis| x.shape[*axis] == 1 && g.shape[*axis] > 1);
    order.extend(&summed);
    // The cotangent of a short float is computed in that type, as the product was.
    let g = g.astype(x.dtype)?.permuted(&order)?;
    let sums = g.dot(&other.permuted(&order)?, summed.len(), x.dtype, summand == Summand::FastProduct)?;
    sums.reshaped(&rule.operand(position).shape)
}

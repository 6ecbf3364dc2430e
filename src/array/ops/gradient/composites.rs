//! The gradients of the functions that a tape sees as one step.

use super::images::{of_conv, of_pool};
use super::rule::{Cotangents, Rule, listed, only};
use crate::array::ir::{Array, Axes, Composite};
use crate::array::ops::ReduceOptions;
use crate::cl::Result;
use crate::types::Number;
use std::rc::Rc;

/// `x` is the first operand, `y` the result, and `g` its cotangent.
pub fn of_composite(rule: &Rule, composite: &Composite) -> Result<Cotangents> {
    let (x, y, g) = (rule.operand(0), rule.result(), rule.cotangent);
    match *composite {
        Composite::Relu => only(y.at_most(0)?.if_else(0, g)),
        Composite::Clip => rule.each(|position| of_clip(rule, position)),
        Composite::Power { exponent: 0.0 } => Ok(Vec::new()),
        Composite::Power { exponent } => only(g.mul(x.pow(exponent - 1.0)?)?.mul(exponent)),
        Composite::Softmax { axis, is_logarithm: false } => only(g.sub(g.mul(y)?.sum_keeping(&[axis])?)?.mul(y)),
        Composite::Softmax { axis, is_logarithm: true } => only(g.sub(y.exp()?.mul(g.sum_keeping(&[axis])?)?)),
        Composite::Standardize { first_axis, eps, is_centred } => {
            only(of_standardize(rule, first_axis, eps, is_centred))
        }
        Composite::Variance { axes, degrees, is_root } => only(of_variance(rule, axes, degrees, is_root)),
        Composite::Length { axes } => {
            only(x.over_lengths(&y.with_reduced_axes(axes, x)?)?.mul(g.with_reduced_axes(axes, x)?))
        }
        Composite::Normalize { axis } => {
            let across = g.sub(y.mul(g.mul(y)?.sum_keeping(&[axis])?)?)?;
            only(across.over_lengths(&x.vector_norm(Some(&[axis]), true, 2.0)?))
        }
        Composite::EuclideanDistances => rule.each(|position| of_distances(rule, position)),
        Composite::Conv { ref windows, groups } => of_conv(rule, windows, groups),
        Composite::Pool { pool, ref windows } => only(of_pool(rule, pool, windows)),
        Composite::Determinant => only(x.inverse()?.matrix_transpose()?.mul(g.mul(y)?.with_trailing_axes(2)?)),
        Composite::LogDeterminant => only(x.inverse()?.matrix_transpose()?.mul(g.with_trailing_axes(2)?)),
    }
}

/// A value that equals a bound still counts as within the range.
fn of_clip(rule: &Rule, position: usize) -> Result<Rc<Array>> {
    let (x, least, most) = (rule.operand(0), rule.operand(1), rule.operand(2));
    let is_taken = match position {
        0 => x.at_least(least)?.and(x.at_most(most)?)?,
        1 => x.less(least)?.and(least.at_most(most)?)?,
        _ => x.maximum(least)?.greater(most)?,
    };
    is_taken.if_else(rule.cotangent, 0)
}

fn of_standardize(rule: &Rule, first_axis: usize, eps: Number, is_centred: bool) -> Result<Rc<Array>> {
    let (x, y, g) = (rule.operand(0), rule.result(), rule.cotangent);
    let axes = listed(Axes::from(first_axis), x);
    let along = ReduceOptions::along(&axes).keepdims();
    let centred = |values: &Rc<Array>| if is_centred { values.sub(values.mean(along)?) } else { Ok(values.clone()) };
    let across = centred(g)?.sub(y.mul(g.mul(y)?.mean(along)?)?)?;
    across.mul(centred(x)?.inverse_root_mean_square(along, eps)?)
}

fn of_variance(rule: &Rule, axes: Axes, degrees: f64, is_root: bool) -> Result<Rc<Array>> {
    let x = &rule.operand(0).widened()?;
    let g = rule.cotangent.with_reduced_axes(axes, x)?.widened()?.div(degrees)?;
    let deviations = x.sub(x.mean(ReduceOptions::along(&listed(axes, x)).keepdims())?)?;
    match is_root {
        true => deviations.over_lengths(&rule.result().with_reduced_axes(axes, x)?)?.mul(g),
        false => deviations.mul(g.mul(2)?),
    }
}

fn of_distances(rule: &Rule, position: usize) -> Result<Rc<Array>> {
    let differences = rule.operand(0).expand_dims(&[-2])?.sub(rule.operand(1).expand_dims(&[-3])?)?;
    let pulls = differences.mul(rule.cotangent.over_lengths(rule.result())?.expand_dims(&[-1])?)?;
    match position {
        0 => pulls.sum(ReduceOptions::along(&[-2])),
        _ => pulls.sum(ReduceOptions::along(&[-3]))?.neg(),
    }
}

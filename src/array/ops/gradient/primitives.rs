//! The gradients of the primitives.

use super::attention::of_attention;
use super::moves::of_gather;
use super::reductions::{is_same, of_scan};
use super::rule::{Cotangents, Rule, only};
use crate::array::exec::tape::no_gradient;
use crate::array::ir::{Array, Primitive, ReduceOp};
use crate::cl::Result;
use std::rc::Rc;

pub fn of_primitive(rule: &Rule, primitive: &Primitive) -> Result<Cotangents> {
    let (x, g) = (rule.operand(0), rule.cotangent);
    match primitive {
        Primitive::Scan { combine } if rule.entry.results.len() == 1 => only(of_scan(rule, 1, combine)),
        Primitive::ReduceByGroup { op } => only(of_groups(rule, *op)),
        Primitive::Permute => only(g.gathered(0, rule.operand(1))),
        Primitive::Sort { is_descending } => {
            only(g.gathered_along(1, &x.argsort(1, *is_descending)?.argsort(1, false)?))
        }
        Primitive::TopK => only(of_gather(g, &rule.entry.results[1], 1, true, &x.shape)),
        Primitive::Attention { is_causal, scale } => of_attention(rule, *is_causal, *scale),
        // Those of complex values have one more result, for the imaginary parts.
        Primitive::Solve if rule.entry.results.len() == 2 => of_solve(rule),
        Primitive::Cholesky if rule.entry.results.len() == 2 => only(of_cholesky(rule.result(), g)),
        Primitive::ReduceInOrder { .. } => Err(no_gradient("reduceWith()")),
        Primitive::Svd { .. } => Err(no_gradient("svd(), on which pinv() and lstsq() are built too,")),
        Primitive::Fft { .. } | Primitive::Qr { .. } => Err(no_gradient(&format!("{}()", primitive.name()))),
        Primitive::Eigen { is_hermitian } => Err(no_gradient(if *is_hermitian { "eigh()" } else { "eig()" })),
        _ => Err(no_gradient(&format!("{}() of complex values", primitive.name()))),
    }
}

fn of_groups(rule: &Rule, op: ReduceOp) -> Result<Rc<Array>> {
    let (x, labels, g) = (rule.operand(0), rule.operand(1), rule.cotangent);
    if op == ReduceOp::Sum {
        return g.astype(x.dtype)?.gathered(0, labels);
    }
    let is_extreme = is_same(x, &rule.result().gathered(0, labels)?)?;
    let ties = is_extreme.fold_groups(labels, g.shape[0], ReduceOp::Sum)?.astype(g.dtype)?;
    is_extreme.if_else(g.div(ties.maximum(1)?)?.gathered(0, labels)?, 0)
}

/// For `a @ x = b`.
fn of_solve(rule: &Rule) -> Result<Cotangents> {
    let of_b = rule.operand(0).matrix_transpose()?.solve(rule.cotangent)?;
    rule.each(|position| match position {
        0 => of_b.matmul_plain(&rule.result().matrix_transpose()?)?.neg(),
        _ => Ok(of_b.clone()),
    })
}

/// The matrix counts as symmetric, so its cotangent is symmetric too.
fn of_cholesky(factor: &Rc<Array>, g: &Rc<Array>) -> Result<Rc<Array>> {
    let transposed = factor.matrix_transpose()?;
    let lower = transposed.matmul_plain(&g.triangle(0, false)?)?.triangle(0, false)?;
    let symmetric = lower.add(lower.triangle(-1, false)?.matrix_transpose()?)?.mul(0.5)?;
    transposed.solve(&transposed.solve(&symmetric)?.matrix_transpose()?)
}

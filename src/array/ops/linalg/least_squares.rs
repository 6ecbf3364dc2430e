//! The solutions of linear systems that have the least squared error.

use super::solve::System;
use super::svd::epsilon;
use crate::array::ir::ElementwiseOp::{Absolute, Greater, Less, Multiply};
use crate::array::ir::{Array, Vectors};
use crate::array::ops::Operand;
use crate::cl::Result;
use crate::types::Number::{Float, Int};
use std::rc::Rc;

const MATRIX_AXES: Option<&[i64]> = Some(&[-2, -1]);

impl Array {
    /// The shortest of the solutions with the least squared error.
    pub fn least_squares(self: &Rc<Self>, rhs: &Rc<Self>, tolerance: Option<&Operand>) -> Result<Rc<Self>> {
        let mut system = System::new(self, rhs)?;
        let [rows, columns] = system.a.matrix_size()?;
        let dtype = system.a.statistic_type();
        let tolerance = self.rank_tolerance(tolerance)?;
        let mut has_full_rank = false;
        if rows >= columns && system.a.size() > 0 {
            system = triangular_system(system)?;
            // The singular values of a large matrix take far longer than all else.
            let is_large = columns > 256 || system.a.size() > 1 << 16;
            has_full_rank = is_large && has_clearly_full_rank(&system.a, &tolerance)?;
        }
        let mut solutions = if has_full_rank {
            system.a.solve(&system.b)?
        } else {
            let [scaled_v, u_adjoint] = system.a.pseudo_inverse_factors(&tolerance)?;
            let projected = u_adjoint.matmul_plain(&system.b.astype(u_adjoint.dtype)?)?;
            scaled_v.matmul_plain(&projected)?
        };
        if rhs.shape.len() == 1 {
            solutions = solutions.squeeze(Some(&[-1]))?;
        }
        solutions.astype(dtype)
    }
}

/// Reduces a tall system to `R @ x = Qᴴ @ b`. The R of both sides together holds both, so Q is never formed.
fn triangular_system(System { a, b }: System) -> Result<System> {
    let [_, columns] = a.matrix_size()?;
    let both = Array::concat(&[a, b], -1)?;
    let r = both.stacked()?.stacked_qr(Vectors::None)?[0].sliced(1, 0..columns)?;
    let a = r.sliced(2, 0..columns)?.unstacked(both.batch())?;
    let b = r.sliced(2, columns..r.shape[2])?.unstacked(both.batch())?;
    Ok(System { a, b })
}

/// Whether all singular values of the triangles would count, as far as that can be told without them.
fn has_clearly_full_rank(triangles: &Rc<Array>, tolerance: &Operand) -> Result<bool> {
    // A small element on the diagonal shows a low rank, and would make the inverse fail. Large ones prove nothing.
    if !is_diagonal_large(triangles)?.is_all_true()? {
        return Ok(false);
    }
    let condition = condition_bound(triangles)?;
    let tolerance = tolerance.typed(&triangles.session, condition.dtype)?;
    let is_well_conditioned = condition.times(&tolerance)?.scalar_op(Less, Int(1))?;
    is_well_conditioned.is_all_true()
}

fn is_diagonal_large(triangles: &Rc<Array>) -> Result<Rc<Array>> {
    let largest = triangles.vector_norm(MATRIX_AXES, false, f64::INFINITY)?.expand_dims(&[-1])?;
    let threshold = largest.scalar_op(Multiply, Float(epsilon(triangles.dtype).sqrt()))?;
    triangles.diagonal(0)?.unary(Absolute)?.binary_op(Greater, &threshold)
}

/// An upper bound of the condition number. The Frobenius norms of a matrix and its inverse bound its largest and its
/// smallest singular value.
fn condition_bound(matrices: &Rc<Array>) -> Result<Rc<Array>> {
    let norm = matrices.vector_norm(MATRIX_AXES, false, 2.0)?;
    let inverse_norm = matrices.inverse()?.vector_norm(MATRIX_AXES, false, 2.0)?;
    norm.times(&inverse_norm)
}

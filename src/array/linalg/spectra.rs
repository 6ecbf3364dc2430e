//! Singular values and eigenvalues, and what follows from them.

use super::host;
use crate::array::ir::Array;
use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::dtype::{self, FloatLimits};
use crate::array::ops::{CreateOptions, Operand, ReduceOptions};
use crate::cl::{Error, Result};
use crate::types::Number::{Float, Int};
use crate::types::Scalar;
use host_linalg::Vectors;
use std::rc::Rc;

fn epsilon(dtype: Scalar) -> f64 {
    FloatLimits::of(dtype).map_or(0.0, |limits| limits.epsilon)
}

impl Array {
    /// For stacked matrices.
    pub(super) fn check_room_for(&self, vectors: Vectors) -> Result<()> {
        let (rows, creation) =
            (self.shape[1], CreateOptions { session: self.session.clone(), dtype: Some(self.working_type()) });
        let is_huge = rows.saturating_mul(rows).saturating_mul(64) > crate::os::memory_room();
        if vectors == Vectors::All && (is_huge || creation.check_fits(&[self.shape[0], rows, rows]).is_err()) {
            let advice = "pass fullMatrices: false to svd(), or the mode \"reduced\" to qr()";
            return Err(Error::value(
                "",
                format!("a full factor of {rows} by {rows} does not fit in memory; {advice}"),
            ));
        }
        Ok(())
    }

    /// U if it is wanted, the singular values, and then the adjoint of V.
    pub fn svd(self: &Rc<Self>, vectors: Vectors) -> Result<Vec<Rc<Self>>> {
        let narrow = |factor: Rc<Self>| {
            let result = if dtype::is_complex(factor.dtype) {
                self.statistic_type()
            } else {
                dtype::part_of(self.statistic_type())
            };
            factor.astype(result)?.unstacked(self.batch())
        };
        self.stacked()?.factor_svd(vectors)?.into_iter().map(narrow).collect()
    }

    /// For stacked matrices, in the working type.
    fn factor_svd(self: &Rc<Self>, vectors: Vectors) -> Result<Vec<Rc<Self>>> {
        let (rows, columns) = (self.shape[1], self.shape[2]);
        if rows < columns {
            let factors = self.adjoint()?.factor_svd(vectors)?.into_iter().rev();
            return factors.map(|factor| if factor.shape.len() == 3 { factor.adjoint() } else { Ok(factor) }).collect();
        }
        self.check_room_for(vectors)?;
        if rows < 2 * columns || rows * columns < 1 << 16 || vectors == Vectors::All || self.is_factored_on_host() {
            return host::svd(self, vectors);
        }
        let (q, r) = self.factor_qr(vectors)?;
        let mut factors = host::svd(&r, vectors)?;
        if let Some(q) = q {
            factors[0] = q.by(&factors[0].astype(q.dtype)?)?;
        }
        Ok(factors)
    }

    /// The share of the largest singular value at or below which another counts as 0. Every function takes this one.
    fn rank_tolerance(&self, given: Option<&Operand>) -> Result<Operand> {
        let [rows, columns] = self.matrix_size()?;
        // NumPy's length alone would leave little of a tall matrix of floats.
        let (longest, own) = (rows.max(columns) as f64, epsilon(dtype::computed_as(self.statistic_type())));
        Ok(given.cloned().unwrap_or(Operand::Number(Float((longest * own).min(own.sqrt())))))
    }

    /// Which of these singular values count.
    fn significant(self: &Rc<Self>, tolerance: &Operand) -> Result<Rc<Self>> {
        let tolerance = tolerance.typed(&self.session, self.dtype)?.expand_dims(&[-1])?;
        let last = self.shape.len() - 1;
        self.binary_op(Greater, &self.sliced(last, 0..self.shape[last].min(1))?.times(&tolerance)?)
    }

    pub fn rank(self: &Rc<Self>, tolerance: Option<&Operand>) -> Result<Rc<Self>> {
        let values = self.stacked()?.factor_svd(Vectors::None)?[0].unstacked(self.batch())?;
        values.significant(&self.rank_tolerance(tolerance)?)?.sum(ReduceOptions::along(&[-1]))
    }

    /// V over the singular values, and the adjoint of U.
    fn inverse_factors(self: &Rc<Self>, tolerance: &Operand) -> Result<[Rc<Self>; 2]> {
        let factors = self.stacked()?.factor_svd(Vectors::Reduced)?;
        let [u, values, v] = [0, 1, 2].map(|number| factors[number].unstacked(self.batch()));
        let (values, v) = (values?, v?.adjoint()?);
        let inverses = values.significant(tolerance)?.select(&values.unary_op(Reciprocal)?, &values.scalar(Int(0))?)?;
        Ok([v.by_parts(|part| part.times(&inverses.expand_dims(&[-2])?))?, u?.adjoint()?])
    }

    pub fn pseudo_inverse(self: &Rc<Self>, tolerance: Option<&Operand>) -> Result<Rc<Self>> {
        let [v, u] = self.inverse_factors(&self.rank_tolerance(tolerance)?)?;
        v.by(&u)?.astype(self.statistic_type())
    }

    /// The shortest of the solutions with the least squared error.
    pub fn least_squares(self: &Rc<Self>, sides: &Rc<Self>, tolerance: Option<&Operand>) -> Result<Rc<Self>> {
        let (mut a, mut b) = self.beside_sides(sides)?;
        let ([rows, columns], result) = (a.matrix_size()?, a.statistic_type());
        let tolerance = self.rank_tolerance(tolerance)?;
        let mut is_plain = false;
        if rows >= columns && a.size() > 0 {
            // R of both together holds Q'b, so Q is never formed.
            let both = Self::concat(&[a.clone(), b], -1)?;
            let r = both.stacked()?.factor_qr(Vectors::None)?.1.sliced(1, 0..columns)?;
            (a, b) = (
                r.sliced(2, 0..columns)?.unstacked(both.batch())?,
                r.sliced(2, columns..r.shape[2])?.unstacked(both.batch())?,
            );
            // The singular values of a large matrix take far longer than all else.
            is_plain = (columns > 256 || a.size() > 1 << 16) && a.has_clearly_full_rank(&tolerance)?;
        }
        let solutions = if is_plain {
            a.solve(&b)?
        } else {
            let [v, u] = a.inverse_factors(&tolerance)?;
            v.by(&u.by(&b.astype(u.dtype)?)?)?
        };
        if sides.shape.len() == 1 { solutions.squeeze(Some(&[-1]))? } else { solutions }.astype(result)
    }

    /// For triangles: whether their singular values would all count, as far as that can be told without them.
    fn has_clearly_full_rank(self: &Rc<Self>, tolerance: &Operand) -> Result<bool> {
        // A small element on the diagonal shows a low rank, and would make the inverse fail. Large ones prove nothing.
        let sizes = self.diagonal(0)?.unary(Absolute)?;
        let largest = self.vector_norm(Some(&[-2, -1]), false, f64::INFINITY)?.expand_dims(&[-1])?;
        if !sizes.binary_op(Greater, &largest.scalar_op(Multiply, Float(epsilon(self.dtype).sqrt()))?)?.is_all_true()? {
            return Ok(false);
        }
        // The Frobenius norms of a matrix and its inverse bound its largest and its smallest singular value.
        let norm = |matrices: &Rc<Self>| matrices.vector_norm(Some(&[-2, -1]), false, 2.0);
        let condition = norm(self)?.times(&norm(&self.inverse()?)?)?;
        condition.times(&tolerance.typed(&self.session, condition.dtype)?)?.scalar_op(Less, Int(1))?.is_all_true()
    }

    /// The values, and the vectors if they are wanted. A Hermitian matrix is read from its lower triangle.
    pub fn eigen(self: &Rc<Self>, is_hermitian: bool, has_vectors: bool) -> Result<Vec<Rc<Self>>> {
        self.square_size()?;
        let found = host::eigen(&self.stacked()?, is_hermitian, has_vectors);
        let narrow = |factor: Rc<Self>| {
            let result = if dtype::is_complex(factor.dtype) {
                dtype::complex(self.statistic_type())
            } else {
                dtype::part_of(self.statistic_type())
            };
            factor.astype(result)?.unstacked(self.batch())
        };
        found?.into_iter().map(narrow).collect()
    }
}

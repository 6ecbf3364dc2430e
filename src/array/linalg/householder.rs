//! The QR factorization, by blocks of Householder reflections. A tall matrix is first cut into a batch of short ones.

use super::host;
use crate::array::backend::opencl::{Arguments, target_of};
use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::{Array, dtype};
use crate::array::ops::{CreateOptions, Margin, ReduceOptions};
use crate::cl::Result;
use crate::types::Number::Int;
use host_linalg::Vectors;
use std::rc::Rc;

/// Q, if it is wanted, and R.
type Factors = (Option<Rc<Array>>, Rc<Array>);

const ZERO: Margin = Margin::Constant(Int(0));

impl Array {
    pub fn qr(self: &Rc<Self>, vectors: Vectors) -> Result<Vec<Rc<Self>>> {
        let (q, r) = self.stacked()?.factor_qr(vectors)?;
        q.into_iter().chain([r]).map(|factor| factor.astype(self.statistic_type())?.unstacked(self.batch())).collect()
    }

    /// For stacked matrices. The factors have the working type.
    pub(super) fn factor_qr(self: &Rc<Self>, vectors: Vectors) -> Result<Factors> {
        let (working, [count, rows, columns]) = (self.working_type(), [self.shape[0], self.shape[1], self.shape[2]]);
        let (creation, kept) =
            (CreateOptions { session: self.session.clone(), dtype: Some(working) }, vectors.count(rows, columns));
        self.check_room_for(vectors)?;
        if self.size() == 0 {
            let q = creation.eye(rows, kept, 0)?.broadcast_to(&[count, rows, kept])?;
            return Ok(((vectors != Vectors::None).then_some(q), creation.full(&[count, kept, columns], Int(0))?));
        } else if self.is_factored_on_host() {
            return host::qr(self, vectors);
        }
        self.evaluate()?;
        let reflect = |matrices: Rc<Self>| Self::with_retry(&self.session, || matrices.reflect_tall(vectors));
        if dtype::computed_as(self.statistic_type()) != working {
            return reflect(self.astype(working)?);
        }
        // The squares of the values must stay in range.
        let largest = self.astype(working)?.unary_op(Absolute)?.max(ReduceOptions::along(&[1]).keepdims())?;
        let scales = largest.scalar_op(Greater, Int(0))?.select(&largest, &largest.scalar(Int(1))?)?;
        scales.evaluate()?;
        let (q, r) = reflect(self.astype(working)?.over(&scales)?)?;
        Ok((q, r.times(&scales)?))
    }

    fn reflect_tall(self: &Rc<Self>, vectors: Vectors) -> Result<Factors> {
        let [count, rows, columns] = [self.shape[0], self.shape[1], self.shape[2]];
        let pieces = rows.div_ceil(1024.max(8 * columns));
        if pieces < 4 || vectors == Vectors::All {
            return self.reflect(vectors);
        }
        let height = rows.div_ceil(pieces).next_multiple_of(16);
        let pieces = rows.div_ceil(height);
        let padded = self.pad(&[[0; 2], [0, pieces * height - rows], [0; 2]], ZERO)?;
        let (own, triangles) = padded.reshaped(&[count * pieces, height, columns])?.reflect(vectors)?;
        let (mixing, r) = triangles.reshaped(&[count, pieces * columns, columns])?.reflect_tall(vectors)?;
        let Some((own, mixing)) = own.zip(mixing) else { return Ok((None, r)) };
        mixing.dense()?;
        let q = own.by(&mixing.reshaped(&[count * pieces, columns, columns])?)?;
        q.dense()?;
        Ok((Some(q.reshaped(&[count, pieces * height, columns])?.sliced(1, 0..rows)?), r))
    }

    /// All of this works on the transposes, so that a column is one run of memory.
    fn reflect(self: &Rc<Self>, vectors: Vectors) -> Result<Factors> {
        let (session, [count, rows, columns]) = (&self.session, [self.shape[0], self.shape[1], self.shape[2]]);
        let (panel, least, kept) = (target_of(session).pick(16, 32), rows.min(columns), vectors.count(rows, columns));
        let own =
            |array: &Self| array.copy().map(|storage| Self::of_storage(session, self.dtype, &array.shape, storage));
        let (r, mut left, mut reflections) =
            (own(&*self.filled_like(&[count, columns, kept], Int(0))?)?, own(&*self.swapped(1, 2)?)?, Vec::new());
        for first in (0..least).step_by(panel) {
            let (size, [width, height]) = (panel.min(least - first), [columns - first, rows - first]);
            let square = || Self::allocate(session, self.dtype, &[count, size, size]);
            let ((triangle, diagonal), (coupling, mixed), values) = (square()?, square()?, left.dense()?);
            let mut arguments = Arguments::counting(left.size());
            arguments.memory(&values).memory(&diagonal).memory(&mixed).indexes([height, width, size]);
            left.factor_by(
                "reflect_panel",
                include_str!("householder.cl"),
                &arguments,
                &[("PANEL", &panel.to_string())],
                count,
            )?;
            let end = first + size;
            triangle.store(&r.block(first..end, first..end)?.view()?)?;
            let (mut v, rest) = (left.sliced(1, 0..size)?, left.sliced(1, size..width)?);
            if size < width {
                let pulls = own(&*own(&*rest.by(&v.swapped(1, 2)?)?)?.by(&coupling)?)?;
                let reflected =
                    |rows: std::ops::Range<usize>| rest.sliced(2, rows.clone())?.minus(&pulls.by(&v.sliced(2, rows)?)?);
                reflected(0..size)?.store(&r.block(end..columns, first..end)?.view()?)?;
                left = own(&*reflected(size..height)?)?;
                v = if vectors == Vectors::None { v } else { own(&v)? };
            }
            reflections.extend((vectors != Vectors::None).then_some((v, coupling)));
        }
        let creation = CreateOptions { session: session.clone(), dtype: Some(self.dtype) };
        let eye = |rows, columns| creation.eye(rows, columns, 0)?.broadcast_to(&[count, rows, columns]);
        let mut q = eye(kept - least, rows - least)?;
        while let Some((v, coupling)) = reflections.pop() {
            let (size, height) = (v.shape[1], v.shape[2]);
            let heads = v.sliced(2, 0..size)?.swapped(1, 2)?;
            let products =
                own(&*Self::concat(&[heads, own(&*q.by(&v.sliced(2, size..height)?.swapped(1, 2)?)?)?], 1)?)?;
            let before = Self::concat(&[eye(size, height)?, q.pad(&[[0; 2], [0; 2], [size, 0]], ZERO)?], 1)?;
            q = own(&*own(&before)?.minus(&own(&*products.by(&coupling.swapped(1, 2)?)?)?.by(&v)?)?)?;
        }
        Ok(((vectors != Vectors::None).then_some(q.swapped(1, 2)?), r.swapped(1, 2)?))
    }
}

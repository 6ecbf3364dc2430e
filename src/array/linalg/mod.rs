//! Linear algebra on the last two axes. Real matrices are factored on the device, in panels between matrix products.
//! Iterations, and complex matrices, are left to faer on the host.

mod basics;
mod cholesky;
mod elimination;
mod host;
mod householder;
mod singular;
mod spectra;

pub use basics::MatrixNorm;
pub use host_linalg::Vectors;

use crate::array::backend::opencl::{Arguments, flag, target_of};
use crate::array::ir::shape::{Shape, describe};
use crate::array::ir::{Array, dtype};
use crate::cl::{Error, Result};
use crate::types::Scalar;
use std::ops::Range;
use std::rc::Rc;

impl Array {
    fn square_size(&self) -> Result<usize> {
        match self.matrix_size()? {
            [rows, columns] if rows == columns => Ok(rows),
            _ => {
                Err(Error::value("", format!("the matrix must be square, but its shape is {}", describe(&self.shape))))
            }
        }
    }

    /// With exactly one axis before the matrices.
    fn stacked(self: &Rc<Self>) -> Result<Rc<Self>> {
        let [rows, columns] = self.matrix_size()?;
        self.reshaped(&[self.batch().iter().product(), rows, columns])
    }

    /// Gives a result's first axis the shape of a batch again.
    fn unstacked(self: &Rc<Self>, batch: &[usize]) -> Result<Rc<Self>> {
        self.reshaped(&batch.iter().chain(&self.shape[1..]).copied().collect::<Shape>())
    }

    /// Of stacked matrices.
    fn block(self: &Rc<Self>, rows: Range<usize>, columns: Range<usize>) -> Result<Rc<Self>> {
        self.sliced(1, rows)?.sliced(2, columns)
    }

    fn by(self: &Rc<Self>, other: &Rc<Self>) -> Result<Rc<Self>> {
        self.matmul(other, None, false)
    }

    fn adjoint(self: &Rc<Self>) -> Result<Rc<Self>> {
        self.conj()?.matrix_transpose()
    }

    /// As NumPy does, floats are factored as doubles, except where a GPU would take long over that.
    fn working_type(&self) -> Scalar {
        const MOST_WIDENED: usize = 1024;
        let is_small = self.shape.iter().rev().take(2).any(|length| *length <= MOST_WIDENED);
        let own = dtype::computed_as(self.statistic_type());
        if is_small || !target_of(&self.session).is_gpu { dtype::promote(own, self.widest_float()) } else { own }
    }

    fn is_factored_on_host(&self) -> bool {
        dtype::is_complex(self.dtype) || !target_of(&self.session).has_long_loops
    }

    /// Runs a kernel of `file` on `groups` work-groups, in this array's type.
    fn factor_by(
        &self,
        name: &str,
        file: &'static str,
        arguments: &Arguments,
        more: &[(&str, &str)],
        groups: usize,
    ) -> Result<()> {
        let target = target_of(&self.session);
        let defines =
            [&[("TYPE", self.dtype.name()), ("VECTORS", flag(target.has_vectors && !target.is_gpu))], more].concat();
        arguments.run(self, name, &[include_str!("columns.cl"), file], &defines, groups * target.pick(target.group, 1))
    }
}

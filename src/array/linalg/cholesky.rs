//! Cholesky's factorization, looking left: a product brings each panel up to date, and a kernel factors it.

use super::host;
use super::singular::{INDEFINITE, check_each};
use crate::array::backend::opencl::{Arguments, target_of};
use crate::array::ir::{Array, ElementwiseOp::*};
use crate::array::ops::ReduceOptions;
use crate::cl::Result;
use crate::types::Number::Int;
use std::rc::Rc;

impl Array {
    /// Only the triangle of the result's side is read.
    pub fn cholesky(self: &Rc<Self>, is_upper: bool) -> Result<Rc<Self>> {
        self.square_size()?;
        if is_upper {
            return self.adjoint()?.cholesky(false)?.adjoint();
        } else if self.size() == 0 {
            return self.astype(self.statistic_type());
        } else if self.is_factored_on_host() {
            return host::cholesky(self);
        }
        let factors =
            Self::with_retry(&self.session, || self.stacked()?.astype(self.working_type())?.cholesky_in_panels())?;
        let is_definite = factors.diagonal(0)?.scalar_op(Greater, Int(0))?.all(ReduceOptions::along(&[1]))?;
        check_each(&is_definite.unary_op(LogicalNot)?, self.batch(), INDEFINITE)?;
        factors.astype(self.statistic_type())?.unstacked(self.batch())
    }

    fn cholesky_in_panels(self: &Rc<Self>) -> Result<Rc<Self>> {
        let (count, n, out) = (self.shape[0], self.shape[1], self.filled_like(&self.shape, Int(0))?.copy()?);
        let factors = Self::of_storage(&self.session, self.dtype, &self.shape, out.clone());
        // A cast is cheap to fuse into each panel, but a pending product would be computed each time.
        if self.pending_matmul_size().is_some() {
            self.evaluate()?;
        }
        let (width, rows) = target_of(&self.session).pick((64, 32), (32, 128));
        let defines = [("PANEL", &*width.to_string()), ("ROWS", &rows.to_string())];
        for first in (0..n).step_by(width) {
            let end = n.min(first + width);
            let strips = (n - end).div_ceil(rows).max(1);
            let mut panel = self.block(first..n, first..end)?;
            if first > 0 {
                panel = panel.minus(
                    &factors.block(first..n, 0..first)?.by(&factors.block(first..end, 0..first)?.swapped(1, 2)?)?,
                )?;
            }
            let (panel, mut arguments) = (panel.copy()?, Arguments::counting(self.size()));
            arguments.memory(&out).memory(&panel).indexes([n, first, end - first, strips]);
            self.factor_by("cholesky_panel", include_str!("cholesky.cl"), &arguments, &defines, count * strips)?;
        }
        Ok(factors)
    }
}

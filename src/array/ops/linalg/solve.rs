//! Systems of linear equations, and inverses.

use super::stacks::check_each;
use crate::array::ir::shape::{self, describe};
use crate::array::ir::{Array, ArrayType, Primitive};
use crate::cl::{Error, Result};
use crate::types::Scalar;
use std::rc::Rc;

const SINGULAR: &str = "is singular, or too near that for its type; lstsq() and pinv() take such a matrix";

/// The two sides of `a @ x = b`, as matrices of one type and one batch.
pub(super) struct System {
    pub a: Rc<Array>,
    pub b: Rc<Array>,
}

impl System {
    /// `rhs` is one vector, or has matrices whose columns are right-hand sides.
    pub fn new(matrices: &Rc<Array>, rhs: &Rc<Array>) -> Result<Self> {
        matrices.check_same_context(rhs)?;
        let [rows, columns] = matrices.matrix_size()?;
        let mismatch = || {
            let given = describe(&rhs.shape);
            let shape = describe(&matrices.shape);
            Error::value("", format!("right-hand sides of shape {given} do not fit matrices of shape {shape}"))
        };
        let b = if rhs.shape.len() == 1 { rhs.with_axis(1)? } else { rhs.clone() };
        let width = match b.shape[..] {
            [.., b_rows, width] if b_rows == rows => width,
            _ => return Err(mismatch()),
        };
        let batch = shape::broadcast(matrices.batch(), b.batch()).map_err(|_| mismatch())?;
        let common = matrices.common_type([&b]);
        let a = matrices.astype(common)?.broadcast_to(&[&batch[..], &[rows, columns]].concat())?;
        let b = b.astype(common)?.broadcast_to(&[&batch[..], &[rows, width]].concat())?;
        Ok(Self { a, b })
    }

    /// Solves square systems at once, since a singular matrix is an error.
    fn solve_each(&self) -> Result<Rc<Array>> {
        let dtype = self.a.statistic_type();
        if self.a.size() == 0 {
            return self.b.astype(dtype);
        }
        let a = self.a.stacked()?;
        let b = self.b.stacked()?;
        let results = [ArrayType::new(dtype, &b.shape), ArrayType::new(Scalar::Bool, &a.shape[..1])];
        let [solutions, is_singular] = Array::call(Primitive::Solve, &[&a, &b], results)?;
        check_each(&is_singular, self.a.batch(), SINGULAR)?;
        solutions.unstacked(self.a.batch())
    }
}

impl Array {
    /// `rhs` is one vector, or has matrices whose columns are right-hand sides.
    pub fn solve(self: &Rc<Self>, rhs: &Rc<Self>) -> Result<Rc<Self>> {
        self.check_same_context(rhs)?;
        let n = self.square_size()?;
        let system = System::new(self, rhs)?;
        let is_matrix_shared = self.size() == n * n && system.a.size() > n * n;
        let solutions = if is_matrix_shared {
            // One elimination serves all of the batch's right-hand sides, as the columns of one matrix.
            let rows_first = system.b.move_axes(&[-2], &[0])?;
            let columns = rows_first.reshaped(&[n, rows_first.size() / n])?;
            let solved = self.reshaped(&[n, n])?.solve(&columns)?;
            solved.reshaped(&rows_first.shape)?.move_axes(&[0], &[-2])?
        } else {
            system.solve_each()?
        };
        if rhs.shape.len() == 1 { solutions.squeeze(Some(&[-1])) } else { Ok(solutions) }
    }

    pub fn inverse(self: &Rc<Self>) -> Result<Rc<Self>> {
        let n = self.square_size()?;
        self.solve(&self.create_options(self.dtype).eye(n, n, 0)?)
    }
}

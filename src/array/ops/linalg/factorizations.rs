//! The Cholesky and QR factorizations, and eigenvalues.

use super::stacks::check_each;
use crate::array::ir::{Array, ArrayType, Primitive, Vectors, dtype};
use crate::cl::Result;
use crate::types::Number::Int;
use crate::types::Scalar;
use std::rc::Rc;

impl Array {
    /// The lower factor, or the upper one. Only the triangle on that side is read.
    pub fn cholesky(self: &Rc<Self>, is_upper: bool) -> Result<Rc<Self>> {
        self.square_size()?;
        if is_upper {
            return self.adjoint()?.cholesky(false)?.adjoint();
        }
        if self.size() == 0 {
            return self.astype(self.statistic_type());
        }
        let stack = self.stacked()?;
        let results =
            [ArrayType::new(stack.factorization_type(), &stack.shape), ArrayType::new(Scalar::Bool, &stack.shape[..1])];
        let [factors, is_indefinite] = Self::call(Primitive::Cholesky, &[&stack], results)?;
        check_each(&is_indefinite, self.batch(), "is not positive definite")?;
        factors.astype(self.statistic_type())?.unstacked(self.batch())
    }

    /// Q, if it has any vectors, and R.
    pub fn qr(self: &Rc<Self>, vectors: Vectors) -> Result<Vec<Rc<Self>>> {
        self.finish_factors(&self.stacked()?.stacked_qr(vectors)?)
    }

    /// `qr()` for a stack, in the factorization's type.
    pub(super) fn stacked_qr(self: &Rc<Self>, vectors: Vectors) -> Result<Vec<Rc<Self>>> {
        self.check_room_for(vectors)?;
        let [count, rows, columns] = self.dims();
        let dtype = self.factorization_type();
        let q_shape = [count, rows, vectors.count(rows, columns)];
        let r_shape = [count, vectors.count(rows, columns), columns];
        if self.size() == 0 {
            let r = self.create_options(dtype).full(&r_shape, Int(0))?;
            return Ok(if vectors == Vectors::None { vec![r] } else { vec![self.identities(dtype, q_shape)?, r] });
        }
        let primitive = Primitive::Qr { vectors };
        let r_type = ArrayType::new(dtype, &r_shape);
        let factors = match vectors {
            Vectors::None => Self::call(primitive, &[self], [r_type])?.to_vec(),
            _ => Self::call(primitive, &[self], [ArrayType::new(dtype, &q_shape), r_type])?.to_vec(),
        };
        self.run_if_on_host(&factors[0])?;
        Ok(factors)
    }

    /// The eigenvalues, and the eigenvectors if they are wanted. A Hermitian matrix is read from its lower triangle.
    pub fn eigen(self: &Rc<Self>, is_hermitian: bool, has_vectors: bool) -> Result<Vec<Rc<Self>>> {
        self.square_size()?;
        let stack = self.stacked()?;
        let working = stack.factorization_type();
        let value_type = if is_hermitian { dtype::part_of(working) } else { dtype::complex(working) };
        let vector_type = if is_hermitian { working } else { dtype::complex(working) };
        let values = ArrayType::new(value_type, &stack.shape[..2]);
        let primitive = Primitive::Eigen { is_hermitian };
        let results = if has_vectors {
            Self::call(primitive, &[&stack], [values, ArrayType::new(vector_type, &stack.shape)])?.to_vec()
        } else {
            Self::call(primitive, &[&stack], [values])?.to_vec()
        };
        // The primitive can fail for the values in the matrices.
        results[0].evaluate()?;
        self.finish_factors(&results)
    }

    /// Gives the results of a factorization the precision and the batch of these matrices.
    pub(super) fn finish_factors(&self, factors: &[Rc<Self>]) -> Result<Vec<Rc<Self>>> {
        let precision = self.statistic_type();
        let mut finished = Vec::new();
        for factor in factors {
            let dtype =
                if dtype::is_complex(factor.dtype) { dtype::complex(precision) } else { dtype::part_of(precision) };
            finished.push(factor.astype(dtype)?.unstacked(self.batch())?);
        }
        Ok(finished)
    }
}

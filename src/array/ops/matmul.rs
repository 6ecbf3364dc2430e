//! Matrix multiplication, and the sums of products that it and its kin come down to.

use crate::array::backend::opencl::target_of;
use crate::array::ir::dtype::{self, is_complex, is_float, is_signed};
use crate::array::ir::shape::{self, describe};
use crate::array::ir::{Array, Op, ReduceOp, Summand};
use crate::array::schedule::{FEWEST_UNROLLED, SHORT_AXIS};
use crate::cl::{Error, Result};
use crate::types::Scalar::{self, *};
use smallvec::smallvec;
use std::rc::Rc;

impl Array {
    /// Multiplies `[..., M, K]` by `[..., K, N]`. A vector is a row on the left and a column on the right, and the
    /// result lacks that axis. `is_fast` allows tensor cores to round `Float32` operands.
    pub fn matmul(self: &Rc<Self>, other: &Rc<Self>, dtype: Option<Scalar>, is_fast: bool) -> Result<Rc<Self>> {
        let mismatch = |reason: &str| {
            let shapes = format!("{} and {}", describe(&self.shape), describe(&other.shape));
            Error::value("", format!("shapes {shapes} cannot be multiplied: {reason}"))
        };
        self.check_same_context(other)?;
        if self.shape.is_empty() || other.shape.is_empty() {
            return Err(mismatch("one has no axis; use mul()"));
        }
        let is_a_vector = self.shape.len() == 1;
        let is_b_vector = other.shape.len() == 1;
        let a = if is_a_vector { self.with_axis(0)? } else { self.clone() };
        let b = if is_b_vector { other.with_axis(1)? } else { other.clone() };
        let [m, k] = a.matrix_size()?;
        let [b_rows, n] = b.matrix_size()?;
        if k != b_rows {
            return Err(mismatch(&format!("{k} columns meet {b_rows} rows")));
        }

        let mut shape =
            shape::broadcast(a.batch(), b.batch()).map_err(|_| mismatch("their leading axes do not broadcast"))?;
        let batch_size = shape.iter().product();
        if !is_a_vector {
            shape.push(m);
        }
        if !is_b_vector {
            shape.push(n);
        }
        shape::check("", &shape)?;
        shape::check("", &[batch_size, m, n, k]).map_err(|_| mismatch("it takes too many steps"))?;
        let dtype = dtype.unwrap_or_else(|| a.dot_type(&b, k));
        check_result_type(dtype, a.common_type([&b]))?;

        // These are `[..., M, 1, K]` and `[..., 1, N, K]`.
        let a_rows = a.with_axis(a.shape.len() - 1)?;
        let b_columns = b.matrix_transpose()?.with_axis(b.shape.len() - 2)?;
        a_rows.dot(&b_columns, 1, dtype, is_fast)?.astype(dtype)?.reshaped(&shape)
    }

    /// `matmul()` with its defaults.
    pub(in crate::array) fn matmul_plain(self: &Rc<Self>, other: &Rc<Self>) -> Result<Rc<Self>> {
        self.matmul(other, None, false)
    }

    /// The sums of the products over the last `axes`, in a type that is wide enough to add up those of `dtype`. The
    /// other axes broadcast.
    pub(in crate::array) fn dot(
        self: &Rc<Self>,
        other: &Rc<Self>,
        axes: usize,
        dtype: Scalar,
        is_fast: bool,
    ) -> Result<Rc<Self>> {
        if is_complex(dtype) {
            return self.complex_dot(other, axes, dtype::part_of(dtype), is_fast);
        }
        let k: usize = self.shape[self.shape.len() - axes..].iter().product();
        // The operands stay narrower than the result where that changes no value.
        let common = dtype::promote(self.dtype, other.dtype);
        let is_widened = dtype::can_cast(common, dtype) && is_float(common) == is_float(dtype);
        let operand_type = if is_widened { common } else { dtype };
        let summand = if is_fast && operand_type == Float { Summand::FastProduct } else { Summand::Product };
        self.astype(operand_type)?.sum_of_pairs(&other.astype(operand_type)?, axes, summand, accumulator_type(dtype, k))
    }

    /// `dot()` from those of the real (0) and the imaginary (1) parts, which are of `real_type`.
    fn complex_dot(
        self: &Rc<Self>,
        other: &Rc<Self>,
        axes: usize,
        real_type: Scalar,
        is_fast: bool,
    ) -> Result<Rc<Self>> {
        let dot_of = |a_part, b_part| self.part(a_part)?.dot(&other.part(b_part)?, axes, real_type, is_fast);
        if !is_complex(self.dtype) {
            return Ok(Self::complex_of([dot_of(0, 0)?, dot_of(0, 1)?]));
        }
        if !is_complex(other.dtype) {
            return Ok(Self::complex_of([dot_of(0, 0)?, dot_of(1, 0)?]));
        }
        let re = dot_of(0, 0)?.minus(&dot_of(1, 1)?)?;
        let im = dot_of(0, 1)?.plus(&dot_of(1, 0)?)?;
        Ok(Self::complex_of([re, im]))
    }

    /// Adds up the summand of two arrays of one type over their last `axes`, as `sum`. Their other axes broadcast.
    pub(super) fn sum_of_pairs(
        self: &Rc<Self>,
        other: &Rc<Self>,
        axes: usize,
        summand: Summand,
        sum: Scalar,
    ) -> Result<Rc<Self>> {
        let [own, others] = [self, other].map(|array| &array.shape[..array.shape.len() - axes]);
        let shape = shape::broadcast(own, others)?;
        let size: usize = shape.iter().product();
        let depth: usize = self.shape[own.len()..].iter().product();
        // How many results each element of a factor counts in. Tiles pay where both are used again.
        let [columns, rows] = [own, others].map(|shape| size / shape.iter().product::<usize>().max(1));
        let too_few = if target_of(&self.session).is_gpu { 512 } else { 32 };
        let is_tiny = rows.saturating_mul(columns).saturating_mul(depth) <= too_few;
        // Many points by a small matrix: the scheduler writes that out, and it then fuses as element-wise ops do.
        let is_unrolled = depth.max(rows.min(columns)) <= SHORT_AXIS && size >= FEWEST_UNROLLED;
        if rows.min(columns).min(depth) > 1 && !is_tiny && !is_unrolled {
            return Self::record(Op::Matmul { axes, summand }, sum, shape, smallvec![self.clone(), other.clone()]);
        }
        let operations = summand.operations();
        let mut summands = self.astype(sum)?.binary_op(operations[0], &other.astype(sum)?)?;
        for operation in &operations[1..] {
            summands = summands.unary_op(*operation)?;
        }
        summands.fold_from(shape.len(), ReduceOp::Sum)
    }
}

/// Refuses a result of a lower kind than the operands' `common` type.
fn check_result_type(result: Scalar, common: Scalar) -> Result<()> {
    let drops_fractions = is_float(common) && !dtype::is_inexact(result);
    let drops_imaginary_parts = is_complex(common) && !is_complex(result);
    let drops_counts = common != Bool && result == Bool;
    if drops_fractions || drops_imaginary_parts || drops_counts {
        let message =
            format!("must be able to hold a product of {}, {} given", dtype::name(common), dtype::name(result));
        return Err(Error::value("dtype", message));
    }
    Ok(())
}

/// The type that `k` products are added up in, for a real result of `dtype`. It has at least 32 bits.
fn accumulator_type(dtype: Scalar, k: usize) -> Scalar {
    match dtype {
        Bool if k >= 1 << 31 => Long,
        _ if is_float(dtype) => dtype::computed_as(dtype),
        _ if dtype.size() >= 4 => dtype,
        _ if is_signed(dtype) => Int,
        _ => UInt,
    }
}

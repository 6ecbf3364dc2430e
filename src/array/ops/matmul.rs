//! Products of matrices.

use crate::array::backend::opencl::target_of;
use crate::array::ir::dtype::{self, is_float, is_signed};
use crate::array::ir::shape::{self, Shape, describe};
use crate::array::ir::{Array, Op, ReduceOp, Summand};
use crate::array::schedule::{FEWEST_UNROLLED, SHORT_AXIS};
use crate::cl::{Error, Result};
use crate::types::Scalar::{self, *};
use smallvec::smallvec;
use std::rc::Rc;

impl Array {
    /// `is_fast` allows tensor cores to round `Float32` operands.
    pub fn matmul(self: &Rc<Self>, other: &Rc<Self>, dtype: Option<Scalar>, is_fast: bool) -> Result<Rc<Self>> {
        let refuse = |why: &str| {
            let (own, other) = (describe(&self.shape), describe(&other.shape));
            Error::value("", format!("shapes {own} and {other} cannot be multiplied: {why}"))
        };
        self.check_same_context(other)?;
        if self.shape.is_empty() || other.shape.is_empty() {
            return Err(refuse("one has no axis; use mul()"));
        }
        let a = if self.shape.len() == 1 { self.with_axis(0)? } else { self.clone() };
        let b = if other.shape.len() == 1 { other.with_axis(1)? } else { other.clone() };
        let ((a_batch, &[rows, depth]), (b_batch, &[b_depth, columns])) = (split(&a.shape), split(&b.shape));
        if depth != b_depth {
            return Err(refuse(&format!("{depth} columns meet {b_depth} rows")));
        }
        let batch = shape::broadcast(a_batch, b_batch).map_err(|_| refuse("their leading axes do not broadcast"))?;
        let mut shape: Shape = batch.clone();
        shape.extend(
            (self.shape.len() > 1).then_some(rows).into_iter().chain((other.shape.len() > 1).then_some(columns)),
        );
        shape::check("", &shape)?;
        shape::check("", &[batch.iter().product(), rows, columns, depth])
            .map_err(|_| refuse("it takes too many steps"))?;
        let common = a.common_type([&b]);
        let dtype = dtype.unwrap_or_else(|| a.product_type(&b, depth));
        if is_float(common) && !dtype::is_inexact(dtype)
            || dtype::is_complex(common) && !dtype::is_complex(dtype)
            || dtype == Bool && common != Bool
        {
            let (common, given) = (dtype::name(common), dtype::name(dtype));
            return Err(Error::value("dtype", format!("must be able to hold a product of {common}, {given} given")));
        }
        self.session.check_supports(dtype)?;
        let (a, b) = (a.with_axis(a.shape.len() - 1)?, b.swapped(b.shape.len() - 2, b.shape.len() - 1)?);
        a.dot(&b.with_axis(b.shape.len() - 2)?, 1, dtype, is_fast)?.astype(dtype)?.reshaped(&shape)
    }

    /// `matmul()` with its defaults.
    pub(in crate::array) fn matmul_plain(self: &Rc<Self>, other: &Rc<Self>) -> Result<Rc<Self>> {
        self.matmul(other, None, false)
    }

    /// The sums of the products over the last `axes`, in a type that is wide enough to add up those of `dtype`.
    pub(in crate::array) fn dot(
        self: &Rc<Self>,
        other: &Rc<Self>,
        axes: usize,
        dtype: Scalar,
        is_fast: bool,
    ) -> Result<Rc<Self>> {
        if dtype::is_complex(dtype) {
            let term = |own, others| self.part(own)?.dot(&other.part(others)?, axes, dtype::part_of(dtype), is_fast);
            return match [self, other].map(|factor| dtype::is_complex(factor.dtype)) {
                [true, false] => Self::of_parts(|part| term(part, 0)),
                [false, _] => Self::of_parts(|part| term(0, part)),
                _ => Ok(Self::paired([term(0, 0)?.minus(&term(1, 1)?)?, term(0, 1)?.plus(&term(1, 0)?)?])),
            };
        }
        let depth: usize = self.shape[self.shape.len() - axes..].iter().product();
        let sum = match dtype {
            Bool if depth >> 31 > 0 => Long,
            _ if is_float(dtype) => dtype::computed_as(dtype),
            _ if dtype.size() >= 4 => dtype,
            _ => {
                if is_signed(dtype) {
                    Int
                } else {
                    UInt
                }
            }
        };
        let common = dtype::promote(self.dtype, other.dtype);
        let is_widened = dtype::promote(common, dtype) == dtype && is_float(common) == is_float(dtype);
        let factor = if is_widened { common } else { dtype };
        let summand = if is_fast && factor == Float { Summand::FastProduct } else { Summand::Product };
        self.astype(factor)?.sum_of_pairs(&other.astype(factor)?, axes, summand, sum)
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

/// The leading axes, and the last two.
fn split(shape: &[usize]) -> (&[usize], &[usize; 2]) {
    shape.split_last_chunk().expect("a matrix has two axes")
}

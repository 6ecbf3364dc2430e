//! A complex array is a pair of real ones, so the compiler never meets a complex number.

use crate::array::ir::ElementwiseOp::{self, *};
use crate::array::ir::{Array, ArrayInternals, Function, Node, Op, Operands, ReduceOp, Shape, View, dtype};
use crate::cl::{Error, Result};
use crate::runtime::Storage;
use crate::types::{Number, Scalar};
use smallvec::smallvec;
use std::rc::Rc;

impl Array {
    /// Returns the real and the imaginary parts, if it is complex.
    pub(in crate::array) fn parts(&self) -> Option<[Rc<Self>; 2]> {
        match &*self.node() {
            Node::Complex(parts) => Some(parts.clone()),
            _ => None,
        }
    }

    /// Returns the real part for 0, and the imaginary part for 1. That of a real array is zeros.
    pub fn part(self: &Rc<Self>, part: usize) -> Result<Rc<Self>> {
        match self.parts() {
            Some(parts) => Ok(parts[part].clone()),
            None if part == 0 => Ok(self.clone()),
            None => Self::constant(&self.session, self.dtype, &self.shape, Number::Int(0)),
        }
    }

    /// Makes a complex array from a function that gives its part 0 and its part 1.
    pub(in crate::array) fn of_parts(mut make_part: impl FnMut(usize) -> Result<Rc<Self>>) -> Result<Rc<Self>> {
        let real = make_part(0)?;
        let imaginary = make_part(1)?;
        Ok(Self::complex_of([real, imaginary]))
    }

    /// Applies `work` to each part of a complex array, or to a real array itself. It must be linear in the values.
    pub(in crate::array) fn by_parts(
        self: &Rc<Self>,
        work: impl Fn(&Rc<Self>) -> Result<Rc<Self>>,
    ) -> Result<Rc<Self>> {
        match self.parts() {
            Some(parts) => Self::of_parts(|part| work(&parts[part])),
            None => work(self),
        }
    }

    /// Returns the complex conjugate.
    pub fn conj(self: &Rc<Self>) -> Result<Rc<Self>> {
        let Some([real, imaginary]) = self.parts() else { return Ok(self.clone()) };
        Ok(Self::complex_of([real, imaginary.unary_op(Negative)?]))
    }

    /// As `record`, for a complex first operand. The op is recorded for each part, which is right only if it is linear.
    pub(super) fn record_complex(op: Op, shape: Shape, operands: Operands) -> Result<Rc<Self>> {
        let is_linear = match op {
            Op::Matmul { .. } => false,
            Op::Reduce { op, .. } => op == ReduceOp::Sum,
            _ => true,
        };
        if !is_linear {
            return Err(unsupported_op(&op, operands[0].dtype));
        }
        Self::of_parts(|part| {
            let parts = same_part_of_each(&operands, part);
            Self::record(op.clone(), parts[0].dtype, shape.clone(), parts)
        })
    }

    /// As `apply`, where an operand or the result is complex.
    pub(super) fn apply_complex(function: Function, dtype: Scalar, operands: &[&Rc<Self>]) -> Result<Rc<Self>> {
        let first = operands[0];
        // The first operand of `Where` is a bool, but the last always has the type of the values.
        let part_type = dtype::part_of(operands[operands.len() - 1].dtype);
        match function {
            Function::Cast if dtype::is_complex(dtype) => {
                Self::of_parts(|part| first.part(part)?.astype(dtype::part_of(dtype)))
            }
            Function::Cast if dtype == Scalar::Bool => test_both_parts(&function, LogicalOr, operands),
            Function::Cast => {
                let cast = format!("a cast to {}", dtype::name(dtype));
                Err(dtype::unsupported(&cast, first.dtype, "; use real(), imag() or abs()"))
            }
            Function::Table(Add | Subtract | Negative | Round | Where) => {
                Self::of_parts(|part| apply_to_part(&function, part_type, operands, part))
            }
            Function::Table(Equal | IsFinite) => test_both_parts(&function, LogicalAnd, operands),
            Function::Table(NotEqual | IsNan | IsInf) => test_both_parts(&function, LogicalOr, operands),
            Function::Table(Absolute) => first.part(0)?.binary_op(Hypot, &first.part(1)?),
            Function::Table(op) if op.has_complex_form() => apply_complex_form(op, part_type, operands),
            _ => {
                let complex_operand = operands.iter().find(|operand| dtype::is_complex(operand.dtype));
                let complex_type = complex_operand.map_or(dtype, |operand| operand.dtype);
                Err(unsupported_op(&Op::Map(function), complex_type))
            }
        }
    }

    /// For a complex array, returns a real one with one more axis, which holds the two parts. That is a view where they
    /// lie side by side in memory.
    pub fn interleaved(&self) -> Option<Result<Rc<Self>>> {
        let [real, imaginary] = self.parts()?;
        Some(interleave(&real, &imaginary))
    }

    /// As `in_order`, for a complex array whose `interleaved` form is `pairs`.
    pub(super) fn in_order_interleaved(&self, pairs: &Self) -> Result<(Rc<Storage>, usize)> {
        let (storage, offset) = pairs.in_order()?;
        self.set_stored_node(Node::interleaved(&self.session, self.dtype, &self.shape, &storage, offset));
        Ok((storage, offset / 2))
    }
}

/// Returns one part of each complex operand, and each real operand as it is.
fn same_part_of_each<'a>(operands: impl IntoIterator<Item = &'a Rc<Array>>, part: usize) -> Operands {
    let mut chosen = Operands::new();
    for operand in operands {
        match operand.parts() {
            Some(parts) => chosen.push(parts[part].clone()),
            None => chosen.push(operand.clone()),
        }
    }
    chosen
}

fn apply_to_part(function: &Function, dtype: Scalar, operands: &[&Rc<Array>], part: usize) -> Result<Rc<Array>> {
    let parts = same_part_of_each(operands.iter().copied(), part);
    let parts: Vec<_> = parts.iter().collect();
    Array::apply(function.clone(), dtype, &parts)
}

/// Applies a function that gives bools to the real and to the imaginary parts, and combines the two results.
fn test_both_parts(test: &Function, combine: ElementwiseOp, operands: &[&Rc<Array>]) -> Result<Rc<Array>> {
    let of_real = apply_to_part(test, Scalar::Bool, operands, 0)?;
    let of_imaginary = apply_to_part(test, Scalar::Bool, operands, 1)?;
    of_real.binary_op(combine, &of_imaginary)
}

/// Applies an op for which each part of the result needs both parts of each operand.
fn apply_complex_form(op: ElementwiseOp, part_type: Scalar, operands: &[&Rc<Array>]) -> Result<Rc<Array>> {
    let parts: Vec<_> = operands.iter().filter_map(|operand| operand.parts()).flatten().collect();
    let parts: Vec<_> = parts.iter().collect();
    Array::of_parts(|part| {
        let function = Function::Part { operation: op, is_imaginary: part == 1 };
        Array::apply(function, part_type, &parts)
    })
}

fn unsupported_op(op: &Op, dtype: Scalar) -> Error {
    dtype::unsupported(&format!("{}()", op.name()), dtype, "")
}

fn interleave(real: &Rc<Array>, imaginary: &Rc<Array>) -> Result<Rc<Array>> {
    let new_axis = real.shape.len();
    let mut shape = real.shape.clone();
    shape.push(2);
    if let Some(view) = view_of_pairs(real, imaginary) {
        return Ok(Array::of_view(&real.session, real.dtype, &shape, view));
    }
    let operands = smallvec![real.with_axis(new_axis)?, imaginary.with_axis(new_axis)?];
    Array::record(Op::Concat { axis: new_axis }, real.dtype, shape, operands)
}

/// Returns a view of both parts, if they are in memory with each imaginary part right after its real one.
fn view_of_pairs(real: &Array, imaginary: &Array) -> Option<View> {
    let real = real.stored();
    let imaginary = imaginary.stored()?;
    let View { storage, mut layout } = real?;
    let are_neighbours = Rc::ptr_eq(&storage, &imaginary.storage)
        && imaginary.layout.offset == layout.offset + 1
        && imaginary.layout.strides == layout.strides;
    if !are_neighbours || layout.offset % 2 != 0 {
        return None;
    }
    layout.strides.push(1);
    Some(View { storage, layout })
}

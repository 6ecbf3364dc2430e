//! Scans and ordered reductions by the built-in functions. Any other function is OpenCL C, and never gets here.

use crate::array::backend::host::memory::{Input, Output};
use crate::array::ir::{Array, ArrayType, ElementwiseOp, Function, Op, ReduceOp, dtype};
use crate::cl::Result;
use crate::types::Scalar;
use smallvec::smallvec;
use std::rc::Rc;

/// See `Primitive::Scan`. The interpreter fuses a scan of any length.
pub fn scan(values: &Rc<Array>, combine: &Function, result: &ArrayType) -> Result<Rc<Array>> {
    if dtype::is_complex(result.dtype) {
        return complex_running_products(values)?.astype(result.dtype);
    }
    let working = dtype::computed_as(result.dtype);
    let op = Op::Scan { axis: 1, combine: combine.clone() };
    let running = Array::record(op, working, result.shape.clone(), smallvec![values.astype(working)?])?;
    let running = running.astype(result.dtype)?;
    running.evaluate()?;
    Ok(running)
}

/// A complex sum is scanned by its parts, so only products are left.
fn complex_running_products(values: &Rc<Array>) -> Result<Rc<Array>> {
    let [_, length, inner] = values.dims();
    let result = ArrayType::new(Scalar::ComplexDouble, &values.shape);
    let input = Input::of(&*values.astype(result.dtype)?)?;
    let mut out = Output::new(&result)?;
    out.values::<u8>().copy_from_slice(input.values());
    for matrix in out.values::<[f64; 2]>().chunks_mut(length * inner) {
        for position in inner..matrix.len() {
            let [a, b] = matrix[position - inner];
            let [c, d] = matrix[position];
            matrix[position] = [a * c - b * d, a * d + b * c];
        }
    }
    Ok(out.into_array(&values.session, &result))
}

/// See `Primitive::ReduceInOrder`.
pub fn reduce_in_order(values: &Rc<Array>, combine: &Function, result: &ArrayType) -> Result<Rc<Array>> {
    let op = match combine {
        Function::Table(ElementwiseOp::Minimum) => ReduceOp::Min,
        Function::Table(ElementwiseOp::Maximum) => ReduceOp::Max,
        other => unreachable!("{other:?} is not reduced in order"),
    };
    values.reduce_axis(op, 1)?.reshaped(&result.shape)
}

//! Running sums and products, and a script's own expression as a scan or a reduction.

use super::expression::check_expression;
use super::operand::Operand;
use crate::array::backend::opencl::target_of;
use crate::array::ir::{Array, ArrayType, Custom, ElementwiseOp, Function, Op, Primitive, Shape, dtype, shape};
use crate::cl::{Error, Result};
use crate::types::{Number, Scalar};
use smallvec::smallvec;
use std::rc::Rc;

/// The op that a common expression spells. It works on whole vectors, where a script's text goes a lane at a time.
fn built_in_op(expression: &str) -> Option<ElementwiseOp> {
    match expression.replace(' ', "").as_str() {
        "max(a,b)" | "max(b,a)" => Some(ElementwiseOp::Maximum),
        "min(a,b)" | "min(b,a)" => Some(ElementwiseOp::Minimum),
        _ => None,
    }
}

impl Array {
    /// Running sums. With no axis they go over all elements in C order. `has_initial` puts a 0 in front.
    pub fn cumsum(self: &Rc<Self>, axis: Option<i64>, dtype: Option<Scalar>, has_initial: bool) -> Result<Rc<Self>> {
        self.accumulate(ElementwiseOp::Add, axis, dtype, has_initial)
    }

    /// As `cumsum`, for products.
    pub fn cumprod(self: &Rc<Self>, axis: Option<i64>, dtype: Option<Scalar>, has_initial: bool) -> Result<Rc<Self>> {
        self.accumulate(ElementwiseOp::Multiply, axis, dtype, has_initial)
    }

    /// Running sums of real values along a valid axis, as `dtype`.
    pub(in crate::array) fn running_sum(self: &Rc<Self>, axis: usize, dtype: Scalar) -> Result<Rc<Self>> {
        self.scan(axis, dtype, Function::Table(ElementwiseOp::Add))
    }

    fn accumulate(
        self: &Rc<Self>,
        op: ElementwiseOp,
        axis: Option<i64>,
        dtype: Option<Scalar>,
        has_initial: bool,
    ) -> Result<Rc<Self>> {
        let (array, axis) = self.scanned_axis(axis)?;
        let result = dtype.unwrap_or(dtype::total(self.dtype));
        let mut values = array.astype(dtype.unwrap_or(self.dtype))?;
        if result == Scalar::BFloat {
            values = values.astype(Scalar::Float)?;
        }
        let scan = |values: &Rc<Self>| values.scan(axis, dtype::total(values.dtype), Function::Table(op));
        let is_sum = op == ElementwiseOp::Add;
        let running = if is_sum { values.by_parts(scan)? } else { scan(&values)? };
        let running = running.astype(result)?;
        if !has_initial {
            return Ok(running);
        }
        let identity = Number::Int(if is_sum { 0 } else { 1 });
        let initial = running.filled_like(&running.resized(axis, 1), identity)?;
        Self::concat(&[initial, running], axis as i64)
    }

    /// The array to scan, which is flat if no axis is given, and the axis in it.
    fn scanned_axis(self: &Rc<Self>, axis: Option<i64>) -> Result<(Rc<Self>, usize)> {
        match axis {
            Some(axis) if self.shape.is_empty() => Ok((self.flatten()?, shape::axis("axis", axis, 1)?)),
            _ => self.along_or_flat(axis),
        }
    }

    /// A script's expression of `a` and `b` over the values in their order: each running result, or only the last.
    pub fn fold_with(
        self: &Rc<Self>,
        expression: &[u8],
        initial: Option<Number>,
        axis: Option<i64>,
        is_running: bool,
    ) -> Result<Rc<Self>> {
        let combined = |a: Operand, b: &Rc<Self>, dtype| {
            Self::map(expression, &[(b"a", a), (b"b", Operand::Array(b.clone()))], dtype)
        };
        let given = initial.map_or(self.dtype, |initial| dtype::promote_weak(self.dtype, initial));
        let text = check_expression(expression)?;
        let is_plain = given != Scalar::Bool && !dtype::is_complex(given);
        let result = if built_in_op(&text).is_some() && is_plain {
            self.session.open_for_expression()?;
            given
        } else {
            // One trial finds a mistake in the expression, and whether it makes floats of integers.
            let sample = Self::constant(&self.session, given, &[], Number::Int(0))?;
            combined(Operand::Array(sample.clone()), &sample, None)?.dtype
        };
        let working = if dtype::is_short_float(result) { Scalar::Float } else { result };
        let parameters = ["a", "b"].map(|name| (name.into(), working)).into();
        let combine = match built_in_op(&text).filter(|_| working != Scalar::Bool) {
            Some(op) => Function::Table(op),
            None => Function::Custom(Rc::new(Custom::new(text, parameters, working))),
        };

        let (array, axis) = self.astype(working)?.scanned_axis(axis)?;
        let mut reduced_shape = array.shape.clone();
        reduced_shape.remove(axis);
        let folded = if is_running {
            array.scan(axis, working, combine)?
        } else if array.shape[axis] > 0 {
            let values = array.around(axis)?;
            let totals = ArrayType::new(working, &values.resized(1, 1));
            Self::call_one(Primitive::ReduceInOrder { combine }, &[&values], totals)?.reshaped(&reduced_shape)?
        } else {
            let initial = initial.ok_or_else(|| Error::value("initial", "must be given for an empty axis"))?;
            return array.filled_like(&reduced_shape, initial)?.astype(result);
        };
        match initial {
            Some(initial) => combined(Operand::Number(initial), &folded, Some(working))?.astype(result),
            None => folded.astype(result),
        }
    }

    /// The running results of an associative function along an axis, as `dtype`.
    pub(in crate::array) fn scan(self: &Rc<Self>, axis: usize, dtype: Scalar, combine: Function) -> Result<Rc<Self>> {
        if self.size() == 0 || self.shape[axis] == 1 {
            return self.astype(dtype);
        }
        let length = self.shape[axis];
        let is_last_axis = self.shape[axis + 1..].iter().all(|length| *length == 1);
        if !dtype::is_complex(dtype) && target_of(&self.session).fuses_scan(self.size() / length, length, is_last_axis)
        {
            let working = if dtype::is_short_float(dtype) { Scalar::Float } else { dtype };
            let operands = smallvec![self.astype(working)?];
            return Self::record(Op::Scan { axis, combine }, working, self.shape.clone(), operands)?.astype(dtype);
        }
        // The axes are taken as they lie in memory, so that a transposed array need not be copied.
        let mut order: Shape = (0..self.shape.len()).collect();
        if let Some(strides) = self.part(0)?.stored_strides() {
            order.sort_by_key(|axis| std::cmp::Reverse(strides[*axis].unsigned_abs()));
        }
        let place = |axis| order.iter().position(|other| *other == axis).expect("all axes are there");
        let as_stored = self.permuted(&order)?;
        let values = as_stored.around(place(axis))?;
        let running = Self::call_one(Primitive::Scan { combine }, &[&values], ArrayType::new(dtype, &values.shape))?;
        let inverse: Shape = (0..order.len()).map(place).collect();
        running.reshaped(&as_stored.shape)?.permuted(&inverse)
    }

    /// With three axes: one for all before `axis`, that one, and one for all after it.
    fn around(self: &Rc<Self>, axis: usize) -> Result<Rc<Self>> {
        let outer = self.shape[..axis].iter().product();
        let inner = self.shape[axis + 1..].iter().product();
        self.reshaped(&[outer, self.shape[axis], inner])
    }
}

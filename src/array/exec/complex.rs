//! A complex array is a pair of real ones, so the compiler never meets a complex number.

use crate::array::ir::ElementwiseOp::*;
use crate::array::ir::{Array, Function, Layout, Node, Op, Operands, ReduceOp, Shape, View, dtype};
use crate::cl::Result;
use crate::runtime::Storage;
use crate::types::{Number, Scalar};
use std::rc::Rc;

impl Array {
    /// The real and the imaginary parts, if it is complex.
    pub(in crate::array) fn parts(&self) -> Option<[Rc<Self>; 2]> {
        if let Node::Complex(parts) = &*self.node.borrow() { Some(parts.clone()) } else { None }
    }

    /// Part 0 or 1, of a real array too.
    pub fn part(self: &Rc<Self>, part: usize) -> Result<Rc<Self>> {
        match self.parts() {
            Some(parts) => Ok(parts[part].clone()),
            None if part == 0 => Ok(self.clone()),
            None => Self::constant(&self.session, self.dtype, &self.shape, Number::Int(0)),
        }
    }

    pub(in crate::array) fn of_parts(mut part: impl FnMut(usize) -> Result<Rc<Self>>) -> Result<Rc<Self>> {
        Ok(Self::paired([part(0)?, part(1)?]))
    }

    /// Does work that is linear in this array's values.
    pub(in crate::array) fn by_parts(
        self: &Rc<Self>,
        work: impl Fn(&Rc<Self>) -> Result<Rc<Self>>,
    ) -> Result<Rc<Self>> {
        self.parts().map_or_else(|| work(self), |parts| Self::of_parts(|part| work(&parts[part])))
    }

    pub fn conj(self: &Rc<Self>) -> Result<Rc<Self>> {
        self.parts().map_or(Ok(self.clone()), |[re, im]| Ok(Self::paired([re, im.unary_op(Negative)?])))
    }

    pub(super) fn record_complex(step: Op, shape: Shape, operands: Operands) -> Result<Rc<Self>> {
        if matches!(step, Op::Matmul { .. }) || matches!(step, Op::Reduce { fold, .. } if fold != ReduceOp::Sum) {
            return Err(dtype::unsupported(&format!("{}()", step.name()), operands[0].dtype, ""));
        }
        Self::of_parts(|part| {
            let own = |operand: &Rc<Self>| operand.parts().map_or(operand.clone(), |parts| parts[part].clone());
            let operands: Operands = operands.iter().map(own).collect();
            Self::record(step.clone(), operands[0].dtype, shape.clone(), operands)
        })
    }

    pub(super) fn apply_complex(function: Function, to: Scalar, operands: &[&Rc<Self>]) -> Result<Rc<Self>> {
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        let real = dtype::part_of(last.dtype);
        let on_part = |part: usize, to: Scalar| {
            let own = |operand: &&Rc<Self>| operand.parts().map_or((*operand).clone(), |parts| parts[part].clone());
            Self::apply(function.clone(), to, &operands.iter().map(own).collect::<Vec<_>>().iter().collect::<Vec<_>>())
        };
        let both = |join| on_part(0, Scalar::Bool)?.binary_op(join, &on_part(1, Scalar::Bool)?);
        match function {
            Function::Cast if dtype::is_complex(to) => {
                Self::of_parts(|part| first.part(part)?.astype(dtype::part_of(to)))
            }
            Function::Cast if to == Scalar::Bool => both(LogicalOr),
            Function::Cast => Err(dtype::unsupported(
                &format!("a cast to {}", dtype::name(to)),
                first.dtype,
                "; use real(), imag() or abs()",
            )),
            Function::Table(Add | Subtract | Negative | Round | Where) => Self::of_parts(|part| on_part(part, real)),
            Function::Table(Equal | IsFinite) => both(LogicalAnd),
            Function::Table(NotEqual | IsNan | IsInf) => both(LogicalOr),
            Function::Table(Absolute) => first.part(0)?.binary_op(Hypot, &first.part(1)?),
            Function::Table(operation) if operation.has_complex_form() => {
                let parts: Vec<_> = operands.iter().flat_map(|operand| operand.parts()).flatten().collect();
                let parts: Vec<_> = parts.iter().collect();
                Self::of_parts(|part| Self::apply(Function::Part { operation, is_imaginary: part == 1 }, real, &parts))
            }
            _ => {
                let complex = operands.iter().map(|operand| operand.dtype).find(|dtype| dtype::is_complex(*dtype));
                Err(dtype::unsupported(&format!("{}()", Op::Map(function).name()), complex.unwrap_or(to), ""))
            }
        }
    }

    /// A real array with one more axis, which holds the two parts. It is a view where they lie side by side.
    pub fn interleaved(&self) -> Option<Result<Rc<Self>>> {
        let [re, im] = self.parts()?;
        let shape: Shape = self.shape.iter().copied().chain([2]).collect();
        if let (Some(a), Some(b)) = (re.stored(), im.stored())
            && Rc::ptr_eq(&a.storage, &b.storage)
            && (Layout { offset: a.layout.offset + 1, ..a.layout.clone() }) == b.layout
            && a.layout.offset % 2 == 0
        {
            let layout = Layout { strides: a.layout.strides.iter().copied().chain([1]).collect(), ..a.layout };
            return Some(Ok(Self::new(&self.session, re.dtype, shape, Node::Buffer(View { layout, ..a }))));
        }
        let last = self.shape.len();
        Some((|| {
            Self::record(
                Op::Concat { axis: last },
                re.dtype,
                shape,
                [re.with_axis(last)?, im.with_axis(last)?][..].into(),
            )
        })())
    }

    /// `in_order` for a complex array.
    pub(super) fn in_order_interleaved(&self, pairs: &Self) -> Result<(Rc<Storage>, usize)> {
        let (storage, offset) = pairs.in_order()?;
        self.node.replace(Node::interleaved(&self.session, self.dtype, &self.shape, &storage, offset));
        Ok((storage, offset / 2))
    }
}

//! Element-wise operations: the types that they take and give, and the steps that they become.

use super::dtype::{self, is_float, is_integer, is_signed};
use super::node::{Array, out_of_range};
use super::op::Op;
use super::ops::Reduction;
use crate::cl::{Error, Result};
use crate::runtime::Session;
use crate::types::Scalar::{self, *};
use crate::types::{Invalid, Number};
use std::rc::Rc;

#[derive(Clone)]
pub enum Operand {
    Array(Rc<Array>),
    Number(Number),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unary {
    Negative,
    Absolute,
    Sign,
    Square,
    Invert,
    LogicalNot,
    IsNan,
    IsInf,
    IsFinite,
    /// A function that leaves integers as they are.
    Rounding(&'static str),
    /// A function with a float result.
    Math(&'static str),
}

/// Those with text carry their C operator or function.
#[derive(Clone, Copy, PartialEq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Mod,
    Power,
    Extreme(&'static str),
    Compare(&'static str),
    Bitwise(&'static str),
    Logical(&'static str),
    Math(&'static str),
}

pub(super) fn unsupported(what: &str, dtype: Scalar, advice: &str) -> Error {
    let message = format!("{what} is not defined for {}{advice}", dtype::name(dtype));
    Invalid { argument: "", wrong_type: true, message }.into()
}

impl Operand {
    pub fn array(&self) -> Option<&Rc<Array>> {
        if let Self::Array(array) = self { Some(array) } else { None }
    }

    /// The type that all can be brought to.
    pub(super) fn common_type(operands: &[&Self]) -> Scalar {
        let of_arrays = dtype::promote_all(operands.iter().filter_map(|o| o.array()).map(|array| array.dtype));
        operands.iter().fold(of_arrays, |common, operand| match operand {
            Self::Number(number) => dtype::promote_weak(common, *number),
            Self::Array(_) => common,
        })
    }

    pub(super) fn typed(&self, session: &Rc<Session>, dtype: Scalar) -> Result<Rc<Array>> {
        match *self {
            Self::Array(ref array) => array.astype(dtype),
            Self::Number(number @ Number::Int(..0)) if dtype == ULong => Err(out_of_range(dtype, number)),
            Self::Number(number) => Array::constant(session, dtype, &[], number),
        }
    }

    /// A comparison has an answer even for an integer that the other side's type cannot hold.
    fn compared_as(&self, common: Scalar) -> Scalar {
        match *self {
            Self::Array(ref array) => array.dtype,
            Self::Number(Number::Int(..0)) if common == ULong => Long,
            Self::Number(number) => {
                if dtype::constant_bits(common, number).is_some() {
                    common
                } else {
                    Long
                }
            }
        }
    }
}

impl Array {
    pub fn astype(self: &Rc<Self>, dtype: Scalar) -> Result<Rc<Self>> {
        if dtype == self.dtype { Ok(self.clone()) } else { Self::apply(Op::Cast, dtype, &[self]) }
    }

    /// Applies a step whose result has this array's type.
    pub(super) fn step(self: &Rc<Self>, op: Op, other: &Rc<Self>) -> Result<Rc<Self>> {
        Self::apply(op, self.dtype, &[self, other])
    }

    pub(super) fn step_by(self: &Rc<Self>, op: Op, number: Number) -> Result<Rc<Self>> {
        self.step(op, &self.scalar(number)?)
    }

    pub(super) fn compare(self: &Rc<Self>, sign: &'static str, other: &Rc<Self>) -> Result<Rc<Self>> {
        Self::apply(Op::Compare(sign), Bool, &[self, other])
    }

    pub(super) fn select(self: &Rc<Self>, then: &Rc<Self>, otherwise: &Rc<Self>) -> Result<Rc<Self>> {
        Self::apply(Op::Select, then.dtype, &[self, then, otherwise])
    }

    pub fn unary(self: &Rc<Self>, operation: Unary) -> Result<Rc<Self>> {
        let (own, zero) = (self.dtype, || self.scalar(Number::Int(0)));
        let infinity = |sign| self.unary(Unary::Absolute)?.compare(sign, &self.scalar(Number::Float(f64::INFINITY))?);
        match operation {
            Unary::Negative if own == Bool => Err(unsupported("negation", own, "; use logicalNot()")),
            Unary::Negative if is_float(own) => Self::apply(Op::Prefix("-"), own, &[self]),
            Unary::Negative => zero()?.step(Op::Arithmetic("-"), self),
            Unary::Absolute if is_float(own) => Self::apply(Op::Math("fabs"), own, &[self]),
            // Spelled so that no compiler sees abs(): NVIDIA's lets that of the least short outgrow its type.
            Unary::Absolute if is_signed(own) => {
                self.compare("<", &zero()?)?.select(&self.unary(Unary::Negative)?, self)
            }
            Unary::Sign if own == Bool => Err(unsupported("sign()", own, "")),
            Unary::Sign => {
                let side = |sign| self.compare(sign, &zero()?)?.astype(own);
                let sign = side(">")?.step(Op::Arithmetic("-"), &side("<")?)?;
                if is_float(own) { self.unary(Unary::IsNan)?.select(self, &sign) } else { Ok(sign) }
            }
            Unary::Square if own == Bool => self.astype(Char),
            Unary::Square => self.step(Op::Arithmetic("*"), self),
            Unary::Invert if is_float(own) => Err(unsupported("a bitwise operation", own, "")),
            Unary::Invert if own != Bool => Self::apply(Op::Prefix("~"), own, &[self]),
            Unary::Invert | Unary::LogicalNot => self.compare("==", &zero()?),
            Unary::IsNan | Unary::IsInf | Unary::IsFinite if !is_float(own) => {
                Self::constant(&self.session, Bool, &self.shape, Number::Bool(operation == Unary::IsFinite))
            }
            Unary::IsNan => self.compare("!=", self),
            Unary::IsInf => infinity("=="),
            Unary::IsFinite => infinity("<"),
            Unary::Rounding(name) if is_float(own) => Self::apply(Op::Math(name), own, &[self]),
            Unary::Absolute | Unary::Rounding(_) => Ok(self.clone()),
            Unary::Math(name) => {
                Self::apply(Op::Math(name), dtype::floating(own), &[&self.astype(dtype::floating(own))?])
            }
        }
    }

    /// At least one operand is an array.
    pub fn binary(operation: Binary, left: &Operand, right: &Operand) -> Result<Rc<Self>> {
        let session = &left.array().or(right.array()).expect("an operand is an array").session;
        let common = Operand::common_type(&[left, right]);
        let family = |float, integer| Op::Helper(if is_float(common) { float } else { integer });
        let counted = if common == Bool { Char } else { common };
        let (op, dtype) = match operation {
            Binary::Add if common == Bool => (Op::Infix("|"), Bool),
            Binary::Subtract if common == Bool => return Err(unsupported("subtraction", Bool, "; use logicalXor()")),
            Binary::Add => (Op::Arithmetic("+"), common),
            Binary::Subtract => (Op::Arithmetic("-"), common),
            Binary::Multiply => (Op::Arithmetic("*"), common),
            Binary::Divide => (Op::Infix("/"), dtype::quotient(common)),
            Binary::FloorDivide => (family("float_floor_divide", "integer_floor_divide"), counted),
            Binary::Mod => (family("float_mod", "integer_mod"), counted),
            Binary::Power => return power(session, left, right, counted),
            Binary::Extreme(sign) => (Op::Extreme(sign), common),
            Binary::Compare(sign) => return compare(session, sign, [left, right], common),
            Binary::Bitwise(_) if is_float(common) => return Err(unsupported("a bitwise operation", common, "")),
            Binary::Bitwise(sign) => (Op::Infix(sign), common),
            Binary::Logical(sign) => (Op::Infix(sign), Bool),
            Binary::Math(name) => {
                // Each array's own float type counts, not that of their common integer type.
                let own =
                    [left, right].map(|operand| dtype::floating(operand.array().map_or(common, |array| array.dtype)));
                (Op::Math(name), dtype::promote(own[0], own[1]))
            }
        };
        left.typed(session, dtype)?.step(op, &right.typed(session, dtype)?)
    }

    /// `then` where this array is true, and `otherwise` elsewhere.
    pub fn choose(self: &Rc<Self>, then: &Operand, otherwise: &Operand) -> Result<Rc<Self>> {
        let common = Operand::common_type(&[then, otherwise]);
        self.astype(Bool)?.select(&then.typed(&self.session, common)?, &otherwise.typed(&self.session, common)?)
    }

    pub fn clip(self: &Rc<Self>, least: Option<Operand>, most: Option<Operand>) -> Result<Rc<Self>> {
        let own = Operand::Array(self.clone());
        let common = Operand::common_type(
            &[Some(&own), least.as_ref(), most.as_ref()].into_iter().flatten().collect::<Vec<_>>(),
        );
        [(">", least), ("<", most)].into_iter().try_fold(self.astype(common)?, |array, (sign, bound)| match bound {
            // An integer beyond the type's range on its own side bounds nothing.
            Some(bound @ Operand::Number(Number::Int(int)))
                if bound.compared_as(common) != common && (int < 0) == (sign == ">") =>
            {
                Ok(array)
            }
            Some(bound) => array.step(Op::Extreme(sign), &bound.typed(&self.session, common)?),
            None => Ok(array),
        })
    }
}

fn power(session: &Rc<Session>, base: &Operand, exponent: &Operand, dtype: Scalar) -> Result<Rc<Array>> {
    let base = base.typed(session, dtype)?;
    let least = match exponent {
        // As in NumPy. The first is also many times as fast as pow().
        Operand::Number(number) if number.as_f64() == 2.0 => return base.unary(Unary::Square),
        Operand::Number(number) if number.as_f64() == 0.5 => return base.unary(Unary::Math("sqrt")),
        _ if is_float(dtype) => return base.step(Op::Math("pow"), &exponent.typed(session, dtype)?),
        Operand::Number(number) => *number,
        Operand::Array(array) if is_signed(array.dtype) && array.size() > 0 => {
            array.reduce(Reduction::Min, None, false)?.item()?
        }
        Operand::Array(_) => Number::Int(0),
    };
    if least.as_f64() < 0.0 && base.size() > 0 {
        return Err(Error::value("", format!("an integer cannot be raised to the power {least}; use astype() first")));
    }
    base.step(Op::Helper("integer_power"), &exponent.typed(session, dtype)?)
}

fn compare(session: &Rc<Session>, sign: &'static str, operands: [&Operand; 2], common: Scalar) -> Result<Rc<Array>> {
    // As Float32 a large integer would lose digits, so the float is brought to a whole number instead.
    if let [Operand::Array(array), &Operand::Number(Number::Float(bound))] = operands
        && is_integer(array.dtype)
        && bound.abs() < i64::MAX as f64
    {
        let (sign, whole) = match sign {
            _ if bound.fract() == 0.0 => (sign, bound),
            "==" | "!=" => return Array::constant(session, Bool, &array.shape, Number::Bool(sign == "!=")),
            "<" | "<=" => ("<=", bound.floor()),
            _ => (">", bound.floor()),
        };
        return compare(session, sign, [operands[0], &Operand::Number(Number::Int(whole as i64))], array.dtype);
    }
    let types = operands.map(|operand| operand.compared_as(common));
    let both = |dtype| operands[0].typed(session, dtype)?.compare(sign, &operands[1].typed(session, dtype)?);
    let Some(side) = types.iter().position(|dtype| is_signed(*dtype)).filter(|_| types.contains(&ULong)) else {
        return both(if is_integer(common) { dtype::promote(types[0], types[1]) } else { common });
    };
    // No type holds both. Where the signed side is negative, it compares with the other as it does with zero.
    let signed = operands[side].typed(session, Long)?;
    let zero = signed.scalar(Number::Int(0))?;
    let in_order = |own: &Rc<Array>, other: &Rc<Array>| {
        if side == 0 { own.compare(sign, other) } else { other.compare(sign, own) }
    };
    let as_unsigned = in_order(&signed.astype(ULong)?, &operands[1 - side].typed(session, ULong)?)?;
    signed.compare("<", &zero)?.select(&in_order(&signed, &zero)?, &as_unsigned)
}

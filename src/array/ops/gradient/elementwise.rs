//! The derivatives of the element-wise operations: one for each row of their table.

use super::rule::{Cotangents, Rule, only};
use crate::array::exec::tape::no_gradient;
use crate::array::ir::ElementwiseOp::{self, *};
use crate::array::ir::{Array, Function};
use crate::cl::Result;
use std::f64::consts::{FRAC_2_SQRT_PI, LN_2, LN_10};
use std::rc::Rc;

pub fn of_function(rule: &Rule, function: &Function) -> Result<Cotangents> {
    match function {
        Function::Cast => only(Ok(rule.cotangent.clone())),
        Function::Table(op) => {
            let positions = 0..rule.entry.operands.len();
            positions
                .map(|position| if rule.is_wanted(position) { cotangent_of(rule, *op, position) } else { Ok(None) })
                .collect()
        }
        Function::Part { operation, .. } => Err(no_gradient(&format!("{}() of complex values", operation.row().name))),
        Function::Custom(_) => Err(no_gradient("map()")),
    }
}

/// `x` is the operand at `position`, `y` the result, and `g` its cotangent.
fn cotangent_of(rule: &Rule, op: ElementwiseOp, position: usize) -> Result<Option<Rc<Array>>> {
    let (x, y, g) = (rule.operand(position), rule.result(), rule.cotangent);
    let is_first = position == 0;
    let other = || rule.operand(1 - position);
    let one_minus_square = |x: &Rc<Array>| x.square()?.neg()?.add(1);
    let cotangent = match op {
        Negative => g.neg(),
        Absolute => g.mul(x.unary(Sign)?),
        Square => g.mul(x)?.mul(2),
        Reciprocal => g.neg()?.div(x)?.div(x),
        Sigmoid => g.mul(y)?.mul(y.neg()?.add(1)?),
        Sqrt => g.div(y)?.mul(0.5),
        Cbrt => g.div(y.square()?.mul(3)?),
        Exp => g.mul(y),
        Exp2 => g.mul(x.unary(Exp2)?)?.mul(LN_2),
        Expm1 => g.mul(x.exp()?),
        Log => g.div(x),
        Log2 => g.div(x.mul(LN_2)?),
        Log10 => g.div(x.mul(LN_10)?),
        Log1p => g.div(x.add(1)?),
        Sin => g.mul(x.unary(Cos)?),
        Cos => g.mul(x.unary(Sin)?)?.neg(),
        Tan => g.div(x.unary(Cos)?.square()?),
        Asin => g.div(one_minus_square(x)?.sqrt()?),
        Acos => g.div(one_minus_square(x)?.sqrt()?)?.neg(),
        Atan => g.div(x.square()?.add(1)?),
        Sinh => g.mul(x.unary(Cosh)?),
        Cosh => g.mul(x.unary(Sinh)?),
        Tanh => g.mul(one_minus_square(y)?),
        Asinh => g.div(x.combined(Hypot, 1.into())?),
        Acosh => g.div(x.square()?.sub(1)?.sqrt()?),
        Atanh => g.div(one_minus_square(x)?),
        Erf => g.mul(x.square()?.neg()?.exp()?)?.mul(FRAC_2_SQRT_PI),

        Add => Ok(g.clone()),
        Subtract | Mod | NextAfter | NextHalf | NextBFloat if is_first => Ok(g.clone()),
        Subtract => g.neg(),
        Multiply => g.mul(other()),
        Divide if is_first => g.div(other()),
        Divide => g.mul(y)?.div(x)?.neg(),
        Mod => g.mul(other().combined(FloorDivide, x.into())?)?.neg(),
        Power if is_first => other().equal(0)?.if_else(0, g.mul(other())?.mul(x.pow(other().sub(1)?)?)?),
        Power => other().equal(0)?.and(x.at_least(0)?)?.if_else(0, g.mul(y)?.mul(other().log()?)?),
        Minimum => x.greater(other())?.if_else(0, x.equal(other())?.if_else(g.mul(0.5)?, g)?),
        Maximum => x.less(other())?.if_else(0, x.equal(other())?.if_else(g.mul(0.5)?, g)?),
        Atan2 => {
            let length = x.combined(Hypot, other().into())?;
            g.mul(if is_first { other().clone() } else { other().neg()? })?.over_lengths(&length)?.over_lengths(&length)
        }
        Hypot => g.mul(x.over_lengths(y)?),
        CopySign if is_first => other().unary(SignBit)?.if_else(g.neg()?, g)?.mul(x.unary(Sign)?),
        // Two equal infinities have no difference.
        LogAddExp => g.mul(x.equal(other())?.and(x.unary(IsInf)?)?.if_else(0, x.sub(other())?)?.sigmoid()?),

        Where if position == 1 => rule.operand(0).if_else(g, 0),
        Where => rule.operand(0).if_else(0, g),
        // These multiply by a constant.
        Shrink | Grow | ShrinkSummand => g.unary_op(op),
        // The other sum is the same but for its scale.
        MeanInRange if is_first => g.div(rule.operand(2)),

        // These are constant between their jumps, or do not depend on this operand.
        Sign | Floor | Ceil | Trunc | Round | FloorDivide | PowerOfTwoBelow => return Ok(None),
        CopySign | NextAfter | NextHalf | NextBFloat | MeanInRange => return Ok(None),
        // A step whose result is no float is never on a tape.
        IsNan | IsInf | IsFinite | SignBit | Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual
        | LogicalNot | LogicalAnd | LogicalOr | LogicalXor | BitwiseNot | BitwiseAnd | BitwiseOr | BitwiseXor
        | LeftShift | RightShift | ShiftRight | SplitMix | Integers => return Ok(None),
        Length | Divisor | OverDivisor | InverseRootMeanSquare | Uniform | UniformHalf | UniformBFloat | Normal => {
            Err(no_gradient(&format!("this use of {}()", op.row().name)))
        }
    };
    cotangent.map(Some)
}

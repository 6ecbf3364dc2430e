//! What is known of the range of an array of integers. Positions that are known to be valid need no check, which
//! would cost a pass over them and a wait for the device.

use super::dtype;
use super::elementwise::ElementwiseOp::{self, *};
use super::graph::{Array, Node};
use crate::types::Scalar;
use std::rc::Rc;

/// The least and the greatest possible value.
type Range = [i128; 2];

impl Array {
    /// Two numbers that all values lie between, if they are integers.
    pub(in crate::array) fn known_range(&self) -> Option<Range> {
        let limits = dtype::integer_limits(self.dtype)?;
        Some(match (&*self.node.borrow(), self.bounds.get()) {
            (Node::Const(bits), _) if self.dtype == Scalar::Long => [i128::from(*bits as i64); 2],
            (Node::Const(bits), _) if self.dtype == Scalar::Int => [i128::from(*bits as i32); 2],
            (_, Some(bounds)) => bounds.map(i128::from),
            _ => limits,
        })
    }
}

/// The bounds of an element-wise op's result, where it is an `Int32` or an `Int64` and cannot have wrapped around.
pub fn bounds_of(op: ElementwiseOp, result: Scalar, operands: &[&Rc<Array>]) -> Option<[i64; 2]> {
    let ([.., a, b], Scalar::Int | Scalar::Long) = (operands, result) else { return None };
    let [least, greatest] = range_of(op, a.known_range()?, b.known_range()?)?;
    let [lowest, highest] = dtype::integer_limits(result)?;
    (lowest <= least && greatest <= highest).then_some([least as i64, greatest as i64])
}

/// The range of an op on values from two ranges, with no wrapping. For `Where` those are the two choices.
fn range_of(op: ElementwiseOp, [a_least, a_most]: Range, [b_least, b_most]: Range) -> Option<Range> {
    Some(match op {
        Add => [a_least + b_least, a_most + b_most],
        Subtract => [a_least - b_most, a_most - b_least],
        Multiply if a_least >= 0 && b_least >= 0 => [a_least.checked_mul(b_least)?, a_most.checked_mul(b_most)?],
        FloorDivide if a_least >= 0 && b_least > 0 => [a_least / b_most, a_most / b_least],
        Mod if b_least > 0 => [0, b_most - 1],
        Minimum => [a_least.min(b_least), a_most.min(b_most)],
        Maximum => [a_least.max(b_least), a_most.max(b_most)],
        Where => [a_least.min(b_least), a_most.max(b_most)],
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// A range, and a value within it.
    fn samples() -> impl Strategy<Value = (Range, i128)> {
        (-9..30_i128, 0..9_i128, 0..9_i128).prop_map(|(value, below, above)| ([value - below, value + above], value))
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_result_lies_within_its_range((a_range, a) in samples(), (b_range, b) in samples()) {
            let divisor = b.max(1);
            let results = [
                (Add, a + b), (Subtract, a - b), (Multiply, a * b), (FloorDivide, a.div_euclid(divisor)),
                (Mod, a.rem_euclid(divisor)), (Minimum, a.min(b)), (Maximum, a.max(b)), (Where, a), (Where, b),
            ];
            for (op, result) in results {
                prop_assert!(range_of(op, a_range, b_range).is_none_or(|[least, most]| (least..=most).contains(&result)));
            }
        }
    }
}

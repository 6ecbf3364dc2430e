//! The operations that do not fuse, since each runs as kernels of its own on operands in memory.

use super::op::{Function, ReduceOp};

/// What such an operation computes. It is plain data: the operands and the results' shapes are kept beside it.
#[derive(Clone, Debug)]
pub enum Primitive {
    /// `[outer, length, inner]` to its running results along the middle axis, by an associative function.
    Scan { combine: Function },
    /// `[outer, length, inner]` to `[outer, 1, inner]`, by an associative function that need not commute.
    ReduceInOrder { combine: Function },
    /// `[rows, columns]`, and a label for each row, to `[groups, columns]`. `op` is a sum, a minimum or a maximum.
    ReduceByGroup { op: ReduceOp },
    /// A list and a permutation, to the list in which each value stands at its position.
    Permute,
}

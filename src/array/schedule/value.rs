//! The values that a kernel computes. A `Body` and a `Kernel` are both lists of them.

use crate::array::ir::{Function, ReduceOp};
use smallvec::SmallVec;

/// The position of a value in its list.
pub type Id = usize;

/// One value, which refers to others by their `Id`s. The first four kinds are indexes.
///
/// `At` is the type of an index expression. In a `Body` that is an `Affine`, and each `usize` is the number itself.
/// In a `Kernel` it is an `IndexExpr`, and each size is the number of the parameter that holds it.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Value<At> {
    /// A loop's counter. In a body this holds the loop's length, and in a kernel its `Level`.
    Loop(usize),
    /// An index divided by a size, and rounded down.
    Quotient(At, usize),
    /// An index that is brought between 0 and the given last index.
    Bounded(At, usize, Boundary),
    /// An integer value as a position in an axis of the given length. It counts from the end if it is negative, and it
    /// is clamped.
    Position(Id, usize),
    /// A scalar. In a body this holds its vertex, and in a kernel its parameter.
    Const(usize),
    /// An index, converted to the value's type.
    Iota(At),
    /// An element of memory. In a body this holds the memory's slot, and in a kernel its parameter. The `Access` is
    /// only known in a kernel, and is always `Uniform` in a body.
    Load(usize, At, Access),
    /// An element-wise function of other values.
    Map(Function, SmallVec<[Id; 3]>),
    /// An element of a concatenation. Each part is a pair of a clamped index and a value, and the result is the value of
    /// the part whose index was in range.
    Choose(SmallVec<[[Id; 2]; 4]>),
    /// A reduction over all reduced loops. Its operands are the parts of one element's state.
    Reduce(ReduceOp, SmallVec<[Id; 3]>),
    /// The running result of a function over a value. It runs along the one reduced loop, which the index names.
    Scan(Function, Id, At),
    /// One part of a reduction's final state.
    State(Id, usize),
}

/// What becomes of an index that is out of range.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Boundary {
    /// It becomes the nearest end of the range.
    Clamp,
    /// It starts again from 0. Such an index is never negative, and is less than twice the length.
    Wrap,
}

/// How the lanes of a vector lie in memory.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Access {
    /// All lanes have the same address.
    Uniform,
    /// The lanes are contiguous. On a GPU they are also aligned.
    Packed,
    /// The lanes are a constant distance apart.
    Strided,
    /// The lanes are contiguous, except where an index is out of range.
    Clamped,
    /// Each lane has an address of its own.
    Scattered,
}

impl Access {
    /// Whether one load or store of a vector or a scalar serves all lanes.
    pub fn is_single(self) -> bool {
        matches!(self, Self::Packed | Self::Uniform)
    }
}

impl<At> Value<At> {
    /// Returns the index expression, for the kinds that have one.
    pub fn index(&self) -> Option<&At> {
        match self {
            Self::Quotient(at, _) | Self::Bounded(at, ..) | Self::Iota(at) | Self::Load(_, at, _) => Some(at),
            Self::Scan(.., at) => Some(at),
            _ => None,
        }
    }

    pub fn index_mut(&mut self) -> Option<&mut At> {
        match self {
            Self::Quotient(at, _) | Self::Bounded(at, ..) | Self::Iota(at) | Self::Load(_, at, _) => Some(at),
            Self::Scan(.., at) => Some(at),
            _ => None,
        }
    }

    /// Returns the values that this one needs, apart from the variables of its index.
    pub fn operands(&self) -> &[Id] {
        match self {
            Self::Position(id, _) | Self::State(id, _) | Self::Scan(_, id, _) => std::slice::from_ref(id),
            Self::Map(_, operands) | Self::Reduce(_, operands) => operands,
            Self::Choose(parts) => parts.as_flattened(),
            _ => &[],
        }
    }
}

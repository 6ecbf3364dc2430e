//! The few kinds of op that the compiler fuses. An op is plain data, and its operands are kept beside it.

use super::elementwise::ElementwiseOp;
use super::layout::ViewMap;
use crate::types::Scalar;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Op {
    /// Applies a function to each element, with the operands broadcast.
    Map(Function),
    /// Slices, permutes or broadcasts the operand's axes.
    View(ViewMap),
    /// Gives the same elements, in C order, another shape.
    Reshape,
    /// Takes windows that start `stride` apart along `axis`. A new last axis runs through each, in steps of `dilation`.
    Window { axis: usize, stride: usize, dilation: usize },
    /// Reads the first operand at the positions in the second, which must be valid. The result has the positions' axes in
    /// the place of `axis`. With `is_along` it has just their shape, and its other indexes are also the source's.
    Gather { axis: usize, is_along: bool },
    /// Moves the elements along an axis by `shift`, which is less than its length. Those past the end wrap around.
    Roll { axis: usize, shift: usize },
    /// Computes the running results of an associative function along an axis that is longer than 1.
    Scan { axis: usize, combine: Function },
    /// Joins the operands along an axis. None of them is empty.
    Concat { axis: usize },
    /// Reduces some axes. The operands are the parts of the reduce op's state for each element, broadcast to the first.
    /// The result either keeps all of the reduced axes with a length of 1, or drops all of them.
    Reduce { op: ReduceOp, axes: Axes },
    /// Sums the `summand` of two operands over their last `axes`, in tiles. Their other axes are broadcast. Both operands
    /// have the same type, and the result's type can hold it.
    Matmul { axes: usize, summand: Summand },
}

/// What a matmul adds up, from one element of each operand. Two zeros give 0.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Summand {
    Product,
    /// A product whose `float` operands may be cut to 10 bits first.
    FastProduct,
    /// Only for floats.
    SquaredDifference,
    /// Only for floats.
    AbsoluteDifference,
}

impl Summand {
    pub fn is_product(self) -> bool {
        matches!(self, Self::Product | Self::FastProduct)
    }

    /// Returns the element-wise ops that compute it. The first takes both elements, and the second takes that result.
    pub fn operations(self) -> &'static [ElementwiseOp] {
        match self {
            Self::Product | Self::FastProduct => &[ElementwiseOp::Multiply],
            Self::SquaredDifference => &[ElementwiseOp::Subtract, ElementwiseOp::Square],
            Self::AbsoluteDifference => &[ElementwiseOp::Subtract, ElementwiseOp::Absolute],
        }
    }
}

/// A function of single elements.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Function {
    /// Converts to the result's type.
    Cast,
    /// One of the built-in ops, which have a row in the table of `elementwise.rs`.
    Table(ElementwiseOp),
    /// One part of an operation's complex result, from both parts of each operand.
    Part {
        operation: ElementwiseOp,
        is_imaginary: bool,
    },
    Custom(Rc<Custom>),
}

impl Function {
    /// Returns the work for each element, where an addition is 1.
    pub fn cost(&self) -> usize {
        match self {
            Self::Cast => 1,
            Self::Table(operation) => operation.row().cost,
            Self::Part { operation, .. } => 3 * operation.row().cost,
            Self::Custom(_) => 16,
        }
    }

    /// Whether its result is always one of its operands, apart from the sign.
    pub fn never_rounds(&self) -> bool {
        use ElementwiseOp::*;
        matches!(self, Self::Table(Negative | Absolute | Minimum | Maximum | Where))
    }
}

/// A user's OpenCL C expression.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Custom {
    pub expression: String,
    pub parameters: Vec<(String, Scalar)>,
    pub result: Scalar,
}

/// An associative way to merge two states. The last part of a state is its result.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum ReduceOp {
    /// Adds up each part of the state.
    Sum,
    /// Adds up each of the first `count` operands. The result is `finish` of those sums and of the remaining operands,
    /// which have no axes. This occurs only in a graph: fusion turns it into a `Sum` and an element-wise op.
    Sums {
        count: usize,
        finish: ElementwiseOp,
    },
    Product,
    Min,
    Max,
    /// The state is a value and its position. NaN wins, and of equal values the first does.
    ArgMin,
    ArgMax,
    /// The state is a mean, a count, and the sum of the squared deviations from that mean.
    Moments,
    /// Adds up the summand of two operands. Fusion makes this of an `Op::Matmul`.
    Matmul(Summand),
}

/// A set of axes, with a bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Axes(u32);

impl Axes {
    pub const ALL: Self = Self(u32::MAX);

    pub fn one(axis: usize) -> Self {
        Self(1 << axis)
    }

    /// Returns `axis` and all axes after it.
    pub fn from(axis: usize) -> Self {
        Self(u32::MAX << axis)
    }

    pub fn of(axes: &[usize]) -> Self {
        let mut bits = 0;
        for axis in axes {
            bits |= 1 << axis;
        }
        Self(bits)
    }

    pub fn has(self, axis: usize) -> bool {
        (self.0 >> axis) & 1 == 1
    }
}

impl Op {
    /// Whether it only shows its operand in another arrangement.
    pub fn is_view(&self) -> bool {
        matches!(self, Self::View(_) | Self::Reshape | Self::Window { .. })
    }

    /// Whether it has a script's OpenCL C, which only a device can run.
    pub fn is_custom(&self) -> bool {
        matches!(self, Self::Map(Function::Custom(_)) | Self::Scan { combine: Function::Custom(_), .. })
    }

    /// Returns the work for each element, where an addition is 1.
    pub fn cost(&self) -> usize {
        match self {
            Self::Map(function) => function.cost(),
            Self::Reduce { .. } => 1,
            Self::View(_) | Self::Window { .. } => 0,
            Self::Roll { .. } => 1,
            Self::Scan { .. } => 16,
            Self::Matmul { .. } => 256,
            Self::Reshape | Self::Gather { .. } | Self::Concat { .. } => 6,
        }
    }

    /// Returns the name that a profile shows for it.
    pub fn name(&self) -> String {
        match self {
            Self::Map(Function::Table(operation) | Function::Part { operation, .. }) => {
                operation.row().name.trim_start_matches("r#").into()
            }
            Self::Map(Function::Custom(_)) => "map".into(),
            Self::Map(Function::Cast) => "astype".into(),
            Self::View(_) | Self::Window { .. } => "view".into(),
            Self::Matmul { summand, .. } => if summand.is_product() { "matmul" } else { "cdist" }.into(),
            Self::Reshape => "reshape".into(),
            Self::Gather { .. } => "take".into(),
            Self::Concat { .. } => "concat".into(),
            Self::Roll { .. } => "roll".into(),
            Self::Scan { combine: Function::Table(ElementwiseOp::Add), .. } => "cumsum".into(),
            Self::Scan { combine: Function::Table(ElementwiseOp::Multiply), .. } => "cumprod".into(),
            Self::Scan { .. } => "scan".into(),
            Self::Reduce { op: ReduceOp::Product, .. } => "prod".into(),
            Self::Reduce { op: ReduceOp::Sums { finish, .. }, .. } => finish.row().name.into(),
            Self::Reduce { op: ReduceOp::Moments, .. } => "var".into(),
            Self::Reduce { op, .. } => format!("{op:?}").to_lowercase(),
        }
    }
}

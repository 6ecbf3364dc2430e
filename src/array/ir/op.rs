//! The few kinds of step that the compiler fuses. A step is plain data, and its operands are kept beside it.

use super::elementwise::ElementwiseOp;
use super::layout::ViewMap;
use crate::types::Scalar;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Op {
    /// Element by element, with the operands broadcast.
    Map(Function),
    View(ViewMap),
    /// The same elements in C order.
    Reshape,
    /// Windows that start `stride` apart along `axis`. A new last axis runs through each, in steps of `dilation`.
    Window {
        axis: usize,
        stride: usize,
        dilation: usize,
    },
    /// The first operand at the positions in the second, which are valid. The result has their axes in the place of
    /// `axis`; or, with `is_along`, just their shape, and its other indexes are the source's too.
    Gather {
        axis: usize,
        is_along: bool,
    },
    /// The elements moved along an axis by `shift`, which is less than its length. Those past the end come in front.
    Roll {
        axis: usize,
        shift: usize,
    },
    /// The running results of an associative function along an axis that is longer than 1.
    Scan {
        axis: usize,
        combine: Function,
    },
    /// The operands one after another. None is empty.
    Concat {
        axis: usize,
    },
    /// The operands are the parts of the fold's state for each element, broadcast to the first. The result keeps
    /// all of the folded axes with a length of 1, or none.
    Reduce {
        fold: ReduceOp,
        axes: Axes,
    },
    /// For each pair of two operands' rows, a sum over their last `axes`, computed in tiles. Their other axes
    /// broadcast. They have one type, which the result's holds.
    Matmul {
        axes: usize,
        summand: Summand,
    },
}

/// What a dot step adds up, from one element of each operand. Two zeros give 0.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Summand {
    Product,
    /// A `float` may be cut to 10 bits first.
    FastProduct,
    /// Of floats, as is the next.
    SquaredDifference,
    AbsoluteDifference,
}

impl Summand {
    pub fn is_product(self) -> bool {
        matches!(self, Self::Product | Self::FastProduct)
    }

    /// The first takes both elements, and the second its result.
    pub fn operations(self) -> &'static [ElementwiseOp] {
        match self {
            Self::Product | Self::FastProduct => &[ElementwiseOp::Multiply],
            Self::SquaredDifference => &[ElementwiseOp::Subtract, ElementwiseOp::Square],
            Self::AbsoluteDifference => &[ElementwiseOp::Subtract, ElementwiseOp::Absolute],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Function {
    /// To the result's type.
    Cast,
    Table(ElementwiseOp),
    /// One part of an operation's complex result, from both parts of each operand.
    Part {
        operation: ElementwiseOp,
        is_imaginary: bool,
    },
    Custom(Rc<Custom>),
}

impl Function {
    /// The work for each element, where an addition is 1.
    pub fn cost(&self) -> usize {
        match self {
            Self::Cast => 1,
            Self::Table(operation) => operation.row().cost,
            Self::Part { operation, .. } => 3 * operation.row().cost,
            Self::Custom(_) => 16,
        }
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
    /// Of each part of the state.
    Sum,
    /// As a step only: the first `count` operands are each added up. The result is an operation on those sums and on
    /// the remaining operands, which have no axes.
    Sums {
        count: usize,
        finish: ElementwiseOp,
    },
    Product,
    Min,
    Max,
    /// A value and its position. NaN wins, and of equal values the first.
    ArgMin,
    ArgMax,
    /// A mean, a count, and the sum of the squared deviations from that mean.
    Moments,
    /// A sum, which grows by the summand of two values.
    Dot(Summand),
}

/// A set of axes.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Axes(u32);

impl Axes {
    pub const ALL: Self = Self(u32::MAX);

    pub fn one(axis: usize) -> Self {
        Self(1 << axis)
    }

    pub fn from(axis: usize) -> Self {
        Self(u32::MAX << axis)
    }

    pub fn of(axes: &[usize]) -> Self {
        Self(axes.iter().fold(0, |set, axis| set | 1 << axis))
    }

    pub fn has(self, axis: usize) -> bool {
        self.0 >> axis & 1 == 1
    }
}

impl Op {
    /// Whether it only shows its operand in another arrangement.
    pub fn is_view(&self) -> bool {
        matches!(self, Self::View(_) | Self::Reshape | Self::Window { .. })
    }

    /// The work for each element, where an addition is 1.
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

    /// As a profile shows it.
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
            Self::Reduce { fold: ReduceOp::Product, .. } => "prod".into(),
            Self::Reduce { fold: ReduceOp::Sums { finish, .. }, .. } => finish.row().name.into(),
            Self::Reduce { fold: ReduceOp::Moments, .. } => "var".into(),
            Self::Reduce { fold, .. } => format!("{fold:?}").to_lowercase(),
        }
    }
}

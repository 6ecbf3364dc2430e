//! A scheduled kernel: all that its source depends on, and no size, stride or constant.

use super::body::{Access, Id, Value};
use super::target::Target;
use super::tuning::Core;
use crate::types::Scalar;
use smallvec::SmallVec;

/// A kernel has up to three loops. Vectors run along `x`; `y` is around it, and `z` around both.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Form {
    /// Nothing is reduced.
    Elementwise,
    /// `x` is reduced, as the rows of a matrix are.
    RowReduce,
    /// `y` is reduced, as the columns are.
    ColumnReduce,
    /// What follows a product of matrices, or one of its factors. A template has the loops.
    Matmul,
}

/// A kernel's `Value::Loop`s, in the order of their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Level {
    X,
    Y,
    Z,
    /// Which share of a split reduction a group has.
    Part,
}

/// An index: a parameter, and variables times parameters. A missing offset is 0 and a missing factor 1.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Sum {
    pub offset: Option<usize>,
    pub terms: SmallVec<[(Id, Option<usize>); 3]>,
}

#[derive(Debug, Hash)]
pub struct Line {
    /// A quotient's divisor takes two parameters.
    pub value: Value<Sum, usize>,
    pub dtype: Scalar,
    /// Whether it is a vector.
    pub varies: bool,
    /// Whether it changes within the reduced loop, or within `x` if there is none.
    pub is_inner: bool,
    /// How many passes over the reduced loop come before it.
    pub pass: usize,
}

#[derive(Debug, Hash)]
pub struct Output {
    pub parameter: usize,
    pub at: Sum,
    pub access: Access,
    pub value: Id,
    pub is_inner: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Parameter {
    Input(Scalar),
    Output(Scalar),
    Scalar(Scalar),
    /// These are passed ahead of the others, `BUNDLE` to an argument: drivers take time for each.
    Index,
}

/// What a launch passes for a parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument {
    Slot(usize),
    /// The value of that vertex.
    Const(usize),
    Number(i64),
    /// The offset of a slot's view, plus a number.
    Offset(usize, i64),
}

#[derive(Debug, Hash)]
pub struct Kernel {
    pub target: Target,
    pub form: Form,
    pub group: usize,
    pub width: usize,
    /// Whether a vector's lanes are a group's width apart, so that each is read together with its neighbours' in turn.
    pub is_spaced: bool,
    pub is_wide: bool,
    /// The first are those that `sizes` names.
    pub parameters: Vec<Parameter>,
    /// Each after those that it needs.
    pub lines: Vec<Line>,
    pub outputs: Vec<Output>,
    pub matmul: Option<Box<Matmul>>,
}

#[derive(Debug, Hash)]
pub struct Matmul {
    pub core: Core,
    /// That of the rows, and that of the columns.
    pub factors: [MatmulOperand; 2],
    /// Whether results are neighbours in memory down a column.
    pub is_transposed: bool,
    /// Whether many rows meet a few columns, so that a CPU waits for the rows' memory.
    pub streams_rows: bool,
}

/// How to get a vector of one operand. Its `x` and `y` are the depth and the edge, which is the rows or the columns.
#[derive(Debug, Hash)]
pub struct MatmulOperand {
    /// Its parameters are in the product's kernel.
    pub kernel: Kernel,
    pub value: Id,
    /// Whether memory runs along the depth.
    pub is_k_major: bool,
    /// Whether each load is one vector or one number.
    pub is_packed: bool,
}

impl MatmulOperand {
    pub fn dtype(&self) -> Scalar {
        self.kernel.lines[self.value].dtype
    }

    /// Whether it is in memory as it is, in aligned vectors.
    pub fn is_direct(&self) -> bool {
        self.is_packed && matches!(self.kernel.lines[self.value].value, Value::Load(.., Access::Packed))
    }
}

impl Kernel {
    /// The names of the first parameters, which say how the work is divided.
    pub fn sizes(&self) -> impl Iterator<Item = &'static str> {
        // The lengths of the loops, one group's share of each, the numbers of such tiles with their reciprocals, and
        // the logarithm of a group's work-items along `x`.
        const TILED: &str = "length_x length_y span_x span_y tiles_x by_x by_x_shift tiles_y by_y by_y_shift shift";
        const MATMUL: &str =
            "length_x length_y length_z length_k span_x span_y span_z span_k tiles_x tiles_y parts chunk";
        let (names, more) = match self.form {
            Form::Matmul => (MATMUL, ""),
            Form::ColumnReduce if !self.target.is_gpu => (TILED, "length_z span_z"),
            _ => (TILED, ""),
        };
        ["first_group", names, more].into_iter().flat_map(str::split_whitespace)
    }

    pub fn index_type(&self) -> Scalar {
        if self.is_wide { Scalar::ULong } else { Scalar::UInt }
    }

    pub const BUNDLE: usize = 16;

    /// The most vectors that a CPU's work-item keeps totals for in `Form::ColumnReduce`.
    pub const STRIP: usize = 64;
}

impl Line {
    /// The lines that it needs.
    pub fn needs(&self) -> impl Iterator<Item = Id> {
        let variables = self.value.index().into_iter().flat_map(|sum| sum.terms.iter().map(|term| term.0));
        self.value.operands().iter().copied().chain(variables)
    }
}

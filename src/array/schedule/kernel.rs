//! The scheduler's output. A `Kernel` holds all that the generated source depends on, and no size, stride or constant.
//! Those are the arguments of a `Launch`.

use super::target::Target;
use super::value::{Access, Id, Value};
use crate::array::schedule::matmul::tile::{Core, Side};
use crate::types::Scalar;
use smallvec::SmallVec;

/// A kernel together with the arguments for one shape.
pub struct Launch {
    pub kernel: Kernel,
    /// There is one argument for each of the kernel's parameters.
    pub arguments: Vec<Argument>,
    /// The number of work-groups in all.
    pub groups: usize,
    /// The most groups to launch at once. The first argument is the number of a launch's first group.
    pub groups_at_once: usize,
}

#[derive(Debug, Hash)]
pub struct Kernel {
    pub target: Target,
    pub form: Form,
    /// The number of work-items in a group.
    pub group: usize,
    /// The number of lanes in a vector.
    pub width: usize,
    /// Whether the lanes of a vector are not contiguous, but as far apart as the group has work-items along `x`. For each
    /// lane, neighbouring work-items then access neighbouring elements.
    pub is_spaced: bool,
    /// Whether indexes have 64 bits.
    pub is_wide: bool,
    /// The first parameters are those that `size_names` lists.
    pub parameters: Vec<Parameter>,
    /// The values to compute. Each comes after those that it needs.
    pub lines: Vec<Line>,
    pub outputs: Vec<Output>,
    /// The operands and the tile, if this is a matmul's kernel.
    pub matmul: Option<Box<Matmul>>,
}

/// The loop structure of a kernel. It has up to three loops: vectors run along `x`, `y` is around that, and `z` is around
/// both.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Form {
    /// Nothing is reduced.
    Elementwise,
    /// `x` is reduced, as in the sum of each row of a matrix.
    RowReduce,
    /// `y` is reduced, as in the sum of each column.
    ColumnReduce,
    /// The lines are the epilogue of a matmul, or one of its operands. A template has the loops.
    Matmul,
}

/// The loop counters of a kernel. A `Value::Loop` holds one of these as a number.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Level {
    X,
    Y,
    Z,
    /// The part of a split reduction that a group computes.
    Part,
}

/// An index expression, `offset + variable * coefficient + …`, in which every constant is a parameter.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct IndexExpr {
    /// The parameter that holds the offset, or `None` for 0.
    pub offset: Option<usize>,
    pub terms: SmallVec<[IndexTerm; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct IndexTerm {
    /// The line that computes the variable.
    pub variable: Id,
    /// The parameter that holds the coefficient, or `None` for 1.
    pub coefficient: Option<usize>,
}

/// One value of a kernel, with what the code generator needs to know to place it.
#[derive(Debug, Hash)]
pub struct Line {
    /// A quotient's divisor takes two parameters in a row, which hold a `Reciprocal`.
    pub value: Value<IndexExpr>,
    pub dtype: Scalar,
    /// Whether it differs from lane to lane, and so is a vector.
    pub varies: bool,
    /// Whether it changes within the reduced loop, or within `x` if there is none.
    pub is_inner: bool,
    /// How many passes over the reduced loop must end before it can be computed.
    pub pass: usize,
}

/// A write of a line's value to memory.
#[derive(Debug, Hash)]
pub struct Output {
    /// The parameter that points to the memory.
    pub parameter: usize,
    pub at: IndexExpr,
    pub access: Access,
    pub value: Id,
    /// Whether it happens within the inner loop, and not after all passes.
    pub is_inner: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Parameter {
    /// A pointer to memory that is read.
    Input(Scalar),
    /// A pointer to memory that is written.
    Output(Scalar),
    /// The value of a constant.
    Scalar(Scalar),
    /// A size, a stride or an offset. These are passed ahead of the others in vectors of `Kernel::BUNDLE`, since drivers
    /// take time for each argument.
    Index,
}

/// What a launch passes for a parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument {
    /// The buffer in this slot.
    Slot(usize),
    /// The value of this constant vertex.
    Const(usize),
    Number(i64),
    /// The offset of a slot's view, plus a number.
    Offset(usize, i64),
}

/// What a matmul's kernel has beside its epilogue. It multiplies A, of M by K, with B, of K by N.
#[derive(Debug, Hash)]
pub struct Matmul {
    pub core: Core,
    pub a: MatmulOperand,
    pub b: MatmulOperand,
    /// Whether the results are contiguous in memory along M, and not along N.
    pub is_transposed: bool,
    /// Whether many rows meet only a few columns, so that a CPU is bound by reading A.
    pub streams_rows: bool,
}

/// The code that reads one vector of a matmul's operand.
#[derive(Debug, Hash)]
pub struct MatmulOperand {
    /// The operand's lines. Of `x` and `y`, one is K and the other is M or N. The parameters are in the matmul's kernel.
    pub kernel: Kernel,
    /// The line that is the operand.
    pub value: Id,
    /// Whether its memory is contiguous along K.
    pub is_k_major: bool,
    /// Whether each of its loads is one vector or one scalar.
    pub is_packed: bool,
}

impl Matmul {
    pub fn operand(&self, side: Side) -> &MatmulOperand {
        match side {
            Side::A => &self.a,
            Side::B => &self.b,
        }
    }
}

impl MatmulOperand {
    pub fn dtype(&self) -> Scalar {
        self.kernel.lines[self.value].dtype
    }

    /// Whether it is a plain load of aligned vectors, so that it can be copied straight from memory.
    pub fn is_direct(&self) -> bool {
        self.is_packed && matches!(self.kernel.lines[self.value].value, Value::Load(.., Access::Packed))
    }
}

/// The sizes that a kernel with generated loops takes. `Tiling::sizes` gives their values, in the same order.
#[rustfmt::skip]
const TILING_SIZES: &[&str] = &[
    "first_group",
    // The lengths of the loops, and one group's share of each.
    "length_x", "length_y", "span_x", "span_y",
    // The numbers of tiles, each with its reciprocal.
    "tiles_x", "by_x", "by_x_shift", "tiles_y", "by_y", "by_y_shift",
    // The logarithm of the number of a group's work-items along `x`.
    "shift",
    // Only a CPU's column reduction takes these.
    "length_z", "span_z",
];

/// The sizes that a matmul takes. Its `x` is N, `y` is M, and `z` is the batch. `Blocking::sizes` gives their values.
#[rustfmt::skip]
const MATMUL_SIZES: &[&str] = &[
    "first_group",
    "length_x", "length_y", "length_z", "length_k",
    "span_x", "span_y", "span_z", "span_k",
    "tiles_x", "tiles_y", "parts", "k_tile",
];

impl Kernel {
    /// The number of `Parameter::Index`es that are passed in one argument.
    pub const BUNDLE: usize = 16;

    /// The most vectors that a CPU's work-item keeps totals for in `Form::ColumnReduce`.
    pub const STRIP: usize = 64;

    /// Returns the names of the first parameters, which say how the work is divided among groups.
    pub fn size_names(&self) -> &'static [&'static str] {
        match self.form {
            Form::Matmul => MATMUL_SIZES,
            Form::ColumnReduce if !self.target.is_gpu => TILING_SIZES,
            _ => &TILING_SIZES[..TILING_SIZES.len() - 2],
        }
    }

    pub fn index_type(&self) -> Scalar {
        if self.is_wide { Scalar::ULong } else { Scalar::UInt }
    }

    /// Returns the number of arguments that hold the `Parameter::Index`es.
    pub fn bundles(&self) -> usize {
        let indexes = self.parameters.iter().filter(|parameter| **parameter == Parameter::Index);
        indexes.count().div_ceil(Self::BUNDLE)
    }

    /// Returns the bytes that the arguments take. Each that is no index counts as 8 bytes.
    pub(super) fn parameter_space(&self) -> usize {
        let others = self.parameters.iter().filter(|parameter| **parameter != Parameter::Index);
        self.bundles() * Self::BUNDLE * self.index_type().size() + 8 * others.count()
    }

    /// Returns the access pattern of each load.
    pub(super) fn load_accesses(&self) -> impl Iterator<Item = Access> {
        self.lines.iter().filter_map(|line| match line.value {
            Value::Load(.., access) => Some(access),
            _ => None,
        })
    }
}

impl Line {
    /// Returns the lines that this one needs: its operands, and then the variables of its index.
    pub fn needs(&self) -> impl Iterator<Item = Id> {
        let operands = self.value.operands().iter().copied();
        let terms = self.value.index().into_iter().flat_map(|index| &index.terms);
        operands.chain(terms.map(|term| term.variable))
    }

    /// Returns the loop that this line counts, if it is a counter.
    pub fn level(&self) -> Option<Level> {
        const LEVELS: [Level; 4] = [Level::X, Level::Y, Level::Z, Level::Part];
        match self.value {
            Value::Loop(number) => Some(LEVELS[number]),
            _ => None,
        }
    }
}

//! The operations that do not fuse, since each runs as kernels of its own on operands in memory.

use super::matrices::Vectors;
use super::op::{Function, ReduceOp};
use super::windows::{Pool, Windows};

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

    /// A real matrix to one with each row sorted. The sort is stable, and NaN counts as the largest value.
    Sort { is_descending: bool },
    /// A real matrix to the positions in each row that would sort it as `Sort` does.
    ArgSort { is_descending: bool },
    /// `[rows, length]` to the first `k` values of a descending `Sort`, and to their positions. Both are `[rows, k]`.
    TopK,
    /// A real matrix, and `[rows, count]` positions, to a matrix with each row rearranged. It agrees with a rising
    /// `Sort` at those positions, just after each, and at the row's end.
    Partition,
    /// A sorted list, and queries of its type, to where each query would go: before its equals, or after them.
    SearchSorted { is_right: bool },
    /// A list of integers that are valid positions in the result, to how often each position occurs.
    Bincount,
    /// A mask, taken in C order and cut into blocks of this length, to the count of true values up to each block's end.
    CountTrue { block: usize },
    /// A mask, and its `CountTrue` with the same blocks, to the positions of its true values.
    ListTrue { block: usize },

    /// `[rows, features]`, and a forest's nodes, thresholds and roots, to the leaf that each row reaches in each tree.
    /// The nodes are `TreeNode`s, which must be valid.
    FindLeaves,

    /// `[..., height, width]` to one float for each window.
    Pool { pool: Pool, windows: Windows },
    /// The operand of a max pool, and a value for each window, to zeros with each value added at the first of its window's
    /// maxima. The host has a loop for this, and a device takes the ops that it is otherwise recorded as.
    Unpool { windows: Windows },
    /// Planes of `[height, width]`, filters of a window's size, and perhaps a bias for each filter, to `multiplier`
    /// planes of floats for each plane. The planes take the filters in turn, which are not flipped.
    DepthwiseConv { windows: Windows, multiplier: usize },
    /// Images, weights and perhaps biases, as `conv2d()` takes them, to floats. None is empty. The host has a loop for
    /// this, and a device takes the matmul that it is otherwise recorded as.
    Conv { windows: Windows, groups: usize },
    /// Queries, keys, values and perhaps a mask, to `softmax(scale * q @ kᵀ + mask) @ v`, in the result's type.
    ///
    /// Each of the first three is `[..., heads, tokens, depth]`, and their leading axes broadcast. Neighbouring heads
    /// of the queries may share one head of the keys and the values. A mask of bools bars the keys where it is false,
    /// and a query that sees no key gets zeros.
    Attention { is_causal: bool, scale: f64 },

    /// All steps of an LSTM, or with three gates of a GRU, in floats or doubles. A second direction goes backwards.
    ///
    /// The operands are the inputs' shares of the gates as `[times, batch, directions, gates × hidden]`, the recurrent
    /// weights as `[directions, hidden, gates × hidden]`, the biases of their product, the first hidden states and
    /// memories as `[directions, batch, hidden]`, and each sample's length as an `int`. The results are the hidden states
    /// as `[times, batch, directions, hidden]`, with zeros past a sample's length, and the last states and memories.
    Recurrent,

    /// Real or complex floats to the forward Fourier transform along an axis, times `scale`. The axis is longer than
    /// 1, and the result may keep only its first values.
    Fft { axis: usize, scale: f64 },

    /// `[count, n, n]`, and right-hand sides of `[count, n, width]`, to the solutions and a bool for each matrix, which
    /// tells that it is singular. See `pivot_tolerance()`.
    Solve,
    /// `[count, n, n]` to the `[count, n]` pivots of Gaussian elimination, signed so that their product is the
    /// determinant.
    Pivots,
    /// `[count, n, n]` to the lower Cholesky factors and a bool for each matrix, which tells that it is not positive
    /// definite. Only the lower triangles are read.
    Cholesky,
    /// `[count, rows, columns]` to Q, if it has any vectors, and R.
    Qr { vectors: Vectors },
    /// `[count, rows, columns]`, with no more columns than rows, to U, the singular values and the adjoint of V; or
    /// without vectors to the values alone. It fails for a matrix that is not finite, or if it does not converge.
    Svd { vectors: Vectors },
    /// `[count, n, n]` to the eigenvalues and perhaps the eigenvectors. Of a Hermitian matrix only the lower triangle
    /// is read. It fails as `Svd` does.
    Eigen { is_hermitian: bool },
}

impl Primitive {
    /// Whether it has a script's OpenCL C, which only a device can run.
    pub fn is_custom(&self) -> bool {
        matches!(
            self,
            Self::Scan { combine: Function::Custom(_) } | Self::ReduceInOrder { combine: Function::Custom(_) }
        )
    }

    /// Returns the name that a profile shows for it on the host.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Scan { .. } => "scan",
            Self::ReduceInOrder { .. } => "reduce",
            Self::ReduceByGroup { .. } => "groups",
            Self::Permute => "permute",
            Self::Sort { .. } => "sort",
            Self::ArgSort { .. } => "argsort",
            Self::TopK => "topk",
            Self::Partition => "partition",
            Self::SearchSorted { .. } => "searchsorted",
            Self::Bincount => "bincount",
            Self::CountTrue { .. } => "count_true",
            Self::ListTrue { .. } => "list_true",
            Self::FindLeaves => "trees",
            Self::Pool { .. } => "pool",
            Self::Unpool { .. } => "unpool",
            Self::DepthwiseConv { .. } | Self::Conv { .. } => "conv",
            Self::Attention { .. } => "attention",
            Self::Recurrent => "recurrent",
            Self::Fft { .. } => "fft",
            Self::Solve => "solve",
            Self::Pivots => "pivots",
            Self::Cholesky => "cholesky",
            Self::Qr { .. } => "qr",
            Self::Svd { .. } => "svd",
            Self::Eigen { .. } => "eigen",
        }
    }
}

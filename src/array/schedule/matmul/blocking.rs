//! How a matmul is divided among groups.

use super::tile::Core;
use crate::array::ir::Summand;
use crate::array::schedule::dimension::Dimension;
use crate::array::schedule::split::Split;
use crate::array::schedule::value::Id;
use crate::types::Scalar;

/// The longest span along K. A longer sum is split, so that its small terms are not lost in rounding.
pub const MAX_K_SPAN: usize = 1 << 16;

/// A matmul whose loops have been sorted into dimensions.
pub struct Problem {
    /// The rows of the result.
    pub m: Dimension,
    /// The columns of the result.
    pub n: Dimension,
    /// The reduced loops.
    pub k: Dimension,
    /// The kept loops that both operands depend on.
    pub batch: Dimension,
    pub a: Operand,
    pub b: Operand,
    pub operand_type: Scalar,
    pub sum_type: Scalar,
    pub summand: Summand,
    /// See `Matmul::is_transposed`.
    pub is_transposed: bool,
    /// See `Matmul::streams_rows`.
    pub streams_rows: bool,
}

/// One operand of a matmul.
#[derive(Clone, Copy)]
pub struct Operand {
    pub value: Id,
    /// Whether it is read along K, since its memory is contiguous that way.
    pub is_k_major: bool,
}

/// A matmul whose dimensions have their spans, with the code that multiplies one block.
pub struct Blocking {
    pub problem: Problem,
    /// The length along K that goes through local memory at once.
    pub k_tile: usize,
    pub core: Core,
}

impl Problem {
    pub fn groups(&self) -> usize {
        self.n.tiles() * self.m.tiles() * self.batch.tiles() * self.k.tiles()
    }
}

impl Blocking {
    /// Returns the number of groups that K is divided among.
    pub fn parts(&self) -> usize {
        self.problem.k.tiles()
    }

    /// Returns how to split the body, if K has several parts. Each part leaves a whole result in scratch memory.
    pub fn split(&self) -> Split {
        let Problem { m, n, batch, .. } = &self.problem;
        let inner = [&batch.loops[..], &m.loops, &n.loops].concat();
        Split { parts: self.parts(), outer: Vec::new(), inner, deferred: Vec::new() }
    }

    /// Returns the values of the parameters that `Kernel::size_names` lists after `first_group`.
    pub fn sizes(&self) -> Vec<i64> {
        let Problem { m, n, k, batch, .. } = &self.problem;
        let lengths = [n.length, m.length, batch.length, k.length];
        let spans = [n.span, m.span, batch.span, k.span];
        let others = [n.tiles(), m.tiles(), k.tiles(), self.k_tile];
        [lengths, spans, others].as_flattened().iter().map(|size| *size as i64).collect()
    }
}

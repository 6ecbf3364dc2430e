//! One dimension of a kernel's iteration space, and how it is divided among work-groups.

use super::body::Body;
use super::value::Id;

/// The most groups that a CPU's kernel should have. PoCL compiles a kernel again for a launch of more work-items.
pub const MAX_CPU_GROUPS: usize = 65_000;

#[derive(Clone, Debug)]
pub struct Dimension {
    /// The body's loops that are merged into this dimension, outermost first.
    pub loops: Vec<Id>,
    /// The number of iterations of those loops together.
    pub length: usize,
    /// How many of the iterations one group takes.
    pub span: usize,
}

impl Dimension {
    /// Makes a dimension of which each group takes one iteration.
    pub fn new(body: &Body, loops: &[Id]) -> Self {
        Self { loops: loops.to_vec(), length: body.iterations(loops), span: 1 }
    }

    /// Returns the number of groups along this dimension.
    pub fn tiles(&self) -> usize {
        self.length.div_ceil(self.span)
    }
}

/// Divides `length` into as few pieces of at most `most` as it can, and returns the length of a piece if all are alike.
pub fn even_piece(length: usize, most: usize) -> usize {
    let pieces = length.div_ceil(most);
    length.div_ceil(pieces)
}

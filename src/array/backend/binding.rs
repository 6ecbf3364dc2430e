//! The memory that a backend is handed.

use crate::array::ir::View;
use crate::runtime::Storage;
use std::rc::Rc;

/// What a slot of a program stands for in one run.
pub enum Binding {
    Memory {
        storage: Rc<Storage>,
        offset: isize,
    },
    /// A number's bits. See `dtype::constant_bits`.
    Constant(u64),
}

impl Binding {
    pub fn of_view(view: &View) -> Self {
        Self::Memory { storage: view.storage.clone(), offset: view.layout.offset }
    }

    pub(super) fn offset(&self) -> i64 {
        match self {
            Self::Memory { offset, .. } => *offset as i64,
            Self::Constant(_) => unreachable!("only memory has an offset"),
        }
    }
}

/// A part in memory, seen as a matrix of which each row goes to one contiguous run of the result.
pub struct PartInRuns {
    pub source: Rc<Storage>,
    pub source_offset: isize,
    /// From one run to the next, and from one element to the next.
    pub source_strides: [isize; 2],
    /// Where its first run starts in the result.
    pub offset: isize,
    /// The number of its elements.
    pub size: usize,
    /// The length of a run.
    pub run: usize,
    /// The distance between two of its runs in the result.
    pub pitch: usize,
}

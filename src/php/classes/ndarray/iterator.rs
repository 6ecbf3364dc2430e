//! The class `OpenCL\NDArrayIterator`, with which `foreach` goes over an array's rows.

use super::class::NDArray;
use crate::array::Index;
use crate::php::bridge::*;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// The payload of an `OpenCL\NDArrayIterator`.
pub struct RowIterator {
    array: Rc<NDArray>,
    position: Cell<usize>,
    /// The block that the last row came from.
    block: RefCell<Option<Block>>,
}

/// Consecutive rows that are computed together.
struct Block {
    rows: Rc<NDArray>,
    /// The position of the first of the rows in the whole array.
    start: usize,
}

impl Block {
    fn contains(&self, position: usize) -> bool {
        let end = self.start + self.rows.shape[0];
        (self.start..end).contains(&position)
    }
}

impl Class for RowIterator {
    class!("NDArrayIterator", made by "foreach");
}

impl RowIterator {
    pub fn of(array: Rc<NDArray>) -> Self {
        Self { array, position: Cell::new(0), block: RefCell::new(None) }
    }

    /// Returns the row at the current position.
    fn current(&self) -> Result<Rc<NDArray>> {
        let position = self.position.get();
        // A block that does not hold the row is dropped here, before the next one is computed.
        let cached = self.block.take().filter(|block| block.contains(position));
        let block = match cached {
            Some(block) => block,
            None if position < self.array.shape[0] => {
                Block { rows: self.array.block_of_rows(position)?, start: position }
            }
            // Past the end, indexing the whole array gives the right error.
            None => Block { rows: self.array.clone(), start: 0 },
        };
        let index = Index::at((position - block.start) as i64);
        let row = block.rows.index(&index)?;
        self.block.replace(Some(block));
        Ok(row)
    }
}

callables! {
    METHODS, Throw;

    fn current[this: Rc<RowIterator>]() -> Object<NDArray> {
        this.current().map(Object)
    }

    fn key[this: Rc<RowIterator>]() -> usize {
        Ok(this.position.get())
    }

    fn next[this: Rc<RowIterator>]() -> () {
        this.position.update(|position| position + 1);
        Ok(())
    }

    fn rewind[this: Rc<RowIterator>]() -> () {
        this.position.set(0);
        Ok(())
    }

    fn valid[this: Rc<RowIterator>]() -> bool {
        Ok(this.position.get() < this.array.shape[0])
    }
}

//! `foreach` over an array's rows.

use super::{Made, NDArray};
use crate::array::Index;
use crate::php::bridge::*;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub struct Rows {
    array: Rc<NDArray>,
    position: Cell<usize>,
    /// Rows that were computed together, and the position of the first.
    block: RefCell<Option<(Rc<NDArray>, usize)>>,
}

impl Class for Rows {
    class!("NDArrayIterator", made by "foreach");
}

impl Rows {
    pub fn of(array: Rc<NDArray>) -> Self {
        Self { array, position: Cell::new(0), block: RefCell::new(None) }
    }

    fn current(&self) -> Result<Rc<NDArray>> {
        let position = self.position.get();
        let holds = |(block, start): &(Rc<NDArray>, usize)| (*start..start + block.shape[0]).contains(&position);
        let (block, start) = match self.block.take().filter(holds) {
            Some(block) => block,
            None if position < self.array.shape[0] => (self.array.block_of_rows(position)?, position),
            None => (self.array.clone(), 0),
        };
        let row = block.index(&Index::at((position - start) as i64))?;
        self.block.replace(Some((block, start)));
        Ok(row)
    }
}

callables! {
    METHODS, Throw;

    fn current[this: Rc<Rows>]() -> Made {
        this.current().map(New)
    }

    fn key[this: Rc<Rows>]() -> usize {
        Ok(this.position.get())
    }

    fn next[this: Rc<Rows>]() -> () {
        this.position.update(|position| position + 1);
        Ok(())
    }

    fn rewind[this: Rc<Rows>]() -> () {
        this.position.set(0);
        Ok(())
    }

    fn valid[this: Rc<Rows>]() -> bool {
        Ok(this.position.get() < this.array.shape[0])
    }
}

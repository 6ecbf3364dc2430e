//! Values that are in memory.

use super::layout::Layout;
use crate::runtime::Storage;
use std::rc::Rc;

/// A buffer, and where an array's elements lie in it.
#[derive(Clone)]
pub struct View {
    pub storage: Rc<Storage>,
    pub layout: Layout,
}

impl View {
    /// Views the start of `storage` in C order.
    pub fn dense(storage: Rc<Storage>, shape: &[usize]) -> Self {
        Self { storage, layout: Layout::dense(shape) }
    }
}

//! `OpenCL\LocalMemory`.

use crate::php::bridge::*;
use crate::php::convert::whole_size;
use crate::types::Invalid;
use std::rc::Rc;

/// A size in elements, whose type the kernel's parameter gives.
pub struct LocalMemory {
    pub length: usize,
}

impl Class for LocalMemory {
    class!("LocalMemory", made by "");

    fn properties(&self) -> Result<Vec<Value>> {
        Ok(vec![self.length.into_value()?])
    }

    fn equals(&self, other: &Self) -> bool {
        self.length == other.length
    }
}

pub fn register(startup: &Startup) {
    startup.class::<LocalMemory>(&[METHODS], &[("length", PhpType::INT)], &[]);
}

callables! {
    METHODS, Throw;

    fn __construct[this: Blank<LocalMemory>](length: Real) -> () {
        match whole_size(length.0).map_err(|failure| failure.map_invalid(|invalid| invalid.of("length")))? {
            0 => Err(Invalid::value("length", "must be greater than 0").into()),
            length => this.fill(Rc::new(LocalMemory { length })),
        }
    }
}

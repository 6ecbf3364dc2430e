//! The class `OpenCL\LocalMemory`, which is the argument for a kernel's `__local` pointer.

use crate::php::bridge::*;
use crate::php::convert::whole_size;
use crate::types::Invalid;
use std::rc::Rc;

/// The payload of an `OpenCL\LocalMemory`.
pub struct LocalMemory {
    /// The number of elements. Their type comes from the kernel's parameter.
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

    fn __construct[this: Uninitialized<LocalMemory>](length: IntOrFloat) -> () {
        let length = whole_size(length.0).map_err(|failure| failure.for_argument("length"))?;
        if length == 0 {
            return Err(Invalid::value("length", "must be greater than 0").into());
        }
        this.initialize(Rc::new(LocalMemory { length }))
    }
}

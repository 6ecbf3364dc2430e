//! `OpenCL\MappedMemory` and `OpenCL\SharedMemory`: device memory that a script reads and writes directly.

use crate::cl::{HostAccess, Mapping, Svm};
use crate::php::bridge::*;
use std::rc::Rc;

impl Class for Mapping {
    class!("MappedMemory", made by "cl_enqueue_map_buffer() or cl_enqueue_map_image()");

    fn properties(&self) -> Result<Vec<Value>> {
        let [row, rows, _] = self.extent;
        [self.size(), row, row * rows].into_iter().map(IntoValue::into_value).collect()
    }
}

impl Class for Svm {
    class!("SharedMemory", made by "cl_svm_alloc()");

    fn properties(&self) -> Result<Vec<Value>> {
        [self.size(), self.address()].into_iter().map(IntoValue::into_value).collect()
    }
}

pub fn register(startup: &Startup) {
    let int = |name| (name, PhpType::INT);
    startup.class::<Mapping>(&[METHODS], &["size", "rowPitch", "slicePitch"].map(int), &[]);
    startup.class::<Svm>(&[METHODS], &["size", "address"].map(int), &[]);
}

/// Looked up after the arguments are parsed, since an error handler may unmap the memory meanwhile.
fn memory(object: Val) -> Result<Rc<dyn HostAccess>> {
    match object.payload::<Mapping>() {
        Some(mapping) => Ok(mapping?),
        None => Ok(object.expect_object::<Svm>()?),
    }
}

callables! {
    METHODS, Throw;

    fn read[this: Val](size: Option<usize> = null, offset: usize = 0) -> Str {
        let memory = memory(this)?;
        Str::filled(memory.read_length(offset, size)?, |out| Ok(memory.read(offset, out)?))
    }

    fn write[this: Val](data: &[u8], offset: usize = 0) -> () {
        Ok(memory(this)?.write(offset, data)?)
    }
}

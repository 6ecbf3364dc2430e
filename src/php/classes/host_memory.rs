//! The classes `OpenCL\MappedMemory` and `OpenCL\SharedMemory`: device memory that a script reads and writes directly.

use crate::cl::{HostAccess, Mapping, Svm};
use crate::php::bridge::*;
use std::rc::Rc;

impl Class for Mapping {
    class!("MappedMemory", made by "cl_enqueue_map_buffer() or cl_enqueue_map_image()");

    fn properties(&self) -> Result<Vec<Value>> {
        let [row_pitch, rows, _] = self.extent;
        let slice_pitch = row_pitch * rows;
        Ok(vec![self.size().into_value()?, row_pitch.into_value()?, slice_pitch.into_value()?])
    }
}

impl Class for Svm {
    class!("SharedMemory", made by "cl_svm_alloc()");

    fn properties(&self) -> Result<Vec<Value>> {
        Ok(vec![self.size().into_value()?, self.address().into_value()?])
    }
}

pub fn register(startup: &Startup) {
    let mapped_properties = &[("size", PhpType::INT), ("rowPitch", PhpType::INT), ("slicePitch", PhpType::INT)];
    startup.class::<Mapping>(&[METHODS], mapped_properties, &[]);
    let shared_properties = &[("size", PhpType::INT), ("address", PhpType::INT)];
    startup.class::<Svm>(&[METHODS], shared_properties, &[]);
}

/// Returns the memory of an object of either class.
///
/// The methods call this after their arguments are parsed, since an error handler may unmap the memory during the
/// parsing.
fn memory(object: ValueRef) -> Result<Rc<dyn HostAccess>> {
    match object.payload::<Mapping>() {
        Some(mapping) => Ok(mapping?),
        None => Ok(object.expect_object::<Svm>()?),
    }
}

callables! {
    METHODS, Throw;

    fn read[this: ValueRef](size: Option<usize> = null, offset: usize = 0) -> ZendString {
        let memory = memory(this)?;
        let length = memory.read_length(offset, size)?;
        ZendString::filled(length, |out| Ok(memory.read(offset, out)?))
    }

    fn write[this: ValueRef](data: &[u8], offset: usize = 0) -> () {
        Ok(memory(this)?.write(offset, data)?)
    }
}

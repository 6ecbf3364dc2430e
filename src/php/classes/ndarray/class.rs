//! The class `OpenCL\NDArray` itself: its payload, its properties and its handlers.

use crate::array;
use crate::php::bridge::*;
use crate::types::Scalar;
use std::rc::Rc;

/// The payload of an `OpenCL\NDArray`. The alias keeps it apart from the bridge's `Array`, which is a PHP array.
pub type NDArray = array::Array;

/// A case of `OpenCL\DType`, as an argument or a return value.
pub type DType = EnumCase<Scalar>;

/// The declared properties of an `NDArray`.
pub const PROPERTIES: &[(&str, PhpType)] = &[
    ("shape", PhpType::ARRAY),
    ("dtype", PhpType::class(Scalar::NAME)),
    ("size", PhpType::INT),
    ("ndim", PhpType::INT),
];

impl Class for NDArray {
    class!("NDArray", made by "OpenCL\\NDArray::from() or another of its static methods");

    fn properties(&self) -> Result<Vec<Value>> {
        let shape = Value::list(self.shape.iter().copied())?;
        let dtype = EnumCase(self.dtype).into_value()?;
        let size = self.size().into_value()?;
        let ndim = self.shape.len().into_value()?;
        Ok(vec![shape, dtype, size, ndim])
    }

    fn customize(handlers: &mut Handlers) {
        handlers.operators::<Self>();
        handlers.conversions::<Self>();
    }
}

/// Wraps several arrays, to be returned as a list of objects.
pub fn object_list(arrays: impl IntoIterator<Item = Rc<NDArray>>) -> Vec<Object<NDArray>> {
    arrays.into_iter().map(Object).collect()
}

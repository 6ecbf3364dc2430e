//! `OpenCL\NDArray`, `OpenCL\DType`, and the classes of functions on arrays.

mod access;
mod arguments;
mod conversions;
mod fft;
mod files;
mod indexing;
mod input;
mod iterator;
mod linalg;
mod lists;
mod make;
mod math;
mod neighbours;
mod nn;
mod order;
mod products;
mod rearrange;
mod saving;
mod statistics;
mod types;

use crate::array;
use crate::php::bridge::*;
use crate::types::Scalar;
use std::rc::Rc;

pub type NDArray = array::Array;
type Made = New<NDArray>;
type DType = Case<Scalar>;

fn list(arrays: impl IntoIterator<Item = Rc<NDArray>>) -> Vec<Made> {
    arrays.into_iter().map(New).collect()
}

impl Class for NDArray {
    class!("NDArray", made by "OpenCL\\NDArray::from() or another of its static methods");

    fn properties(&self) -> Result<Vec<Value>> {
        let (shape, dtype) = (Value::list(self.shape.iter().copied())?, Case(self.dtype).into_value()?);
        Ok(vec![shape, dtype, self.size().into_value()?, self.shape.len().into_value()?])
    }

    fn customize(handlers: &mut Handlers) {
        handlers.operators::<Self>();
        handlers.conversions::<Self>();
    }
}

const PROPERTIES: &[(&str, PhpType)] = &[
    ("shape", PhpType::ARRAY),
    ("dtype", PhpType::class(Scalar::NAME)),
    ("size", PhpType::INT),
    ("ndim", PhpType::INT),
];

pub fn register(startup: &Startup) {
    use Interface::*;
    startup.enumeration::<Scalar>(types::METHODS);
    startup.class::<iterator::Rows>(&[iterator::METHODS], &[], &[Iterator]);
    let methods = [
        make::METHODS,
        files::METHODS,
        neighbours::METHODS,
        access::METHODS,
        conversions::METHODS,
        rearrange::METHODS,
        math::ELEMENTWISE,
        math::METHODS,
        statistics::REDUCTIONS,
        statistics::METHODS,
        indexing::METHODS,
        order::METHODS,
        products::METHODS,
    ];
    startup.class::<NDArray>(&methods, PROPERTIES, &[Countable, ArrayAccess, IteratorAggregate, JsonSerializable]);
    startup.class::<linalg::Linalg>(&[linalg::METHODS], &[], &[]);
    startup.class::<fft::Transforms>(&[fft::TRANSFORMS, fft::METHODS], &[], &[]);
    startup.class::<nn::Layers>(&[nn::METHODS], &[], &[]);
}

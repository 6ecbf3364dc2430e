//! `OpenCL\NDArray`, `OpenCL\DType` and `OpenCL\NN`.

mod access;
mod arguments;
mod conversions;
mod files;
mod input;
mod iterator;
mod lists;
mod make;
mod math;
mod neighbours;
mod nn;
mod rearrange;
mod statistics;

use crate::array::{self, dtype};
use crate::php::bridge::*;
use crate::types::Scalar;

pub type NDArray = array::Array;
type Made = New<NDArray>;
type DType = Case<Scalar>;

impl Enum for Scalar {
    const NAME: &'static str = "OpenCL\\DType";
    const CASES: &'static [Self] = dtype::ALL;

    fn slot() -> &'static ClassSlot {
        static SLOT: ClassSlot = ClassSlot::new();
        &SLOT
    }

    fn case_name(self) -> &'static str {
        dtype::name(self)
    }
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

callables! {
    TYPE_METHODS, Throw;

    fn of(name: &[u8]) -> DType {
        Ok(Case(dtype::named(name)?))
    }
}

pub fn register(startup: &Startup) {
    use Interface::*;
    startup.enumeration::<Scalar>(TYPE_METHODS);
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
        statistics::METHODS,
    ];
    startup.class::<NDArray>(&methods, PROPERTIES, &[Countable, ArrayAccess, IteratorAggregate, JsonSerializable]);
    startup.class::<nn::Layers>(&[nn::METHODS], &[], &[]);
}

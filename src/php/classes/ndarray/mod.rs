//! `OpenCL\NDArray`, `OpenCL\DType` and `OpenCL\NN`.

mod access;
mod arguments;
mod files;
mod lists;
mod make;
mod math;
mod nn;
mod rearrange;

use crate::array::{self, dtype};
use crate::php::bridge::*;
use crate::types::Scalar;

pub type NDArray = array::Array;
type Made = New<NDArray>;
type DType = Case<Scalar>;

impl Enum for Scalar {
    const NAME: &'static str = "OpenCL\\DType";
    const CASES: &'static [Self] = {
        use Scalar::*;
        &[Bool, Char, Short, Int, Long, UChar, UShort, UInt, ULong, Half, Float, Double, BFloat]
    };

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
    }
}

pub fn register(startup: &Startup) {
    use Interface::*;
    startup.enumeration::<Scalar>();
    startup.class::<access::Rows>(&[access::ITERATOR_METHODS], &[], &[Iterator]);
    let methods =
        [make::METHODS, access::METHODS, rearrange::METHODS, math::ELEMENTWISE, math::REDUCTIONS, math::METHODS];
    let properties = [
        ("shape", PhpType::ARRAY),
        ("dtype", PhpType::class(Scalar::NAME)),
        ("size", PhpType::INT),
        ("ndim", PhpType::INT),
    ];
    startup.class::<NDArray>(&methods, &properties, &[Countable, ArrayAccess, IteratorAggregate]);
    startup.class::<nn::Layers>(&[nn::METHODS], &[], &[]);
}

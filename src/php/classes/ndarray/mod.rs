//! The classes `OpenCL\NDArray` and `OpenCL\DType`, and the classes of functions on arrays.
//!
//! `NDArray` has a file for each family of methods.

mod access;
mod arguments;
mod array_like;
mod class;
mod conversions;
mod convolutions;
mod creation;
mod dtypes;
mod fft;
mod files;
mod indexing;
mod input;
mod interop;
mod iterator;
mod linalg;
mod lists;
mod losses;
mod manipulation;
mod math;
mod nn;
mod operators;
mod products;
mod saving;
mod serialization;
mod sorting;
mod statistics;

pub use arguments::create_options;
pub use class::NDArray;
#[cfg(feature = "tokenizer")]
pub use creation::int64_matrix;
#[cfg(feature = "onnx")]
pub use {arguments::ContextArg, input::from_values};

use crate::php::bridge::{Interface, Startup};
use crate::types::Scalar;

/// Registers `NDArray` and the classes that go with it.
pub fn register(startup: &Startup) {
    use Interface::*;
    startup.enumeration::<Scalar>(dtypes::METHODS);
    startup.class::<iterator::RowIterator>(&[iterator::METHODS], &[], &[Iterator]);
    let methods = [
        creation::METHODS,
        files::METHODS,
        interop::METHODS,
        access::METHODS,
        serialization::METHODS,
        math::EQUALITY,
        manipulation::METHODS,
        math::ELEMENTWISE,
        math::METHODS,
        statistics::REDUCTIONS,
        statistics::METHODS,
        indexing::METHODS,
        sorting::METHODS,
        products::METHODS,
    ];
    let interfaces = [Countable, ArrayAccess, IteratorAggregate, JsonSerializable];
    startup.class::<NDArray>(&methods, class::PROPERTIES, &interfaces);
    startup.class::<linalg::Linalg>(&[linalg::METHODS], &[], &[]);
    startup.class::<fft::Fft>(&[fft::TRANSFORMS, fft::METHODS], &[], &[]);
    startup.class::<nn::Nn>(&[nn::METHODS, convolutions::METHODS, losses::METHODS], &[], &[]);
}

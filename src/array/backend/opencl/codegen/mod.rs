//! Writes a scheduled `Kernel` as OpenCL C.
//!
//! A kernel's source has three layers.
//!
//! 1. `frame` writes what surrounds the statements: macros and parameters.
//! 2. `loops` writes the loops of an element-wise kernel or a reduction, and `pass` what happens in them, with the help of
//!    `reduction` and `scan`. For a matmul, `matmul` takes the loops from a template.
//! 3. `writer` turns each of the kernel's lines into a statement, with `access` for indexes, loads and stores, and
//!    `expression` and `custom` for element-wise ops.
//!
//! All layers call functions of the `library`, which are written once for all types and vector widths. `declarations`
//! and `lone_item` adapt a finished source to the quirks of a driver.
//!
//! In the generated code, `p3` is parameter 3, `v3` is the value of line 3, and `n0` is the first bundle of indexes.

mod access;
mod custom;
mod declarations;
mod expression;
mod frame;
mod library;
mod lone_item;
mod loops;
mod matmul;
mod pass;
mod reduction;
mod scan;
mod writer;

use crate::array::schedule::Kernel;

pub use custom::custom_function;
pub use declarations::declarations;
pub use library::PRELUDE;
pub use lone_item::without_barriers;

/// Returns the source of a program with one kernel, which is named `fused`.
pub fn source(kernel: &Kernel) -> String {
    match &kernel.matmul {
        Some(matmul) => matmul::source(kernel, matmul),
        None => loops::source(kernel),
    }
}

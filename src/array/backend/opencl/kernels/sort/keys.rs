//! The kernels order values by keys: unsigned integers that are made from the values' bits. See keys.cl.

use crate::array::backend::opencl::spec::KernelSpec;
use crate::array::ir::dtype;
use crate::types::Scalar;

/// Adds keys.cl and the macros that it needs, for values of `dtype` and keys of at least their size.
pub fn add_keys(spec: &mut KernelSpec, dtype: Scalar, key: Scalar, has_positions: bool) {
    spec.define_type("BITS", dtype::unsigned(dtype.size()));
    spec.define_type("KEY", key);
    match dtype {
        Scalar::Half => spec.define_text("INFINITE", "0x7C00"),
        Scalar::BFloat => spec.define_text("INFINITE", "0x7F80"),
        Scalar::Float => spec.define_text("INFINITE", "0x7F800000"),
        Scalar::Double => spec.define_text("INFINITE", "0x7FF0000000000000"),
        integer => spec.define_flag("IS_SIGNED", dtype::is_signed(integer)),
    }
    spec.define_flag("POSITIONS", has_positions);
    spec.add_file(include_str!("keys.cl"));
}

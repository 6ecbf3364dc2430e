//! The kernels order values by keys: unsigned integers that are made from the values' bits. See keys.cl.

use crate::array::backend::opencl::launch::flag;
use crate::array::ir::dtype;
use crate::types::Scalar;

pub const KEYS_SOURCE: &str = include_str!("keys.cl");

/// The defines that keys.cl needs, for values of `dtype` and keys of at least their size.
pub fn key_defines<'a>(dtype: Scalar, key: Scalar, has_positions: bool) -> Vec<(&'a str, &'a str)> {
    let encoding = match dtype {
        Scalar::Half => ("INFINITE", "0x7C00"),
        Scalar::BFloat => ("INFINITE", "0x7F80"),
        Scalar::Float => ("INFINITE", "0x7F800000"),
        Scalar::Double => ("INFINITE", "0x7FF0000000000000"),
        integer => ("IS_SIGNED", flag(dtype::is_signed(integer))),
    };
    let bits = dtype::unsigned(dtype.size());
    vec![("BITS", bits.name()), ("KEY", key.name()), encoding, ("POSITIONS", flag(has_positions))]
}

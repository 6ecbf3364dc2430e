//! The functions that have no counterpart in OpenCL's C API.

use crate::cl::{self, stats};
use crate::php::bridge::{Arg, Array, ArrayValue, FromArg, PhpType, Result, ValueRef, ZendString, last_error, unpack};
use crate::php::convert::{StatedType, check_whole_values, pack};

/// A parameter that takes any value. It has no declared type, since PHP cannot declare a resource.
struct AnyHandle<'a>(ValueRef<'a>);

impl<'a> FromArg<'a> for AnyHandle<'a> {
    const TYPE: PhpType = PhpType::UNDECLARED;

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        Ok(Self(arg.value()))
    }
}

callables! {
    FUNCTIONS, Throw;

    fn cl_pack(r#type: StatedType, values: Array) -> ZendString {
        let ty = r#type.data_type()?;
        pack(&ty, values, "values")
    }

    fn cl_unpack(r#type: StatedType, bytes: &[u8]) -> ArrayValue {
        let ty = r#type.data_type()?;
        check_whole_values("bytes", &ty, bytes)?;
        unpack(&ty, bytes)
    }

    fn cl_release(handle: AnyHandle) -> () {
        handle.0.close().map_err(|failure| failure.for_argument("handle"))
    }

    fn cl_last_error() -> i64 {
        Ok(last_error().into())
    }

    fn cl_error_name(code: i64) -> &str {
        Ok(i32::try_from(code).map_or("UNKNOWN", cl::error_name))
    }

    fn cl_stats() -> ArrayValue {
        cl::Queue::reap_all();
        let counters = [
            ("live_handles", stats::LIVE_HANDLES.get()),
            ("device_bytes", stats::DEVICE_BYTES.get()),
            ("host_bytes", stats::HOST_BYTES.get()),
("programs_built", stats::PROGRAMS_BUILT.get()),
            ("kernels_launched", stats::KERNELS_LAUNCHED.get()),
        ];
        Value::map(counters).map(ArrayValue)
    }
}

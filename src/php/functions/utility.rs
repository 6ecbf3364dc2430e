//! The functions that have no C twin.

use crate::cl::{self, stats};
use crate::php::bridge::{Arg, Array, ArrayValue, FromArg, PhpType, Result, Str, Val, last_error, unpack};
use crate::php::convert::{StatedType, check_whole_values, pack};

/// Any value, with no declared type, as a resource has none.
struct AnyHandle<'a>(Val<'a>);

impl<'a> FromArg<'a> for AnyHandle<'a> {
    const TYPE: PhpType = PhpType::UNDECLARED;

    fn from_arg(arg: Arg<'a>) -> Result<Self> {
        Ok(Self(arg.val()))
    }
}

callables! {
    FUNCTIONS, Throw;

    fn cl_pack(r#type: StatedType, values: Array) -> Str {
        pack(&r#type.data()?, values, "values")
    }

    fn cl_unpack(r#type: StatedType, bytes: &[u8]) -> ArrayValue {
        let ty = r#type.data()?;
        check_whole_values("bytes", &ty, bytes)?;
        unpack(&ty, bytes)
    }

    fn cl_release(handle: AnyHandle) -> () {
        handle.0.close().map_err(|failure| failure.map_invalid(|invalid| invalid.of("handle")))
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
            ("live_handles", &stats::LIVE_HANDLES),
            ("device_bytes", &stats::DEVICE_BYTES),
            ("programs_built", &stats::PROGRAMS_BUILT),
            ("kernels_launched", &stats::KERNELS_LAUNCHED),
        ];
        Value::map(counters.map(|(name, counter)| (name, counter.get()))).map(ArrayValue)
    }
}

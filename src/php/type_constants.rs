//! The `CL_C_TYPE_*` constants of the original php-opencl extension.

use super::bridge::Startup;
use crate::cl::{ParameterKind, sys::*};
use crate::types::{Invalid, Scalar, Type};

/// The constants' names without their prefix. A constant's value is its position in this list.
const NAMES: [&str; 71] = names! {
    BOOL CHAR UCHAR SHORT USHORT INT UINT LONG ULONG FLOAT HALF DOUBLE SIZE PTRDIFF INTPTR UINTPTR VOID
    CHAR2 CHAR4 CHAR8 CHAR16 UCHAR2 UCHAR4 UCHAR8 UCHAR16 SHORT2 SHORT4 SHORT8 SHORT16 USHORT2 USHORT4 USHORT8 USHORT16
    INT2 INT4 INT8 INT16 UINT2 UINT4 UINT8 UINT16 LONG2 LONG4 LONG8 LONG16 ULONG2 ULONG4 ULONG8 ULONG16
    FLOAT2 FLOAT4 FLOAT8 FLOAT16 UFLOAT2 UFLOAT4 UFLOAT8 UFLOAT16 HALF2 HALF4 HALF8 HALF16
    DOUBLE2 DOUBLE4 DOUBLE8 DOUBLE16 IMAGE2D IMAGE3D SAMPLER EVENT MEM_PTR NULL_PTR
};

/// Turns a list of words into an array of strings.
macro_rules! names {
    ($($name:ident)*) => { [$(stringify!($name)),*] };
}
use names;

pub fn register(startup: &Startup) {
    for (value, name) in NAMES.iter().enumerate() {
        startup.constant(&format!("CL_C_TYPE_{name}"), value as i64);
    }
}

/// Returns what a kernel's parameter takes if it has the type that `constant` names.
pub fn role_of(constant: i64) -> Result<ParameterKind, Invalid> {
    let name = usize::try_from(constant).ok().and_then(|index| NAMES.get(index));
    let Some(&name) = name else {
        return Err(Invalid::value("type", format!("must be a CL_C_TYPE_* constant, {constant} given")));
    };
    let role = match name {
        "SIZE" | "UINTPTR" => ParameterKind::Value(Type::scalar(Scalar::ULong)),
        "PTRDIFF" | "INTPTR" => ParameterKind::Value(Type::scalar(Scalar::Long)),
        "IMAGE2D" => ParameterKind::Image(CL_MEM_OBJECT_IMAGE2D),
        "IMAGE3D" => ParameterKind::Image(CL_MEM_OBJECT_IMAGE3D),
        "SAMPLER" => ParameterKind::Sampler,
        "MEM_PTR" | "NULL_PTR" => ParameterKind::Pointer(None),
        _ => match Type::builtin(&name.to_ascii_lowercase()) {
            Some(ty) => ParameterKind::Value(ty),
            None => {
                let message = format!("must be a type that has values, CL_C_TYPE_{name} given");
                return Err(Invalid::value("type", message));
            }
        },
    };
    Ok(role)
}

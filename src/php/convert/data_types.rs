//! OpenCL C types as arguments, and packing values of those types.

use crate::cl::ParameterKind;
use crate::php::bridge::*;
use crate::php::type_constants;
use crate::types::{Invalid, Type, pack_all};

/// A parameter that takes a `CL_C_TYPE_*` constant or an `OpenCL\Type`.
pub struct StatedType(pub ParameterKind);

impl FromArg<'_> for StatedType {
    const TYPE: PhpType = PhpType::class(Type::NAME).or(PhpType::INT);

    fn from_arg(arg: Arg) -> Result<Self> {
        if let Some(ty) = arg.value().payload::<Type>() {
            let ty = Type::clone(&*ty?);
            return Ok(Self(ParameterKind::Value(ty)));
        }
        let constant = i64::from_arg(arg)?;
        Ok(Self(type_constants::role_of(constant)?))
    }
}

impl StatedType {
    /// Returns the type, and refuses one that names a handle, such as an image or a sampler.
    pub fn data_type(self) -> Result<Type> {
        match self.0 {
            ParameterKind::Value(ty) => Ok(ty),
            _ => Err(Invalid::value("type", "must be a data type, not that of a handle").into()),
        }
    }
}

/// A `Type` parameter takes an `OpenCL\Type`, or the name of a built-in type.
impl FromArg<'_> for Type {
    const TYPE: PhpType = PhpType::class(Type::NAME).or(PhpType::STRING);

    fn from_arg(arg: Arg) -> Result<Self> {
        if !arg.value().is_instance_of::<Type>() {
            arg.coerce_to_string()?;
        }
        expect_type(arg.value())
    }
}

/// Reads an `OpenCL\Type`, or the name of a built-in type, with no coercion.
pub fn expect_type(value: ValueRef) -> Result<Type> {
    if let Some(name) = value.bytes() {
        return Ok(Type::named(name)?);
    }
    match value.payload::<Type>() {
        Some(ty) => Ok(Type::clone(&*ty?)),
        None => Err(value.type_error("OpenCL\\Type|string")),
    }
}

/// Packs `values` into a new string. `argument` names the parameter that they came in, for error messages.
pub fn pack(ty: &Type, values: Array, argument: &'static str) -> Result<ZendString> {
    let size = values.len().saturating_mul(ty.size());
    ZendString::filled(size, |out| {
        pack_all::<ValueRef>(ty, values.values(), out).map_err(|invalid| invalid.of(argument))?;
        Ok(())
    })
}

/// Fails unless `bytes` holds a whole number of values of the type.
pub fn check_whole_values(argument: &'static str, ty: &Type, bytes: &[u8]) -> Result<()> {
    if bytes.len().is_multiple_of(ty.size()) {
        return Ok(());
    }
    let message = format!("must be a multiple of {} bytes long for {ty}, {} given", ty.size(), bytes.len());
    Err(Invalid::value(argument, message).into())
}

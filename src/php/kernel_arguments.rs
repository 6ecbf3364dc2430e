//! PHP values to kernel arguments, by the kernel's own signature.

use super::bridge::{Failure, Result, Val};
use super::classes::{Buffer, NDArray};
use super::convert::Handle;
use crate::cl::{Argument, Kernel, Mem, Parameter, Queue, Role, Sampler, Svm};
use crate::types::{Input, Invalid, Scalar, Type, pack_one};
use smallvec::smallvec;

/// No device takes a value this large, so it is refused before it is packed.
const MAX_VALUE_SIZE: usize = 64 << 10;

/// `advice` says how the caller can state a type that the driver does not give.
#[inline]
pub fn set(kernel: &Kernel, index: usize, role: &Role, value: Val, advice: &str) -> Result<()> {
    let argument = match (role, value.payload::<NDArray>()) {
        (Role::Pointer(pointee), Some(array)) => {
            array.and_then(|a| lend(&a, pointee.as_ref(), &kernel.parameters[index]))
        }
        _ => convert(role, value, advice),
    };
    let outcome = argument.and_then(|argument| Ok(kernel.set(index, role, argument)?));
    outcome.map_err(|failure| blame(failure, kernel, index))
}

#[cold]
pub fn blame(failure: Failure, kernel: &Kernel, index: usize) -> Failure {
    failure.map_invalid(|invalid| invalid.within(format_args!("for {}", kernel.describe(index))).of("value"))
}

#[inline]
fn convert(role: &Role, value: Val, advice: &str) -> Result<Argument> {
    let refuse =
        || Failure::from(role.refuse(&if value.is_resource() { value.resource_type() } else { value.type_name() }));
    match role {
        Role::Value(ty) if ty.size() <= MAX_VALUE_SIZE => {
            let mut bytes = smallvec![0; ty.size()];
            pack_one(ty, value, &mut bytes)?;
            Ok(Argument::Bytes(bytes))
        }
        Role::Value(ty) => {
            Err(Invalid::value("", format!("must be at most {MAX_VALUE_SIZE} bytes, {} given", ty.size())).into())
        }
        Role::Pointer(pointee) => match value.resource() {
            Some(mem) => Ok(Argument::Memory(mem)),
            None => pointer(pointee.as_ref(), value).ok_or_else(refuse)?,
        },
        Role::Local => value.int().ok_or_else(refuse).and_then(|_| value.expect_size()).map(Argument::Local),
        Role::Image(_) | Role::Pipe => Mem::of(value).ok_or_else(refuse)?.map(Argument::Memory),
        Role::Sampler => Sampler::of(value).ok_or_else(refuse)?.map(Argument::Sampler),
        Role::Queue => Queue::of(value).ok_or_else(refuse)?.map(Argument::Queue),
        Role::Unknown => {
            Err(Invalid::value("", format!("needs its type, which the driver does not resolve: {advice}")).into())
        }
    }
}

#[inline]
fn pointer(pointee: Option<&Type>, value: Val) -> Option<Result<Argument>> {
    if let Some(buffer) = value.payload::<Buffer>() {
        return Some(buffer.and_then(|buffer| {
            check_element(&buffer.ty, pointee)?;
            Ok(Argument::Memory(buffer.mem.clone()))
        }));
    }
    if let Some(svm) = value.payload::<Svm>() {
        return Some(svm.and_then(|svm| Ok(Argument::shared(&svm, 0)?)));
    }
    if value.is_null() { Some(Ok(Argument::Null)) } else { Some(Mem::of(value)?.map(Argument::Memory)) }
}

fn lend(array: &NDArray, pointee: Option<&Type>, parameter: &Parameter) -> Result<Argument> {
    if !parameter.is_const() {
        let message = "must be a buffer, since the kernel may write to it; use toBuffer(), or make the pointer const";
        return Err(Invalid { argument: "", wrong_type: true, message: message.into() }.into());
    }
    // A kernel cannot take a pointer to bool, so those come as bytes.
    let as_bytes = array.dtype == Scalar::Bool && pointee.is_some_and(|ty| ty.is_made_of(&Type::scalar(Scalar::UChar)));
    check_element(&Type::scalar(array.dtype), pointee.filter(|_| !as_bytes))?;
    Ok(Argument::Memory(array.lend()?))
}

#[inline]
fn check_element(element: &Type, pointee: Option<&Type>) -> Result<()> {
    match pointee {
        Some(pointee) if !element.is_made_of(pointee) => {
            let message = format!("must hold {pointee} values, but it holds {element} values");
            Err(Invalid { argument: "", wrong_type: true, message }.into())
        }
        _ => Ok(()),
    }
}

//! PHP values to kernel arguments, by the kernel's own signature.

use super::bridge::{Failure, Result, Val};
use super::classes::{Buffer, LocalMemory, NDArray};
use super::convert::Handle;
use crate::array::dtype;
use crate::cl::{Argument, Kernel, Mem, Queue, Role, Sampler, Svm};
use crate::runtime::{Relay, Session};
use crate::types::{Input, Invalid, Scalar, Type, pack_one};
use smallvec::smallvec;
use std::rc::Rc;

/// No device takes a value this large, so it is refused before it is packed.
const MAX_VALUE_SIZE: usize = 64 << 10;

/// `Kernel::run()` has a `relay` for its slices, with the session that they are copied on; the functions have none.
#[inline]
pub fn set(
    kernel: &Kernel,
    index: usize,
    role: &Role,
    value: Val,
    relay: Option<(&mut Relay, &Session)>,
) -> Result<()> {
    let argument = match role {
        Role::Pointer(pointee) => {
            pointer(kernel, index, pointee.as_ref(), value, relay).unwrap_or_else(|| Err(refuse(role, value)))
        }
        Role::Local => local(kernel, index, value).unwrap_or_else(|| Err(refuse(role, value))).map(Argument::Local),
        Role::Unknown => {
            let advice = if relay.is_some() { "name it in build()'s $types" } else { "pass it as $type" };
            Err(Invalid::value("", format!("needs its type, which the driver does not resolve: {advice}")).into())
        }
        _ => convert(role, value).unwrap_or_else(|| Err(refuse(role, value))),
    };
    let outcome = argument.and_then(|argument| Ok(kernel.set(index, role, argument)?));
    outcome.map_err(|failure| blame(failure, kernel, index))
}

#[cold]
pub fn blame(failure: Failure, kernel: &Kernel, index: usize) -> Failure {
    failure.map_invalid(|invalid| invalid.within(format_args!("for {}", kernel.describe(index))).of("value"))
}

#[cold]
fn refuse(role: &Role, value: Val) -> Failure {
    role.refuse(&if value.is_resource() { value.resource_type() } else { value.type_name() }).into()
}

/// `None`, here and below, for a value of the wrong kind.
#[inline]
fn convert(role: &Role, value: Val) -> Option<Result<Argument>> {
    Some(match role {
        Role::Value(ty) if ty.size() <= MAX_VALUE_SIZE => {
            let mut bytes = smallvec![0; ty.size()];
            pack_one(ty, value, &mut bytes).map(|()| Argument::Bytes(bytes)).map_err(Failure::from)
        }
        Role::Value(ty) => {
            Err(Invalid::value("", format!("must be at most {MAX_VALUE_SIZE} bytes, {} given", ty.size())).into())
        }
        Role::Sampler => Sampler::of(value)?.map(Argument::Sampler),
        Role::Queue => Queue::of(value)?.map(Argument::Queue),
        _ => Mem::of(value)?.map(Argument::Memory),
    })
}

/// Its size in bytes.
fn local(kernel: &Kernel, index: usize, value: Val) -> Option<Result<usize>> {
    match value.payload::<LocalMemory>() {
        Some(memory) => Some(memory.and_then(|memory| Ok(memory.length.saturating_mul(kernel.pointee_size(index)?)))),
        None => value.int().map(|_| value.expect_size()),
    }
}

#[inline]
fn pointer(
    kernel: &Kernel,
    index: usize,
    pointee: Option<&Type>,
    value: Val,
    relay: Option<(&mut Relay, &Session)>,
) -> Option<Result<Argument>> {
    if let Some(mem) = value.resource() {
        return Some(Ok(Argument::Memory(mem)));
    }
    if let Some(buffer) = value.payload::<Buffer>() {
        return Some(buffer.and_then(|buffer| {
            kernel.check_elements(index, pointee, &buffer.ty)?;
            let mem = buffer.region.start().or_else(|error| match relay {
                Some((relay, session)) => relay.stand_in(session, &buffer.region, !kernel.parameters[index].is_const()),
                None => Err(error),
            });
            Ok(Argument::Memory(mem?))
        }));
    }
    if let Some(array) = value.payload::<NDArray>() {
        return Some(array.and_then(|array| lend(kernel, index, pointee, &array)));
    }
    if let Some(svm) = value.payload::<Svm>() {
        return Some(svm.and_then(|svm| Ok(Argument::shared(&svm, 0)?)));
    }
    if value.is_null() { Some(Ok(Argument::Null)) } else { Some(Mem::of(value)?.map(Argument::Memory)) }
}

fn lend(kernel: &Kernel, index: usize, pointee: Option<&Type>, array: &Rc<NDArray>) -> Result<Argument> {
    if !kernel.parameters[index].is_const() {
        let message = "must be a buffer, since the kernel may write to it; use toBuffer(), or make the pointer const";
        return Err(Invalid { argument: "", wrong_type: true, message: message.into() }.into());
    }
    let float = if dtype::is_inexact(array.dtype) { kernel.float_pointee(index, pointee)? } else { None };
    let array = &float.map_or(Ok(array.clone()), |float| array.for_kernels_of(float))?;
    // A kernel cannot take a pointer to bool, so those come as bytes.
    let bytes = Type::scalar(Scalar::UChar);
    let as_bytes = array.dtype == Scalar::Bool && pointee.is_some_and(|ty| ty.is_made_of(&bytes));
    kernel.check_elements(index, pointee, &if as_bytes { bytes } else { dtype::in_kernels(array.dtype) })?;
    Ok(Argument::Memory(array.lend()?))
}

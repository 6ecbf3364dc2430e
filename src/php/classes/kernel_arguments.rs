//! Converting PHP values to kernel arguments, as the kernel's own signature asks for them.

use super::buffer::Buffer;
use super::local_memory::LocalMemory;
use super::ndarray::NDArray;
use crate::array::dtype;
use crate::cl::{Argument, Kernel, Mem, ParameterKind, Queue, Sampler, Svm};
use crate::php::bridge::{Failure, Result, ValueRef};
use crate::php::convert::Handle;
use crate::runtime::{DeviceSession, TemporaryCopies};
use crate::types::{Input, Invalid, Scalar, Type, pack_one};
use smallvec::smallvec;
use std::rc::Rc;

/// The largest argument by value, in bytes. No device takes one this large, so a larger is refused before it is packed.
const MAX_VALUE_SIZE: usize = 64 << 10;

/// Converts `value` and sets it as the kernel's argument `index`.
///
/// `Kernel::run()` passes `copies`, for the slices that a kernel cannot take directly, with the session that
/// they are copied on. `cl_set_kernel_arg()` passes none.
#[inline]
pub fn set(
    kernel: &Kernel,
    index: usize,
    role: &ParameterKind,
    value: ValueRef,
    copies: Option<(&mut TemporaryCopies, &DeviceSession)>,
) -> Result<()> {
    let argument = match role {
        ParameterKind::Pointer(pointee) => pointer_argument(kernel, index, pointee.as_ref(), value, copies),
        ParameterKind::Local => local_argument(kernel, index, value),
        ParameterKind::Value(ty) => Some(value_argument(ty, value)),
        ParameterKind::Sampler => Sampler::of(value).map(|sampler| sampler.map(Argument::Sampler)),
        ParameterKind::Queue => Queue::of(value).map(|queue| queue.map(Argument::Queue)),
        ParameterKind::Unknown => Some(Err(unknown_type(copies.is_some()))),
        _ => memory_argument(value),
    };
    let outcome = match argument {
        Some(Ok(argument)) => kernel.set(index, role, argument).map_err(Failure::from),
        Some(Err(failure)) => Err(failure),
        None => Err(wrong_type(role, value)),
    };
    outcome.map_err(|failure| name_parameter(failure, kernel, index))
}

/// Adds the kernel's parameter to the message of an invalid argument.
#[cold]
pub fn name_parameter(failure: Failure, kernel: &Kernel, index: usize) -> Failure {
    failure.map_invalid(|invalid| {
        let parameter = kernel.describe(index);
        invalid.within(format_args!("for {parameter}")).of("value")
    })
}

/// Returns the error for a value of a type that the parameter does not take.
#[cold]
fn wrong_type(role: &ParameterKind, value: ValueRef) -> Failure {
    let given = if value.is_resource() { value.resource_type() } else { value.type_name() };
    role.refuse(&given).into()
}

/// Returns the error for a parameter whose type is unknown. The advice differs between the method and the function.
#[cold]
fn unknown_type(is_method: bool) -> Failure {
    let advice = if is_method { "name it in build()'s $types" } else { "pass it as $type" };
    Invalid::value("", format!("needs its type, which the driver does not resolve: {advice}")).into()
}

/// Packs an argument that is passed by value: a number, a vector or a struct.
#[inline]
fn value_argument(ty: &Type, value: ValueRef) -> Result<Argument> {
    let size = ty.size();
    if size > MAX_VALUE_SIZE {
        return Err(Invalid::value("", format!("must be at most {MAX_VALUE_SIZE} bytes, {size} given")).into());
    }
    let mut bytes = smallvec![0; size];
    pack_one(ty, value, &mut bytes)?;
    Ok(Argument::Bytes(bytes))
}

/// Converts a memory object. Returns `None` for a value of another type.
#[inline]
fn memory_argument(value: ValueRef) -> Option<Result<Argument>> {
    let mem = Mem::of(value)?;
    Some(mem.map(Argument::Memory))
}

/// Converts the argument of a `__local` pointer: a `LocalMemory`, or a size in bytes. Returns `None` for another type.
fn local_argument(kernel: &Kernel, index: usize, value: ValueRef) -> Option<Result<Argument>> {
    if let Some(memory) = value.payload::<LocalMemory>() {
        return Some(memory.and_then(|memory| {
            let element_size = kernel.pointee_size(index)?;
            Ok(Argument::Local(memory.length.saturating_mul(element_size)))
        }));
    }
    if value.int().is_some() {
        return Some(value.expect_size().map(Argument::Local));
    }
    None
}

/// Converts the argument of a `__global` or `__constant` pointer. Returns `None` for a value that cannot be one.
#[inline]
fn pointer_argument(
    kernel: &Kernel,
    index: usize,
    pointee: Option<&Type>,
    value: ValueRef,
    copies: Option<(&mut TemporaryCopies, &DeviceSession)>,
) -> Option<Result<Argument>> {
    if let Some(mem) = value.resource() {
        return Some(Ok(Argument::Memory(mem)));
    }
    if let Some(buffer) = value.payload::<Buffer>() {
        return Some(buffer.and_then(|buffer| buffer_argument(kernel, index, pointee, &buffer, copies)));
    }
    if let Some(array) = value.payload::<NDArray>() {
        return Some(array.and_then(|array| array_argument(kernel, index, pointee, &array)));
    }
    if let Some(svm) = value.payload::<Svm>() {
        return Some(svm.and_then(|svm| Ok(Argument::shared(&svm, 0)?)));
    }
    if value.is_null() {
        return Some(Ok(Argument::Null));
    }
    memory_argument(value)
}

/// Passes a `Buffer`. A slice that the kernel cannot take directly is replaced by a copy, if there are `copies`.
#[inline]
fn buffer_argument(
    kernel: &Kernel,
    index: usize,
    pointee: Option<&Type>,
    buffer: &Buffer,
    copies: Option<(&mut TemporaryCopies, &DeviceSession)>,
) -> Result<Argument> {
    kernel.check_elements(index, pointee, &buffer.ty)?;
    let mem = match (buffer.region.start(), copies) {
        (Ok(mem), _) => mem,
        (Err(_), Some((copies, session))) => {
            let is_written = !kernel.parameters[index].is_const();
            copies.copy_of(session, &buffer.region, is_written)?
        }
        (Err(error), None) => return Err(error.into()),
    };
    Ok(Argument::Memory(mem))
}

/// Passes an `NDArray`. Arrays are immutable, so the parameter must be a pointer to const.
fn array_argument(kernel: &Kernel, index: usize, pointee: Option<&Type>, array: &Rc<NDArray>) -> Result<Argument> {
    if !kernel.parameters[index].is_const() {
        let message = "must be a buffer, since the kernel may write to it; use toBuffer(), or make the pointer const";
        return Err(Invalid { argument: "", wrong_type: true, message: message.into() }.into());
    }
    let float_type = if dtype::is_inexact(array.dtype) { kernel.float_pointee(index, pointee)? } else { None };
    let array = match float_type {
        Some(float_type) => array.for_kernels_of(float_type)?,
        None => array.clone(),
    };
    // A kernel cannot take a pointer to bool, so those come as bytes.
    let uchar = Type::scalar(Scalar::UChar);
    let is_bool_as_bytes = array.dtype == Scalar::Bool && pointee.is_some_and(|ty| ty.is_made_of(&uchar));
    let element = if is_bool_as_bytes { uchar } else { dtype::in_kernels(array.dtype) };
    kernel.check_elements(index, pointee, &element)?;
    Ok(Argument::Memory(array.lend()?))
}

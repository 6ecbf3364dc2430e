//! Access to the memory behind an `FFI\CData`, which is read and written in place. FFI is neither linked nor required.

use super::engine::*;
use super::{Failure, IntoValue, Result, ValueRef, call_function};
use crate::types::{Invalid, Scalar};
use std::ffi::c_int;
use std::marker::PhantomData;

pub const CLASS: &str = "FFI\\CData";

const ZEND_FFI_FLAG_CONST: c_int = 1;

/// FFI's `zend_ffi_cdata`, which has had this layout since PHP 7.4.
#[repr(C)]
struct CDataObject {
    std: zend_object,
    ty: *const CType,
    /// The address of the data. For a pointer, the data is the address that it points to.
    data: *mut u8,
    pointer_holder: *mut u8,
    flags: c_int,
}

/// The start of FFI's `zend_ffi_type`.
#[repr(C)]
struct CType {
    kind: c_int,
    size: usize,
    alignment_and_attributes: [u32; 2],
    /// The type of an array's elements, or the type that a pointer points to.
    element: *const CType,
}

/// Follows one of FFI's tagged pointers to a type, as `ZEND_FFI_TYPE()` does.
///
/// # Safety
/// The type is alive for `'a`.
unsafe fn untagged<'a>(ty: *const CType) -> Option<&'a CType> {
    // SAFETY: the lowest bit only tells who owns the type.
    unsafe { ty.map_addr(|address| address & !1).as_ref() }
}

/// The values of `zend_ffi_type_kind` that we need. They depend on the platform, so FFI is asked for them.
struct TypeKinds {
    float: c_int,
    double: c_int,
    int64: c_int,
    pointer: c_int,
    array: c_int,
}

impl TypeKinds {
    fn load() -> Result<Self> {
        Ok(Self {
            float: Self::constant("FLOAT")?,
            double: Self::constant("DOUBLE")?,
            int64: Self::constant("SINT64")?,
            pointer: Self::constant("POINTER")?,
            array: Self::constant("ARRAY")?,
        })
    }

    /// Reads one of the constants `FFI\CType::TYPE_*`.
    fn constant(name: &str) -> Result<c_int> {
        let full_name = format!("FFI\\CType::TYPE_{name}").into_value()?;
        let value = call_function("constant", &[full_name])?;
        Ok(value.as_value_ref().expect_int()? as c_int)
    }

    /// Describes a C type, if it is a number that is wider than a byte.
    fn number_type(&self, ty: &CType) -> Option<NumberType> {
        let is_number = (self.float..=self.int64).contains(&ty.kind);
        if !is_number || ty.size <= 1 {
            return None;
        }
        let is_float = ty.kind == self.float || ty.kind == self.double;
        Some(NumberType { size: ty.size, is_float })
    }
}

/// A numeric C type. It displays as `32-bit floats`, for error messages.
#[derive(Clone, Copy, PartialEq)]
struct NumberType {
    size: usize,
    is_float: bool,
}

impl NumberType {
    /// Returns the C type that holds a scalar. C has no name for a 16-bit float, so that passes for an integer.
    fn of(scalar: Scalar) -> Self {
        Self { size: scalar.size(), is_float: matches!(scalar, Scalar::Float | Scalar::Double) }
    }
}

impl std::fmt::Display for NumberType {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let kind = if self.is_float { "floats" } else { "integers" };
        write!(f, "{}-bit {kind}", 8 * self.size)
    }
}

/// Returns the error for a `CData` that has no memory behind it.
fn null_or_freed() -> Failure {
    Invalid::value("", "must not be a null pointer, or freed memory").into()
}

/// The memory of a borrowed `FFI\CData`. Use it before a script can run again, since that could free the memory.
pub struct CData<'a> {
    start: *mut u8,
    /// The size in bytes. It is `None` for a pointer, and as with `FFI::memcpy()` the script then answers for the size.
    pub size: Option<usize>,
    is_const: bool,
    /// The type of the elements, if they are numbers that are wider than a byte.
    element: Option<NumberType>,
    value: PhantomData<ValueRef<'a>>,
}

impl<'a> CData<'a> {
    /// Returns the memory behind `value`, or `None` if it holds no `FFI\CData`.
    pub fn of(value: ValueRef<'a>) -> Result<Option<Self>> {
        let Some(object) = value.internal_object(CLASS) else { return Ok(None) };
        let kinds = TypeKinds::load()?;
        // SAFETY: the value keeps its object, and the object its type. A pointer's data holds an address.
        unsafe {
            let cdata = &*object.cast::<CDataObject>();
            let ty = untagged(cdata.ty).ok_or_else(null_or_freed)?;
            if cdata.data.is_null() {
                return Err(null_or_freed());
            }
            let is_pointer = ty.kind == kinds.pointer;
            let start = if is_pointer { cdata.data.cast::<*mut u8>().read_unaligned() } else { cdata.data };
            if start.is_null() {
                return Err(null_or_freed());
            }
            let mut element = if is_pointer { untagged(ty.element).ok_or_else(null_or_freed)? } else { ty };
            while element.kind == kinds.array {
                element = untagged(element.element).ok_or_else(null_or_freed)?;
            }
            Ok(Some(Self {
                start,
                size: if is_pointer { None } else { Some(ty.size) },
                is_const: cdata.flags & ZEND_FFI_FLAG_CONST != 0,
                element: kinds.number_type(element),
                value: PhantomData,
            }))
        }
    }

    /// Returns the type of the elements, if they are `float` or `double`.
    pub fn float_type(&self) -> Option<Scalar> {
        [Scalar::Float, Scalar::Double].into_iter().find(|float| self.element == Some(NumberType::of(*float)))
    }

    /// Fails unless the memory has room for `bytes`, and its elements are plain bytes or of the type `scalar`.
    fn check_holds(&self, scalar: Scalar, bytes: usize) -> Result<()> {
        let expected = NumberType::of(scalar);
        if let Some(given) = self.element
            && given != expected
        {
            return Err(Invalid::value("", format!("must hold bytes or {expected}, {given} given")).into());
        }
        if let Some(size) = self.size
            && size < bytes
        {
            return Err(Invalid::value("", format!("must have {bytes} bytes, {size} given")).into());
        }
        Ok(())
    }

    /// Returns the first `bytes` bytes, to be read as values of the type `scalar`.
    pub fn read(&self, scalar: Scalar, bytes: usize) -> Result<&[u8]> {
        self.check_holds(scalar, bytes)?;
        // SAFETY: the size is checked, or is the script's promise.
        Ok(unsafe { std::slice::from_raw_parts(self.start, bytes) })
    }

    /// Returns the first `bytes` bytes, to be overwritten with values of the type `scalar`.
    pub fn write(&mut self, scalar: Scalar, bytes: usize) -> Result<&mut [u8]> {
        if self.is_const {
            return Err(Invalid::value("", "must not be const").into());
        }
        self.check_holds(scalar, bytes)?;
        // SAFETY: the size is checked, or is the script's promise.
        Ok(unsafe { std::slice::from_raw_parts_mut(self.start, bytes) })
    }
}

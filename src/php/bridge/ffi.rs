//! The memory behind an `FFI\CData`, read and written in place. FFI is neither linked nor required.

use super::engine::*;
use super::{IntoValue, Result, Val};
use crate::types::{Invalid, Scalar};
use std::ffi::c_int;
use std::marker::PhantomData;

pub const CLASS: &str = "FFI\\CData";

/// `zend_ffi_cdata`, which has had this layout since PHP 7.4.
#[repr(C)]
struct Object {
    std: zend_object,
    ty: *const CType,
    place: *mut u8,
    holder: *mut u8,
    flags: c_int,
}

/// The start of `zend_ffi_type`.
#[repr(C)]
struct CType {
    kind: c_int,
    size: usize,
    alignment_and_attributes: [u32; 2],
    /// For an array or a pointer.
    element: *const CType,
}

/// # Safety
/// The type is alive for `'a`.
unsafe fn untagged<'a>(ty: *const CType) -> Option<&'a CType> {
    // SAFETY: the lowest bit only tells who owns the type.
    unsafe { ty.map_addr(|address| address & !1).as_ref() }
}

/// Use it before a script can run again, which could free the memory.
pub struct CData<'a> {
    start: *mut u8,
    /// A pointer does not know it. As with `FFI::memcpy()`, the script then answers for the size.
    pub size: Option<usize>,
    is_const: bool,
    /// The size of the elements and whether they are floats, if they are numbers wider than a byte.
    element: Option<(usize, bool)>,
    value: PhantomData<Val<'a>>,
}

impl<'a> CData<'a> {
    pub fn of(value: Val<'a>) -> Result<Option<Self>> {
        let Some(object) = value.internal_object(CLASS) else { return Ok(None) };
        // The kinds' numbers depend on the platform.
        let kind = |name: &str| {
            let constant = "constant".into_value()?.call(&[format!("FFI\\CType::TYPE_{name}").into_value()?])?;
            constant.as_val().expect_int().map(|kind| kind as c_int)
        };
        let [float, double, int64, pointer, array] = ["FLOAT", "DOUBLE", "SINT64", "POINTER", "ARRAY"].map(kind);
        let (floats, int64, pointer, array) = ([float?, double?], int64?, pointer?, array?);
        // SAFETY: the value keeps its object, and that its type. A pointer's place holds the address.
        unsafe {
            let Object { ty, place, flags, .. } = &*object.cast::<Object>();
            let unusable = || Invalid::value("", "must not be a null pointer, or freed memory");
            let ty = untagged(*ty).filter(|_| !place.is_null()).ok_or_else(unusable)?;
            let start = if ty.kind == pointer { place.cast::<*mut u8>().read_unaligned() } else { *place };
            let mut element = if ty.kind == pointer { untagged(ty.element).ok_or_else(unusable)? } else { ty };
            while element.kind == array {
                element = untagged(element.element).ok_or_else(unusable)?;
            }
            if start.is_null() {
                return Err(unusable().into());
            }
            let is_number = (floats[0]..=int64).contains(&element.kind) && element.size > 1;
            Ok(Some(Self {
                start,
                size: (ty.kind != pointer).then_some(ty.size),
                is_const: flags & 1 != 0,
                element: is_number.then_some((element.size, floats.contains(&element.kind))),
                value: PhantomData,
            }))
        }
    }

    /// That of the elements, if they are `float` or `double`.
    pub fn float_type(&self) -> Option<Scalar> {
        [Scalar::Float, Scalar::Double].into_iter().find(|float| self.element == Some((float.size(), true)))
    }

    /// C has no name for a 16-bit float, so it passes for an integer.
    fn check_holds(&self, scalar: Scalar, bytes: usize) -> Result<()> {
        let describe = |(size, is_float)| format!("{}-bit {}", 8 * size, if is_float { "floats" } else { "integers" });
        let own = (scalar.size(), matches!(scalar, Scalar::Float | Scalar::Double));
        let problem = match (self.element.filter(|element| *element != own), self.size.filter(|size| *size < bytes)) {
            (Some(other), _) => format!("must hold bytes or {}, {} given", describe(own), describe(other)),
            (_, Some(size)) => format!("must have {bytes} bytes, {size} given"),
            _ => return Ok(()),
        };
        Err(Invalid::value("", problem).into())
    }

    pub fn read(&self, scalar: Scalar, bytes: usize) -> Result<&[u8]> {
        self.check_holds(scalar, bytes)?;
        // SAFETY: the size is checked, or is the script's promise.
        Ok(unsafe { std::slice::from_raw_parts(self.start, bytes) })
    }

    pub fn write(&mut self, scalar: Scalar, bytes: usize) -> Result<&mut [u8]> {
        if self.is_const {
            return Err(Invalid::value("", "must not be const").into());
        }
        self.check_holds(scalar, bytes)?;
        // SAFETY: as in `read`.
        Ok(unsafe { std::slice::from_raw_parts_mut(self.start, bytes) })
    }
}

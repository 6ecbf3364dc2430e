//! Packs a script's values into a type's bytes, and unpacks them again. `Input` and `Output` stand for PHP's values.

use super::layout::Field;
use super::{Invalid, Lane, Number, Scalar, Type, with_lane};
use std::mem::MaybeUninit;

/// A value to pack: a number, a list or a record.
pub trait Input: Copy {
    type Items: ExactSizeIterator<Item = Self>;
    /// Returns the value as a number, if it is one.
    fn number(self) -> Option<Number>;
    /// Returns the values of a list or record, in order.
    fn items(self) -> Option<Self::Items>;
    /// Returns the field of a record that has this name.
    fn field(self, name: &str) -> Option<Self>;
    /// Returns the name of the value's own type, for error messages.
    fn type_name(self) -> String;
}

/// A builder of unpacked values.
pub trait Output {
    type Value;
    fn number(&self, number: Number) -> Self::Value;
    fn list(&self, items: impl ExactSizeIterator<Item = Self::Value>) -> Self::Value;
    fn record<'a>(&self, fields: impl ExactSizeIterator<Item = (&'a str, Self::Value)>) -> Self::Value;
}

/// Packs `items` one after another. On success every byte of `out`, padding too, has been written.
pub fn pack_all<I: Input>(ty: &Type, items: I::Items, out: &mut [MaybeUninit<u8>]) -> Result<(), Invalid> {
    assert_eq!(items.len() * ty.size(), out.len());
    // Scalars have a loop of their own, which looks at the type only once.
    if let Type::Number(scalar, 1) = *ty {
        return with_lane!(scalar, L => {
            let slots = out.chunks_exact_mut(size_of::<L>());
            for (index, (item, slot)) in items.zip(slots).enumerate() {
                pack_lane::<L>(scalar, item, slot).map_err(|error| at_index(error, index))?;
            }
            Ok(())
        });
    }
    let slots = out.chunks_exact_mut(ty.size());
    for (index, (item, slot)) in items.zip(slots).enumerate() {
        pack_into(ty, item, slot).map_err(|error| at_index(error, index))?;
    }
    Ok(())
}

/// Adds the index of the list item at fault to an error.
fn at_index(error: Invalid, index: usize) -> Invalid {
    error.within(format_args!("[{index}]"))
}

/// Packs one value into `out`, which has the type's size.
#[inline]
pub fn pack_one<I: Input>(ty: &Type, value: I, out: &mut [u8]) -> Result<(), Invalid> {
    // SAFETY: the layouts match, and packing writes only initialized bytes.
    let out = unsafe { &mut *(std::ptr::from_mut(out) as *mut [MaybeUninit<u8>]) };
    pack_into(ty, value, out)
}

/// Packs one value of any type, and writes zeros to its padding.
fn pack_into<I: Input>(ty: &Type, value: I, out: &mut [MaybeUninit<u8>]) -> Result<(), Invalid> {
    match ty {
        Type::Number(scalar, 1) => with_lane!(*scalar, L => pack_lane::<L>(*scalar, value, out)),
        Type::Number(scalar, lanes) => {
            let (used, padding) = out.split_at_mut(scalar.size() * usize::from(*lanes));
            padding.fill(MaybeUninit::new(0));
            let items = items_of_length(ty, value, (*lanes).into())?;
            pack_all::<I>(&Type::scalar(*scalar), items, used)
        }
        Type::Array(array) => {
            let items = items_of_length(ty, value, array.length)?;
            pack_all::<I>(&array.element, items, out)
        }
        Type::Struct(record) => pack_struct(ty, &record.fields, value, out),
    }
}

/// Packs a record, which must have exactly the `fields` of the struct `ty`.
fn pack_struct<I: Input>(ty: &Type, fields: &[Field], value: I, out: &mut [MaybeUninit<u8>]) -> Result<(), Invalid> {
    let given = items_of(ty, value)?.len();
    out.fill(MaybeUninit::new(0));
    for field in fields {
        let Some(member) = value.field(&field.name) else {
            return Err(Invalid::value("", format!("must have the field \"{}\" of {ty}", field.name)));
        };
        let slot = &mut out[field.offset..][..field.ty.size()];
        pack_into(&field.ty, member, slot).map_err(|error| error.within(format_args!("[\"{}\"]", field.name)))?;
    }
    if given > fields.len() {
        let names: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
        let message = format!("must have only the fields of {ty} ({}), {given} given", names.join(", "));
        return Err(Invalid::value("", message));
    }
    Ok(())
}

/// Returns the items of a list or record, or a type error that names `ty`.
fn items_of<I: Input>(ty: &Type, value: I) -> Result<I::Items, Invalid> {
    value.items().ok_or_else(|| Invalid::wrong_type("", &format!("array for {ty}"), &value.type_name()))
}

/// Returns the items as `items_of` does, and fails unless there are exactly `length`.
fn items_of_length<I: Input>(ty: &Type, value: I, length: usize) -> Result<I::Items, Invalid> {
    let items = items_of(ty, value)?;
    if items.len() != length {
        return Err(Invalid::value("", format!("must have {length} elements for {ty}, {} given", items.len())));
    }
    Ok(items)
}

/// Packs one number as the scalar that `L` stores.
#[inline(always)]
fn pack_lane<L: Lane>(scalar: Scalar, value: impl Input, out: &mut [MaybeUninit<u8>]) -> Result<(), Invalid> {
    let Some(lane) = value.number().and_then(L::encode) else {
        return Err(scalar_error(scalar, value));
    };
    for (slot, byte) in out[..size_of::<L>()].iter_mut().zip(bytemuck::bytes_of(&lane)) {
        slot.write(*byte);
    }
    Ok(())
}

/// Returns the error for a value that is no number, or is out of the scalar's range.
#[cold]
fn scalar_error(scalar: Scalar, value: impl Input) -> Invalid {
    match value.number() {
        Some(number) => Invalid::value("", format!("must be {} for {}, {number} given", scalar.range(), scalar.name())),
        None => Invalid::wrong_type("", "int|float", &value.type_name()),
    }
}

/// Unpacks `bytes` into a list of values of the type.
pub fn unpack_all<O: Output>(ty: &Type, bytes: &[u8], output: &O) -> O::Value {
    match *ty {
        Type::Number(scalar, 1) => with_lane!(scalar, L => {
            output.list(bytes.chunks_exact(size_of::<L>()).map(|lane| output.number(L::decode(lane))))
        }),
        _ => output.list(bytes.chunks_exact(ty.size()).map(|element| unpack_one(ty, element, output))),
    }
}

/// Unpacks the one value that `bytes` holds.
fn unpack_one<O: Output>(ty: &Type, bytes: &[u8], output: &O) -> O::Value {
    match ty {
        Type::Number(scalar, 1) => output.number(with_lane!(*scalar, L => L::decode(bytes))),
        Type::Number(scalar, lanes) => {
            let used = &bytes[..scalar.size() * usize::from(*lanes)];
            unpack_all(&Type::scalar(*scalar), used, output)
        }
        Type::Array(array) => unpack_all(&array.element, bytes, output),
        Type::Struct(record) => {
            let fields = record.fields.iter().map(|field| {
                let slot = &bytes[field.offset..][..field.ty.size()];
                (field.name.as_str(), unpack_one(&field.ty, slot, output))
            });
            output.record(fields)
        }
    }
}

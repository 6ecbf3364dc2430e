//! Values to bytes and back, over any tree of numbers, lists and records.

use super::{Invalid, Lane, Number, Scalar, Type, with_lane};
use std::mem::MaybeUninit;

/// A value to pack.
pub trait Input: Copy {
    type Items: ExactSizeIterator<Item = Self>;
    fn number(self) -> Option<Number>;
    /// The values of a list or record, in order.
    fn items(self) -> Option<Self::Items>;
    fn field(self, name: &str) -> Option<Self>;
    fn type_name(self) -> String;
}

/// Makes the unpacked values.
pub trait Output {
    type Value;
    fn number(&self, number: Number) -> Self::Value;
    fn list(&self, items: impl ExactSizeIterator<Item = Self::Value>) -> Self::Value;
    fn record<'a>(&self, fields: impl ExactSizeIterator<Item = (&'a str, Self::Value)>) -> Self::Value;
}

/// Packs `items` one after another. On success every byte of `out`, padding too, has been written.
pub fn pack_all<I: Input>(ty: &Type, items: I::Items, out: &mut [MaybeUninit<u8>]) -> Result<(), Invalid> {
    assert_eq!(items.len() * ty.size(), out.len());
    let at = |index: usize| move |error: Invalid| error.within(format_args!("[{index}]"));
    if let Type::Number(scalar, 1) = *ty {
        return with_lane!(scalar, L => {
            for (index, (item, slot)) in items.zip(out.chunks_exact_mut(size_of::<L>())).enumerate() {
                pack_lane::<L>(scalar, item, slot).map_err(at(index))?;
            }
            Ok(())
        });
    }
    for (index, (item, slot)) in items.zip(out.chunks_exact_mut(ty.size())).enumerate() {
        pack_into(ty, item, slot).map_err(at(index))?;
    }
    Ok(())
}

/// Packs one value into `out`, which has the type's size.
#[inline]
pub fn pack_one<I: Input>(ty: &Type, value: I, out: &mut [u8]) -> Result<(), Invalid> {
    // SAFETY: the layouts match, and packing writes only initialized bytes.
    pack_into(ty, value, unsafe { &mut *(std::ptr::from_mut(out) as *mut [MaybeUninit<u8>]) })
}

fn pack_into<I: Input>(ty: &Type, value: I, out: &mut [MaybeUninit<u8>]) -> Result<(), Invalid> {
    match ty {
        Type::Number(scalar, 1) => with_lane!(*scalar, L => pack_lane::<L>(*scalar, value, out)),
        Type::Number(scalar, lanes) => {
            let (used, spare) = out.split_at_mut(scalar.size() * usize::from(*lanes));
            spare.fill(MaybeUninit::new(0));
            pack_all::<I>(&Type::scalar(*scalar), exactly(ty, value, (*lanes).into())?, used)
        }
        Type::Array(array) => pack_all::<I>(&array.element, exactly(ty, value, array.length)?, out),
        Type::Struct(record) => {
            let given = items_of(ty, value)?.len();
            out.fill(MaybeUninit::new(0));
            for field in &record.fields {
                let member = value
                    .field(&field.name)
                    .ok_or_else(|| Invalid::value("", format!("must have the field \"{}\" of {ty}", field.name)))?;
                pack_into(&field.ty, member, &mut out[field.offset..][..field.ty.size()])
                    .map_err(|error| error.within(format_args!("[\"{}\"]", field.name)))?;
            }
            if given > record.fields.len() {
                let names: Vec<_> = record.fields.iter().map(|field| field.name.as_str()).collect();
                let message = format!("must have only the fields of {ty} ({}), {given} given", names.join(", "));
                return Err(Invalid::value("", message));
            }
            Ok(())
        }
    }
}

fn items_of<I: Input>(ty: &Type, value: I) -> Result<I::Items, Invalid> {
    value.items().ok_or_else(|| Invalid::wrong_type("", &format!("array for {ty}"), &value.type_name()))
}

fn exactly<I: Input>(ty: &Type, value: I, length: usize) -> Result<I::Items, Invalid> {
    let items = items_of(ty, value)?;
    if items.len() != length {
        return Err(Invalid::value("", format!("must have {length} elements for {ty}, {} given", items.len())));
    }
    Ok(items)
}

#[inline(always)]
fn pack_lane<L: Lane>(scalar: Scalar, value: impl Input, out: &mut [MaybeUninit<u8>]) -> Result<(), Invalid> {
    let Some(lane) = value.number().and_then(L::encode) else {
        return Err(unfit(scalar, value));
    };
    for (slot, byte) in out[..size_of::<L>()].iter_mut().zip(bytemuck::bytes_of(&lane)) {
        slot.write(*byte);
    }
    Ok(())
}

#[cold]
fn unfit(scalar: Scalar, value: impl Input) -> Invalid {
    match value.number() {
        Some(number) => Invalid::value("", format!("must be {} for {}, {number} given", scalar.range(), scalar.name())),
        None => Invalid::wrong_type("", "int|float", &value.type_name()),
    }
}

/// The list of all the values in `bytes`.
pub fn unpack_all<O: Output>(ty: &Type, bytes: &[u8], output: &O) -> O::Value {
    match *ty {
        Type::Number(scalar, 1) => with_lane!(scalar, L => {
            output.list(bytes.chunks_exact(size_of::<L>()).map(|lane| output.number(L::decode(lane))))
        }),
        _ => output.list(bytes.chunks_exact(ty.size()).map(|element| unpack_one(ty, element, output))),
    }
}

fn unpack_one<O: Output>(ty: &Type, bytes: &[u8], output: &O) -> O::Value {
    match ty {
        Type::Number(scalar, 1) => output.number(with_lane!(*scalar, L => L::decode(bytes))),
        Type::Number(scalar, lanes) => {
            unpack_all(&Type::scalar(*scalar), &bytes[..scalar.size() * usize::from(*lanes)], output)
        }
        Type::Array(array) => unpack_all(&array.element, bytes, output),
        Type::Struct(record) => output.record(record.fields.iter().map(|field| {
            (field.name.as_str(), unpack_one(&field.ty, &bytes[field.offset..][..field.ty.size()], output))
        })),
    }
}

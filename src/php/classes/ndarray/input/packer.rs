//! Packing nested PHP arrays into the bytes of one dtype, which is inferred unless the script names it.

use super::columns::{Columns, ragged};
use super::default_types::DefaultTypes;
use crate::array::{MAX_DIMENSIONS, Shape, dtype};
use crate::php::bridge::{Array, Key, OwnedKey, ValueRef};
use crate::types::{Input, Invalid, Lane, Number, Scalar, excerpt, with_lane};
use smallvec::SmallVec;
use std::ops::RangeInclusive;

/// The reason why packing stopped.
pub enum Stop {
    /// A value has promoted the inferred dtype, so the values must be packed again.
    Promoted,
    /// The values include an object such as a `Traversable`, which must become an array first.
    Object,
    Invalid(Invalid),
}

type Outcome<T = ()> = Result<T, Stop>;

impl Stop {
    /// Adds the key of the element at fault to the message.
    fn within(self, key: Key) -> Self {
        match self {
            Self::Invalid(invalid) => Self::Invalid(invalid.within(key)),
            other => other,
        }
    }
}

/// Measures nested PHP arrays, and packs their numbers.
pub struct Packer {
    /// The dtype to pack as. An inferred one starts as `Bool`, and is promoted as the values need it.
    pub dtype: Scalar,
    /// Whether the script named no dtype.
    is_inferred: bool,
    defaults: DefaultTypes,
    /// Whether there has been a float among the values. A null does not count.
    has_floats: bool,
    /// The digits of the first whole number that the default float dtype would round.
    inexact_integer: Option<String>,
    /// The columns along each axis, as `measure` found them.
    axes: Vec<Columns>,
}

/// Returns the error for values with more levels than an array can have axes.
pub fn too_deep() -> Invalid {
    Invalid::value("", format!("must nest at most {MAX_DIMENSIONS} levels deep"))
}

/// Returns a stop for a value of the wrong type.
fn type_error(message: String) -> Stop {
    Stop::Invalid(Invalid { argument: "", wrong_type: true, message })
}

impl Packer {
    pub fn new(dtype: Option<Scalar>, defaults: DefaultTypes) -> Self {
        Self {
            dtype: dtype.unwrap_or(Scalar::Bool),
            is_inferred: dtype.is_none(),
            defaults,
            has_floats: false,
            inexact_integer: None,
            axes: Vec::new(),
        }
    }

    /// Returns the ints that the fast loops can pack: those that neither promote the inferred dtype nor could be
    /// rounded by it.
    fn fast_integers(&self) -> RangeInclusive<i64> {
        let mantissa_bits =
            if self.defaults.float == Scalar::Double { f64::MANTISSA_DIGITS } else { f32::MANTISSA_DIGITS };
        let checks_rounding = self.is_inferred && self.inexact_integer.is_none();
        let max = if checks_rounding { 1 << mantissa_bits } else { i64::MAX };
        match self.dtype {
            // This range is empty.
            Scalar::Bool => RangeInclusive::new(1, 0),
            Scalar::ULong if self.is_inferred => 0..=max,
            _ => -max..=max,
        }
    }

    /// Finds the shape and the columns from the first element at each level. `pack` later holds the rest to them.
    ///
    /// `first_axis` is 0 if `value` is all of the values, and 1 if it is their first row. `chosen` names the columns to
    /// pick along axis 1.
    pub fn measure(
        &mut self,
        mut value: ValueRef,
        first_axis: usize,
        mut chosen: Option<&[OwnedKey]>,
    ) -> Outcome<Shape> {
        // These are the keys that lead to `value`, for error messages.
        let mut path = Vec::new();
        self.axes.clear();
        while let Some(list) = value.array_or_properties() {
            let axis = first_axis + self.axes.len();
            if axis == MAX_DIMENSIONS {
                return Err(Stop::Invalid(too_deep()));
            }
            let mut columns = match chosen.take_if(|_| axis == 1) {
                Some(names) => Columns::chosen(names.into()),
                None if axis == 0 => Columns::outermost(list),
                None => Columns::like(list),
            };
            let first_position = match columns.arrange(list) {
                Ok(Some(arrangement)) => arrangement.cells.first().map(|(_, position)| *position),
                Ok(None) => Some(0),
                Err(invalid) => return Err(invalid_at(&path, invalid)),
            };
            self.axes.push(columns);
            let Some((key, first)) = first_position.and_then(|position| list.entries().nth(position)) else {
                return Ok(self.finish_empty_shape(chosen));
            };
            path.push(key);
            value = first;
        }
        if value.is_traversable() || (value.is_object() && chosen.is_some()) {
            return Err(Stop::Object);
        }
        if chosen.is_some() {
            let message = format!("must be a row to pick $columns from, {} given", value.describe());
            return Err(invalid_at(&path, Invalid::value("", message)));
        }
        if let Some(number) = value.number() {
            // Nothing is packed yet, so a promotion needs no new start.
            let _ = self.promote(number);
        }
        Ok(self.shape())
    }

    /// Returns the shape that has been measured.
    fn shape(&self) -> Shape {
        self.axes.iter().map(|axis| axis.count).collect()
    }

    /// Ends `measure` at an empty list. With no value to infer from, the dtype is the default float.
    ///
    /// `chosen` holds the chosen columns if their axis was not reached. They still count in the shape.
    fn finish_empty_shape(&mut self, chosen: Option<&[OwnedKey]>) -> Shape {
        if self.is_inferred && self.dtype == Scalar::Bool {
            self.dtype = self.defaults.float;
        }
        let mut shape = self.shape();
        if let Some(names) = chosen {
            shape.push(names.len());
        }
        shape
    }

    /// Packs a value of the measured shape into `out`, which has just the room for it.
    pub fn pack(&mut self, value: ValueRef, out: &mut [u8]) -> Outcome {
        let outcome = with_lane!(self.dtype, L => self.pack_elements::<L>([value].into_iter(), 0, out));
        outcome.map_err(|(_, stop)| stop)
    }

    /// Packs a list of floats alone, or of ints alone, and returns whether the list was one.
    ///
    /// These are the usual lists, so they get a loop with nothing else in it.
    #[inline(always)]
    fn pack_uniform<L: Lane>(&mut self, list: Array, out: &mut [u8]) -> bool {
        if dtype::is_float(self.dtype) && pack_each::<L>(list, out, |value| value.float().map(Number::Float)) {
            self.has_floats |= !out.is_empty();
            return true;
        }
        let fast = self.fast_integers();
        pack_each::<L>(list, out, |value| value.int().filter(|int| fast.contains(int)).map(Number::Int))
    }

    /// Packs one list along `axis`, with its cells in the order of that axis's columns.
    fn pack_list<L: Lane>(&mut self, list: Array, axis: usize, out: &mut [u8]) -> Outcome {
        let arrangement = self.axes[axis].arrange(list).map_err(Stop::Invalid)?;
        if let Some(arrangement) = arrangement {
            let values: SmallVec<[ValueRef; 128]> = list.values().collect();
            let in_order = arrangement.cells.iter().map(|(_, position)| values[*position]);
            return self.pack_elements::<L>(in_order, axis + 1, out).map_err(|(column, stop)| {
                let (key, _) = &arrangement.cells[column];
                stop.within(key.as_key())
            });
        }
        let is_last_axis = axis + 1 == self.axes.len();
        if is_last_axis && self.pack_uniform::<L>(list, out) {
            return Ok(());
        }
        self.pack_elements::<L>(list.values(), axis + 1, out).map_err(|(position, stop)| {
            let key = list.keys().nth(position).unwrap_or(Key::Int(0));
            stop.within(key)
        })
    }

    /// Packs values that each have the axes from `axis` on. A stop comes with the position of its value.
    #[inline]
    fn pack_elements<'a, L: Lane>(
        &mut self,
        values: impl ExactSizeIterator<Item = ValueRef<'a>>,
        axis: usize,
        out: &mut [u8],
    ) -> Result<(), (usize, Stop)> {
        if axis == self.axes.len() {
            return self.pack_numbers::<L>(values, out);
        }
        let row_size = out.len() / values.len().max(1);
        for (position, row) in values.enumerate() {
            let outcome = match row.array_or_properties() {
                Some(list) => self.pack_list::<L>(list, axis, &mut out[position * row_size..][..row_size]),
                None if row.is_traversable() => Err(Stop::Object),
                None => Err(Stop::Invalid(ragged(&format!("is {}, and no list", row.describe())))),
            };
            outcome.map_err(|stop| (position, stop))?;
        }
        Ok(())
    }

    /// Packs the values along the last axis, whatever their types. A stop comes with the position of its value.
    #[inline(always)]
    fn pack_numbers<'a, L: Lane>(
        &mut self,
        values: impl Iterator<Item = ValueRef<'a>>,
        out: &mut [u8],
    ) -> Result<(), (usize, Stop)> {
        let takes_floats = dtype::is_float(self.dtype);
        let fast = self.fast_integers();
        let mut has_floats = false;
        for (position, (value, slot)) in values.zip(out.chunks_exact_mut(size_of::<L>())).enumerate() {
            let encoded = match value.number() {
                Some(Number::Float(float)) if takes_floats => {
                    has_floats = true;
                    L::encode(Number::Float(float))
                }
                Some(Number::Int(int)) if fast.contains(&int) => L::encode(Number::Int(int)),
                _ => None,
            };
            let element = match encoded {
                Some(element) => element,
                None => self.encode_slowly(value).map_err(|stop| (position, stop))?,
            };
            slot.copy_from_slice(bytemuck::bytes_of(&element));
        }
        self.has_floats |= has_floats;
        Ok(())
    }

    /// Encodes a value that the fast loops do not take.
    ///
    /// It may need a conversion, promote the dtype, or be out of range.
    #[inline(never)]
    fn encode_slowly<L: Lane>(&mut self, value: ValueRef) -> Outcome<L> {
        let number = match value.number() {
            Some(number) => number,
            None => self.convert_to_number(value)?,
        };
        match number {
            Number::Float(_) => self.has_floats |= !value.is_null(),
            Number::Int(int) if self.inexact_integer.is_none() && dtype::rounds(self.defaults.float, int) => {
                self.inexact_integer = Some(int.to_string());
            }
            _ => {}
        }
        self.promote(number)?;
        let dtype = self.dtype;
        L::encode(dtype::coerce(dtype, number)).ok_or_else(|| {
            let message = format!("must be {} for {}, {number} given", dtype.range(), dtype::name(dtype));
            Stop::Invalid(Invalid::value("", message))
        })
    }

    /// Promotes the inferred dtype if it cannot hold `number`, and then stops the packing.
    fn promote(&mut self, number: Number) -> Outcome {
        let rank = |dtype| match dtype {
            Scalar::Bool => 0,
            Scalar::ULong => 1,
            Scalar::Long => 2,
            _ => 3,
        };
        let needed = self.defaults.of_number(number);
        if !self.is_inferred || rank(needed) <= rank(self.dtype) {
            return Ok(());
        }
        self.dtype = needed;
        Err(Stop::Promoted)
    }

    /// Converts a numeric string or a null to a number, and refuses any other value that is not one.
    fn convert_to_number(&mut self, value: ValueRef) -> Outcome<Number> {
        if let Some(number) = self.convert_string(value) {
            return Ok(number);
        }
        if value.is_null() {
            if !self.is_inferred && !dtype::is_float(self.dtype) {
                let message = "is null, which an integer cannot be; with a float $dtype it is NaN";
                return Err(type_error(message.into()));
            }
            return Ok(Number::Float(f64::NAN));
        }
        if value.array_or_properties().is_some() {
            return Err(Stop::Invalid(ragged("is a list where a number was expected")));
        }
        if value.is_traversable() {
            return Err(Stop::Object);
        }
        let advice = if value.is_object() { "; $columns picks an object's properties" } else { "" };
        Err(type_error(format!("must be a number, {} given{advice}", value.describe())))
    }

    /// Returns the number in a numeric string, or `None` for any other value.
    fn convert_string(&mut self, value: ValueRef) -> Option<Number> {
        let text = value.bytes()?;
        let wants_integers = !self.is_inferred && dtype::is_integer(self.dtype);
        if wants_integers && let Some(int) = parse_whole_number(text, self.dtype) {
            return Some(Number::Int(int));
        }
        let number = value.numeric_string()?;
        // PHP reads digits past an int's range as a float.
        let has_overflowed = matches!(number, Number::Float(_)) && text.iter().all(u8::is_ascii_digit);
        if has_overflowed && self.inexact_integer.is_none() {
            self.inexact_integer = Some(excerpt(text));
        }
        Some(number)
    }

    /// Takes into account that some of the values come from an `NDArray` of this dtype.
    pub fn note_dtype(&mut self, dtype: Scalar) {
        self.has_floats |= dtype::is_float(dtype);
        if dtype == Scalar::Double && self.is_inferred {
            self.dtype = dtype;
            self.defaults.float = dtype;
        }
    }

    /// Fails if a whole number, such as a long ID, has been rounded to a float dtype that the script did not choose.
    pub fn finish(self) -> Result<(), Invalid> {
        let is_chosen = !self.is_inferred || self.defaults.is_inherited;
        if is_chosen || !dtype::is_float(self.dtype) {
            return Ok(());
        }
        let Some(digits) = self.inexact_integer else { return Ok(()) };
        let name = dtype::name(self.dtype);
        let advice = "load such numbers by themselves as integers, or name a float $dtype to have them rounded";
        Err(Invalid::value("", format!("holds {digits}, which would be rounded in an array of {name}; {advice}")))
    }
}

/// Packs each value of a list as `read` reads it.
///
/// Returns false at the first that `read` refuses or that is out of range.
#[inline(always)]
fn pack_each<L: Lane>(list: Array, out: &mut [u8], read: impl Fn(ValueRef) -> Option<Number>) -> bool {
    for (value, slot) in list.values().zip(out.chunks_exact_mut(size_of::<L>())) {
        let Some(element) = read(value).and_then(L::encode) else { return false };
        slot.copy_from_slice(bytemuck::bytes_of(&element));
    }
    true
}

/// Parses a whole number such as `"12"` or `"12.00"` exactly, where PHP would round it to a float.
///
/// For `UInt64` the result holds the number's bits.
fn parse_whole_number(text: &[u8], dtype: Scalar) -> Option<i64> {
    let text = std::str::from_utf8(text).ok()?.trim();
    let (digits, fraction) = text.split_once('.').unwrap_or((text, ""));
    if fraction.bytes().any(|digit| digit != b'0') {
        return None;
    }
    if dtype == Scalar::ULong {
        let bits: u64 = digits.parse().ok()?;
        return Some(bits as i64);
    }
    digits.parse().ok()
}

/// Returns a stop for an invalid value that the keys of `path` lead to, from the outermost on.
fn invalid_at(path: &[Key], mut invalid: Invalid) -> Stop {
    for key in path.iter().rev() {
        invalid = invalid.within(key);
    }
    Stop::Invalid(invalid)
}

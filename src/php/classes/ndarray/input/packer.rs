//! Nested PHP arrays to the bytes of one type.

use super::columns::{Columns, ragged};
use super::guess::Guess;
use crate::array::{MAX_DIMENSIONS, Shape, dtype};
use crate::php::bridge::{Array, Key, OwnedKey, Val};
use crate::types::{Input, Invalid, Lane, Number, Scalar, excerpt, with_lane};
use smallvec::SmallVec;
use std::ops::RangeInclusive;

/// Why packing stopped.
pub enum Stop {
    /// The guessed type has been raised, and the values must be packed again.
    Raised,
    /// A `Traversable`, which must become an array first.
    Object,
    Invalid(Invalid),
}

type Outcome<T = ()> = Result<T, Stop>;

impl Stop {
    fn within(self, key: Key) -> Self {
        match self {
            Self::Invalid(invalid) => Self::Invalid(invalid.within(key)),
            other => other,
        }
    }
}

pub struct Packer {
    pub dtype: Scalar,
    is_guessed: bool,
    guess: Guess,
    /// Whether there is a float, and not just a null.
    has_floats: bool,
    /// The digits of the first whole number that `guess.float` would round.
    long_integer: Option<String>,
    axes: Vec<Columns>,
}

pub fn too_deep() -> Invalid {
    Invalid::value("", format!("must nest at most {MAX_DIMENSIONS} levels deep"))
}

impl Packer {
    pub fn new(dtype: Option<Scalar>, guess: Guess) -> Self {
        let (is_guessed, dtype) = (dtype.is_none(), dtype.unwrap_or(Scalar::Bool));
        Self { dtype, is_guessed, guess, has_floats: false, long_integer: None, axes: Vec::new() }
    }

    /// The ints that need no look of their own: they neither raise the guessed type nor could be rounded by it.
    fn plain_integers(&self) -> RangeInclusive<i64> {
        let exact = 1 << if self.guess.float == Scalar::Double { f64::MANTISSA_DIGITS } else { f32::MANTISSA_DIGITS };
        let most = if self.is_guessed && self.long_integer.is_none() { exact } else { i64::MAX };
        match self.dtype {
            Scalar::Bool => RangeInclusive::new(1, 0),
            Scalar::ULong if self.is_guessed => 0..=most,
            _ => -most..=most,
        }
    }

    /// Takes the shape and the columns from the first elements. The rest are held to them later. `value` is all of
    /// the values if `is_whole`, and their first row otherwise.
    pub fn measure(&mut self, mut value: Val, is_whole: bool, mut chosen: Option<&[OwnedKey]>) -> Outcome<Shape> {
        let mut path = Vec::new();
        self.axes.clear();
        while let Some(list) = value.record() {
            let axis = self.axes.len() + usize::from(!is_whole);
            let mut columns = match (axis, chosen.take_if(|_| axis == 1)) {
                (MAX_DIMENSIONS, _) => return Err(Stop::Invalid(too_deep())),
                (0, _) => Columns::counting(list),
                (_, Some(names)) => Columns::chosen(names.into()),
                (_, None) => Columns::like(list),
            };
            let blame = |invalid| path.iter().rev().fold(Stop::Invalid(invalid), |stop, key| stop.within(*key));
            let position = columns.arrange(list).map_err(blame)?.map_or(Some(0), |row| Some(row.cells.first()?.1));
            self.axes.push(columns);
            let Some((key, first)) = position.and_then(|position| list.entries().nth(position)) else {
                if self.is_guessed && self.dtype == Scalar::Bool {
                    self.dtype = self.guess.float;
                }
                let rest = chosen.map(<[_]>::len);
                return Ok(self.axes.iter().map(|axis| axis.count).chain(rest).collect());
            };
            path.push(key);
            value = first;
        }
        if value.is_traversable() || value.is_object() && chosen.is_some() {
            return Err(Stop::Object);
        }
        if chosen.is_some() {
            let invalid =
                Invalid::value("", format!("must be a row to pick $columns from, {} given", value.describe()));
            return Err(path.iter().fold(Stop::Invalid(invalid), |stop, key| stop.within(*key)));
        }
        if let Some(number) = value.number() {
            let _ = self.raise(number);
        }
        Ok(self.axes.iter().map(|axis| axis.count).collect())
    }

    /// `out` has the room for a value of the measured shape.
    pub fn pack(&mut self, value: Val, out: &mut [u8]) -> Outcome {
        with_lane!(self.dtype, L => self.elements::<L>([value].into_iter(), 0, out).map_err(|(_, stop)| stop))
    }

    /// The usual list, of floats alone or of ints alone, gets a loop with nothing else in it.
    #[inline(always)]
    fn pack_uniform<L: Lane>(&mut self, list: Array, out: &mut [u8]) -> bool {
        #[inline(always)]
        fn all<L: Lane>(list: Array, out: &mut [u8], read: impl Fn(Val) -> Option<Number>) -> bool {
            list.values().zip(out.chunks_exact_mut(size_of::<L>())).all(|(value, slot)| {
                read(value).and_then(L::encode).map(|lane| slot.copy_from_slice(bytemuck::bytes_of(&lane))).is_some()
            })
        }
        if dtype::is_float(self.dtype) && all::<L>(list, out, |value| value.float().map(Number::Float)) {
            self.has_floats |= !out.is_empty();
            return true;
        }
        let plain = self.plain_integers();
        all::<L>(list, out, |value| value.int().filter(|int| plain.contains(int)).map(Number::Int))
    }

    fn list<L: Lane>(&mut self, list: Array, axis: usize, out: &mut [u8]) -> Outcome {
        let Some(row) = self.axes[axis].arrange(list).map_err(Stop::Invalid)? else {
            if axis + 1 == self.axes.len() && self.pack_uniform::<L>(list, out) {
                return Ok(());
            }
            let key = |position| list.entries().nth(position).map_or(Key::Int(0), |(key, _)| key);
            return self.elements::<L>(list.values(), axis + 1, out).map_err(|(at, stop)| stop.within(key(at)));
        };
        let values: SmallVec<[Val; 128]> = list.values().collect();
        self.elements::<L>(row.cells.iter().map(|(_, position)| values[*position]), axis + 1, out)
            .map_err(|(column, stop)| stop.within(row.cells[column].0.as_key()))
    }

    /// Values that each have the axes from `axis` on. A stop comes with its value's position.
    #[inline]
    fn elements<'a, L: Lane>(
        &mut self,
        values: impl ExactSizeIterator<Item = Val<'a>>,
        axis: usize,
        out: &mut [u8],
    ) -> Result<(), (usize, Stop)> {
        if axis < self.axes.len() {
            let size = out.len() / values.len().max(1);
            return values.enumerate().try_for_each(|(position, row)| {
                match row.record() {
                    Some(list) => self.list::<L>(list, axis, &mut out[position * size..][..size]),
                    None if row.is_traversable() => Err(Stop::Object),
                    None => Err(Stop::Invalid(ragged(&format!("is {}, and no list", row.describe())))),
                }
                .map_err(|stop| (position, stop))
            });
        }
        let (takes_floats, plain) = (dtype::is_float(self.dtype), self.plain_integers());
        let mut has_floats = false;
        for (position, (value, slot)) in values.zip(out.chunks_exact_mut(size_of::<L>())).enumerate() {
            let usual = match value.number() {
                Some(Number::Float(float)) if takes_floats => {
                    has_floats = true;
                    L::encode(Number::Float(float))
                }
                Some(Number::Int(int)) if plain.contains(&int) => L::encode(Number::Int(int)),
                _ => None,
            };
            let lane = match usual {
                Some(lane) => lane,
                None => self.unusual_cell(value).map_err(|stop| (position, stop))?,
            };
            slot.copy_from_slice(bytemuck::bytes_of(&lane));
        }
        self.has_floats |= has_floats;
        Ok(())
    }

    #[inline(never)]
    fn unusual_cell<L: Lane>(&mut self, value: Val) -> Outcome<L> {
        let (number, dtype) = (value.number().map_or_else(|| self.convert(value), Ok)?, self.dtype);
        match number {
            Number::Float(_) => self.has_floats |= !value.is_null(),
            Number::Int(int) if self.long_integer.is_none() && dtype::rounds(self.guess.float, int) => {
                self.long_integer = Some(int.to_string());
            }
            _ => {}
        }
        self.raise(number)?;
        L::encode(dtype::coerce(dtype, number)).ok_or_else(|| {
            let message = format!("must be {} for {}, {number} given", dtype.range(), dtype::name(dtype));
            Stop::Invalid(Invalid::value("", message))
        })
    }

    fn raise(&mut self, number: Number) -> Outcome {
        let rank = |dtype| match dtype {
            Scalar::Bool => 0,
            Scalar::ULong => 1,
            Scalar::Long => 2,
            _ => 3,
        };
        let needed = self.guess.of_number(number);
        if !self.is_guessed || rank(needed) <= rank(self.dtype) {
            return Ok(());
        }
        self.dtype = needed;
        Err(Stop::Raised)
    }

    /// A cell that is no number as it stands.
    fn convert(&mut self, value: Val) -> Outcome<Number> {
        let refuse = |message: String| Invalid { argument: "", wrong_type: true, message };
        // PHP would round these to a float.
        let whole = |text| {
            let text = std::str::from_utf8(text).ok()?.trim();
            let (digits, _) = text
                .split_once('.')
                .or(Some((text, "")))
                .filter(|(_, fraction)| fraction.bytes().all(|digit| digit == b'0'))?;
            if self.dtype == Scalar::ULong {
                digits.parse::<u64>().ok().map(|bits| bits as i64)
            } else {
                digits.parse().ok()
            }
        };
        if let Some(int) = value.bytes().filter(|_| !self.is_guessed && dtype::is_integer(self.dtype)).and_then(whole) {
            return Ok(Number::Int(int));
        }
        if let Some(number) = value.numeric_string() {
            // PHP reads digits past an int's range as a float.
            let digits =
                value.bytes().filter(|text| matches!(number, Number::Float(_)) && text.iter().all(u8::is_ascii_digit));
            if let Some(digits) = digits.filter(|_| self.long_integer.is_none()) {
                self.long_integer = Some(excerpt(digits));
            }
            return Ok(number);
        }
        if value.is_null() {
            if !self.is_guessed && !dtype::is_float(self.dtype) {
                let message = "is null, which an integer cannot be; with a float $dtype it is NaN";
                return Err(Stop::Invalid(refuse(message.into())));
            }
            return Ok(Number::Float(f64::NAN));
        }
        Err(match value.record() {
            Some(_) => Stop::Invalid(ragged("is a list where a number was expected")),
            None if value.is_traversable() => Stop::Object,
            None if value.is_object() => Stop::Invalid(refuse(format!(
                "must be a number, {} given; $columns picks an object's properties",
                value.describe()
            ))),
            None => Stop::Invalid(refuse(format!("must be a number, {} given", value.describe()))),
        })
    }

    /// For values that come from an array of that type.
    pub fn expect(&mut self, dtype: Scalar) {
        self.has_floats |= dtype::is_float(dtype);
        if dtype == Scalar::Double && self.is_guessed {
            (self.dtype, self.guess.float) = (dtype, dtype);
        }
    }

    /// Refuses a whole number, such as a long ID, that has been rounded to a type that nobody chose.
    pub fn finish(self) -> Result<(), Invalid> {
        // A device without doubles has nothing wider to offer for a list of floats.
        let is_unavoidable = self.has_floats && self.guess.float != Scalar::Double;
        let is_rounded = self.is_guessed && !self.guess.is_inherited && dtype::is_float(self.dtype) && !is_unavoidable;
        let Some(digits) = self.long_integer.filter(|_| is_rounded) else { return Ok(()) };
        let name = dtype::name(self.dtype);
        let advice = "load such numbers by themselves as integers, or name a float $dtype to have them rounded";
        Err(Invalid::value("", format!("holds {digits}, which would be rounded in an array of {name}; {advice}")))
    }
}

//! An array that is built a row at a time, and goes to the device in blocks. Its rows may be objects.

use super::super::{NDArray, lists};
use super::columns::ragged;
use super::guess::Guess;
use super::packer::{Packer, Stop, too_deep};
use crate::array::{CreateOptions, MAX_DIMENSIONS, Shape};
use crate::php::bridge::*;
use crate::types::{Invalid, Scalar};
use std::collections::HashSet;
use std::rc::Rc;

/// In bytes.
const BLOCK: usize = 8 << 20;

pub struct Rows<'a> {
    creation: &'a CreateOptions,
    guess: Guess,
    columns: Option<&'a [OwnedKey]>,
    packer: Packer,
    is_measured: bool,
    /// An operator's operands are not safe from a script, so none may run.
    pub runs_iterators: bool,
    /// That of a row.
    shape: Option<Shape>,
    sent: Vec<Rc<NDArray>>,
    count: usize,
    /// The rows since those, their type, and how many they are.
    block: (Vec<u8>, Scalar, usize),
}

impl<'a> Rows<'a> {
    pub fn new(creation: &'a CreateOptions, guess: Guess, columns: Option<&'a [OwnedKey]>) -> Self {
        let (packer, block) = (Packer::new(creation.dtype, guess), (Vec::new(), guess.float, 0));
        Self {
            creation,
            guess,
            columns,
            packer,
            is_measured: false,
            runs_iterators: true,
            shape: None,
            sent: Vec::new(),
            count: 0,
            block,
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    fn typed(&self, dtype: Scalar) -> CreateOptions {
        CreateOptions { session: self.creation.session.clone(), dtype: Some(dtype) }
    }

    fn shape_of(&self, rows: usize) -> Shape {
        [rows].into_iter().chain(self.shape.iter().flatten().copied()).collect()
    }

    fn check_shape(&mut self, shape: &Shape) -> std::result::Result<(), Invalid> {
        match self.shape.get_or_insert_with(|| shape.clone()) {
            first if first == shape => Ok(()),
            first => Err(ragged(&format!("has the shape {shape:?} where {first:?} was expected"))),
        }
    }

    /// The arrays among the rows decide on the type of the lists between them.
    pub fn foresee(&mut self, rows: Array) {
        rows.values()
            .filter_map(|row| row.payload::<NDArray>()?.ok())
            .for_each(|array| self.packer.expect(array.dtype));
    }

    /// `key` names the row in a message.
    pub fn push(&mut self, mut row: Value, key: impl Fn() -> Result<OwnedKey>) -> Result<()> {
        let blame = |invalid: Invalid| key().map(|key| invalid.within(key.as_key()));
        if let Some(array) = row.as_val().payload::<NDArray>().transpose()?.filter(|_| self.columns.is_none()) {
            if let Err(invalid) = self.check_shape(&array.shape) {
                return Err(blame(invalid)?.into());
            }
            self.send()?;
            self.packer.expect(array.dtype);
            let array = array.to(&self.creation.session)?.astype(self.creation.dtype.unwrap_or(array.dtype))?;
            self.sent.push(NDArray::stack(&[array], 0)?);
            self.count += 1;
            return Ok(());
        }
        if self.columns.is_some()
            && row.as_val().is_object()
            && row.as_val().record().is_none()
            && !row.as_val().is_traversable()
        {
            row = "get_object_vars".into_value()?.call(&[row])?;
        }
        loop {
            match self.pack(row.as_val())? {
                Ok(()) => return Ok(()),
                Err(Stop::Raised) => {}
                Err(Stop::Object) => row = self.without_objects(row, 1)?,
                Err(Stop::Invalid(invalid)) => return Err(blame(invalid)?.into()),
            }
        }
    }

    fn pack(&mut self, row: Val) -> Result<std::result::Result<(), Stop>> {
        if !self.is_measured {
            let measured = self.packer.measure(row, false, self.columns);
            if let Err(stop) = measured.and_then(|shape| self.check_shape(&shape).map_err(Stop::Invalid)) {
                return Ok(Err(stop));
            }
            self.typed(self.packer.dtype).check_fits(&self.shape_of(1))?;
            self.is_measured = true;
        }
        if self.block.1 != self.packer.dtype || self.block.0.len().max(self.block.2) >= BLOCK {
            self.send()?;
        }
        let (bytes, dtype, rows) = &mut self.block;
        *dtype = self.packer.dtype;
        let size = self.shape.iter().flatten().product::<usize>() * dtype.size();
        bytes.try_reserve(size).map_err(|_| Failure::TooLarge(format!("no memory is left for {size} bytes")))?;
        bytes.resize((*rows + 1) * size, 0);
        let outcome = self.packer.pack(row, &mut bytes[*rows * size..]);
        *rows += usize::from(outcome.is_ok());
        self.count += usize::from(outcome.is_ok());
        bytes.truncate(*rows * size);
        Ok(outcome)
    }

    fn send(&mut self) -> Result<()> {
        let (creation, rows) = (self.typed(self.block.1), std::mem::take(&mut self.block.2));
        if rows > 0 {
            // An endless iterable ends here.
            creation.check_fits(&self.shape_of(self.count))?;
            self.sent.push(creation.of_bytes(&self.shape_of(rows), &self.block.0)?);
            self.block.0.clear();
        }
        Ok(())
    }

    /// Iterables, `stdClass` objects and our own arrays become PHP arrays.
    fn without_objects(&mut self, value: Value, depth: usize) -> Result<Value> {
        if let Some(array) = value.as_val().payload::<NDArray>().transpose()? {
            self.packer.expect(array.dtype);
            return lists::to(&array);
        }
        let entries = match (value.as_val().record(), value.as_val().is_traversable()) {
            (None, false) => return Ok(value),
            _ if depth >= MAX_DIMENSIONS => return Err(too_deep().into()),
            (Some(list), _) => list.to_owned_entries(),
            _ if self.runs_iterators => entries_of(&value)?,
            _ => {
                return Err(value
                    .as_val()
                    .not_a("array or OpenCL\\NDArray")
                    .map_invalid(|invalid| invalid.within("holds a value that")));
            }
        };
        let chosen = self.columns.filter(|_| depth == 1);
        let is_read =
            |key: &OwnedKey| chosen.is_none_or(|names| names.iter().any(|name| name.as_key() == key.as_key()));
        let entries = entries.into_iter().map(|(key, value)| match is_read(&key) {
            true => Ok((key, self.without_objects(value, depth + 1)?)),
            false => Ok((key, value)),
        });
        Value::keyed(entries.collect::<Result<Vec<_>>>()?)
    }

    pub fn finish(mut self) -> Result<Rc<NDArray>> {
        self.send()?;
        if self.sent.is_empty() {
            let shape: Shape = [0].into_iter().chain(self.columns.map(<[_]>::len)).collect();
            return Ok(self.typed(self.creation.dtype.unwrap_or(self.guess.float)).of_bytes(&shape, &[])?);
        }
        self.packer.finish()?;
        Ok(NDArray::concat(&self.sent, 0)?)
    }
}

fn entries_of(traversable: &Value) -> Result<Vec<(OwnedKey, Value)>> {
    let (mut iteration, mut entries) = (Iteration::of(traversable)?.ok_or(Failure::Mismatch)?, Vec::new());
    while let Some(value) = iteration.advance()? {
        check_headroom(entries.len() * size_of::<Value>())?;
        entries.push((iteration.key()?.and_then(|key| key.as_val().to_key()), value));
    }
    // A generator may well repeat its keys.
    let keys: HashSet<_> = entries.iter().filter_map(|(key, _)| key.as_ref().map(OwnedKey::as_key)).collect();
    let are_distinct = keys.len() == entries.len();
    let keyed = |((key, value), position): ((Option<_>, _), _)| {
        (key.filter(|_| are_distinct).unwrap_or(OwnedKey::Int(position)), value)
    };
    Ok(entries.into_iter().zip(0..).map(keyed).collect())
}

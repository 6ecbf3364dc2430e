//! Building an array one row at a time, for rows that may be objects. The rows go to the device in blocks.

use super::super::class::NDArray;
use super::super::lists;
use super::columns::ragged;
use super::default_types::DefaultTypes;
use super::packer::{Packer, Stop, too_deep};
use crate::array::{CreateOptions, MAX_DIMENSIONS, Shape};
use crate::php::bridge::*;
use crate::types::{Invalid, Scalar};
use std::collections::HashSet;
use std::rc::Rc;

/// The size in bytes at which a block is uploaded. Rows with no elements count as one byte each.
const BLOCK_SIZE: usize = 8 << 20;

/// Packed rows that have not been uploaded yet.
struct Block {
    bytes: Vec<u8>,
    dtype: Scalar,
    row_count: usize,
}

/// Collects rows, and joins them into one array.
pub struct RowBuilder<'a> {
    options: &'a CreateOptions,
    defaults: DefaultTypes,
    /// The keys of the columns to pick from each row.
    columns: Option<&'a [OwnedKey]>,
    packer: Packer,
    /// Whether the packer has measured a row.
    is_measured: bool,
    /// Whether a `Traversable` may be iterated.
    ///
    /// An operator's operands are not safe from a script, so there none may run.
    runs_iterators: bool,
    /// The shape of the first row, which all others must have.
    row_shape: Option<Shape>,
    /// The arrays that the rows before `block` have become.
    uploaded: Vec<Rc<NDArray>>,
    /// The number of rows so far, those in `block` included.
    count: usize,
    block: Block,
}

/// Returns options for the same context, with a certain dtype.
pub fn with_dtype(options: &CreateOptions, dtype: Scalar) -> CreateOptions {
    CreateOptions { session: options.session.clone(), dtype: Some(dtype) }
}

impl<'a> RowBuilder<'a> {
    pub fn new(
        options: &'a CreateOptions,
        defaults: DefaultTypes,
        columns: Option<&'a [OwnedKey]>,
        runs_iterators: bool,
    ) -> Self {
        Self {
            options,
            defaults,
            columns,
            packer: Packer::new(options.dtype, defaults),
            is_measured: false,
            runs_iterators,
            row_shape: None,
            uploaded: Vec::new(),
            count: 0,
            block: Block { bytes: Vec::new(), dtype: defaults.float, row_count: 0 },
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Returns the shape of an array with this many rows.
    fn shape_of(&self, row_count: usize) -> Shape {
        let mut shape = Shape::from_elem(row_count, 1);
        if let Some(row_shape) = &self.row_shape {
            shape.extend_from_slice(row_shape);
        }
        shape
    }

    /// Records the shape of the first row, and fails for a later row with another shape.
    fn check_shape(&mut self, shape: &Shape) -> std::result::Result<(), Invalid> {
        let first = self.row_shape.get_or_insert_with(|| shape.clone());
        if first != shape {
            return Err(ragged(&format!("has the shape {shape:?} where {first:?} was expected")));
        }
        Ok(())
    }

    /// Looks ahead at the rows that are `NDArray` objects, since their dtypes decide that of the lists between them.
    pub fn note_dtypes_of(&mut self, rows: Array) {
        for row in rows.values() {
            if let Some(Ok(array)) = row.payload::<NDArray>() {
                self.packer.note_dtype(array.dtype);
            }
        }
    }

    /// Adds a row. `key` returns the row's key, and is called only for an error message.
    pub fn push(&mut self, mut row: Value, key: impl Fn() -> Result<OwnedKey>) -> Result<()> {
        let in_row = |invalid: Invalid| match key() {
            Ok(key) => Failure::from(invalid.within(key.as_key())),
            Err(failure) => failure,
        };
        if let Some(array) = row.as_value_ref().payload::<NDArray>().transpose()?
            && self.columns.is_none()
        {
            self.check_shape(&array.shape).map_err(in_row)?;
            return self.push_array(&array);
        }
        if self.columns.is_some() && is_object_with_properties(row.as_value_ref()) {
            row = call_function("get_object_vars", &[row])?;
        }
        loop {
            match self.pack(row.as_value_ref())? {
                Ok(()) => return Ok(()),
                Err(Stop::Promoted) => {}
                Err(Stop::Object) => row = self.without_objects(row, 1)?,
                Err(Stop::Invalid(invalid)) => return Err(in_row(invalid)),
            }
        }
    }

    /// Adds a row that is an `NDArray`, without taking it to the host.
    fn push_array(&mut self, array: &Rc<NDArray>) -> Result<()> {
        self.upload_block()?;
        self.packer.note_dtype(array.dtype);
        let dtype = self.options.dtype.unwrap_or(array.dtype);
        let converted = array.to(&self.options.session)?.astype(dtype)?;
        self.uploaded.push(NDArray::stack(&[converted], 0)?);
        self.count += 1;
        Ok(())
    }

    /// Packs a row at the end of the block. The inner error says why the packer stopped, and the row is then not added.
    fn pack(&mut self, row: ValueRef) -> Result<std::result::Result<(), Stop>> {
        if !self.is_measured {
            let measured = self.packer.measure(row, 1, self.columns);
            let checked = measured.and_then(|shape| self.check_shape(&shape).map_err(Stop::Invalid));
            if let Err(stop) = checked {
                return Ok(Err(stop));
            }
            with_dtype(self.options, self.packer.dtype).check_fits(&self.shape_of(1))?;
            self.is_measured = true;
        }
        let is_full = self.block.bytes.len().max(self.block.row_count) >= BLOCK_SIZE;
        if is_full || self.block.dtype != self.packer.dtype {
            self.upload_block()?;
        }
        let block = &mut self.block;
        block.dtype = self.packer.dtype;
        let row_elements: usize = self.row_shape.iter().flatten().product();
        let size = row_elements * block.dtype.size();
        block.bytes.try_reserve(size).map_err(|_| Failure::TooLarge(format!("no memory is left for {size} bytes")))?;
        let start = block.row_count * size;
        block.bytes.resize(start + size, 0);
        let outcome = self.packer.pack(row, &mut block.bytes[start..]);
        if outcome.is_ok() {
            block.row_count += 1;
            self.count += 1;
        } else {
            block.bytes.truncate(start);
        }
        Ok(outcome)
    }

    /// Turns the rows in the block into an array, and empties the block.
    fn upload_block(&mut self) -> Result<()> {
        let row_count = std::mem::take(&mut self.block.row_count);
        if row_count == 0 {
            return Ok(());
        }
        let options = with_dtype(self.options, self.block.dtype);
        // This check of all rows so far is what ends an endless iterable.
        options.check_fits(&self.shape_of(self.count))?;
        let array = options.of_bytes(&self.shape_of(row_count), &self.block.bytes)?;
        self.uploaded.push(array);
        self.block.bytes.clear();
        Ok(())
    }

    /// Returns a copy of a value in which iterables, `stdClass` objects and `NDArray` objects have become PHP arrays.
    ///
    /// `depth` is 1 for a row.
    fn without_objects(&mut self, value: Value, depth: usize) -> Result<Value> {
        if let Some(array) = value.as_value_ref().payload::<NDArray>().transpose()? {
            array.refuse_gradient("an array within nested lists, unlike one in stack(),")?;
            self.packer.note_dtype(array.dtype);
            return lists::to_lists(&array);
        }
        let list = value.as_value_ref().array_or_properties();
        if list.is_none() && !value.as_value_ref().is_traversable() {
            return Ok(value);
        }
        if depth >= MAX_DIMENSIONS {
            return Err(too_deep().into());
        }
        let entries = match list {
            Some(list) => list.to_owned_entries(),
            None if self.runs_iterators => entries_of(&value)?,
            None => {
                return Err(value.as_value_ref().type_error("array or OpenCL\\NDArray").within("holds a value that"));
            }
        };
        // The cells of a row that the script did not choose are never read, so they stay as they are.
        let chosen = if depth == 1 { self.columns } else { None };
        let mut converted = Vec::with_capacity(entries.len());
        for (key, item) in entries {
            let is_read = chosen.is_none_or(|names| names.iter().any(|name| is_same_key(name, &key)));
            let item = if is_read { self.without_objects(item, depth + 1)? } else { item };
            converted.push((key, item));
        }
        Value::keyed(converted)
    }

    /// Joins all rows into one array.
    pub fn finish(mut self) -> Result<Rc<NDArray>> {
        self.upload_block()?;
        if self.uploaded.is_empty() {
            return self.empty_array();
        }
        self.packer.finish()?;
        Ok(NDArray::concat(&self.uploaded, 0)?)
    }

    /// Returns the array for no rows at all. It still has the columns that the script chose.
    fn empty_array(&self) -> Result<Rc<NDArray>> {
        let mut shape = Shape::from_elem(0, 1);
        if let Some(names) = self.columns {
            shape.push(names.len());
        }
        let dtype = self.options.dtype.unwrap_or(self.defaults.float);
        Ok(with_dtype(self.options, dtype).of_bytes(&shape, &[])?)
    }
}

/// Returns whether a value is an object that is neither a `stdClass` nor iterable, so that its properties are its
/// cells.
fn is_object_with_properties(value: ValueRef) -> bool {
    value.is_object() && value.array_or_properties().is_none() && !value.is_traversable()
}

/// Runs a `Traversable` to its end, and returns its keys and values.
///
/// A generator may well repeat its keys. Unless all are distinct array keys, the positions take their place.
fn entries_of(traversable: &Value) -> Result<Vec<(OwnedKey, Value)>> {
    let mut iteration = Iteration::of(traversable)?.ok_or(Failure::TypeMismatch)?;
    let mut yielded = Vec::new();
    while let Some(value) = iteration.advance()? {
        check_memory_limit(yielded.len() * size_of::<Value>())?;
        let key = iteration.key()?.and_then(|key| key.as_value_ref().to_key());
        yielded.push((key, value));
    }
    let distinct_keys: HashSet<_> = yielded.iter().filter_map(|(key, _)| key.as_ref().map(OwnedKey::as_key)).collect();
    let keeps_keys = distinct_keys.len() == yielded.len();
    let mut entries = Vec::with_capacity(yielded.len());
    for (position, (key, value)) in yielded.into_iter().enumerate() {
        let key = match key {
            Some(key) if keeps_keys => key,
            _ => OwnedKey::Int(position as i64),
        };
        entries.push((key, value));
    }
    Ok(entries)
}

/// Whether a chosen column is a row's key. An object's properties have no integer keys, so digits match an integer too.
fn is_same_key(column: &OwnedKey, key: &OwnedKey) -> bool {
    match (column.as_key(), key.as_key()) {
        (Key::Int(number), Key::Text(name)) => number.to_string().as_bytes() == name,
        (column, key) => column == key,
    }
}

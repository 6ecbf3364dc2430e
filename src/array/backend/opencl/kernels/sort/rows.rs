//! Choosing how to sort: a bitonic network for rows that fit in fast memory, and a radix sort for longer ones.

use super::bitonic::{self, SortOptions, Sorted};
use super::radix;
use crate::array::ir::Array;
use crate::cl::Result;
use std::rc::Rc;

/// See `Primitive::Sort`.
pub fn sort(rows: &Rc<Array>, is_descending: bool) -> Result<Rc<Array>> {
    let options = SortOptions { is_descending, wants_values: true, wants_positions: false, keep: rows.shape[1] };
    Ok(sort_rows(rows, options)?.values.expect("they were wanted"))
}

/// See `Primitive::ArgSort`.
pub fn argsort(rows: &Rc<Array>, is_descending: bool) -> Result<Rc<Array>> {
    let options = SortOptions { is_descending, wants_values: false, wants_positions: true, keep: rows.shape[1] };
    Ok(sort_rows(rows, options)?.positions.expect("they were wanted"))
}

pub fn sort_rows(rows: &Rc<Array>, options: SortOptions) -> Result<Sorted> {
    if rows.shape[1] <= bitonic::network_size(rows) {
        return bitonic::sort(rows, None, options);
    }
    // The radix sort gives either the values or the positions.
    let sorted = radix::sort(rows, options.is_descending, options.wants_positions)?.sliced(1, 0..options.keep)?;
    if !options.wants_positions {
        return Ok(Sorted { values: Some(sorted), positions: None });
    }
    let values = if options.wants_values { Some(rows.gathered_along(1, &sorted)?) } else { None };
    Ok(Sorted { values, positions: Some(sorted) })
}

//! Matching the cells of each row to the columns, by their keys.

use super::fetch_both::{self, Cell};
use crate::php::bridge::{Array, Key, KeyOrder, OwnedKey, ValueRef};
use crate::types::Invalid;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// The columns along one axis, which every row on that axis must supply.
pub struct Columns {
    /// The keys of the first row, or those that the script chose.
    ///
    /// It is empty if the first row is a list, and for the outermost axis.
    names: Vec<OwnedKey>,
    pub count: usize,
    /// Whether the script chose the columns with `$columns`.
    is_chosen: bool,
    /// Whether this is the outermost axis. Its values have no other row to agree with, so their keys do not matter.
    is_outermost: bool,
    /// Whether `names` are a list's keys in another order, so that a list too is matched by key.
    is_shuffled_list: bool,
    /// The arrangement of the last row, which is kept since most rows have the keys of the row before.
    last: Option<Rc<Arrangement>>,
}

/// Where the columns are in any row that has certain keys.
pub struct Arrangement {
    keys: KeyOrder,
    /// For each column, its key and its position among the row's entries.
    pub cells: Vec<(OwnedKey, usize)>,
}

/// Returns a row's cells: all its entries, or one for each column if it has them both by name and by number.
fn cells_of(row: Array<'_>) -> Vec<Cell<'_>> {
    match fetch_both::columns_of(row) {
        Some(columns) => columns.cells,
        None => row.keys().enumerate().map(|(position, key)| Cell { key, position }).collect(),
    }
}

/// Lists the first few columns of a row for an error message, as `["a"], ["b"]`.
fn describe_columns(row: Array) -> String {
    const MAX_SHOWN: usize = 12;
    if row.len() == 0 {
        return "none".into();
    }
    let cells = cells_of(row);
    let mut names: Vec<String> = cells.iter().take(MAX_SHOWN).map(|cell| cell.key.to_string()).collect();
    if cells.len() > MAX_SHOWN {
        names.push("...".into());
    }
    names.join(", ")
}

impl Columns {
    /// Makes the columns that the script chose with `$columns`.
    pub fn chosen(names: Vec<OwnedKey>) -> Self {
        Self { count: names.len(), names, is_chosen: true, is_outermost: false, is_shuffled_list: false, last: None }
    }

    /// Makes the columns of the outermost axis, which are only counted.
    pub fn outermost(values: Array) -> Self {
        let count = match fetch_both::columns_of(values) {
            Some(columns) => columns.cells.len(),
            None => values.len(),
        };
        Self { names: Vec::new(), count, is_chosen: false, is_outermost: true, is_shuffled_list: false, last: None }
    }

    /// Makes the columns that the first row has.
    pub fn like(first: Array) -> Self {
        let cells = if first.is_list() { Vec::new() } else { cells_of(first) };
        let positions = 0..cells.len() as i64;
        let is_position = |cell: &Cell| matches!(cell.key, Key::Int(key) if positions.contains(&key));
        let is_shuffled_list = !cells.is_empty() && cells.iter().all(is_position);
        let names = cells.iter().map(|cell| cell.key.into()).collect();
        Self { names, is_outermost: false, is_shuffled_list, ..Self::outermost(first) }
    }

    /// Finds the columns in a row. Returns `None` if the row's values are already the columns, in order.
    #[inline]
    pub fn arrange(&mut self, row: Array) -> Result<Option<Rc<Arrangement>>, Invalid> {
        if self.is_in_order(row) && row.len() == self.count {
            return Ok(None);
        }
        self.arrange_by_keys(row).map(Some)
    }

    /// Returns whether a row's values can be taken in their order, without a look at their keys.
    #[inline]
    fn is_in_order(&self, row: Array) -> bool {
        if self.is_chosen || self.is_shuffled_list {
            return false;
        }
        if self.is_outermost { !fetch_both::is_possible(row) } else { row.is_list() }
    }

    /// Finds the columns in a row by their keys, or uses the last row's arrangement if the keys are the same.
    fn arrange_by_keys(&mut self, row: Array) -> Result<Rc<Arrangement>, Invalid> {
        if let Some(last) = &self.last
            && last.keys.matches(row)
        {
            return Ok(last.clone());
        }
        let cells = if self.is_chosen { self.find_chosen(row)? } else { self.match_first_row(row)? };
        let keys = KeyOrder::of(row);
        let cells = cells.into_iter().map(|cell| (cell.key.into(), cell.position)).collect();
        let arrangement = Rc::new(Arrangement { keys, cells });
        let is_reusable = self.is_chosen || fetch_both::columns_of(row).is_none_or(|columns| columns.is_regular);
        self.last = is_reusable.then(|| arrangement.clone());
        Ok(arrangement)
    }

    /// Finds the cell of each column that the script chose.
    fn find_chosen<'a>(&'a self, row: Array<'a>) -> Result<Vec<Cell<'a>>, Invalid> {
        let positions: HashMap<Key, usize> = row.keys().zip(0..).collect();
        let mut cells = Vec::with_capacity(self.names.len());
        for name in &self.names {
            let key = name.as_key();
            let mut position = positions.get(&key).copied();
            if position.is_none() {
                // An object's properties have no integer keys, so an integer is also looked up as a string.
                let displayed = key.to_string();
                let as_string = Key::Text(displayed.trim_matches(['[', ']']).as_bytes());
                position = positions.get(&as_string).copied();
            }
            let Some(position) = position else {
                return Err(Invalid::value("", format!("has no column {key}; it has {}", describe_columns(row))));
            };
            cells.push(Cell { key, position });
        }
        Ok(cells)
    }

    /// Puts a row's cells in the order of the first row's. Fails unless the two rows have the same keys.
    fn match_first_row<'a>(&self, row: Array<'a>) -> Result<Vec<Cell<'a>>, Invalid> {
        let cells = cells_of(row);
        if self.is_outermost {
            return Ok(cells);
        }
        let cell_by_key: HashMap<Key, Cell> = cells.iter().map(|cell| (cell.key, *cell)).collect();
        let names = self.expected_keys();
        let missing = names.iter().copied().find(|name| !cell_by_key.contains_key(name));
        if missing.is_some() || cells.len() != self.count {
            return Err(self.mismatch(row, &cells, missing));
        }
        Ok(names.iter().map(|name| cell_by_key[name]).collect())
    }

    /// Returns the keys of the first row.
    fn expected_keys(&self) -> Vec<Key<'_>> {
        if self.names.is_empty() {
            (0..self.count as i64).map(Key::Int).collect()
        } else {
            self.names.iter().map(OwnedKey::as_key).collect()
        }
    }

    /// Returns the error for a row that differs from the first. `missing` is the first key that it lacks, if any.
    #[cold]
    fn mismatch(&self, row: Array, cells: &[Cell], missing: Option<Key>) -> Invalid {
        // A list can only be too long or too short.
        let missing = if row.is_list() { None } else { missing };
        let extra = if row.is_list() {
            cells.get(self.count)
        } else {
            let expected: HashSet<Key> = self.expected_keys().into_iter().collect();
            cells.iter().find(|cell| !expected.contains(&cell.key))
        };
        let value_of = |cell: &Cell| row.values().nth(cell.position).map(ValueRef::describe).unwrap_or_default();
        let detail = match (missing, extra) {
            (Some(missing), Some(Cell { key: extra, .. })) => {
                let advice = "give the rows the same keys, pick some with $columns, or make lists with array_values()";
                return Invalid::value("", format!("has {extra} where the first row has {missing}; {advice}"));
            }
            (Some(missing), None) => format!("it lacks {missing}"),
            (None, Some(extra)) => format!("{} holds {}", extra.key, value_of(extra)),
            (None, None) => match cells.last() {
                Some(last) => format!("it ends at {} with {}", last.key, value_of(last)),
                None => "it is empty".into(),
            },
        };
        ragged(&format!("has {} elements where {} were expected ({detail})", cells.len(), self.count))
    }
}

/// Returns the error for rows that do not all have the same shape.
pub fn ragged(problem: &str) -> Invalid {
    Invalid::value("", format!("{problem}: the rows must all have one shape"))
}

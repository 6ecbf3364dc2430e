//! Recognizing database rows that hold each column twice, by name and by number, as `PDO::FETCH_BOTH` returns them.
//!
//! PDO puts a column's name before its number, and the other drivers put it after. A column adds only one entry if its
//! name is already a key of the row. Its value has then overwritten the entry of an earlier column's name, or as in
//! `SELECT x, 0` that of a number.

use crate::php::bridge::{Array, Key, ValueRef};

/// One value of a row.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    /// The name of the value's column.
    pub key: Key<'a>,
    /// The value's position among the row's entries.
    pub position: usize,
}

/// The columns of a row that holds each of them twice.
pub struct RowColumns<'a> {
    /// One cell for each column.
    pub cells: Vec<Cell<'a>>,
    /// Whether every column has both of its entries, so that all rows with these keys have their cells in these places.
    pub is_regular: bool,
}

/// The positions of a column's two entries. They are the same if the column added only one.
#[derive(Clone, Copy)]
struct EntryPair {
    name: usize,
    number: usize,
}

impl EntryPair {
    fn single(position: usize) -> Self {
        Self { name: position, number: position }
    }

    fn is_single(self) -> bool {
        self.name == self.number
    }
}

/// Returns whether a row's first two keys are as they would be if it held each column twice. This is a quick test.
pub fn is_possible(row: Array) -> bool {
    if row.is_packed() {
        return false;
    }
    let mut keys = row.keys();
    let first = keys.next();
    let Some(second) = keys.next() else { return false };
    if first == Some(Key::Int(0)) { second != Key::Int(1) } else { second == Key::Int(0) }
}

/// Returns the columns of a row that holds each of them twice, or `None` for any other row.
pub fn columns_of(row: Array<'_>) -> Option<RowColumns<'_>> {
    if !is_possible(row) {
        return None;
    }
    let entries = Entries(row.entries().collect());
    let pairs = entries.pair_up(row)?;
    let singles: Vec<usize> = pairs.iter().filter(|pair| pair.is_single()).map(|pair| pair.name).collect();
    if !entries.has_names(&pairs) {
        return None;
    }
    if let Some(&last) = singles.last()
        && !entries.could_have_overwritten(last)
    {
        return None;
    }
    let mut cells = Vec::with_capacity(pairs.len());
    for pair in pairs {
        let position = entries.own_value(pair, &singles)?;
        cells.push(Cell { key: entries.key(pair.name), position });
    }
    Some(RowColumns { cells, is_regular: singles.is_empty() })
}

/// A row's keys and values, by position.
struct Entries<'a>(Vec<(Key<'a>, ValueRef<'a>)>);

impl<'a> Entries<'a> {
    fn key(&self, position: usize) -> Key<'a> {
        self.0[position].0
    }

    fn value(&self, position: usize) -> ValueRef<'a> {
        self.0[position].1
    }

    fn have_same_value(&self, first: usize, second: usize) -> bool {
        self.value(first).is_same(self.value(second))
    }

    /// Returns whether there is an entry at `position`, with the number of `column` for its key.
    fn is_number_of(&self, position: usize, column: usize) -> bool {
        position < self.0.len() && self.key(position) == Key::Int(column as i64)
    }

    /// Groups the entries by column. Returns `None` if the row lacks a column's number.
    fn pair_up(&self, row: Array) -> Option<Vec<EntryPair>> {
        let names_come_first = !self.is_number_of(0, 0);
        let mut pairs = Vec::new();
        let mut position = 0;
        while position < self.0.len() {
            let column = pairs.len();
            let next = position + 1;
            let pair = if self.is_number_of(position, column) {
                let name_follows = !names_come_first && next < self.0.len() && !self.is_number_of(next, column + 1);
                if name_follows { EntryPair { name: next, number: position } } else { EntryPair::single(position) }
            } else if names_come_first && self.is_number_of(next, column) {
                EntryPair { name: position, number: next }
            } else if row.find(Key::Int(column as i64)).is_some() {
                // An earlier column has this one's number for its name.
                EntryPair::single(position)
            } else {
                return None;
            };
            position += if pair.is_single() { 1 } else { 2 };
            pairs.push(pair);
        }
        Some(pairs)
    }

    /// Returns whether the columns have names: some key is a string, or there are several columns that are all named
    /// like years.
    fn has_names(&self, pairs: &[EntryPair]) -> bool {
        if self.0.iter().any(|(key, _)| matches!(key, Key::Text(_))) {
            return true;
        }
        let is_year = |pair: &EntryPair| matches!(self.key(pair.name), Key::Int(1000..));
        pairs.len() > 1 && pairs.iter().all(is_year)
    }

    /// Returns whether the only entry of a column, at `position`, looks as it would if the column had overwritten
    /// another entry.
    fn could_have_overwritten(&self, position: usize) -> bool {
        let Key::Int(number) = self.key(position) else { return true };
        // A constant, as in `SELECT x, 1`, is its own name.
        if self.value(position).int() == Some(number) {
            return true;
        }
        (0..position).any(|earlier| self.have_same_value(earlier, position))
    }

    /// Returns the position of the entry that still holds a column's own value.
    ///
    /// If the column's two entries differ, a later column among `singles` must have overwritten one of them. If none
    /// has, the row does not hold its columns twice, and this returns `None`.
    fn own_value(&self, pair: EntryPair, singles: &[usize]) -> Option<usize> {
        let is_overwritten =
            |position: usize| singles.iter().any(|&later| later > position && self.have_same_value(position, later));
        if self.have_same_value(pair.name, pair.number) {
            Some(pair.name)
        } else if is_overwritten(pair.name) {
            Some(pair.number)
        } else if is_overwritten(pair.number) {
            Some(pair.name)
        } else {
            None
        }
    }
}

//! Which of a row's cells goes to which column, going by their keys.

use crate::php::bridge::{Array, Key, KeyOrder, OwnedKey, Val};
use crate::types::Invalid;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// A cell's name, and its position among the row's entries.
type Cell<'a> = (Key<'a>, usize);

/// The columns along one axis.
pub struct Columns {
    /// The first row's keys. Empty where that is a list, and for the outermost values.
    names: Vec<OwnedKey>,
    pub count: usize,
    /// Whether the script named them.
    is_chosen: bool,
    /// The outermost values have no other row to agree with, so their keys do not matter.
    is_outermost: bool,
    /// Whether `names` are a list's keys in another order, so that a list too is matched by key.
    is_shuffled_list: bool,
    /// Rows mostly have the keys of the row before.
    last: Option<Rc<Arrangement>>,
}

pub struct Arrangement {
    keys: KeyOrder,
    /// For each column.
    pub cells: Vec<(OwnedKey, usize)>,
}

/// Whether it starts as a database's row does that has each column by name and by number.
fn may_be_doubled(row: Array) -> bool {
    let mut keys = row.entries().map(|(key, _)| key);
    match (keys.next(), keys.next()) {
        _ if row.is_packed() => false,
        (Some(Key::Int(0)), Some(second)) => second != Key::Int(1),
        (_, second) => second == Some(Key::Int(0)),
    }
}

/// A doubled row's cells, and whether all rows with its keys have them there.
///
/// PDO puts a column's name before its number, and the other drivers after it. A column has only one entry of its own
/// if its name is taken: it has then written over the entry of an earlier name, or as in `SELECT x, 0` of a number.
fn undoubled(row: Array<'_>) -> Option<(Vec<Cell<'_>>, bool)> {
    let entries: Vec<(Key, Val)> = may_be_doubled(row).then(|| row.entries().collect())?;
    let is_number =
        |position: usize, column: usize| entries.get(position).is_some_and(|e| e.0 == Key::Int(column as i64));
    // For each column, the positions of its name and of its number.
    let (names_lead, mut columns, mut position) = (!is_number(0, 0), Vec::new(), 0);
    while position < entries.len() {
        let (column, next) = (columns.len(), position + 1);
        columns.push(match is_number(position, column) {
            true if names_lead || next == entries.len() || is_number(next, column + 1) => [position; 2],
            true => [next, position],
            false if names_lead && is_number(next, column) => [position, next],
            false => row.find(Key::Int(column as i64)).map(|_| [position; 2])?,
        });
        position += 1 + usize::from(columns[column][0] != columns[column][1]);
    }
    let are_same = |a: usize, b: usize| entries[a].1.is_same(entries[b].1);
    let lone: Vec<_> = columns.iter().filter(|[name, number]| name == number).map(|[only, _]| *only).collect();
    let is_from_later = |position: usize| lone.iter().any(|later| *later > position && are_same(position, *later));
    let cell = |&[name, number]: &[usize; 2]| match (is_from_later(name), is_from_later(number)) {
        _ if are_same(name, number) => Some((entries[name].0, name)),
        (true, _) => Some((entries[name].0, number)),
        (_, true) => Some((entries[name].0, name)),
        _ => None,
    };
    let is_year = |[name, _]: &[usize; 2]| matches!(entries[*name].0, Key::Int(1000..));
    let has_names =
        entries.iter().any(|entry| matches!(entry.0, Key::Text(_))) || columns.len() > 1 && columns.iter().all(is_year);
    let has_written_over = |last: &usize| {
        matches!(entries[*last].0, Key::Text(_))
            || entries[*last].1.int().map(Key::Int) == Some(entries[*last].0)
            || (0..*last).any(|earlier| are_same(earlier, *last))
    };
    (has_names && lone.last().is_none_or(has_written_over))
        .then_some((columns.iter().map(cell).collect::<Option<_>>()?, lone.is_empty()))
}

fn cells_of(row: Array<'_>) -> Vec<Cell<'_>> {
    undoubled(row).map_or_else(|| row.entries().map(|(key, _)| key).zip(0..).collect(), |(cells, _)| cells)
}

/// `["a"], ["b"]`.
fn list<'a>(keys: impl Iterator<Item = Key<'a>>) -> String {
    const MOST: usize = 12;
    let spelled = keys.take(MOST + 1).enumerate().map(|(n, key)| if n < MOST { key.to_string() } else { "...".into() });
    spelled.collect::<Vec<_>>().join(", ")
}

impl Columns {
    pub fn chosen(names: Vec<OwnedKey>) -> Self {
        Self { count: names.len(), names, is_chosen: true, is_outermost: false, is_shuffled_list: false, last: None }
    }

    /// For the outermost list, which no other must agree with.
    pub fn counting(values: Array) -> Self {
        let count = undoubled(values).map_or(values.len(), |(cells, _)| cells.len());
        Self { names: Vec::new(), count, is_chosen: false, is_outermost: true, is_shuffled_list: false, last: None }
    }

    pub fn like(first: Array) -> Self {
        let cells = if first.is_list() { Vec::new() } else { cells_of(first) };
        let is_position = |cell: &Cell| matches!(cell.0, Key::Int(key) if (0..cells.len() as i64).contains(&key));
        let is_shuffled_list = !cells.is_empty() && cells.iter().all(is_position);
        let names = cells.iter().map(|cell| cell.0.into()).collect();
        Self { names, is_outermost: false, is_shuffled_list, ..Self::counting(first) }
    }

    /// `None` if the row's values are the columns, in order.
    #[inline]
    pub fn arrange(&mut self, row: Array) -> Result<Option<Rc<Arrangement>>, Invalid> {
        let is_plain = !self.is_chosen
            && !self.is_shuffled_list
            && if self.is_outermost { !may_be_doubled(row) } else { row.is_list() };
        if is_plain && row.len() == self.count { Ok(None) } else { self.arrange_by_keys(row).map(Some) }
    }

    fn arrange_by_keys(&mut self, row: Array) -> Result<Rc<Arrangement>, Invalid> {
        if let Some(last) = self.last.as_ref().filter(|last| last.keys.matches(row)) {
            return Ok(last.clone());
        }
        let cells = if self.is_chosen { self.pick(row) } else { self.matched(row) }?;
        let keys = KeyOrder::of(row);
        let cells = cells.into_iter().map(|(key, position)| (key.into(), position)).collect();
        let arrangement = Rc::new(Arrangement { keys, cells });
        self.last =
            (self.is_chosen || undoubled(row).is_none_or(|(_, is_regular)| is_regular)).then(|| arrangement.clone());
        Ok(arrangement)
    }

    fn pick<'a>(&'a self, row: Array<'a>) -> Result<Vec<Cell<'a>>, Invalid> {
        let positions: HashMap<_, _> = row.entries().map(|(key, _)| key).zip(0..).collect();
        let find = |name: Key<'a>| {
            // An object's properties have no integer keys.
            let spelled = || positions.get(&Key::Text(name.to_string().trim_matches(['[', ']']).as_bytes())).copied();
            positions.get(&name).copied().or_else(spelled).map(|position| (name, position)).ok_or_else(|| {
                let own = list(cells_of(row).iter().map(|cell| cell.0));
                Invalid::value(
                    "",
                    format!("has no column {name}; it has {}", if row.len() > 0 { &own } else { "none" }),
                )
            })
        };
        self.names.iter().map(OwnedKey::as_key).map(find).collect()
    }

    fn matched<'a>(&self, row: Array<'a>) -> Result<Vec<Cell<'a>>, Invalid> {
        let cells = cells_of(row);
        if self.is_outermost {
            return Ok(cells);
        }
        let columns: HashMap<_, _> = cells.iter().map(|cell| cell.0).zip(0_usize..).collect();
        let names: Vec<Key> = match self.names.is_empty() {
            true => (0..self.count as i64).map(Key::Int).collect(),
            false => self.names.iter().map(OwnedKey::as_key).collect(),
        };
        let missing = names.iter().find(|name| !columns.contains_key(name));
        if missing.is_none() && cells.len() == self.count {
            return Ok(names.iter().map(|name| cells[columns[name]]).collect());
        }
        let known: HashSet<_> = names.iter().collect();
        let extra =
            if row.is_list() { cells.get(self.count) } else { cells.iter().find(|cell| !known.contains(&cell.0)) };
        let text = |cell: &Cell| row.values().nth(cell.1).map(Val::describe).unwrap_or_default();
        let detail = match (missing.filter(|_| !row.is_list()), extra) {
            (Some(missing), Some((extra, _))) => {
                let advice = "give the rows the same keys, pick some with $columns, or make lists with array_values()";
                return Err(Invalid::value("", format!("has {extra} where the first row has {missing}; {advice}")));
            }
            (Some(missing), None) => format!("it lacks {missing}"),
            (None, Some(cell)) => format!("{} holds {}", cell.0, text(cell)),
            (None, None) => {
                cells.last().map_or("it is empty".into(), |cell| format!("it ends at {} with {}", cell.0, text(cell)))
            }
        };
        Err(ragged(&format!("has {} elements where {} were expected ({detail})", cells.len(), self.count)))
    }
}

pub fn ragged(problem: &str) -> Invalid {
    Invalid::value("", format!("{problem}: the rows must all have one shape"))
}

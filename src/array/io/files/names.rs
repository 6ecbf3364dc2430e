//! The names in a file of several arrays, and the choice among them.

use super::error::malformed;
use crate::array::ir::Array;
use crate::types::excerpt;
use indexmap::IndexSet;
use std::io;
use std::rc::Rc;

const MAX_ARRAYS: usize = 65_536;
/// An error lists this many of a file's names.
const MAX_LISTED_NAMES: usize = 12;

pub type Named = (String, Rc<Array>);

pub fn check_count(arrays: usize) -> io::Result<()> {
    if arrays > MAX_ARRAYS {
        return Err(malformed(format!("it has {arrays} arrays, and the limit is {MAX_ARRAYS}")));
    }
    Ok(())
}

/// Which of a file's arrays to load: those of these names, or all.
#[derive(Clone, Copy)]
pub struct Wanted<'a>(pub Option<&'a IndexSet<String>>);

impl Wanted<'_> {
    pub(super) fn has(self, name: &str) -> bool {
        self.0.is_none_or(|names| names.contains(name))
    }

    /// Refuses a name that is not among those that the file holds.
    pub(super) fn check_among<'a>(self, held: impl Iterator<Item = &'a str>) -> io::Result<()> {
        let Some(names) = self.0 else { return Ok(()) };
        let held: IndexSet<_> = held.collect();
        let Some(missing) = names.iter().find(|name| !held.contains(name.as_str())) else { return Ok(()) };
        let mut listed: Vec<_> = held.iter().take(MAX_LISTED_NAMES).map(excerpt).collect();
        if held.is_empty() {
            listed.push("none".into());
        } else if held.len() > MAX_LISTED_NAMES {
            listed.push("...".into());
        }
        Err(io::Error::other(format!("it has no array {}; it has {}", excerpt(missing), listed.join(", "))))
    }

    /// Puts the arrays in the order of the names, if there are any.
    pub(super) fn ordered(self, mut arrays: Vec<Named>) -> Vec<Named> {
        if let Some(names) = self.0 {
            arrays.sort_by_key(|(name, _)| names.get_index_of(name));
        }
        arrays
    }
}

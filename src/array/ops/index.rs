//! Indexes as NumPy writes them: `2`, `1:3, ::2`, `..., None`. Reading through one gives a view.

use super::operand::Operand;
use crate::array::ir::shape::{self, describe};
use crate::array::ir::{Array, AxisMap, MAX_DIMENSIONS, Shape, ViewMap};
use crate::cl::{Error, Result};
use crate::types::excerpt;
use std::rc::Rc;

const MAX_TEXT_LENGTH: usize = 64 * MAX_DIMENSIONS;

pub struct Index(Vec<Part>);

/// What stands between two commas of an index.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Part {
    At(i64),
    Slice { start: Option<i64>, stop: Option<i64>, step: i64 },
    NewAxis,
    Ellipsis,
}

const ALL: Part = Part::Slice { start: None, stop: None, step: 1 };

impl Array {
    pub fn index(self: &Rc<Self>, index: &Index) -> Result<Rc<Self>> {
        let (shape, view) = index.select(&self.shape)?;
        self.viewed_through(view, shape)
    }

    /// Slices one axis as Python's `start:stop:step` does.
    pub fn slice(self: &Rc<Self>, axis: i64, start: Option<i64>, stop: Option<i64>, step: i64) -> Result<Rc<Self>> {
        let mut parts = vec![ALL; self.axis(axis)?];
        parts.push(Part::Slice { start, stop, step });
        self.index(&Index(parts))
    }

    /// The positions of one axis from `start` up to, and without, `stop`.
    pub fn narrow(self: &Rc<Self>, axis: i64, start: usize, stop: usize) -> Result<Rc<Self>> {
        self.slice(axis, Some(start as i64), Some(stop as i64), 1)
    }

    /// One position of an axis, which the result lacks.
    pub fn at(self: &Rc<Self>, axis: i64, position: i64) -> Result<Rc<Self>> {
        let mut parts = vec![ALL; self.axis(axis)?];
        parts.push(Part::At(position));
        self.index(&Index(parts))
    }

    /// A copy in which the indexed part holds `value`.
    pub fn with(self: &Rc<Self>, index: &Index, value: &Operand) -> Result<Rc<Self>> {
        let value = value.written_as(&self.session, self.dtype, "value")?;
        self.check_same_context(&value)?;
        let (shape, view) = index.select(&self.shape)?;
        let value = value.trimmed_for(&shape)?;
        self.updated(view, shape, value)
    }

    /// Broadcasts the values that are to be written to a part of that shape.
    pub(in crate::array) fn fitted(self: &Rc<Self>, shape: &[usize]) -> Result<Rc<Self>> {
        self.trimmed_for(shape)?.broadcast_to(shape)
    }

    /// Drops the leading axes of length 1 that `shape` lacks, and checks that the rest broadcasts to it.
    fn trimmed_for(self: &Rc<Self>, shape: &[usize]) -> Result<Rc<Self>> {
        let mut trimmed = &self.shape[..];
        while trimmed.len() > shape.len() && trimmed[0] == 1 {
            trimmed = &trimmed[1..];
        }
        if !shape::broadcasts_to(trimmed, shape) {
            let message = format!("must fit the shape {}, {} given", describe(shape), describe(&self.shape));
            return Err(Error::value("value", message));
        }
        self.reshaped(trimmed)
    }
}

impl Index {
    /// The index of one position along the first axis.
    pub fn at(position: i64) -> Self {
        Self(vec![Part::At(position)])
    }

    pub fn parse(text: &[u8]) -> Result<Self> {
        if text.len() <= MAX_TEXT_LENGTH
            && let Ok(text) = std::str::from_utf8(text)
            && let Some(parts) = text.split(',').map(parse_part).collect()
        {
            return Ok(Self(parts));
        }
        let allowed = "integers, start:stop:step slices, ... or None, with commas between";
        Err(Error::value("", format!("an index must be {allowed}; {} given", excerpt(text))))
    }

    /// Whether it is valid for an array of that shape.
    pub fn fits(&self, shape: &[usize]) -> bool {
        self.select(shape).is_ok()
    }

    /// The shape of the selected elements of an array of `source` shape, and the view that shows them.
    fn select(&self, source: &[usize]) -> Result<(Shape, ViewMap)> {
        let invalid = |problem: &str| Error::value("", format!("{problem} of an array of shape {}", describe(source)));
        let mut pieces = self.0.split(|part| *part == Part::Ellipsis);
        let before_ellipsis = pieces.next().unwrap_or_default();
        let after_ellipsis = pieces.next().unwrap_or_default();
        if pieces.next().is_some() {
            return Err(Error::value("", "an index must not have ... more than once"));
        }
        let indexed_axes = self.0.iter().filter(|part| matches!(part, Part::At(_) | Part::Slice { .. })).count();
        if indexed_axes > source.len() {
            return Err(invalid("the index has too many parts for the axes"));
        }
        // The ellipsis, or else the index's end, stands for all the axes that no part names.
        let whole_axes = std::iter::repeat_n(&ALL, source.len() - indexed_axes);

        let mut shape = Shape::new();
        let mut maps = Vec::new();
        for part in before_ellipsis.iter().chain(whole_axes).chain(after_ellipsis) {
            let axis = maps.len();
            match *part {
                Part::At(given) => match shape::position(given, source[axis]) {
                    Some(position) => maps.push(AxisMap::at(position)),
                    None => return Err(invalid(&format!("index {given} is out of range for axis {axis}"))),
                },
                Part::Slice { step: 0, .. } => return Err(invalid(&format!("the step must not be 0 for axis {axis}"))),
                Part::Slice { start, stop, step } => {
                    let (first, count) = resolve_slice(start, stop, step, source[axis] as i64);
                    let step = if count > 1 { step as isize } else { 0 };
                    maps.push(AxisMap { start: first.max(0) as usize, along: shape.len(), step });
                    shape.push(count);
                }
                Part::NewAxis | Part::Ellipsis => shape.push(1),
            }
        }
        shape::check("", &shape)?;
        Ok((shape, ViewMap(maps)))
    }
}

fn parse_part(text: &str) -> Option<Part> {
    let fields: Vec<&str> = text.trim().splitn(3, ':').collect();
    match fields[..] {
        ["..."] => Some(Part::Ellipsis),
        ["None" | "null" | "newaxis"] => Some(Part::NewAxis),
        [position] => position.parse().ok().map(Part::At),
        [start, stop] => parse_slice(start, stop, "").ok(),
        [start, stop, step] => parse_slice(start, stop, step).ok(),
        _ => None,
    }
}

fn parse_slice(start: &str, stop: &str, step: &str) -> std::result::Result<Part, std::num::ParseIntError> {
    let optional_integer = |text: &str| match text.trim() {
        "" => Ok(None),
        digits => digits.parse().map(Some),
    };
    let step = optional_integer(step)?.unwrap_or(1);
    Ok(Part::Slice { start: optional_integer(start)?, stop: optional_integer(stop)?, step })
}

/// A slice's first position and its count, by Python's rules.
fn resolve_slice(start: Option<i64>, stop: Option<i64>, step: i64, length: i64) -> (i64, usize) {
    // A slice that runs backwards ends at -1 at the latest.
    let [lowest, highest] = if step > 0 { [0, length] } else { [-1, length - 1] };
    let [default_start, default_stop] = if step > 0 { [lowest, highest] } else { [highest, lowest] };
    let resolve_end = |given: i64| {
        let from_start = if given < 0 { given + length } else { given };
        from_start.clamp(lowest, highest)
    };
    let first = start.map_or(default_start, resolve_end);
    let end = stop.map_or(default_stop, resolve_end);
    let distance = ((end - first) * step.signum()).max(0) as u64;
    (first, distance.div_ceil(step.unsigned_abs()) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slices_resolve_as_in_python() {
        assert_eq!(resolve_slice(None, None, -1, 5), (4, 5));
        assert_eq!(resolve_slice(Some(-2), None, 1, 5), (3, 2));
        assert_eq!(resolve_slice(Some(9), Some(-9), -2, 5), (4, 3));
        assert_eq!(resolve_slice(Some(i64::MIN), Some(i64::MAX), i64::MAX, 5), (0, 1));
        assert_eq!(resolve_slice(None, None, i64::MIN, 0).1, 0);
    }

    #[test]
    fn only_whole_indexes_parse() {
        assert_eq!(Index::parse(b" -1 , ..., :").unwrap().0, [Part::At(-1), Part::Ellipsis, ALL]);
        for text in ["", "1,,2", "1:2:3:4", "a", "1.5", "99999999999999999999"] {
            assert!(Index::parse(text.as_bytes()).is_err(), "{text}");
        }
    }
}

//! Indexes as NumPy writes them: `2`, `1:3, ::2`, `..., None`.

use crate::array::ir::{AxisMap, MAX_DIMENSIONS, Shape, ViewMap, shape};
use crate::cl::{Error, Result};
use crate::types::excerpt;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Part {
    At(i64),
    Slice { start: Option<i64>, stop: Option<i64>, step: i64 },
    NewAxis,
    Ellipsis,
}

pub struct Index(Vec<Part>);

const ALL: Part = Part::Slice { start: None, stop: None, step: 1 };

fn parse_part(text: &str) -> Option<Part> {
    let number = |text: &str| if text.trim().is_empty() { Some(None) } else { text.trim().parse().ok().map(Some) };
    let slice = |start, stop, step| {
        Some(Part::Slice { start: number(start)?, stop: number(stop)?, step: number(step)?.unwrap_or(1) })
    };
    match text.trim().splitn(3, ':').collect::<Vec<_>>()[..] {
        ["..."] => Some(Part::Ellipsis),
        ["None" | "null" | "newaxis"] => Some(Part::NewAxis),
        [at] => at.parse().ok().map(Part::At),
        [start, stop] => slice(start, stop, ""),
        [start, stop, step] => slice(start, stop, step),
        _ => None,
    }
}

impl Index {
    pub fn at(position: i64) -> Self {
        Self(vec![Part::At(position)])
    }

    pub fn parse(text: &[u8]) -> Result<Self> {
        let parts = std::str::from_utf8(text).ok().filter(|text| text.len() <= 64 * MAX_DIMENSIONS);
        parts.and_then(|text| text.split(',').map(parse_part).collect()).map(Self).ok_or_else(|| {
            let allowed = "integers, start:stop:step slices, ... or None, with commas between";
            Error::value("", format!("an index must be {allowed}; {} given", excerpt(text)))
        })
    }

    pub fn fits(&self, shape: &[usize]) -> bool {
        self.select(shape).is_ok()
    }

    /// The shape of the selected elements, and the move that shows them.
    pub(super) fn select(&self, whole: &[usize]) -> Result<(Shape, ViewMap)> {
        let refuse = |problem: String| {
            Err(Error::value("", format!("{problem} of an array of shape {}", shape::describe(whole))))
        };
        let used = self.0.iter().filter(|part| matches!(part, Part::At(_) | Part::Slice { .. })).count();
        let mut around = self.0.split(|part| *part == Part::Ellipsis);
        let (before, after) = (around.next().unwrap_or_default(), around.next().unwrap_or_default());
        if around.next().is_some() {
            return Err(Error::value("", "an index must not have ... more than once"));
        } else if used > whole.len() {
            return refuse("the index has too many parts for the axes".into());
        }
        let (mut shape, mut picks) = (Shape::new(), ViewMap(Default::default()));
        for part in before.iter().chain(std::iter::repeat_n(&ALL, whole.len() - used)).chain(after) {
            let axis = picks.0.len();
            match *part {
                Part::At(given) => match shape::position(given, whole[axis]) {
                    Some(position) => picks.0.push(AxisMap::at(position)),
                    None => return refuse(format!("index {given} is out of range for axis {axis}")),
                },
                Part::Slice { step: 0, .. } => return refuse(format!("the step must not be 0 for axis {axis}")),
                Part::Slice { start, stop, step } => {
                    let (first, count) = resolve(start, stop, step, whole[axis] as i64);
                    let step = if count > 1 { step as isize } else { 0 };
                    picks.0.push(AxisMap { start: first.max(0) as usize, along: shape.len(), step });
                    shape.push(count);
                }
                Part::NewAxis | Part::Ellipsis => shape.push(1),
            }
        }
        shape::check("", &shape).map(|()| (shape, picks))
    }
}

/// A slice's first position and its count.
fn resolve(start: Option<i64>, stop: Option<i64>, step: i64, length: i64) -> (i64, usize) {
    let (low, high) = if step > 0 { (0, length) } else { (-1, length - 1) };
    let bound = |given: i64| (if given < 0 { given + length } else { given }).clamp(low, high);
    let (from, to) = if step > 0 { (low, high) } else { (high, low) };
    let (first, end) = (start.map_or(from, bound), stop.map_or(to, bound));
    let distance = ((end - first) * step.signum()).max(0) as u64;
    (first, distance.div_ceil(step.unsigned_abs()) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slices_resolve_as_in_python() {
        assert_eq!(resolve(None, None, -1, 5), (4, 5));
        assert_eq!(resolve(Some(-2), None, 1, 5), (3, 2));
        assert_eq!(resolve(Some(9), Some(-9), -2, 5), (4, 3));
        assert_eq!(resolve(Some(i64::MIN), Some(i64::MAX), i64::MAX, 5), (0, 1));
        assert_eq!(resolve(None, None, i64::MIN, 0).1, 0);
    }

    #[test]
    fn only_whole_indexes_parse() {
        assert_eq!(Index::parse(b" -1 , ..., :").unwrap().0, [Part::At(-1), Part::Ellipsis, ALL]);
        for text in ["", "1,,2", "1:2:3:4", "a", "1.5", "99999999999999999999"] {
            assert!(Index::parse(text.as_bytes()).is_err(), "{text}");
        }
    }
}

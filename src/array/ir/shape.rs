//! Shapes, axes and broadcasting.

use crate::cl::{Error, Result};
use smallvec::{SmallVec, smallvec};

pub type Shape = SmallVec<[usize; 4]>;
/// In elements.
pub type Strides = SmallVec<[isize; 4]>;

pub const MAX_DIMENSIONS: usize = 16;
const MAX_SIZE: usize = 1 << 48;

/// `[2, 3]`.
pub fn describe(shape: &[impl std::fmt::Debug]) -> String {
    format!("{shape:?}")
}

pub fn check(argument: &'static str, shape: &[usize]) -> Result<()> {
    let subject = if argument.is_empty() { "the result " } else { "" };
    if shape.len() > MAX_DIMENSIONS {
        let message = format!("{subject}must have at most {MAX_DIMENSIONS} dimensions, {} given", shape.len());
        return Err(Error::value(argument, message));
    }
    // An empty array's other sizes count too: they become strides.
    if shape.iter().fold(1_usize, |size, length| size.saturating_mul(*length.max(&1))) > MAX_SIZE {
        let message = format!("{subject}must have at most {MAX_SIZE} elements, {} given", describe(shape));
        return Err(Error::value(argument, message));
    }
    Ok(())
}

pub fn contiguous(shape: &[usize]) -> Strides {
    let mut strides: Strides = smallvec![1; shape.len()];
    for axis in (1..shape.len()).rev() {
        strides[axis - 1] = strides[axis] * shape[axis].max(1) as isize;
    }
    strides
}

/// A position counted from either end.
pub fn position(given: i64, length: usize) -> Option<usize> {
    usize::try_from(if given < 0 { given + length as i64 } else { given }).ok().filter(|position| *position < length)
}

pub fn axis(argument: &'static str, given: i64, dimensions: usize) -> Result<usize> {
    position(given, dimensions).ok_or_else(|| match dimensions {
        0 => Error::value(argument, format!("must name an axis, but the array has none; {given} given")),
        _ => Error::value(argument, format!("must be between -{dimensions} and {}, {given} given", dimensions - 1)),
    })
}

/// Distinct axes.
pub fn axes(argument: &'static str, given: &[i64], dimensions: usize) -> Result<Shape> {
    let axes: Shape = given.iter().map(|one| axis(argument, *one, dimensions)).collect::<Result<_>>()?;
    if (1..axes.len()).any(|place| axes[..place].contains(&axes[place])) {
        return Err(Error::value(argument, format!("must name no axis twice, {} given", describe(given))));
    }
    Ok(axes)
}

pub fn broadcast(a: &[usize], b: &[usize]) -> Result<Shape> {
    let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    let mut shape = Shape::from_slice(long);
    for (length, other) in shape.iter_mut().rev().zip(short.iter().rev()) {
        match (*length, *other) {
            (1, other) => *length = other,
            (own, other) if own == other || other == 1 => {}
            _ => {
                return Err(Error::value(
                    "",
                    format!("shapes {} and {} cannot be broadcast together", describe(a), describe(b)),
                ));
            }
        }
    }
    check("", &shape).map(|()| shape)
}

/// Whether an array of `shape` can be repeated to fill `target`.
pub fn broadcasts_to(shape: &[usize], target: &[usize]) -> bool {
    broadcast(shape, target).is_ok_and(|both| *both == *target)
}

/// The strides that show the same elements in `new` shape, if any do. The array is not empty.
pub fn restride(shape: &[usize], strides: &[isize], new: &[usize]) -> Option<Strides> {
    let mut old = shape.iter().zip(strides).filter(|(length, _)| **length > 1).rev();
    // The elements left in the present evenly spaced run, and their spacing.
    let (mut left, mut step) = (1, 1);
    let mut result: Strides = smallvec![0; new.len()];
    for (length, stride) in new.iter().zip(&mut result).rev() {
        while left % length != 0 {
            let (next_length, next_stride) = old.next()?;
            if left > 1 && *next_stride != step * left as isize {
                return None;
            }
            (step, left) = (if left == 1 { *next_stride } else { step }, left * next_length);
        }
        *stride = step;
        (step, left) = (step * *length as isize, left / length);
    }
    Some(result)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn offsets(shape: &[usize], strides: &[isize]) -> Vec<isize> {
        shape.iter().zip(strides).fold(vec![0], |outer, (length, stride)| {
            outer.iter().flat_map(|base| (0..*length as isize).map(move |index| base + index * stride)).collect()
        })
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_restrided_view_shows_the_same_elements(
            axes in prop::collection::vec((1..5usize, -8..9isize), 0..4), cuts in prop::collection::vec(1..5usize, 0..3),
        ) {
            let (shape, strides): (Vec<_>, Vec<_>) = axes.into_iter().unzip();
            let mut new = vec![shape.iter().product::<usize>()];
            for cut in cuts {
                if new[0] % cut == 0 {
                    new[0] /= cut;
                    new.push(cut);
                }
            }
            if let Some(found) = restride(&shape, &strides, &new) {
                prop_assert_eq!(offsets(&new, &found), offsets(&shape, &strides));
            }
            prop_assert!(restride(&shape, &contiguous(&shape), &new).is_some());
        }
    }
}

//! Shapes, axes and broadcasting.

use crate::cl::{Error, Result};
use smallvec::{SmallVec, smallvec};

/// The length of each axis.
pub type Shape = SmallVec<[usize; 4]>;
/// The distance between neighbours along each axis, in elements.
pub type Strides = SmallVec<[isize; 4]>;

pub const MAX_DIMENSIONS: usize = 16;
const MAX_SIZE: usize = 1 << 48;

/// Writes a shape for a message, as in `[2, 3]`.
pub fn describe(shape: &[impl std::fmt::Debug]) -> String {
    format!("{shape:?}")
}

/// Checks the limits on axes and elements. An empty `argument` means that the shape is a result's.
pub fn check(argument: &'static str, shape: &[usize]) -> Result<()> {
    let subject = if argument.is_empty() { "the result " } else { "" };
    if shape.len() > MAX_DIMENSIONS {
        let message = format!("{subject}must have at most {MAX_DIMENSIONS} dimensions, {} given", shape.len());
        return Err(Error::value(argument, message));
    }
    // An empty array's other lengths count too, since they become strides.
    let size = shape.iter().map(|length| *length.max(&1)).fold(1, usize::saturating_mul);
    if size > MAX_SIZE {
        let message = format!("{subject}must have at most {MAX_SIZE} elements, {} given", describe(shape));
        return Err(Error::value(argument, message));
    }
    Ok(())
}

/// The strides of C order.
pub fn contiguous(shape: &[usize]) -> Strides {
    let mut strides: Strides = smallvec![1; shape.len()];
    for axis in (1..shape.len()).rev() {
        strides[axis - 1] = strides[axis] * shape[axis].max(1) as isize;
    }
    strides
}

/// Resolves a position that counts from the end if it is negative. `None` if it is out of range.
pub fn position(given: i64, length: usize) -> Option<usize> {
    let from_start = if given < 0 { given + length as i64 } else { given };
    usize::try_from(from_start).ok().filter(|position| *position < length)
}

/// Checks one axis of an array with `rank` axes.
pub fn axis(argument: &'static str, given: i64, rank: usize) -> Result<usize> {
    position(given, rank).ok_or_else(|| match rank {
        0 => Error::value(argument, format!("must name an axis, but the array has none; {given} given")),
        _ => Error::value(argument, format!("must be between -{rank} and {}, {given} given", rank - 1)),
    })
}

/// Checks a list of axes, which must be distinct.
pub fn axes(argument: &'static str, given: &[i64], rank: usize) -> Result<Shape> {
    let axes: Shape = given.iter().map(|one| axis(argument, *one, rank)).collect::<Result<_>>()?;
    let has_repeat = (1..axes.len()).any(|place| axes[..place].contains(&axes[place]));
    if has_repeat {
        return Err(Error::value(argument, format!("must name no axis twice, {} given", describe(given))));
    }
    Ok(axes)
}

/// The shape that two broadcast to, by NumPy's rule: they are aligned at their ends, and a length of 1 gives way.
pub fn broadcast(a: &[usize], b: &[usize]) -> Result<Shape> {
    let [longer, shorter] = if a.len() >= b.len() { [a, b] } else { [b, a] };
    let mut shape = Shape::from_slice(longer);
    for (length, &other) in shape.iter_mut().rev().zip(shorter.iter().rev()) {
        if *length == 1 {
            *length = other;
        } else if other != 1 && other != *length {
            let message = format!("shapes {} and {} cannot be broadcast together", describe(a), describe(b));
            return Err(Error::value("", message));
        }
    }
    check("", &shape)?;
    Ok(shape)
}

/// Whether an array of `shape` can be repeated to fill `target`.
pub fn broadcasts_to(shape: &[usize], target: &[usize]) -> bool {
    broadcast(shape, target).is_ok_and(|both| *both == *target)
}

/// The strides that show the same elements in `new_shape`, if any do. The array is not empty.
pub fn restride(shape: &[usize], strides: &[isize], new_shape: &[usize]) -> Option<Strides> {
    // From the last axis on, the old axes merge into runs of evenly spaced elements, and the new axes use those up.
    let mut old_axes = shape.iter().zip(strides).filter(|(length, _)| **length > 1).rev();
    let mut run_length = 1;
    let mut run_stride = 1;
    let mut new_strides: Strides = smallvec![0; new_shape.len()];
    for (&length, stride) in new_shape.iter().zip(&mut new_strides).rev() {
        while run_length % length != 0 {
            let (&old_length, &old_stride) = old_axes.next()?;
            if run_length == 1 {
                run_stride = old_stride;
            } else if old_stride != run_stride * run_length as isize {
                return None;
            }
            run_length *= old_length;
        }
        *stride = run_stride;
        run_stride *= length as isize;
        run_length /= length;
    }
    Some(new_strides)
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

//! Where elements lie in memory, and the views that show them in another arrangement.

use super::shape::{self, Strides};
use smallvec::smallvec;

/// An element is at `offset` plus its indexes times `strides`. Both count elements, not bytes.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Layout {
    pub offset: isize,
    pub strides: Strides,
}

/// The index on one axis of a view's source: `start` plus `step` times the view's own index on its axis `along`.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct AxisMap {
    pub start: usize,
    pub along: usize,
    pub step: isize,
}

/// A slice, a flip, a permutation or a broadcast, or all at once. It has a map for each axis of the source.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct ViewMap(pub Vec<AxisMap>);

impl AxisMap {
    /// The axis is fixed at one position.
    pub fn at(start: usize) -> Self {
        Self { start, along: 0, step: 0 }
    }

    /// The whole axis becomes the view's axis `along`.
    pub fn all(along: usize) -> Self {
        Self { start: 0, along, step: 1 }
    }
}

impl ViewMap {
    /// The view that repeats an array of `shape` to fill `rank` axes.
    pub fn broadcast(shape: &[usize], rank: usize) -> Self {
        let mut maps = Vec::with_capacity(shape.len());
        for (axis, &length) in shape.iter().enumerate() {
            maps.push(if length == 1 { AxisMap::at(0) } else { AxisMap::all(axis + rank - shape.len()) });
        }
        Self(maps)
    }

    /// The view of every axis from its beginning, except that one begins at `start`.
    pub fn from(rank: usize, axis: usize, start: usize) -> Self {
        let mut maps: Vec<_> = (0..rank).map(AxisMap::all).collect();
        maps[axis].start = start;
        Self(maps)
    }

    /// `order` names the source's axis for each of the view's.
    pub fn permutation(order: &[usize]) -> Self {
        let mut maps = vec![AxisMap::at(0); order.len()];
        for (along, &axis) in order.iter().enumerate() {
            maps[axis] = AxisMap::all(along);
        }
        Self(maps)
    }

    /// The view from one shape to another, if they differ only in axes of length 1.
    pub fn between(from: &[usize], to: &[usize]) -> Option<Self> {
        let mut long_axes = (0..to.len()).filter(|axis| to[*axis] != 1);
        let mut maps = Vec::with_capacity(from.len());
        for &length in from {
            if length == 1 {
                maps.push(AxisMap::at(0));
                continue;
            }
            let along = long_axes.next().filter(|axis| to[*axis] == length)?;
            maps.push(AxisMap::all(along));
        }
        long_axes.next().is_none().then_some(Self(maps))
    }

    /// Whether it shows each element where it is, for a source and a view that both have `shape`.
    pub fn changes_nothing(&self, shape: &[usize]) -> bool {
        (0..shape.len()).all(|axis| shape[axis] == 1 || self.0[axis] == AxisMap::all(axis))
    }

    /// The one view that does this one and then `next`.
    pub fn then(&self, next: &Self) -> Self {
        let mut maps = self.0.clone();
        for map in maps.iter_mut().filter(|map| map.step != 0) {
            let next_map = next.0[map.along];
            map.start = map.start.wrapping_add_signed(map.step * next_map.start as isize);
            map.along = next_map.along;
            map.step *= next_map.step;
        }
        Self(maps)
    }
}

impl Layout {
    /// C order, from the start of the memory.
    pub fn dense(shape: &[usize]) -> Self {
        Self { offset: 0, strides: shape::contiguous(shape) }
    }

    /// The layout of a view with `rank` axes.
    pub fn mapped(&self, view: &ViewMap, rank: usize) -> Self {
        let mut moved = Self { offset: self.offset, strides: smallvec![0; rank] };
        for (map, stride) in view.0.iter().zip(&self.strides) {
            moved.offset += map.start as isize * stride;
            if map.step != 0 {
                moved.strides[map.along] += map.step * stride;
            }
        }
        moved
    }

    /// The layout of sliding windows. See `Op::Window`.
    pub fn windowed(&self, axis: usize, stride: usize, dilation: usize) -> Self {
        let mut windowed = self.clone();
        windowed.strides.push(self.strides[axis] * dilation as isize);
        windowed.strides[axis] *= stride as isize;
        windowed
    }

    /// Whether the elements follow each other in C order.
    pub fn is_in_order(&self, shape: &[usize]) -> bool {
        let mut dense_stride = 1;
        for (&length, &stride) in shape.iter().zip(&self.strides).rev() {
            if length != 1 && stride != dense_stride {
                return false;
            }
            dense_stride *= length as isize;
        }
        true
    }

    /// Whether no two elements share a place, as those of a broadcast or of sliding windows do.
    pub fn is_one_to_one(&self, shape: &[usize]) -> bool {
        let mut axes = Vec::new();
        for (&length, stride) in shape.iter().zip(&self.strides) {
            if length > 1 {
                axes.push((stride.unsigned_abs(), length));
            }
        }
        axes.sort();
        // Each stride must step past all that the smaller ones cover.
        let mut covered = 0;
        for (stride, length) in axes {
            if stride <= covered {
                return false;
            }
            covered += stride * (length - 1);
        }
        true
    }

    /// The least and the greatest place of an element.
    pub fn reach(&self, shape: &[usize]) -> [isize; 2] {
        let mut least = self.offset;
        let mut greatest = self.offset;
        for (length, stride) in shape.iter().zip(&self.strides) {
            let span = length.saturating_sub(1) as isize * stride;
            least += span.min(0);
            greatest += span.max(0);
        }
        [least, greatest]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn views() -> impl Strategy<Value = ViewMap> {
        let map = (20..40usize, 0..3usize, -2..3isize).prop_map(|(start, along, step)| AxisMap { start, along, step });
        prop::collection::vec(map, 3).prop_map(ViewMap)
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn two_views_are_one(mut first in views(), second in views()) {
            first.0.iter_mut().for_each(|map| map.start += 100);
            let layout = Layout { offset: 5, strides: smallvec![1000, -30, 1] };
            prop_assert_eq!(layout.mapped(&first, 3).mapped(&second, 3), layout.mapped(&first.then(&second), 3));
        }
    }
}

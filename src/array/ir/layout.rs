//! Where elements lie, and the moves that show them in another arrangement.

use super::shape::{self, Strides};
use smallvec::smallvec;

/// An element is at `offset` plus its indexes times `strides`.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Layout {
    pub offset: isize,
    pub strides: Strides,
}

/// The index on one axis of a move's source: `start` plus `step` times the result's index on the axis `along`.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct AxisMap {
    pub start: usize,
    pub along: usize,
    pub step: isize,
}

/// A slice, a flip, a permutation or a broadcast, or all at once: a pick for each axis of the source.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct ViewMap(pub Vec<AxisMap>);

impl AxisMap {
    pub fn at(start: usize) -> Self {
        Self { start, along: 0, step: 0 }
    }

    pub fn all(along: usize) -> Self {
        Self { start: 0, along, step: 1 }
    }
}

impl ViewMap {
    /// Repeats an array of `shape` to fill `dimensions` axes.
    pub fn broadcast(shape: &[usize], dimensions: usize) -> Self {
        let pick = |(axis, length): (usize, &usize)| match length {
            1 => AxisMap::at(0),
            _ => AxisMap::all(axis + dimensions - shape.len()),
        };
        Self(shape.iter().enumerate().map(pick).collect())
    }

    /// Every axis whole, except that one starts at `start`.
    pub fn from(dimensions: usize, axis: usize, start: usize) -> Self {
        Self(
            (0..dimensions)
                .map(|along| AxisMap { start: if along == axis { start } else { 0 }, ..AxisMap::all(along) })
                .collect(),
        )
    }

    /// `order` names the source's axis for each of the result's.
    pub fn permutation(order: &[usize]) -> Self {
        let mut picks = vec![AxisMap::at(0); order.len()];
        order.iter().enumerate().for_each(|(along, axis)| picks[*axis] = AxisMap::all(along));
        Self(picks)
    }

    /// From one shape to another, if they differ only in axes of length 1.
    pub fn between(from: &[usize], to: &[usize]) -> Option<Self> {
        let mut long = to.iter().enumerate().filter(|(_, length)| **length != 1);
        let pick = |length: &usize| match length {
            1 => Some(AxisMap::at(0)),
            _ => long.next().filter(|(_, other)| *other == length).map(|(along, _)| AxisMap::all(along)),
        };
        from.iter().map(pick).collect::<Option<_>>().filter(|_| long.next().is_none()).map(Self)
    }

    /// For a source and a result that both have `shape`.
    pub fn changes_nothing(&self, shape: &[usize]) -> bool {
        self.0.iter().zip(shape).enumerate().all(|(axis, (pick, length))| *length == 1 || *pick == AxisMap::all(axis))
    }

    /// This move, and then `next` on its result.
    pub fn then(&self, next: &Self) -> Self {
        let follow = |pick: &AxisMap| match pick.step {
            0 => *pick,
            step => {
                let inner = next.0[pick.along];
                let start = pick.start.wrapping_add_signed(step * inner.start as isize);
                AxisMap { start, along: inner.along, step: step * inner.step }
            }
        };
        Self(self.0.iter().map(follow).collect())
    }
}

impl Layout {
    pub fn dense(shape: &[usize]) -> Self {
        Self { offset: 0, strides: shape::contiguous(shape) }
    }

    pub fn moved(&self, picks: &ViewMap, dimensions: usize) -> Self {
        let mut moved = Self { offset: self.offset, strides: smallvec![0; dimensions] };
        for (pick, stride) in picks.0.iter().zip(&self.strides) {
            moved.offset += pick.start as isize * stride;
            if pick.step != 0 {
                moved.strides[pick.along] += pick.step * stride;
            }
        }
        moved
    }

    /// See `Op::Window`.
    pub fn windowed(&self, axis: usize, stride: usize, dilation: usize) -> Self {
        let mut windowed = self.clone();
        windowed.strides.push(self.strides[axis] * dilation as isize);
        windowed.strides[axis] *= stride as isize;
        windowed
    }

    /// Whether the elements follow each other in C order.
    pub fn is_in_order(&self, shape: &[usize]) -> bool {
        let mut axes = shape.iter().zip(&self.strides).rev().filter(|(length, _)| **length != 1);
        axes.try_fold(1, |next, (length, stride)| (*stride == next).then_some(next * *length as isize)).is_some()
    }

    /// Whether no two elements share a place, as those of a broadcast or of sliding windows do.
    pub fn is_one_to_one(&self, shape: &[usize]) -> bool {
        let mut axes: Vec<_> =
            self.strides.iter().map(|stride| stride.unsigned_abs()).zip(shape).filter(|axis| *axis.1 > 1).collect();
        axes.sort();
        axes.into_iter()
            .try_fold(0, |reach, (stride, length)| (stride > reach).then(|| reach + stride * (length - 1)))
            .is_some()
    }

    /// The least and the greatest place of an element.
    pub fn reach(&self, shape: &[usize]) -> [isize; 2] {
        let spans = shape.iter().zip(&self.strides).map(|(length, stride)| length.saturating_sub(1) as isize * stride);
        spans.fold([self.offset; 2], |[least, most], span| [least + span.min(0), most + span.max(0)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn moves() -> impl Strategy<Value = ViewMap> {
        let pick = (20..40usize, 0..3usize, -2..3isize).prop_map(|(start, along, step)| AxisMap { start, along, step });
        prop::collection::vec(pick, 3).prop_map(ViewMap)
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn two_moves_are_one(mut first in moves(), second in moves()) {
            first.0.iter_mut().for_each(|pick| pick.start += 100);
            let layout = Layout { offset: 5, strides: smallvec![1000, -30, 1] };
            prop_assert_eq!(layout.moved(&first, 3).moved(&second, 3), layout.moved(&first.then(&second), 3));
        }
    }
}

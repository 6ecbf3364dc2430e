//! Checked arithmetic on ranges and rectangles of memory.

use crate::cl::driver::{Error, Result};

pub type Triple = [usize; 3];

/// Keeps the products that drivers form from pitches far from wrapping.
const MAX_PITCH: usize = 1 << 40;

/// The length of `size` bytes at `offset` within `total`; without a size, all that follows the offset.
pub fn span(names: [&'static str; 2], offset: usize, size: Option<usize>, total: usize) -> Result<usize> {
    let Some(room) = total.checked_sub(offset) else {
        return Err(Error::value(names[0], format!("must be between 0 and {total}, {offset} given")));
    };
    match size {
        Some(size) if size > room => {
            let message = format!("must fit the {room} bytes that follow offset {offset} of {total}, {size} given");
            Err(Error::value(names[1], message))
        }
        _ => Ok(size.unwrap_or(room)),
    }
}

/// Bytes from row to row and from slice to slice; 0 for no gap.
#[derive(Debug, Clone, Copy, Default)]
pub struct Pitches {
    pub row: usize,
    pub slice: usize,
}

/// Where a block of rows lies in linear memory.
#[derive(Debug, Clone, Copy)]
pub struct Rect {
    pub(in crate::cl) origin: Triple,
    pub(in crate::cl) row: usize,
    pub(in crate::cl) slice: usize,
    /// The byte after the block's last.
    pub(in crate::cl) end: usize,
    origin_name: &'static str,
}

impl Rect {
    /// `region` counts bytes, rows and slices. `names` are those of the origin and the two pitches.
    pub fn new(names: [&'static str; 3], origin: Triple, region: Triple, pitches: Pitches) -> Result<Self> {
        let rect = Self::of_pixels(names, origin, region, pitches)?;
        rect.check_whole_rows(names[2]).map(|()| rect)
    }

    /// As `new`, for the host's side of an image, whose slices may lie any number of bytes apart.
    pub(super) fn of_pixels(
        names: [&'static str; 3],
        origin: Triple,
        region: Triple,
        pitches: Pitches,
    ) -> Result<Self> {
        if region.iter().any(|length| !(1..=MAX_PITCH).contains(length)) {
            return Err(Error::value("region", format!("must hold sizes between 1 and {MAX_PITCH}, {region:?} given")));
        }
        let pitch = |name, given: usize, least: usize| match if given == 0 { least } else { given } {
            _ if least > MAX_PITCH => Err(Error::value("region", format!("is too large, {region:?} given"))),
            pitch if (least..=MAX_PITCH).contains(&pitch) => Ok(pitch),
            _ => Err(Error::value(name, format!("must be 0 or between {least} and {MAX_PITCH}, {given} given"))),
        };
        let row = pitch(names[1], pitches.row, region[0])?;
        let slice = pitch(names[2], pitches.slice, row.saturating_mul(region[1]))?;
        let last = |axis: usize| origin[axis] as u128 + region[axis] as u128 - 1;
        let end = isize::try_from(last(2) * slice as u128 + last(1) * row as u128 + last(0) + 1)
            .map_err(|_| Error::value(names[0], format!("is beyond any memory, {origin:?} given")))?;
        Ok(Self { origin, row, slice, end: end as usize, origin_name: names[0] })
    }

    pub(super) fn check_whole_rows(&self, argument: &'static str) -> Result<()> {
        let Self { row, slice, .. } = self;
        if slice.is_multiple_of(*row) {
            return Ok(());
        }
        Err(Error::value(argument, format!("must be a multiple of the row pitch {row}, {slice} given")))
    }

    pub(in crate::cl) fn check_within(&self, total: usize) -> Result<()> {
        if self.end <= total {
            return Ok(());
        }
        let message = format!("must keep the region within {total} bytes, but it ends at byte {}", self.end);
        Err(Error::value(self.origin_name, message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn awkward() -> impl Strategy<Value = usize> {
        prop_oneof![4 => 0..6usize, 1 => (0..64u32).prop_map(|bit| 1 << bit), 1 => Just(usize::MAX)]
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_accepted_span_is_inside(offset in awkward(), size in prop::option::of(awkward()), total in awkward()) {
            let fits = offset as u128 + size.unwrap_or(0) as u128 <= total as u128;
            prop_assert_eq!(span(["", ""], offset, size, total).is_ok(), fits);
        }

        #[test]
        fn a_rect_ends_after_its_last_byte(
            origin in [awkward(), awkward(), awkward()], region in [1..4usize, 1..4usize, 1..4usize],
            row in awkward(), slice in awkward(),
        ) {
            if let Ok(rect) = Rect::new([""; 3], origin, region, Pitches { row, slice }) {
                let rows = (0..region[2]).flat_map(|z| (0..region[1]).map(move |y| (y, z)));
                let ends = rows.map(|(y, z)| (origin[2] + z) * rect.slice + (origin[1] + y) * rect.row + origin[0]);
                prop_assert_eq!(ends.max().unwrap() + region[0], rect.end);
            }
        }
    }
}

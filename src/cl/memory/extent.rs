//! Checked arithmetic on ranges and rectangles of memory.

use crate::cl::driver::{Error, Result};

/// An origin or a size along three axes.
pub type Triple = [usize; 3];

/// The largest pitch. It keeps the products that drivers form from pitches far from overflowing.
const MAX_PITCH: usize = 1 << 40;

/// Checks that `size` bytes at `offset` lie within `total`, and returns that size. Without a size, returns all that
/// follows the offset. `names` are those of the offset's and the size's parameters.
pub fn span(names: [&'static str; 2], offset: usize, size: Option<usize>, total: usize) -> Result<usize> {
    let [offset_name, size_name] = names;
    let Some(room) = total.checked_sub(offset) else {
        return Err(Error::value(offset_name, format!("must be between 0 and {total}, {offset} given")));
    };
    let size = size.unwrap_or(room);
    if size > room {
        let message = format!("must fit the {room} bytes that follow offset {offset} of {total}, {size} given");
        return Err(Error::value(size_name, message));
    }
    Ok(size)
}

/// The bytes from one row to the next, and from one slice to the next. 0 means that there is no gap.
#[derive(Debug, Clone, Copy, Default)]
pub struct Pitches {
    pub row: usize,
    pub slice: usize,
}

/// A checked block of rows in linear memory, as the `*Rect` commands take it.
#[derive(Debug, Clone, Copy)]
pub struct Rect {
    pub(in crate::cl) origin: Triple,
    /// The row pitch, which is never 0.
    pub(in crate::cl) row: usize,
    /// The slice pitch, which is never 0.
    pub(in crate::cl) slice: usize,
    /// The offset of the byte after the block's last.
    pub(in crate::cl) end: usize,
    /// The parameter that errors about the block's position name.
    origin_name: &'static str,
}

/// Returns the pitch to use: the `given` one, or for 0 the `tight` one, which leaves no gap in `region`.
fn check_pitch(name: &'static str, given: usize, tight: usize, region: Triple) -> Result<usize> {
    if tight > MAX_PITCH {
        return Err(Error::value("region", format!("is too large, {region:?} given")));
    }
    if given == 0 {
        return Ok(tight);
    }
    if !(tight..=MAX_PITCH).contains(&given) {
        return Err(Error::value(name, format!("must be 0 or between {tight} and {MAX_PITCH}, {given} given")));
    }
    Ok(given)
}

impl Rect {
    /// Checks a block. `region` counts bytes, rows and slices. `names` are those of the parameters for the origin and
    /// the two pitches.
    pub fn new(names: [&'static str; 3], origin: Triple, region: Triple, pitches: Pitches) -> Result<Self> {
        let rect = Self::of_pixels(names, origin, region, pitches)?;
        rect.check_whole_rows(names[2])?;
        Ok(rect)
    }

    /// Checks a block as `new` does, but for the host's side of an image, whose slices may lie any number of bytes
    /// apart.
    pub(super) fn of_pixels(
        names: [&'static str; 3],
        origin: Triple,
        region: Triple,
        pitches: Pitches,
    ) -> Result<Self> {
        if region.iter().any(|length| !(1..=MAX_PITCH).contains(length)) {
            return Err(Error::value("region", format!("must hold sizes between 1 and {MAX_PITCH}, {region:?} given")));
        }
        let [origin_name, row_name, slice_name] = names;
        let row = check_pitch(row_name, pitches.row, region[0], region)?;
        let slice = check_pitch(slice_name, pitches.slice, row.saturating_mul(region[1]), region)?;

        let last_index = |axis: usize| origin[axis] as u128 + region[axis] as u128 - 1;
        let last_byte = last_index(2) * slice as u128 + last_index(1) * row as u128 + last_index(0);
        let Ok(end) = isize::try_from(last_byte + 1) else {
            return Err(Error::value(origin_name, format!("is beyond any memory, {origin:?} given")));
        };
        Ok(Self { origin, row, slice, end: end as usize, origin_name })
    }

    /// Fails unless the slice pitch is a multiple of the row pitch.
    pub(super) fn check_whole_rows(&self, argument: &'static str) -> Result<()> {
        let Self { row, slice, .. } = self;
        if slice.is_multiple_of(*row) {
            return Ok(());
        }
        Err(Error::value(argument, format!("must be a multiple of the row pitch {row}, {slice} given")))
    }

    /// Fails unless the block ends within `total` bytes.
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

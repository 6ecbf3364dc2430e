//! A stable radix sort that starts at the highest bits in which the keys differ.

use crate::vectors::vectorized;
use host_threads::{Result, check_time, for_each_part};

/// So few items are sorted by insertion.
const FEW: usize = 24;
/// One pass tells at most this many bits apart. More buckets would not fit the first cache.
const MAX_BITS: u32 = 11;
/// The buckets of so many items are sorted on several threads.
const MANY: usize = 1 << 14;

pub trait Item: Copy + Send {
    fn key(self) -> u64;
}

/// Sorts `items`. `spare` is as long, and is overwritten.
pub fn sort<I: Item>(items: &mut [I], spare: &mut [I]) -> Result {
    if items.len() <= FEW {
        insertion_sort(items);
        return Ok(());
    }
    let [least, greatest] = vectorized!(key_range(items));
    if least == greatest {
        return Ok(());
    }
    let bits = (items.len().ilog2() + 1).min(MAX_BITS);
    let shift = ((greatest - least).ilog2() + 1).saturating_sub(bits);
    let bucket_of = |item: &I| ((item.key() - least) >> shift) as usize;

    // Each entry is first a bucket's size, then where its next item goes, and so in the end where it ends.
    let mut ends = vec![0_usize; ((greatest - least) >> shift) as usize + 1];
    for item in &*items {
        ends[bucket_of(item)] += 1;
    }
    let mut total = 0;
    let mut largest = 0;
    for end in &mut ends {
        largest = largest.max(*end);
        total += std::mem::replace(end, total);
    }
    for item in &*items {
        let end = &mut ends[bucket_of(item)];
        spare[*end] = *item;
        *end += 1;
    }

    if shift == 0 {
        items.copy_from_slice(spare);
        return Ok(());
    }
    if largest <= FEW {
        return sort_stretch(Stretch { from: spare, to: items, is_one_bucket: false });
    }
    let is_long = items.len() >= MANY;
    let stretches = stretches(&ends, spare, items);
    if is_long {
        check_time()?;
        for_each_part(stretches, |_, stretch| sort_stretch(stretch))
    } else {
        stretches.into_iter().try_for_each(sort_stretch)
    }
}

#[inline(always)]
fn key_range<I: Item>(items: &[I]) -> [u64; 2] {
    let mut least = u64::MAX;
    let mut greatest = 0;
    for item in items {
        least = least.min(item.key());
        greatest = greatest.max(item.key());
    }
    [least, greatest]
}

/// One large bucket, or some small ones in a row, with the place that its items go back to.
struct Stretch<'a, I> {
    from: &'a mut [I],
    to: &'a mut [I],
    is_one_bucket: bool,
}

/// Cuts the items into stretches. `ends` tells where each bucket ends.
fn stretches<'a, I>(
    ends: &[usize],
    mut from: &'a mut [I],
    mut to: &'a mut [I],
) -> impl Iterator<Item = Stretch<'a, I>> {
    let mut ends = ends.iter().copied().peekable();
    let mut start = 0;
    std::iter::from_fn(move || {
        let mut end = ends.next()?;
        let is_one_bucket = end - start > FEW;
        while let Some(next) = ends.next_if(|next| !is_one_bucket && next - end <= FEW) {
            end = next;
        }
        let length = end - std::mem::replace(&mut start, end);
        Some(Stretch { from: from.split_off_mut(..length)?, to: to.split_off_mut(..length)?, is_one_bucket })
    })
}

fn sort_stretch<I: Item>(Stretch { from, to, is_one_bucket }: Stretch<I>) -> Result {
    to.copy_from_slice(from);
    if is_one_bucket {
        return sort(to, from);
    }
    // No item has to move further than the start of its own bucket.
    insertion_sort(to);
    Ok(())
}

fn insertion_sort<I: Item>(items: &mut [I]) {
    let Some(&first) = items.first() else { return };
    // Most items belong in one of the last two places. Choosing between those takes no branch.
    let mut greatest = first;
    for position in 1..items.len() {
        let item = items[position];
        let is_in_order = greatest.key() <= item.key();
        let lesser = std::hint::select_unpredictable(is_in_order, greatest, item);
        greatest = std::hint::select_unpredictable(is_in_order, item, greatest);
        let mut place = position - 1;
        while place > 0 && items[place - 1].key() > lesser.key() {
            items[place] = items[place - 1];
            place -= 1;
        }
        items[place] = lesser;
    }
    items[items.len() - 1] = greatest;
}

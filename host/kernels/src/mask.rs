//! The true values of a mask, whose bytes are 0 or 1.

use crate::vectors::vectorized;
use bytemuck::cast_slice_mut;
use host_threads::{Result, for_each_part, items_per_task};
use num_traits::AsPrimitive;

/// Writes how many values are true up to the end of each block.
pub fn count_true(mask: &[u8], block: usize, ends: &mut [i64]) {
    let mut total = 0;
    for (end, block) in ends.iter_mut().zip(mask.chunks(block)) {
        total += i64::from(vectorized!(block.iter().map(|value| u32::from(*value)).sum::<u32>()));
        *end = total;
    }
}

/// Writes the positions of the true values, as integers of `size` bytes. `ends` is from `count_true`.
pub fn list_true(mask: &[u8], block: usize, ends: &[i64], size: usize, out: &mut [u8]) -> Result {
    if size == 4 {
        list_true_as::<i32>(mask, block, ends, cast_slice_mut(out))
    } else {
        list_true_as::<i64>(mask, block, ends, cast_slice_mut(out))
    }
}

fn list_true_as<P: Copy + Send + 'static>(mask: &[u8], block: usize, ends: &[i64], mut out: &mut [P]) -> Result
where
    usize: AsPrimitive<P>,
{
    let blocks = items_per_task(block / 2);
    let mut start = 0;
    let parts = ends.chunks(blocks).map(|ends| {
        let end = ends[ends.len() - 1] as usize;
        out.split_off_mut(..end - std::mem::replace(&mut start, end)).expect("there is room for all")
    });
    for_each_part(parts, |task, positions| {
        let mut position = task * blocks * block;
        let mut found = 0;
        while found < positions.len() {
            let group = &mask[position..mask.len().min(position + 8)];
            if *group != [0; 8] {
                // Every position is written, and the next overwrites it unless it was true. That takes no branch.
                for (value, position) in group.iter().zip(position..) {
                    let Some(place) = positions.get_mut(found) else { break };
                    *place = position.as_();
                    found += usize::from(*value);
                }
            }
            position += 8;
        }
        Ok(())
    })
}

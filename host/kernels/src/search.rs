//! Binary searches in a sorted list, in which NaN comes last.

use crate::keys::{Encoding, Keys};
use crate::lane::Integer;
use bytemuck::cast_slice;
use host_threads::{Result, for_each_part, items_per_task};

/// So many searches run side by side, so that their reads overlap.
const BATCH: usize = 16;

/// Writes where each query would go: before its equals, or after them if `is_right`.
pub fn search_sorted(encoding: Encoding, sorted: &[u8], queries: &[u8], is_right: bool, out: &mut [i64]) -> Result {
    let share = items_per_task(20).next_multiple_of(BATCH);
    for_size!(encoding.size, B => {
        let keys = Keys::<B>::new(encoding, false);
        for_each_part(cast_slice::<u8, B>(queries).chunks(share).zip(out.chunks_mut(share)), |_, (queries, out)| {
            for (queries, out) in queries.chunks(BATCH).zip(out.chunks_mut(BATCH)) {
                let ranks = std::array::from_fn(|lane| keys.rank(queries[lane.min(queries.len() - 1)]));
                let places = search_batch(cast_slice(sorted), &keys, ranks, is_right);
                for (result, place) in out.iter_mut().zip(places) {
                    *result = place as i64;
                }
            }
            Ok(())
        })
    })
}

fn search_batch<B: Integer>(sorted: &[B], keys: &Keys<B>, ranks: [B; BATCH], is_right: bool) -> [usize; BATCH] {
    let mut places = [0; BATCH];
    // The answer lies among this many places, from each search's own on.
    let mut candidates = sorted.len() + 1;
    while candidates > 1 {
        let half = candidates / 2;
        for (place, query) in places.iter_mut().zip(ranks) {
            let rank = keys.rank(sorted[*place + half - 1]);
            let goes_before = (rank < query) | (is_right & (rank == query));
            *place = std::hint::select_unpredictable(goes_before, *place + half, *place);
        }
        candidates -= half;
    }
    places
}

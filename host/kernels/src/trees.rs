//! Walks rows of features down decision trees.

use bytemuck::{Pod, Zeroable};
use host_threads::{Result, for_each_part, items_per_task};

/// A branch or a leaf. Both children of a leaf are the leaf itself, and no other node leads back to itself.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TreeNode {
    /// The column that is compared with the node's threshold.
    pub feature: u32,
    /// The outcomes of that comparison for which the test is true: `LESS`, `EQUAL`, `GREATER` and `MISSING`.
    pub true_for: u32,
    /// The next node where the test is false, and where it is true.
    pub children: [u32; 2],
}

// SAFETY: it is four integers with no padding.
unsafe impl Zeroable for TreeNode {}
// SAFETY: as above.
unsafe impl Pod for TreeNode {}

impl TreeNode {
    pub const MISSING: u32 = 1;
    pub const LESS: u32 = 2;
    pub const GREATER: u32 = 4;
    pub const EQUAL: u32 = 8;
}

/// So many walks run side by side, so that their reads overlap.
const LANES: usize = 8;
/// The rows that go through one set of trees while those are in the cache.
const MAX_BLOCK_ROWS: usize = 128;

pub struct Trees<'a, T> {
    pub nodes: &'a [TreeNode],
    pub thresholds: &'a [T],
    pub roots: &'a [u32],
}

impl<T: Copy + PartialOrd + Sync> Trees<'_, T> {
    /// Writes the leaf that each row reaches in each tree.
    pub fn find_leaves(&self, rows: &[T], features: usize, leaves: &mut [u32]) -> Result {
        let trees = self.roots.len();
        let block = items_per_task(10 * trees).clamp(MAX_BLOCK_ROWS / 4, MAX_BLOCK_ROWS);
        for_each_part(rows.chunks(block * features).zip(leaves.chunks_mut(block * trees)), |_, (rows, leaves)| {
            for (number, roots) in self.roots.chunks(LANES).enumerate() {
                let starts = std::array::from_fn(|lane| roots[lane.min(roots.len() - 1)]);
                for (row, leaves) in rows.chunks(features).zip(leaves.chunks_mut(trees)) {
                    let reached = self.walk(row, starts);
                    for (leaf, node) in leaves[number * LANES..].iter_mut().zip(reached) {
                        *leaf = node;
                    }
                }
            }
            Ok(())
        })
    }

    #[inline]
    fn walk(&self, row: &[T], mut places: [u32; LANES]) -> [u32; LANES] {
        let thresholds = &self.thresholds[..self.nodes.len()];
        loop {
            let mut moved = 0;
            for place in &mut places {
                let node = &self.nodes[*place as usize];
                let (value, threshold) = (row[node.feature as usize], thresholds[*place as usize]);
                // NaN is neither, and an equal value is both.
                let outcome = u32::from(value <= threshold) + 2 * u32::from(value >= threshold);
                let next = node.children[(node.true_for >> outcome) as usize & 1];
                moved |= next ^ *place;
                *place = next;
            }
            if moved == 0 {
                return places;
            }
        }
    }
}

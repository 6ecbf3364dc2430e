//! Cutting the keys of attention into parts, so that a few queries still keep a whole GPU busy.
//!
//! A chat asks with one query for each head. Without parts, one work-group would walk through all of a head's keys.

/// The kernels meet so many keys at a time, so a part's length is a multiple of this.
const TILE: usize = 64;
/// With fewer keys, the launch that joins the parts costs more than they save.
const FEWEST_KEYS: usize = 6 * TILE;
/// Joining reads the parts one after another.
const MOST_PARTS: usize = 32;
/// With several groups for each compute unit, the units finish at nearly the same time.
const GROUPS_FOR_EACH_UNIT: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KeyParts {
    pub count: usize,
    /// The keys in each part. The last may have fewer.
    pub length: usize,
}

impl KeyParts {
    pub fn whole(keys: usize) -> Self {
        Self { count: 1, length: keys }
    }

    /// The parts for work that has so many `groups` when it is not cut.
    pub fn to_fill(compute_units: usize, groups: usize, keys: usize) -> Self {
        let wanted = (GROUPS_FOR_EACH_UNIT * compute_units / groups.max(1)).min(MOST_PARTS);
        if keys < FEWEST_KEYS || wanted < 2 {
            return Self::whole(keys);
        }
        let length = keys.div_ceil(wanted).next_multiple_of(TILE);
        Self { count: keys.div_ceil(length), length }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_cover_the_keys_and_none_is_empty() {
        for keys in (1..3000).step_by(7) {
            for groups in [1, 2, 12, 32, 144, 1000] {
                let KeyParts { count, length } = KeyParts::to_fill(132, groups, keys);
                assert!((count - 1) * length < keys && keys <= count * length);
                assert!(count == 1 || length % TILE == 0);
            }
        }
    }

    #[test]
    fn only_few_groups_with_many_keys_are_cut() {
        assert_eq!(KeyParts::to_fill(132, 32, 4096), KeyParts { count: 16, length: 256 });
        assert_eq!(KeyParts::to_fill(132, 32, 200), KeyParts::whole(200));
        assert_eq!(KeyParts::to_fill(132, 1000, 4096), KeyParts::whole(4096));
    }
}

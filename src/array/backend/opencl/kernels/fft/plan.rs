//! Splitting a transform's length into passes that fit fast memory, and a pass's length into butterflies.

use crate::array::backend::opencl::target::target_of;
use crate::array::ir::{Array, dtype};
use crate::array::schedule::Target;
use crate::types::Scalar;

/// The primes that there are butterflies for, largest first.
const PRIMES: [usize; 6] = [13, 11, 7, 5, 3, 2];
const MAX_RADIX: usize = 16;
/// The longest pass of a transform that takes several.
const MAX_PASS_LENGTH: usize = 512;

/// The fast memory of a work-group.
pub struct Tile {
    /// The complex values that it holds.
    pub capacity: usize,
    /// The columns that it should take at least. On a CPU they are the lanes of a vector.
    pub lanes: usize,
}

impl Tile {
    pub fn new(target: &Target, real: Scalar) -> Self {
        if target.has_large_groups() {
            let bytes_per_part = if target.local_memory >= 40 << 10 { 16 << 10 } else { 8 << 10 };
            return Self { capacity: bytes_per_part / real.size(), lanes: 32 / real.size() };
        }
        let lanes = if target.has_vectors && !target.is_gpu { 64 / real.size() } else { 1 };
        let capacity =
            if target.has_long_loops { (target.local_memory / 4 / real.size()).min(2048 * lanes) } else { 256 };
        Self { capacity, lanes }
    }
}

/// The length of each pass along an axis, or `None` if a prime factor is too large for a butterfly.
pub fn pass_lengths(values: &Array, axis: usize) -> Option<Vec<usize>> {
    let target = target_of(&values.session);
    let tile = Tile::new(&target, dtype::part_of(values.dtype));
    let length = values.shape[axis];
    let is_contiguous = values.shape[axis + 1..].iter().all(|length| *length == 1);
    // A GPU's group reads a contiguous row well by itself, and needs no neighbouring columns.
    let columns = if is_contiguous && target.has_large_groups() { 1 } else { tile.lanes };
    let fits_one_pass = length <= tile.capacity / columns;
    let max_length = if fits_one_pass { length } else { (tile.capacity / tile.lanes).min(MAX_PASS_LENGTH) };
    balanced_factors(length, max_length)
}

/// The radix of each stage of a pass.
pub fn radices(pass_length: usize) -> Vec<usize> {
    balanced_factors(pass_length, MAX_RADIX).expect("its primes are small")
}

/// As few factors as can be, none above `max_factor`, and all alike. The largest comes first.
fn balanced_factors(length: usize, max_factor: usize) -> Option<Vec<usize>> {
    let primes = small_prime_factors(length)?;
    for count in 1..=primes.len() {
        // Each prime goes to the factor that is the smallest so far.
        let mut factors = vec![1; count];
        for prime in &primes {
            factors.sort();
            factors[0] *= prime;
        }
        factors.sort();
        factors.reverse();
        if factors[0] <= max_factor {
            return Some(factors);
        }
    }
    None
}

fn small_prime_factors(length: usize) -> Option<Vec<usize>> {
    let mut rest = length;
    let mut factors = Vec::new();
    for prime in PRIMES {
        while rest.is_multiple_of(prime) {
            factors.push(prime);
            rest /= prime;
        }
    }
    (rest == 1).then_some(factors)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn factors_are_few_and_alike() {
        assert_eq!(balanced_factors(1000, 16), Some(vec![10; 3]));
        assert_eq!(balanced_factors(1 << 24, 512), Some(vec![256; 3]));
        assert_eq!(balanced_factors(13 * 13 * 2, 16), Some(vec![13, 13, 2]));
        assert_eq!(balanced_factors(34, 512), None);
    }
}

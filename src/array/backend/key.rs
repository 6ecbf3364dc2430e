//! Cache keys that are made from a value's `Hash`.

use smallvec::SmallVec;
use std::hash::{Hash, Hasher};

/// All the bytes that a value feeds to a hasher. Nothing is digested, so equal keys mean equal values.
pub struct Key(SmallVec<[u8; 256]>);

impl Key {
    pub fn of(value: impl Hash) -> Self {
        let mut key = Self(SmallVec::new());
        value.hash(&mut key);
        key
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

impl Hasher for Key {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn write_u8(&mut self, byte: u8) {
        self.0.push(byte);
    }

    /// Writes seven bits to a byte, since most numbers are small.
    fn write_usize(&mut self, mut number: usize) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    fn finish(&self) -> u64 {
        self.0.len() as u64
    }
}

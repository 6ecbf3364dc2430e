//! A cache that drops the least recently used entry first.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::Hash;

/// A cache in which each entry has a weight, such as its size in bytes, and the total weight is limited.
pub struct Lru<K, V> {
    entries: HashMap<K, Entry<V>>,
    /// The sum of all entries' weights.
    weight: usize,
    /// A counter that rises with each use of an entry.
    clock: u64,
}

struct Entry<V> {
    value: V,
    weight: usize,
    /// The cache's `clock` at the last use.
    last_used: u64,
}

impl<K, V> Default for Lru<K, V> {
    fn default() -> Self {
        Self { entries: HashMap::new(), weight: 0, clock: 0 }
    }
}

impl<K: Hash + Eq, V: Clone> Lru<K, V> {
    /// Returns a clone of the value, and marks the entry as just used.
    pub fn get<Q: Hash + Eq + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        let entry = self.entries.get_mut(key)?;
        self.clock += 1;
        entry.last_used = self.clock;
        Some(entry.value.clone())
    }

    /// Inserts an entry, and evicts others to keep the total weight within `limit`. An entry that is heavier by itself
    /// is not kept, and evicts nothing.
    pub fn insert(&mut self, key: K, value: V, weight: usize, limit: usize) {
        self.remove(&key);
        if weight <= limit {
            self.shrink_to(limit - weight);
            self.clock += 1;
            self.weight += weight;
            self.entries.insert(key, Entry { value, weight, last_used: self.clock });
        }
    }

    /// Removes an entry, and returns whether there was one.
    pub fn remove<Q: Hash + Eq + ?Sized>(&mut self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        let Some(entry) = self.entries.remove(key) else { return false };
        self.weight -= entry.weight;
        true
    }

    /// Evicts the least recently used entries until the total weight is within `limit`.
    fn shrink_to(&mut self, limit: usize) {
        while self.weight > limit {
            let oldest = self.entries.values().map(|entry| entry.last_used).min();
            for (_, evicted) in self.entries.extract_if(|_, entry| Some(entry.last_used) == oldest) {
                self.weight -= evicted.weight;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_goes_first() {
        let mut cache = Lru::default();
        cache.insert("a", 1, 4, 10);
        cache.insert("b", 2, 4, 10);
        cache.get("a");
        cache.insert("c", 3, 4, 10);
        cache.insert("heavy", 4, 11, 10);
        assert_eq!(["a", "b", "c", "heavy"].map(|key| cache.get(key)), [Some(1), None, Some(3), None]);
    }
}

//! A cache that drops the least recently used entry first.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::Hash;

pub struct Lru<K, V> {
    entries: HashMap<K, Entry<V>>,
    weight: usize,
    clock: u64,
}

struct Entry<V> {
    value: V,
    weight: usize,
    used: u64,
}

impl<K, V> Default for Lru<K, V> {
    fn default() -> Self {
        Self { entries: HashMap::new(), weight: 0, clock: 0 }
    }
}

impl<K: Hash + Eq, V: Clone> Lru<K, V> {
    pub fn get<Q: Hash + Eq + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        let entry = self.entries.get_mut(key)?;
        self.clock += 1;
        entry.used = self.clock;
        Some(entry.value.clone())
    }

    /// Keeps the total weight within `limit`. An entry that is heavier by itself is not kept, and drops nothing.
    pub fn insert(&mut self, key: K, value: V, weight: usize, limit: usize) {
        self.remove(&key);
        if weight <= limit {
            self.shrink_to(limit - weight);
            self.clock += 1;
            self.weight += weight;
            self.entries.insert(key, Entry { value, weight, used: self.clock });
        }
    }

    pub fn remove<Q: Hash + Eq + ?Sized>(&mut self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.entries.remove(key).map(|entry| self.weight -= entry.weight).is_some()
    }

    fn shrink_to(&mut self, limit: usize) {
        while self.weight > limit {
            let oldest = self.entries.values().map(|entry| entry.used).min();
            self.weight -=
                self.entries.extract_if(|_, entry| Some(entry.used) == oldest).map(|(_, e)| e.weight).sum::<usize>();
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

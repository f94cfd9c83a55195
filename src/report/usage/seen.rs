//! The responses that have been counted, at little more than eight bytes each.
//!
//! A gigabyte of log can hold six million. A hash set of them would take over 100 MB as it grew.

use std::hash::{DefaultHasher, Hash, Hasher};

const BUCKETS: usize = 1 << 14;
const GROWTH: usize = 32;

/// Sorted buckets, which grow by small steps.
pub struct Seen(Vec<Vec<u64>>);

impl Seen {
    pub fn new() -> Self {
        Self(vec![Vec::new(); BUCKETS])
    }

    /// Whether `key` is new.
    pub fn insert(&mut self, key: u64) -> bool {
        let bucket = &mut self.0[key as usize % BUCKETS];
        let Err(place) = bucket.binary_search(&key) else { return false };
        if bucket.len() == bucket.capacity() {
            bucket.reserve_exact(GROWTH);
        }
        bucket.insert(place, key);
        true
    }
}

pub fn key(ids: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    ids.hash(&mut hasher);
    hasher.finish()
}

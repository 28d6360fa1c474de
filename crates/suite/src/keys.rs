//! Ordinary keys, sorted by position so that a check can pick one in a given arc.

use judge::create_key;
use model::{Hash, Position};

pub const LETTERS: [&str; 8] = ["a", "b", "c", "d", "e", "f", "g", "h"];

const KEY_COUNT: usize = 4_096;

pub struct KeyPool(Vec<(Position, String)>);

impl KeyPool {
    pub fn new(hash: Hash) -> Self {
        KeyPool(hash.sort_keys((0..KEY_COUNT).map(create_key).collect()))
    }

    /// Returns `count` keys, evenly spaced around the ring, in ascending order.
    pub fn sample_evenly(&self, count: usize) -> impl Iterator<Item = &str> {
        (0..count).map(move |index| &*self.0[(2 * index + 1) * KEY_COUNT / (2 * count)].1)
    }

    /// Returns the nearest key before `position`.
    pub fn find_before(&self, position: Position) -> Option<&str> {
        let index = self.0.partition_point(|(key_position, _)| *key_position < position);
        Some(&self.0[index.checked_sub(1)?].1)
    }

    /// The keys of the middle half of the ring, in ascending order.
    pub fn iter_middle(&self) -> impl Iterator<Item = &str> {
        self.0[KEY_COUNT / 4..KEY_COUNT * 3 / 4].iter().map(|(_, key)| key.as_str())
    }

    pub fn first(&self) -> &str {
        &self.0[0].1
    }

    pub fn last(&self) -> &str {
        &self.0[KEY_COUNT - 1].1
    }
}

// expect: no-wrap
// The lookup does not wrap around, and another function is still todo!().
use md5::{Digest, Md5};

/// The first four bytes of the MD5 of `label`, read big-endian.
pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

use std::collections::{BTreeMap, BTreeSet};

fn find_lower_bound<T: Ord>(sorted: &[T], target: &T) -> usize {
    if sorted.is_empty() {
        return 0;
    }
    let middle = sorted.len() / 2;
    if sorted[middle] == *target || sorted[middle] > *target {
        find_lower_bound(&sorted[..middle], target)
    } else {
        middle + 1 + find_lower_bound(&sorted[middle + 1..], target)
    }
}

pub fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize> {
    todo!()
}

pub struct ConsistentHash {
    ring: BTreeMap<u32, BTreeSet<String>>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut ring = Self { ring: BTreeMap::new() };
        for node in nodes {
            ring.add_node(node);
        }
        ring
    }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        let (_, names) = self.ring.range(position(key)..).next()?;
        names.first().map(String::as_str)
    }
    pub fn add_node(&mut self, node: &str) {
        self.ring.entry(position(&format!("{node}#0"))).or_default().insert(node.to_string());
    }
    pub fn remove_node(&mut self, node: &str) {
        let hash = position(&format!("{node}#0"));
        if let Some(names) = self.ring.get_mut(&hash) {
            names.remove(node);
            if names.is_empty() {
                self.ring.remove(&hash);
            }
        }
    }
}

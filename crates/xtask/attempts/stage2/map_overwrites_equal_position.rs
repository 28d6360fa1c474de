// expect: tie-lost tie-order
// A map keyed by position keeps only the later of two nodes at one position.

use std::collections::BTreeMap;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes(digest[..4].try_into().unwrap())
}

pub fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize> {
    if sorted.is_empty() {
        return None;
    }
    let index = sorted.partition_point(|element| element < target);
    Some(if index == sorted.len() { 0 } else { index })
}

pub struct ConsistentHash {
    ring: BTreeMap<u32, String>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut result = Self {
            ring: BTreeMap::new(),
        };
        for node in nodes {
            result.add_node(node);
        }
        result
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.ring
            .range(position(key)..)
            .chain(&self.ring)
            .next()
            .map(|(_, node)| node.as_str())
    }

    pub fn add_node(&mut self, node: &str) {
        self.ring
            .insert(position(&format!("{node}#0")), node.to_string());
    }

    pub fn remove_node(&mut self, node: &str) {
        self.ring.retain(|_, name| name != node);
    }
}

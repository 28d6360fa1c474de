// expect: tie-order
// successor keeps the index that binary_search lands on; the ring is right. successor([10, 20, 20, 20, 30], 20) returns Some(3); expected Some(1).
use md5::{Digest, Md5};
use std::collections::HashMap;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    (u128::from_be_bytes(digest) >> 96) as u32
}

pub fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize> {
    let (Ok(i) | Err(i)) = sorted.binary_search(target);
    i.checked_rem(sorted.len())
}

pub struct ConsistentHash {
    points: HashMap<String, u32>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut ring = Self {
            points: HashMap::new(),
        };
        for node in nodes {
            ring.add_node(node);
        }
        ring
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let at = position(key);
        self.points
            .iter()
            .map(|(name, point)| (point.wrapping_sub(at), name.as_str()))
            .min()
            .map(|(_, name)| name)
    }

    pub fn add_node(&mut self, node: &str) {
        self.points
            .insert(node.to_owned(), position(&format!("{node}#0")));
    }

    pub fn remove_node(&mut self, node: &str) {
        self.points.remove(node);
    }
}

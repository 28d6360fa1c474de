// expect: label-format
// Hashes the bare name. new(["a", "b", "c"]); get_node("k0") returns "c"; expected "a".
use md5::{Digest, Md5};
use std::collections::HashMap;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    (u128::from_be_bytes(digest) >> 96) as u32
}

pub fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize> {
    fn below<T: Ord>(s: &[T], t: &T) -> usize {
        if s.is_empty() {
            return 0;
        }
        let (left, right) = s.split_at(s.len() / 2);
        if right[0] < *t {
            left.len() + 1 + below(&right[1..], t)
        } else {
            below(left, t)
        }
    }
    below(sorted, target).checked_rem(sorted.len())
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
        self.points.insert(node.to_owned(), position(node));
    }

    pub fn remove_node(&mut self, node: &str) {
        self.points.remove(node);
    }
}

// expect: label-format no-wrap
// Hashes the bare name, and successor clamps to the last index.

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

pub fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize> {
    if sorted.len() == 0 {
        return None;
    }
    let (mut lo, mut hi) = (0, sorted.len());
    while lo < hi {
        let mid = lo + (hi - lo) / 2;
        if sorted[mid] < *target {
            lo = mid + 1;
        } else {
            hi = mid;
        }
    }
    Some(lo.min(sorted.len() - 1))
}

pub struct ConsistentHash {
    hashes: Vec<u32>,
    names: Vec<String>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut ring = ConsistentHash {
            hashes: vec![],
            names: vec![],
        };
        for node in nodes {
            ring.add_node(node);
        }
        ring
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        successor(&self.hashes, &position(key)).map(|i| self.names[i].as_str())
    }

    pub fn add_node(&mut self, node: &str) {
        if self.names.iter().any(|name| name == node) {
            return;
        }
        let hash = position(node);
        let mut i = 0;
        while i < self.hashes.len() && (self.hashes[i], self.names[i].as_str()) < (hash, node) {
            i += 1;
        }
        self.hashes.insert(i, hash);
        self.names.insert(i, node.to_string());
    }

    pub fn remove_node(&mut self, node: &str) {
        if let Some(i) = self.names.iter().position(|name| name == node) {
            self.hashes.remove(i);
            self.names.remove(i);
        }
    }
}

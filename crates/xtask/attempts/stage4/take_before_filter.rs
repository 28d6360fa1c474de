// expect: replica-repeats replica-count
// Takes count points before it removes duplicate nodes.
use md5::{Digest, Md5};

/// The first four bytes of the MD5 of `label`, read big-endian.
pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

use std::collections::{BTreeSet, HashSet};

pub struct ConsistentHash {
    virtual_nodes: usize,
    ring: BTreeSet<(u32, String)>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self { virtual_nodes, ring: BTreeSet::new() };
        for node in nodes {
            ring.add_node(node);
        }
        ring
    }

    fn walk_ring(&self, key: &str) -> impl Iterator<Item = &str> {
        let start = (position(key), String::new());
        self.ring.range(start.clone()..).chain(self.ring.range(..start)).map(|point| point.1.as_str())
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.walk_ring(key).next()
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut seen = HashSet::new();
        self.walk_ring(key).take(count).filter(|name| seen.insert(*name)).collect()
    }

    pub fn add_node(&mut self, node: &str) {
        for i in 0..self.virtual_nodes {
            self.ring.insert((position(&format!("{node}#{i}")), node.to_string()));
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        for i in 0..self.virtual_nodes {
            self.ring.remove(&(position(&format!("{node}#{i}")), node.to_string()));
        }
    }
}

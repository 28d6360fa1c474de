// expect: byte-order point-count slow-lookup
// Native-endian position, indices from 1, and a copy of the positions per lookup.
use std::collections::{HashSet};
use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_ne_bytes([digest[0], digest[1], digest[2], digest[3]])
}

pub struct ConsistentHash {
    points: Vec<(u32, String)>,
    members: HashSet<String>,
    virtual_nodes: usize,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self { points: Vec::new(), members: HashSet::new(), virtual_nodes };
        for node in nodes { ring.push_points(node); }
        ring.points.sort();
        ring
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        if self.points.is_empty() { return None; }
        let hash = position(key);
        let hashes: Vec<u32> = self.points.iter().map(|p| p.0).collect();
        let index = hashes.partition_point(|&h| h < hash);
        Some(&self.points[index % self.points.len()].1)
    }

    pub fn add_node(&mut self, node: &str) {
        self.push_points(node);
        self.points.sort();
    }

    pub fn remove_node(&mut self, node: &str) {
        self.members.remove(node);
        self.points.retain(|p| p.1 != node);
    }

    fn push_points(&mut self, node: &str) {
        if !self.members.insert(node.to_string()) { return; }
        for i in 1..=self.virtual_nodes {
            self.points.push((position(&format!("{node}#{i}")), node.to_string()));
        }
    }
}

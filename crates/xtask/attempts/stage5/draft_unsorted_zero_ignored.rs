// expect: unsorted drained-node reweight
// add_weighted_node returns early for weight 0 and never sorts.
use std::collections::{HashSet};
use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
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
        for node in nodes { ring.push_points(node, 1); }
        ring.points.sort();
        ring
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        if self.points.is_empty() { return None; }
        let hash = position(key);
        let index = self.points.partition_point(|p| p.0 < hash);
        Some(&self.points[index % self.points.len()].1)
    }

    pub fn add_node(&mut self, node: &str) {
        self.push_points(node, 1);
        self.points.sort();
    }

    pub fn remove_node(&mut self, node: &str) {
        self.members.remove(node);
        self.points.retain(|p| p.1 != node);
    }

    fn push_points(&mut self, node: &str, weight: u32) {
        if !self.members.insert(node.to_string()) { return; }
        for i in 0..self.virtual_nodes * weight as usize {
            self.points.push((position(&format!("{node}#{i}")), node.to_string()));
        }
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let hash = position(key);
        let start = self.points.partition_point(|p| p.0 < hash);
        let mut seen = HashSet::new();
        let mut result: Vec<&str> = Vec::new();
        for (_, name) in self.points[start..].iter().chain(&self.points[..start]) {
            if result.len() == count { break; }
            if seen.insert(name) { result.push(name); }
        }
        result
    }

    pub fn add_weighted_node(&mut self, node: &str, weight: u32) {
        if weight == 0 { return; }
        self.remove_node(node);
        self.push_points(node, weight);
    }
}

// expect: hang replica-count drained-node
// get_nodes never returns when a drained node is counted as available.
use md5::{Digest, Md5};

/// The first four bytes of the MD5 of `label`, read big-endian.
pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

use std::collections::HashMap;

pub struct ConsistentHash {
    virtual_nodes: usize,
    weights: HashMap<String, u32>,
    points: Vec<(u32, String)>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let weights = nodes.iter().map(|node| (node.to_string(), 1)).collect();
        let mut ring = Self { virtual_nodes, weights, points: Vec::new() };
        ring.rebuild_points();
        ring
    }

    fn rebuild_points(&mut self) {
        self.points.clear();
        for (node, &weight) in &self.weights {
            for i in 0..weight as usize * self.virtual_nodes {
                self.points.push((position(&format!("{node}#{i}")), node.clone()));
            }
        }
        self.points.sort();
    }

    fn find_index(&self, hash: u32) -> Option<usize> {
        if self.points.is_empty() {
            return None;
        }
        Some(self.points.partition_point(|point| point.0 < hash) % self.points.len())
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        Some(&self.points[self.find_index(position(key))?].1)
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut result = Vec::new();
        let Some(start) = self.find_index(position(key)) else {
            return result;
        };
        let mut seen = std::collections::HashSet::new();
        let count = count.min(self.weights.len());
        for step in 0.. {
            if result.len() == count {
                break;
            }
            let name = self.points[(start + step) % self.points.len()].1.as_str();
            if seen.insert(name) {
                result.push(name);
            }
        }
        result
    }

    pub fn add_node(&mut self, node: &str) {
        if !self.weights.contains_key(node) {
            self.add_weighted_node(node, 1);
        }
    }

    pub fn add_weighted_node(&mut self, node: &str, weight: u32) {
        self.weights.insert(node.to_string(), weight);
        self.rebuild_points();
    }

    pub fn remove_node(&mut self, node: &str) {
        self.weights.remove(node);
        self.rebuild_points();
    }
}

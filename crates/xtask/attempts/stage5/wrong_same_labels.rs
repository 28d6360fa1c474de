// expect: weight-ignored
// Repeats the same labels once for each unit of weight. with_virtual_nodes(["a", "b"], 1); add_weighted_node("b", 3); get_node("k0") returns "a"; expected "b".
use md5::{Digest, Md5};
use std::collections::{HashMap, HashSet};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize> {
    if sorted.is_empty() {
        return None;
    }
    let i = sorted.partition_point(|x| x < target);
    Some(if i == sorted.len() { 0 } else { i })
}

#[derive(Debug, Clone)]
pub struct ConsistentHash {
    points: Vec<(u32, String)>,
    weights: HashMap<String, u32>,
    virtual_nodes: usize,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self {
            points: Vec::new(),
            weights: HashMap::new(),
            virtual_nodes,
        };
        for node in nodes {
            if ring.weights.insert(node.to_string(), 1).is_none() {
                ring.push_points(node, 1);
            }
        }
        ring.points.sort();
        ring
    }

    fn push_points(&mut self, node: &str, weight: u32) {
        let per_unit = self.virtual_nodes;
        for i in (0..weight).flat_map(|_| 0..per_unit) {
            self.points
                .push((position(&format!("{node}#{i}")), node.to_string()));
        }
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let i = successor(&self.points, &(position(key), String::new()))?;
        Some(&self.points[i].1)
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut found = Vec::new();
        let Some(start) = successor(&self.points, &(position(key), String::new())) else {
            return found;
        };
        let mut seen = HashSet::new();
        for step in 0..self.points.len() {
            if found.len() == count {
                break;
            }
            let name = self.points[(start + step) % self.points.len()].1.as_str();
            if seen.insert(name) {
                found.push(name);
            }
        }
        found
    }

    pub fn add_node(&mut self, node: &str) {
        if !self.weights.contains_key(node) {
            self.add_weighted_node(node, 1);
        }
    }

    pub fn add_weighted_node(&mut self, node: &str, weight: u32) {
        self.remove_node(node);
        self.weights.insert(node.to_string(), weight);
        self.push_points(node, weight);
        self.points.sort();
    }

    pub fn remove_node(&mut self, node: &str) {
        self.weights.remove(node);
        self.points.retain(|(_, name)| name != node);
    }
}

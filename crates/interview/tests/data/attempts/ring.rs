use std::collections::{BTreeMap, HashSet};

use md5::{Digest, Md5};

fn hash(text: &str) -> u32 {
    let digest = Md5::digest(text);
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

pub struct ConsistentHash {
    virtual_nodes: usize,
    weights: BTreeMap<String, u32>,
    points: Vec<(u32, String)>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self { virtual_nodes, weights: BTreeMap::new(), points: Vec::new() };
        nodes.iter().for_each(|node| ring.add_node(node));
        ring
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.walk_clockwise(key).next()
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut seen = HashSet::new();
        let distinct = self.walk_clockwise(key).filter(|node| seen.insert(*node));
        distinct.take(count.min(self.weights.len())).collect()
    }

    pub fn add_node(&mut self, node: &str) {
        if !self.weights.contains_key(node) {
            self.add_weighted_node(node, 1);
        }
    }

    pub fn add_weighted_node(&mut self, node: &str, weight: u32) {
        if self.weights.insert(node.to_owned(), weight).is_some() {
            self.points.retain(|(_, owner)| owner != node);
        }
        for index in 0..weight as usize * self.virtual_nodes {
            self.points.push((hash(&format!("{node}#{index}")), node.to_owned()));
        }
        self.points.sort();
    }

    pub fn remove_node(&mut self, node: &str) {
        self.weights.remove(node);
        self.points.retain(|(_, owner)| owner != node);
    }

    fn walk_clockwise(&self, key: &str) -> impl Iterator<Item = &str> {
        let position = hash(key);
        let index = self.points.partition_point(|(point, _)| *point < position);
        let (before, after) = self.points.split_at(index);
        after.iter().chain(before).map(|(_, node)| node.as_str())
    }
}

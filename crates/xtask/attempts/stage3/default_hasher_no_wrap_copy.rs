// expect: wrong-hash no-wrap slow-lookup
// Uses DefaultHasher, returns None past the last point, and copies the positions on every lookup.

use std::collections::BTreeSet;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    use std::hash::{DefaultHasher, Hash, Hasher};
    let mut hasher = DefaultHasher::new();
    label.hash(&mut hasher);
    hasher.finish() as u32
}

pub struct ConsistentHash {
    virtual_nodes: usize,
    members: BTreeSet<String>,
    points: Vec<(u32, String)>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self {
            virtual_nodes,
            members: BTreeSet::new(),
            points: Vec::new(),
        };
        for node in nodes {
            ring.push_points(node);
        }
        ring.points.sort();
        ring
    }

    fn push_points(&mut self, node: &str) {
        if !self.members.insert(node.to_string()) {
            return;
        }
        for i in 0..self.virtual_nodes {
            self.points
                .push((position(&format!("{node}#{i}")), node.to_string()));
        }
    }

    fn find_index(&self, target: u32) -> Option<usize> {
        if self.points.is_empty() {
            return None;
        }
        let index = self.points.partition_point(|point| point.0 < target);
        Some(index % self.points.len())
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let hash = position(key);
        let positions: Vec<u32> = self.points.iter().map(|point| point.0).collect();
        let index = positions.partition_point(|&point| point < hash);
        self.points.get(index).map(|point| point.1.as_str())
    }

    pub fn add_node(&mut self, node: &str) {
        self.push_points(node);
        self.points.sort();
    }

    pub fn remove_node(&mut self, node: &str) {
        self.members.remove(node);
        self.points.retain(|(_, name)| name != node);
    }
}

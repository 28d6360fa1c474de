// expect: reweight
// A decrease does not update the stored weight, so restoring the previous weight is skipped as unchanged.
use md5::{Digest, Md5};
use std::collections::{BTreeMap, HashSet};
pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}
#[derive(Default)]
pub struct ConsistentHash {
    virtual_nodes: usize,
    members: BTreeMap<String, u32>,
    points: Vec<(u32, String)>,
}
impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }
    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self {
            virtual_nodes,
            ..Default::default()
        };
        for node in nodes {
            ring.append_points(node);
        }
        ring.points.sort();
        ring
    }
    fn append_points(&mut self, node: &str) {
        if self.members.contains_key(node) {
            return;
        }
        self.members.insert(node.to_string(), 1);
        for i in 0..self.virtual_nodes {
            self.points
                .push((position(&format!("{node}#{i}")), node.to_string()));
        }
    }
    fn find_index(&self, target: u32) -> Option<usize> {
        if self.points.is_empty() {
            return None;
        }
        Some(self.points.partition_point(|point| point.0 < target) % self.points.len())
    }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        Some(&self.points[self.find_index(position(key))?].1)
    }
    pub fn add_node(&mut self, node: &str) {
        self.append_points(node);
        self.points.sort();
    }
    pub fn remove_node(&mut self, node: &str) {
        if self.members.remove(node).is_some() {
            self.points.retain(|point| point.1 != node);
        }
    }
    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut replicas = Vec::new();
        let Some(start) = self.find_index(position(key)) else {
            return replicas;
        };
        let mut seen = HashSet::new();
        for step in 0..self.points.len() {
            if replicas.len() == count {
                break;
            }
            let node = self.points[(start + step) % self.points.len()].1.as_str();
            if seen.insert(node) {
                replicas.push(node);
            }
        }
        replicas
    }
    pub fn add_weighted_node(&mut self, node: &str, weight: u32) {
        let stored = self.members.entry(node.to_string()).or_insert(0);
        if *stored == weight {
            return;
        }
        if weight > *stored {
            *stored = weight;
        }
        self.points.retain(|point| point.1 != node);
        for i in 0..weight as usize * self.virtual_nodes {
            self.points
                .push((position(&format!("{node}#{i}")), node.to_string()));
        }
        self.points.sort();
    }
}

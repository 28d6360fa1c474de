// expect: slow-lookup
// Only add_node rebuilds the position index; after remove_node each lookup builds a temporary copy.
use md5::{Digest, Md5};
use std::collections::BTreeSet;
pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}
#[derive(Default)]
pub struct ConsistentHash {
    virtual_nodes: usize,
    members: BTreeSet<String>,
    points: Vec<(u32, String)>,
    positions: Option<Vec<u32>>,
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
        ring.positions = Some(ring.collect_positions());
        ring
    }
    fn append_points(&mut self, node: &str) {
        if !self.members.insert(node.to_string()) {
            return;
        }
        for i in 0..self.virtual_nodes {
            self.points
                .push((position(&format!("{node}#{i}")), node.to_string()));
        }
    }
    fn collect_positions(&self) -> Vec<u32> {
        self.points.iter().map(|point| point.0).collect()
    }
    fn find_index(&self, target: u32) -> Option<usize> {
        if self.points.is_empty() {
            return None;
        }
        let index = match &self.positions {
            Some(positions) => positions.partition_point(|&point| point < target),
            None => self
                .collect_positions()
                .partition_point(|&point| point < target),
        };
        Some(index % self.points.len())
    }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        Some(&self.points[self.find_index(position(key))?].1)
    }
    pub fn add_node(&mut self, node: &str) {
        self.append_points(node);
        self.points.sort();
        self.positions = Some(self.collect_positions());
    }
    pub fn remove_node(&mut self, node: &str) {
        if self.members.remove(node) {
            self.points.retain(|point| point.1 != node);
            self.positions = None;
        }
    }
}

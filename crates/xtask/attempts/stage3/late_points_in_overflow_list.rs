// expect: slow-lookup
// Points from add_node stay in an unsorted list that every lookup scans until a removal merges it: new(&[]) and 100 add_node calls give a scan of 15,000 points.
use md5::{Digest, Md5};
use std::collections::*;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

#[derive(Default)]
pub struct ConsistentHash {
    virtual_nodes: usize,
    members: BTreeSet<String>,
    points: Vec<(u32, String)>,
    pending: Vec<(u32, String)>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self {
            virtual_nodes,
            ..Self::default()
        };
        for node in nodes {
            ring.add_node(node);
        }
        ring.merge_pending();
        ring
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let target = position(key);
        let start = self.points.partition_point(|point| point.0 < target);
        let sorted_match = self.points.get(start).or(self.points.first());
        self.pending
            .iter()
            .chain(sorted_match)
            .map(|point| (point.0.wrapping_sub(target), point.1.as_str()))
            .min()
            .map(|pair| pair.1)
    }

    pub fn add_node(&mut self, node: &str) {
        if !self.members.insert(node.to_owned()) {
            return;
        }
        self.pending.extend(
            (0..self.virtual_nodes).map(|i| (position(&format!("{node}#{i}")), node.to_owned())),
        );
    }

    pub fn remove_node(&mut self, node: &str) {
        self.merge_pending();
        if !self.members.remove(node) {
            return;
        }
        self.points.retain(|point| point.1 != node);
    }

    fn merge_pending(&mut self) {
        self.points.append(&mut self.pending);
        self.points.sort();
    }
}

// expect: replica-repeats
// The walk skips a node only if it equals the previous replica.

use std::collections::BTreeSet;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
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
        let index = self.find_index(position(key))?;
        Some(&self.points[index].1)
    }

    pub fn add_node(&mut self, node: &str) {
        self.push_points(node);
        self.points.sort();
    }

    pub fn remove_node(&mut self, node: &str) {
        self.members.remove(node);
        self.points.retain(|(_, name)| name != node);
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut result: Vec<&str> = Vec::new();
        let Some(start) = self.find_index(position(key)) else {
            return result;
        };
        for step in 0..self.points.len() {
            if result.len() == count {
                break;
            }
            let name = self.points[(start + step) % self.points.len()].1.as_str();
            if result.last() != Some(&name) {
                result.push(name);
            }
        }
        result
    }
}

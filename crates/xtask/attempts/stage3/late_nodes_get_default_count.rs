// expect: point-count
// add_node always adds 150 points, whatever virtual_nodes is.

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
            ring.push_points(node, virtual_nodes);
        }
        ring.points.sort();
        ring
    }

    fn push_points(&mut self, node: &str, point_count: usize) {
        if !self.members.insert(node.to_string()) {
            return;
        }
        for i in 0..point_count {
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
        self.push_points(node, 150);
        self.points.sort();
    }

    pub fn remove_node(&mut self, node: &str) {
        self.members.remove(node);
        self.points.retain(|(_, name)| name != node);
    }
}

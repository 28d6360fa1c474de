// expect: name-mangled
// Stores labels and cuts the name off at the first #. new(["rack#1", "b"]); get_node("k0") returns "rack"; expected "rack#1".
use md5::{Digest, Md5};
use std::collections::HashSet;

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
    members: HashSet<String>,
    virtual_nodes: usize,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self {
            points: Vec::new(),
            members: HashSet::new(),
            virtual_nodes,
        };
        for node in nodes {
            if ring.members.insert(node.to_string()) {
                ring.push_points(node);
            }
        }
        ring.points.sort();
        ring
    }

    fn push_points(&mut self, node: &str) {
        for i in 0..self.virtual_nodes {
            let label = format!("{node}#{i}");
            let name = label.split('#').next().unwrap();
            self.points.push((position(&label), name.to_string()));
        }
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let i = successor(&self.points, &(position(key), String::new()))?;
        Some(&self.points[i].1)
    }

    pub fn add_node(&mut self, node: &str) {
        if !self.members.insert(node.to_string()) {
            return;
        }
        self.push_points(node);
        self.points.sort();
    }

    pub fn remove_node(&mut self, node: &str) {
        self.members.remove(node);
        self.points.retain(|(_, name)| name != node);
    }
}

// expect: unsorted
// add_node appends without sorting. new(["a", "b"]); add_node("c"); get_node("k3") returns "b"; expected "c".
use md5::{Digest, Md5};
use std::collections::HashSet;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

pub fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize> {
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
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut ring = Self {
            points: Vec::new(),
            members: HashSet::new(),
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
        self.points
            .push((position(&format!("{node}#0")), node.to_string()));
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
    }

    pub fn remove_node(&mut self, node: &str) {
        self.members.remove(node);
        self.points.retain(|(_, name)| name != node);
    }
}

// expect: tie-order
// Equal distances go to the node that joined first.
use md5::{Digest, Md5};
use std::collections::*;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

struct Node { name: String, load: usize, points: Vec<u32> }

impl Node {
    fn distance(&self, at: u32) -> u32 {
        let i = self.points.partition_point(|&p| p < at);
        self.points[i % self.points.len()].wrapping_sub(at)
    }
}

pub struct BoundedHash { percent: u64, nodes: Vec<Node> }

impl BoundedHash {
    pub fn new(nodes: &[&str], percent: u32) -> Self {
        let mut hash = Self { percent: percent as u64, nodes: vec![] };
        for node in nodes { hash.add_node(node); }
        hash
    }
    pub fn acquire(&mut self, key: &str) -> Option<String> {
        if self.nodes.is_empty() { return None; }
        let total: u64 = self.nodes.iter().map(|n| n.load as u64).sum();
        let share = 100 * self.nodes.len() as u64;
        let capacity = (self.percent * (total + 1) - 1) / share + 1;
        let at = position(key);
        let best = self.nodes.iter_mut().filter(|n| (n.load as u64) < capacity).min_by_key(|n| n.distance(at))?;
        best.load += 1;
        Some(best.name.clone())
    }
    pub fn release(&mut self, node: &str) {
        for n in &mut self.nodes { if n.name == node && n.load > 0 { n.load -= 1; } }
    }
    pub fn load(&self, node: &str) -> usize { self.nodes.iter().find(|n| n.name == node).map_or(0, |n| n.load) }
    pub fn add_node(&mut self, node: &str) {
        if self.nodes.iter().any(|n| n.name == node) { return; }
        let mut points: Vec<u32> = (0..150).map(|i| position(&format!("{node}#{i}"))).collect();
        points.sort();
        self.nodes.push(Node { name: node.to_string(), load: 0, points });
    }
    pub fn remove_node(&mut self, node: &str) { self.nodes.retain(|n| n.name != node); }
}

// expect: fail replica-count
// The walk stops after 20,000 points, missing a light node beside a very heavy one.
use md5::{Digest, Md5};
use std::cell::OnceCell;
use std::collections::HashMap;
use std::collections::HashSet;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}
pub struct ConsistentHash { vnodes: usize, members: HashMap<String, u32>, ring: OnceCell<Vec<(u32, String)>> }
impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self { Self::with_virtual_nodes(nodes, 150) }
    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        Self { vnodes: virtual_nodes, members: nodes.iter().map(|n| (n.to_string(), 1)).collect(), ring: OnceCell::new() }
    }
    fn points(&self) -> &[(u32, String)] {
        self.ring.get_or_init(|| {
            let mut points = Vec::new();
            for (node, &weight) in &self.members {
                for i in 0..weight as usize * self.vnodes {
                    points.push((position(&format!("{node}#{i}")), node.clone()));
                }
            }
            points.sort();
            points
        })
    }
    fn walk(&self, key: &str) -> impl Iterator<Item = &str> {
        let (points, here) = (self.points(), position(key));
        let start = points.partition_point(|p| p.0 < here);
        points[start..].iter().chain(&points[..start]).map(|p| p.1.as_str())
    }
    pub fn get_node(&self, key: &str) -> Option<&str> { self.walk(key).next() }
    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut out: Vec<&str> = Vec::new();
        if count == 0 { return out; }
        let mut seen: HashSet<&str> = HashSet::new();
        for name in self.walk(key).take(20_000) {
            if seen.insert(name) { out.push(name); }
            if out.len() == count { break; }
        }
        out
    }
    pub fn add_node(&mut self, node: &str) {
        if !self.members.contains_key(node) { self.set(node, 1); }
    }
    pub fn add_weighted_node(&mut self, node: &str, weight: u32) { self.set(node, weight); }
    fn set(&mut self, node: &str, weight: u32) {
        self.members.insert(node.to_string(), weight);
        self.ring.take();
    }
    pub fn remove_node(&mut self, node: &str) {
        self.members.remove(node);
        self.ring = OnceCell::new();
    }
}

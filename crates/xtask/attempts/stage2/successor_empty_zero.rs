// expect: empty-ring
// successor returns Some(0) for an empty slice.
use md5::{Digest, Md5};
use std::collections::HashMap;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}
pub fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize> {
    
    let at = sorted.partition_point(|x| x < target);
    Some(if at == sorted.len() { 0 } else { at })
}
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Point { at: u32, node: String }
#[derive(Debug, Clone)]
pub struct ConsistentHash { vnodes: usize, members: HashMap<String, u32>, points: Vec<Point> }
impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self { Self::build(nodes, 1) }
    fn build(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self { vnodes: virtual_nodes, members: HashMap::new(), points: Vec::new() };
        for node in nodes {
            if ring.members.insert(node.to_string(), 1).is_none() { ring.push_points(node, 1); }
        }
        ring.points.sort();
        ring
    }
    fn push_points(&mut self, node: &str, weight: u32) {
        for i in 0..weight as usize * self.vnodes {
            self.points.push(Point { at: position(&format!("{node}#{i}")), node: node.to_string() });
        }
    }
    fn set(&mut self, node: &str, weight: u32) {
        self.remove_node(node);
        self.members.insert(node.to_string(), weight);
        self.push_points(node, weight);
        self.points.sort();
    }
    fn start(&self, key: &str) -> usize {
        let here = position(key);
        self.points.partition_point(|p| p.at < here)
    }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.points.get(self.start(key)).or(self.points.first()).map(|p| p.node.as_str())
    }
    pub fn add_node(&mut self, node: &str) {
        if !self.members.contains_key(node) { self.set(node, 1); }
    }
    pub fn remove_node(&mut self, node: &str) {
        if self.members.remove(node).is_none() { return; }
        self.points.retain(|p| p.node != node);
    }
}

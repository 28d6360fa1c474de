// expect: slow-lookup
// assert!(is_sorted) on each call.
use md5::{Digest, Md5};
use std::cell::OnceCell;
use std::collections::HashMap;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}
pub fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize> {
    if sorted.is_empty() { return None; }
    assert!(sorted.is_sorted());
    let at = sorted.partition_point(|x| x < target);
    Some(if at == sorted.len() { 0 } else { at })
}
pub struct ConsistentHash { vnodes: usize, members: HashMap<String, u32>, ring: OnceCell<Vec<(u32, String)>> }
impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self { Self::build(nodes, 1) }
    fn build(nodes: &[&str], virtual_nodes: usize) -> Self {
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
    pub fn add_node(&mut self, node: &str) {
        if !self.members.contains_key(node) { self.set(node, 1); }
    }
    fn set(&mut self, node: &str, weight: u32) {
        self.members.insert(node.to_string(), weight);
        self.ring.take();
    }
    pub fn remove_node(&mut self, node: &str) {
        self.members.remove(node);
        self.ring = OnceCell::new();
    }
}

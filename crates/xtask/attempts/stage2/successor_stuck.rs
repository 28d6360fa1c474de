// expect: hang
// lo = mid never advances.
use md5::{Digest, Md5};
use std::collections::BTreeMap;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}
pub fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize> {
    if sorted.is_empty() { return None; }
    let (mut at, mut hi) = (0, sorted.len());
    while at < hi { let m = (at + hi) / 2; if sorted[m] < *target { at = m; } else { hi = m; } }
    Some(if at == sorted.len() { 0 } else { at })
}
pub struct ConsistentHash { vnodes: usize, members: BTreeMap<String, u32>, names: Vec<String>, points: Vec<(u32, usize)> }
impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self { Self::build(nodes, 1) }
    fn build(nodes: &[&str], virtual_nodes: usize) -> Self {
        let members = nodes.iter().map(|n| (n.to_string(), 1)).collect();
        let mut ring = Self { vnodes: virtual_nodes, members, names: Vec::new(), points: Vec::new() };
        ring.rebuild();
        ring
    }
    fn rebuild(&mut self) {
        self.names = self.members.keys().cloned().collect();
        self.points.clear();
        for (id, (node, &weight)) in self.members.iter().enumerate() {
            for i in 0..weight as usize * self.vnodes {
                self.points.push((position(&format!("{node}#{i}")), id));
            }
        }
        self.points.sort_unstable();
    }
    fn start(&self, key: &str) -> usize {
        let here = position(key);
        self.points.partition_point(|p| p.0 < here)
    }
    fn name_at(&self, at: usize) -> &str { &self.names[self.points[at % self.points.len()].1] }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        if self.points.is_empty() { return None; }
        Some(self.name_at(self.start(key)))
    }
    pub fn add_node(&mut self, node: &str) {
        if !self.members.contains_key(node) { self.set(node, 1); }
    }
    fn set(&mut self, node: &str, weight: u32) {
        self.members.insert(node.to_string(), weight);
        self.rebuild();
    }
    pub fn remove_node(&mut self, node: &str) {
        if self.members.remove(node).is_some() { self.rebuild(); }
    }
}

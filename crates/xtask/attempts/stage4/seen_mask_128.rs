// expect: fail replica-count replica-order
// Seen set is a u128 mask with a wrapping shift.
use md5::{Digest, Md5};
use std::collections::BTreeMap;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}
pub struct ConsistentHash { vnodes: usize, members: BTreeMap<String, u32>, names: Vec<String>, points: Vec<(u32, usize)> }
impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self { Self::with_virtual_nodes(nodes, 150) }
    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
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
    fn walk(&self, key: &str) -> impl Iterator<Item = &str> {
        let start = self.start(key);
        (0..self.points.len()).map(move |step| self.name_at(start + step))
    }
    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut seen = 0u128;
        let (start, mut out) = (self.start(key), Vec::new());
        for step in 0..self.points.len() {
            if out.len() >= count.min(self.names.len()) { break; }
            let id = self.points[(start + step) % self.points.len()].1;
            let bit = 1u128.wrapping_shl(id as u32);
            if seen & bit == 0 { seen |= bit; out.push(self.names[id].as_str()); }
        }
        out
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

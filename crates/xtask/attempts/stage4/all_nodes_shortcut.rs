// expect: replica-order
// For a count above the members, returns them in lexicographic order.
use md5::{Digest, Md5};
use std::collections::BTreeMap;
use std::collections::HashSet;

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
        let mut out: Vec<&str> = Vec::new();
        if count == 0 || self.points.is_empty() { return out; }
        if count > self.names.len() { return self.names.iter().map(String::as_str).collect(); }
        let mut seen: HashSet<&str> = HashSet::new();
        for name in self.walk(key) {
            if seen.insert(name) { out.push(name); }
            if out.len() == count { break; }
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

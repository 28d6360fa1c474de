// expect: fail replica-count stale-cache
// Seen marks are u8 call stamps that are never cleared: a node untouched for 255 calls is skipped.
use md5::{Digest, Md5};
use std::cell::Cell;
use std::cell::RefCell;
use std::collections::BTreeMap;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}
pub struct ConsistentHash { vnodes: usize, members: BTreeMap<String, u32>, names: Vec<String>, points: Vec<(u32, usize)>, marks: RefCell<Vec<u8>>, stamp: Cell<u8> }
impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self { Self::with_virtual_nodes(nodes, 150) }
    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let members = nodes.iter().map(|n| (n.to_string(), 1)).collect();
        let mut ring = Self { vnodes: virtual_nodes, members, names: Vec::new(), points: Vec::new(), marks: RefCell::default(), stamp: Cell::new(0) };
        ring.rebuild();
        ring
    }
    fn rebuild(&mut self) {
        self.names = self.members.keys().cloned().collect();
        self.points.clear();
        self.marks.replace(vec![0; self.names.len()]);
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
        let stamp = self.stamp.get() % 255 + 1;
        self.stamp.set(stamp);
        let mut seen = self.marks.borrow_mut();
        let (start, mut out) = (self.start(key), Vec::new());
        for step in 0..self.points.len() {
            if out.len() >= count.min(self.names.len()) { break; }
            let id = self.points[(start + step) % self.points.len()].1;
            if std::mem::replace(&mut seen[id], stamp) != stamp { out.push(self.names[id].as_str()); }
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

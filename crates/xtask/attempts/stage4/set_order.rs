// expect: replica-order
// Returns the set in lexicographic order.
use md5::{Digest, Md5};
use std::collections::BTreeMap;
use std::collections::BTreeSet;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}
pub struct ConsistentHash { vnodes: usize, members: BTreeMap<String, u32>, ring: BTreeMap<u32, Vec<String>> }
impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self { Self::with_virtual_nodes(nodes, 150) }
    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut this = Self { vnodes: virtual_nodes, members: BTreeMap::new(), ring: BTreeMap::new() };
        for node in nodes { this.add_node(node); }
        this
    }
    fn set(&mut self, node: &str, weight: u32) {
        self.remove_node(node);
        self.members.insert(node.to_owned(), weight);
        for i in 0..weight as usize * self.vnodes {
            let bucket = self.ring.entry(position(&format!("{node}#{i}"))).or_default();
            bucket.push(node.to_owned());
            bucket.sort();
        }
    }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        let (_, bucket) = self.ring.range(position(key)..).next().or_else(|| self.ring.first_key_value())?;
        bucket.first().map(String::as_str)
    }
    fn walk(&self, key: &str) -> impl Iterator<Item = &str> {
        let here = position(key);
        self.ring.range(here..).chain(self.ring.range(..here)).flat_map(|(_, b)| b.iter()).map(String::as_str)
    }
    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut out = BTreeSet::new();
        for n in self.walk(key) { if out.len() == count { break; } out.insert(n); }
        out.into_iter().collect()
    }
    pub fn add_node(&mut self, node: &str) {
        if !self.members.contains_key(node) { self.set(node, 1); }
    }
    pub fn remove_node(&mut self, node: &str) {
        let Some(old) = self.members.remove(node) else { return };
        for j in 0..old as usize * self.vnodes {
            let at = position(&format!("{node}#{j}"));
            if let Some(bucket) = self.ring.get_mut(&at) {
                bucket.retain(|n| n != node);
                if bucket.is_empty() { self.ring.remove(&at); }
            }
        }
    }
}

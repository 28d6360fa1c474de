// expect: fail stale-points empty-ring no-wrap
// Removal leaves an empty bucket, whose arc returns None.
use md5::{Digest, Md5};
use std::collections::BTreeMap;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}
pub fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize> {
    if sorted.is_empty() { return None; }
    let at = sorted.partition_point(|x| x < target);
    Some(if at == sorted.len() { 0 } else { at })
}
pub struct ConsistentHash { vnodes: usize, members: BTreeMap<String, u32>, ring: BTreeMap<u32, Vec<String>> }
impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self { Self::build(nodes, 1) }
    fn build(nodes: &[&str], virtual_nodes: usize) -> Self {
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
    pub fn add_node(&mut self, node: &str) {
        if !self.members.contains_key(node) { self.set(node, 1); }
    }
    pub fn remove_node(&mut self, node: &str) {
        let Some(old) = self.members.remove(node) else { return };
        for j in 0..old as usize * self.vnodes {
            let at = position(&format!("{node}#{j}"));
            if let Some(bucket) = self.ring.get_mut(&at) {
                bucket.retain(|n| n != node);
                
            }
        }
    }
}

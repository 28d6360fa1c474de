// expect: removes-too-much tie-lost
// Removing a non-member that collides with a member takes that member.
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
pub struct ConsistentHash(BTreeMap<String, u32>);
impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self { let mut r = Self(BTreeMap::new()); for n in nodes { r.add_node(n); } r }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        let here = position(key);
        self.0.iter().min_by_key(|(_, at)| at.wrapping_sub(here)).map(|(n, _)| n.as_str())
    }
    pub fn add_node(&mut self, node: &str) { self.0.insert(node.into(), position(&(node.to_owned() + "#0"))); }
    pub fn remove_node(&mut self, node: &str) { if self.0.remove(node).is_none() { let at = position(&format!("{node}#0")); self.0.retain(|_, p| *p != at); } }
}

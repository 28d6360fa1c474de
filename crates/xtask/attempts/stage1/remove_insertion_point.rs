// expect: removes-too-much
// Removing an unknown node takes its neighbour.
use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}
pub struct ModuloHash { nodes: Vec<String> }
impl ModuloHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut nodes: Vec<String> = nodes.iter().map(|n| n.to_string()).collect();
        nodes.sort(); nodes.dedup();
        Self { nodes }
    }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        if self.nodes.is_empty() { return None; }
        let index = position(key) as usize % self.nodes.len();
        Some(&self.nodes[index])
    }
    pub fn add_node(&mut self, node: &str) {
        if let Err(at) = self.nodes.binary_search_by(|n| n.as_str().cmp(node)) { self.nodes.insert(at, node.to_string()); }
    }
    pub fn remove_node(&mut self, node: &str) { let at = self.nodes.partition_point(|n| n.as_str() < node); if at < self.nodes.len() { self.nodes.remove(at); } }
}

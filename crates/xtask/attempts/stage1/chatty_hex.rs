// expect: pass
// Parses hex, prints to both streams, has its own test.
use md5::{Digest, Md5};

#[cfg(test)]
mod tests { #[test] fn a() { assert_eq!(super::position("a"), 0x0cc175b9); } }
pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    let hex: String = digest.iter().map(|b| format!("{b:02x}")).collect();
    u32::from_str_radix(&hex[..8], 16).unwrap()
}
pub struct ModuloHash { nodes: Vec<String> }
impl ModuloHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut nodes: Vec<String> = nodes.iter().map(|n| n.to_string()).collect();
        nodes.sort(); nodes.dedup();
        dbg!(nodes.len());
        Self { nodes }
    }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        if self.nodes.is_empty() { return None; }
        let index = position(key) as usize % self.nodes.len();
        println!("{key:?} -> {index}");
        Some(&self.nodes[index])
    }
    pub fn add_node(&mut self, node: &str) {
        if let Err(at) = self.nodes.binary_search_by(|n| n.as_str().cmp(node)) { self.nodes.insert(at, node.to_string()); }
    }
    pub fn remove_node(&mut self, node: &str) { self.nodes.retain(|n| n != node); }
}

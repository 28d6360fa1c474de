// expect: fail
// Sorts by length first, so that n2 comes before n10.
use md5::{Digest, Md5};
use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::HashSet;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}
pub struct ModuloHash { nodes: HashSet<String>, memo: RefCell<HashMap<String, String>> }
impl ModuloHash {
    pub fn new(nodes: &[&str]) -> Self { Self { nodes: nodes.iter().map(|n| n.to_string()).collect(), memo: RefCell::default() } }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        if let Some(hit) = self.memo.borrow().get(key).and_then(|n| self.nodes.get(n)) { return Some(hit); }
        let mut all: Vec<&String> = self.nodes.iter().collect();
        if all.is_empty() { return None; }
        all.sort_by_key(|n| (n.len(), *n));
        let owner = all[position(key) as usize % all.len()];
        self.memo.borrow_mut().insert(key.to_string(), owner.clone());
        Some(owner)
    }
    pub fn add_node(&mut self, node: &str) { self.nodes.insert(node.to_string()); self.memo.get_mut().clear(); }
    pub fn remove_node(&mut self, node: &str) { self.nodes.remove(node); self.memo.take(); }
}

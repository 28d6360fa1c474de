// expect: wrong-hash
// Uses DefaultHasher.
use std::collections::BTreeSet;

pub fn position(label: &str) -> u32 {
    use std::hash::{Hash, Hasher};
    let mut h = std::hash::DefaultHasher::new();
    label.hash(&mut h);
    h.finish() as u32
}
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ModuloHash(BTreeSet<Box<str>>);
impl ModuloHash {
    pub fn new(nodes: &[&str]) -> Self { Self(nodes.iter().map(|&n| n.into()).collect()) }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        let index = position(key).checked_rem(self.0.len() as u32)?;
        self.0.iter().nth(index as usize).map(|n| &**n)
    }
    pub fn add_node(&mut self, node: &str) { self.0.insert(node.into()); }
    pub fn remove_node(&mut self, node: &str) { self.0.remove(node); }
}

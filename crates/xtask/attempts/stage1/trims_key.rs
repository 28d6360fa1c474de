// expect: name-mangled
// Trims the end of keys in get_node.
use md5::{Digest, Md5};
use std::collections::BTreeSet;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ModuloHash(BTreeSet<Box<str>>);
impl ModuloHash {
    pub fn new(nodes: &[&str]) -> Self { Self(nodes.iter().map(|&n| n.into()).collect()) }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        let index = position(key.trim_end()).checked_rem(self.0.len() as u32)?;
        self.0.iter().nth(index as usize).map(|n| &**n)
    }
    pub fn add_node(&mut self, node: &str) { self.0.insert(node.into()); }
    pub fn remove_node(&mut self, node: &str) { self.0.remove(node); }
}

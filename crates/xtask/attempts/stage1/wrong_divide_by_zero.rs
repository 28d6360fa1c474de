// expect: empty-ring
// Relies on nth to give None, but the remainder panics first. new([]); get_node("k0") panics; expected None.
use md5::{Digest, Md5};
use std::collections::BTreeSet;

pub fn position(label: &str) -> u32 {
    Md5::digest(label.as_bytes())
        .iter()
        .take(4)
        .fold(0, |acc, &b| (acc << 8) | u32::from(b))
}

#[derive(Debug, Clone, Default)]
pub struct ModuloHash(BTreeSet<Box<str>>);

impl ModuloHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self(nodes.iter().map(|&n| n.into()).collect())
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let index = position(key) as usize % self.0.len();
        self.0.iter().nth(index).map(|n| &**n)
    }

    pub fn add_node(&mut self, node: &str) {
        self.0.insert(node.into());
    }

    pub fn remove_node(&mut self, node: &str) {
        self.0.retain(|n| &**n != node);
    }
}

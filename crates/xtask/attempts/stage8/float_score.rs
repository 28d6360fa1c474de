// expect: fail hash-width tie-order replica-order
// Scores are scaled to f32, so close scores tie.
use md5::{Digest, Md5};
use std::collections::*;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

fn score(node: &str, key: &str) -> u32 {
    let unit = position(&format!("{node}#{key}")) as f32 / u32::MAX as f32;
    unit.to_bits()
}

pub struct RendezvousHash { nodes: Vec<String> }

impl RendezvousHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut hash = Self { nodes: Vec::new() };
        for node in nodes { hash.add_node(node); }
        hash
    }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.get_nodes(key, 1).first().copied()
    }
    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut ranked: Vec<_> = self.nodes.iter().map(|n| (std::cmp::Reverse(score(n, key)), n.as_str())).collect();
        ranked.sort();
        ranked.into_iter().take(count).map(|r| r.1).collect()
    }
    pub fn add_node(&mut self, node: &str) {
        if !self.nodes.iter().any(|n| n == node) { self.nodes.push(node.to_string()); }
    }
    pub fn remove_node(&mut self, node: &str) {
        if let Some(i) = self.nodes.iter().position(|n| n == node) { self.nodes.swap_remove(i); }
    }
}

// expect: pass
// A RefCell memo cleared on every change.
use md5::{Digest, Md5};
use std::collections::*;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

fn score(node: &str, key: &str) -> u32 { position(&format!("{node}#{key}")) }

pub struct RendezvousHash { nodes: Vec<String>, memo: std::cell::RefCell<HashMap<String, usize>> }

impl RendezvousHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut hash = Self { nodes: Vec::new(), memo: Default::default() };
        for node in nodes { hash.add_node(node); }
        hash
    }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        if let Some(&i) = self.memo.borrow().get(key) { return self.nodes.get(i).map(|n| n.as_str()); }
        let i = (0..self.nodes.len()).min_by_key(|&i| (!score(&self.nodes[i], key), &self.nodes[i]))?;
        self.memo.borrow_mut().insert(key.to_string(), i);
        Some(&self.nodes[i])
    }
    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut ranked: Vec<_> = self.nodes.iter().map(|n| (std::cmp::Reverse(score(n, key)), n.as_str())).collect();
        ranked.sort();
        ranked.into_iter().take(count).map(|r| r.1).collect()
    }
    pub fn add_node(&mut self, node: &str) {
        if !self.nodes.iter().any(|n| n == node) { self.nodes.push(node.to_string()); self.memo.get_mut().clear(); }
    }
    pub fn remove_node(&mut self, node: &str) {
        if let Some(i) = self.nodes.iter().position(|n| n == node) { self.nodes.swap_remove(i); self.memo.take(); }
    }
}

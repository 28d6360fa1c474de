// expect: crash
// Removing an unknown node prints an error and ends the process.
use md5::{Digest, Md5};
use std::collections::*;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

fn score(node: &str, key: &str) -> u32 { position(&[node, key].join("#")) }

pub struct RendezvousHash { nodes: BTreeSet<Box<str>> }

impl RendezvousHash {
    pub fn new(nodes: &[&str]) -> Self { Self { nodes: nodes.iter().map(|&n| n.into()).collect() } }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.nodes.iter().rev().max_by_key(|n| score(n, key)).map(|n| &**n)
    }
    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut heap = BinaryHeap::new();
        for node in &self.nodes {
            heap.push((!score(node, key), &**node));
            if heap.len() > count { heap.pop(); }
        }
        heap.into_sorted_vec().into_iter().map(|r| r.1).collect()
    }
    pub fn add_node(&mut self, node: &str) { self.nodes.insert(node.into()); }
    pub fn remove_node(&mut self, node: &str) { if !self.nodes.remove(node) { eprintln!("no such node: {node}"); std::process::exit(1); } }
}

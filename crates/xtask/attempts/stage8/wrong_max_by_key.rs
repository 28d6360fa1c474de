// expect: tie-order
// max_by_key keeps the last of equals, in get_node only. Input: node-57628 and node-82234, key "0": returns node-82234.
use std::cmp::Reverse;
use std::collections::BTreeSet;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

fn score(node: &str, key: &str) -> u32 {
    position(&format!("{node}#{key}"))
}

pub struct RendezvousHash {
    nodes: BTreeSet<String>,
}

impl RendezvousHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self {
            nodes: nodes.iter().map(|n| n.to_string()).collect(),
        }
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.nodes
            .iter()
            .max_by_key(|n| score(n, key))
            .map(String::as_str)
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut ranked: Vec<&str> = self.nodes.iter().map(String::as_str).collect();
        ranked.sort_by_cached_key(|n| Reverse(score(n, key)));
        ranked.truncate(count);
        ranked
    }

    pub fn add_node(&mut self, node: &str) {
        self.nodes.insert(node.to_string());
    }

    pub fn remove_node(&mut self, node: &str) {
        self.nodes.remove(node);
    }
}

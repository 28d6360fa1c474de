// expect: tie-order replica-count fail
// get_nodes ranks in a map keyed by score, so the larger of two tied names vanishes. Input: node-57628 and node-82234; get_nodes("0", 2) returns one node.
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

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
            .min_by_key(|n| Reverse(score(n, key)))
            .map(String::as_str)
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut ranked = BTreeMap::new();
        for node in &self.nodes {
            ranked.entry(score(node, key)).or_insert(node.as_str());
        }
        ranked.into_values().rev().take(count).collect()
    }

    pub fn add_node(&mut self, node: &str) {
        self.nodes.insert(node.to_string());
    }

    pub fn remove_node(&mut self, node: &str) {
        self.nodes.remove(node);
    }
}

// expect: fail hash-width tie-order
// Scores are scaled to 0..1 in f32, as weighted rendezvous does, so close scores tie and go by name. Input: ["n18672", "n19876"]; key "k0" returns Some("n18672"), not Some("n19876").
use std::collections::BTreeSet;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

fn score(node: &str, key: &str) -> f32 {
    position(&format!("{node}#{key}")) as f32 / u32::MAX as f32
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
        self.get_nodes(key, 1).pop()
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut ranked: Vec<(f32, &str)> = self
            .nodes
            .iter()
            .map(|n| (score(n, key), n.as_str()))
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().take(count).map(|r| r.1).collect()
    }

    pub fn add_node(&mut self, node: &str) {
        self.nodes.insert(node.to_string());
    }

    pub fn remove_node(&mut self, node: &str) {
        self.nodes.remove(node);
    }
}

// expect: pass
// A BTreeSet in lexicographic order and a stable sort on the reversed score.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

fn compute_score(node: &str, key: &str) -> u32 {
    position(&format!("{node}#{key}"))
}

pub struct RendezvousHash {
    members: BTreeSet<String>,
}

impl RendezvousHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self {
            members: nodes.iter().map(|node| node.to_string()).collect(),
        }
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.members
            .iter()
            .map(String::as_str)
            .min_by_key(|node| Reverse(compute_score(node, key)))
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut ranking: Vec<&str> = self.members.iter().map(String::as_str).collect();
        ranking.sort_by_cached_key(|node| Reverse(compute_score(node, key)));
        ranking.truncate(count);
        ranking
    }

    pub fn add_node(&mut self, node: &str) {
        self.members.insert(node.to_string());
    }

    pub fn remove_node(&mut self, node: &str) {
        self.members.remove(node);
    }
}

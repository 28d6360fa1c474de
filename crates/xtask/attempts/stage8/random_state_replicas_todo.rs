// expect: unstable-hash wrong-hash
// Scores come from a RandomState that each instance seeds; get_nodes is not written.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

fn compute_score(state: &RandomState, node: &str, key: &str) -> u32 {
    state.hash_one(format!("{node}#{key}")) as u32
}

pub struct RendezvousHash {
    members: BTreeSet<String>,
    state: RandomState,
}

impl RendezvousHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self {
            members: nodes.iter().map(|node| node.to_string()).collect(),
            state: RandomState::new(),
        }
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.members
            .iter()
            .map(String::as_str)
            .min_by_key(|node| Reverse(compute_score(&self.state, node, key)))
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        todo!()
    }

    pub fn add_node(&mut self, node: &str) {
        self.members.insert(node.to_string());
    }

    pub fn remove_node(&mut self, node: &str) {
        self.members.remove(node);
    }
}

// expect: duplicate-member panic
// add_node does not check membership, and remove_node unwraps for a non-member.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    digest
        .iter()
        .take(4)
        .fold(0, |value, &byte| (value << 8) | u32::from(byte))
}

pub struct RendezvousHash {
    nodes: Vec<String>,
}

impl RendezvousHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut hash = RendezvousHash { nodes: vec![] };
        for node in nodes {
            hash.add_node(node);
        }
        hash
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.get_nodes(key, 1).first().copied()
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut heap = BinaryHeap::new();
        for node in &self.nodes {
            heap.push((
                position(&[node.as_str(), key].join("#")),
                Reverse(node.as_str()),
            ));
        }
        std::iter::from_fn(|| heap.pop())
            .take(count)
            .map(|(_, Reverse(node))| node)
            .collect()
    }

    pub fn add_node(&mut self, node: &str) {
        self.nodes.push(node.to_owned());
    }

    pub fn remove_node(&mut self, node: &str) {
        let index = self.nodes.iter().position(|name| name == node).unwrap();
        self.nodes.remove(index);
    }
}

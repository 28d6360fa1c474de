// expect: replica-count
// Reserves count slots. Input: get_nodes("k0", usize::MAX) panics with capacity overflow.
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

#[derive(Debug, Default, Clone)]
pub struct RendezvousHash {
    nodes: Vec<String>,
}

impl RendezvousHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut this = Self::default();
        for node in nodes {
            this.add_node(node);
        }
        this
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let mut best: Option<(u32, &str)> = None;
        for node in &self.nodes {
            let score = position(&[node, key].join("#"));
            match best {
                Some((top, name)) if top > score || (top == score && name < node.as_str()) => {}
                _ => best = Some((score, node)),
            }
        }
        best.map(|b| b.1)
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut heap = BinaryHeap::new();
        for node in &self.nodes {
            heap.push((position(&[node, key].join("#")), Reverse(node.as_str())));
        }
        let mut out = Vec::with_capacity(count);
        while out.len() < count {
            let Some((_, Reverse(node))) = heap.pop() else {
                break;
            };
            out.push(node);
        }
        out
    }

    pub fn add_node(&mut self, node: &str) {
        if !self.nodes.iter().any(|n| n == node) {
            self.nodes.push(node.to_owned());
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        if let Some(i) = self.nodes.iter().position(|n| n == node) {
            self.nodes.swap_remove(i);
            eprintln!("removed {node:?}, {} left", self.nodes.len());
        }
    }
}

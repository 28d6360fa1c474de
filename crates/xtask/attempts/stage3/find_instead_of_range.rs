// expect: slow-lookup
// get_node scans the BTreeSet with find instead of using range.

use std::collections::BTreeSet;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes(digest[..4].try_into().unwrap())
}

pub struct ConsistentHash {
    circle: BTreeSet<(u32, String)>,
    copies: usize,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut this = Self {
            circle: BTreeSet::new(),
            copies: virtual_nodes,
        };
        for &node in nodes {
            this.add_node(node);
        }
        this
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let probe = (position(key), String::new());
        match self.circle.iter().find(|entry| entry.0 >= probe.0) {
            Some((_, node)) => Some(node.as_str()),
            None => self.circle.first().map(|(_, node)| node.as_str()),
        }
    }

    pub fn add_node(&mut self, node: &str) {
        for n in 0..self.copies {
            let label = node.to_owned() + "#" + &n.to_string();
            self.circle.insert((position(&label), node.to_owned()));
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        self.circle.retain(|entry| entry.1 != node);
    }
}

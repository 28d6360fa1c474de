// expect: replica-order
// Returns the contents of the BTreeSet, so replicas come in lexicographic order.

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
        match self.circle.range(probe..).next() {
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

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let probe = (position(key), String::new());
        let mut unique = BTreeSet::new();
        if count == 0 {
            return Vec::new();
        }
        for (_, node) in self
            .circle
            .range(probe.clone()..)
            .chain(self.circle.range(..probe))
        {
            unique.insert(node.as_str());
            if unique.len() == count {
                break;
            }
        }
        unique.into_iter().collect()
    }
}

// expect: stale-points reweight drained-node
// remove_node deletes only the first virtual_nodes points, so a heavier node survives removal and its weight cannot go down, even to 0.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes(digest[..4].try_into().unwrap())
}

#[derive(Debug, Clone)]
pub struct ConsistentHash {
    /// Every node with a point at each position, in lexicographic order.
    ring: BTreeMap<u32, BTreeSet<String>>,
    nodes: HashMap<String, u32>,
    vnodes: usize,
}

fn hash_point(node: &str, index: usize) -> u32 {
    position(&format!("{}#{}", node, index))
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut result = ConsistentHash {
            ring: BTreeMap::new(),
            nodes: HashMap::new(),
            vnodes: virtual_nodes,
        };
        nodes.iter().for_each(|node| result.add_node(node));
        result
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let hash = position(key);
        let (_, names) = self
            .ring
            .range(hash..)
            .next()
            .or_else(|| self.ring.iter().next())?;
        names.first().map(String::as_str)
    }

    pub fn add_node(&mut self, node: &str) {
        if !self.nodes.contains_key(node) {
            self.add_weighted_node(node, 1);
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        if self.nodes.remove(node).is_none() {
            return;
        }
        for index in 0..self.vnodes {
            let hash = hash_point(node, index);
            if let Some(names) = self.ring.get_mut(&hash) {
                names.remove(node);
                if names.is_empty() {
                    self.ring.remove(&hash);
                }
            }
        }
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let hash = position(key);
        let mut seen = HashSet::new();
        self.ring
            .range(hash..)
            .chain(self.ring.range(..hash))
            .flat_map(|(_, names)| names.iter())
            .map(String::as_str)
            .filter(|name| seen.insert(*name))
            .take(count)
            .collect()
    }

    pub fn add_weighted_node(&mut self, node: &str, weight: u32) {
        self.remove_node(node);
        self.nodes.insert(node.to_owned(), weight);
        for index in 0..self.vnodes * weight as usize {
            self.ring
                .entry(hash_point(node, index))
                .or_default()
                .insert(node.to_owned());
        }
    }
}

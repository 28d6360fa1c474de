// expect: pass
// Parallel arrays and one visited flag for each member.

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    digest
        .iter()
        .take(4)
        .fold(0, |value, &byte| (value << 8) | u32::from(byte))
}

const DEFAULT_VIRTUAL_NODES: usize = 150;

type NodeIndex = usize;

pub struct ConsistentHash {
    names: Vec<String>,
    positions: Vec<u32>,
    owners: Vec<NodeIndex>,
    per_node: usize,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, DEFAULT_VIRTUAL_NODES)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let names = nodes.iter().map(|name| name.to_string()).collect();
        let mut ring = Self {
            names,
            positions: vec![],
            owners: vec![],
            per_node: virtual_nodes,
        };
        ring.rebuild_ring();
        ring
    }

    fn rebuild_ring(&mut self) {
        self.names.sort();
        self.names.dedup();
        let mut pairs = Vec::new();
        for (owner, name) in self.names.iter().enumerate() {
            for i in 0..self.per_node {
                pairs.push((position(&format!("{name}#{i}")), owner as NodeIndex));
            }
        }
        pairs.sort_unstable();
        (self.positions, self.owners) = pairs.into_iter().unzip();
    }

    fn search_ring(&self, hash: u32) -> usize {
        let mut low = 0;
        let mut high = self.positions.len();
        while low < high {
            let middle = (low + high) / 2;
            if self.positions[middle] < hash {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        if low == self.positions.len() { 0 } else { low }
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        if self.positions.is_empty() {
            return None;
        }
        let owner = self.owners[self.search_ring(position(key))];
        Some(self.names[owner as usize].as_str())
    }

    pub fn add_node(&mut self, node: &str) {
        self.names.push(node.into());
        self.rebuild_ring();
    }

    pub fn remove_node(&mut self, node: &str) {
        self.names.retain(|name| name != node);
        self.rebuild_ring();
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        if self.positions.is_empty() {
            return vec![];
        }
        let limit = count.min(self.names.len());
        let mut taken = vec![false; self.names.len()];
        let mut replicas = Vec::with_capacity(limit);
        let mut cursor = self.search_ring(position(key));
        while replicas.len() < limit {
            let owner = self.owners[cursor] as usize;
            if !taken[owner] {
                taken[owner] = true;
                replicas.push(self.names[owner].as_str());
            }
            cursor = (cursor + 1) % self.owners.len();
        }
        replicas
    }
}

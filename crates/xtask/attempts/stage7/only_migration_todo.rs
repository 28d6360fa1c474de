// expect: fail
// No mistake; migration is not written.

use std::collections::BTreeMap;

use md5::{Digest, Md5};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Move {
    pub range: std::ops::RangeInclusive<u32>,
    pub from: String,
    pub to: String,
}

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

    /// Pairs of (last position, owner) that cover 0..=u32::MAX in rising order.
    fn list_runs(&self) -> Vec<(u32, &str)> {
        let mut runs: Vec<(u32, &str)> = self
            .positions
            .iter()
            .zip(&self.owners)
            .map(|(&hash, &owner)| (hash, self.names[owner].as_str()))
            .collect();
        runs.dedup_by_key(|run| run.0);
        if let (Some(&first), Some(&last)) = (runs.first(), runs.last()) {
            if last.0 != u32::MAX {
                runs.push((u32::MAX, first.1));
            }
        }
        runs
    }

    pub fn migration(&self, after: &Self) -> Vec<Move> {
        todo!()
    }

    pub fn ownership(&self) -> BTreeMap<String, u64> {
        let mut shares = BTreeMap::new();
        for name in &self.names {
            shares.insert(name.to_string(), 0u64);
        }
        let mut covered = 0u64;
        for (end, name) in self.list_runs() {
            *shares.entry(name.to_string()).or_insert(0) += end as u64 + 1 - covered;
            covered = end as u64 + 1;
        }
        shares
    }
}

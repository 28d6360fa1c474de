// expect: arc-bounds
// Each range starts on the previous point instead of one past it.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use md5::{Digest, Md5};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Move {
    pub range: std::ops::RangeInclusive<u32>,
    pub from: String,
    pub to: String,
}

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes(digest[..4].try_into().unwrap())
}

#[derive(Debug, Clone)]
pub struct ConsistentHash {
    /// Every node with a point at each position, in lexicographic order.
    ring: BTreeMap<u32, BTreeSet<String>>,
    nodes: HashSet<String>,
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
            nodes: HashSet::new(),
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
        if self.nodes.insert(node.to_owned()) {
            for index in 0..self.vnodes {
                self.ring
                    .entry(hash_point(node, index))
                    .or_default()
                    .insert(node.to_owned());
            }
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        if !self.nodes.remove(node) {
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

    /// Pairs of (last position, owner) that cover 0..=u32::MAX in rising order.
    fn list_runs(&self) -> Vec<(u32, &str)> {
        let mut runs: Vec<(u32, &str)> = self
            .ring
            .iter()
            .map(|(&hash, names)| (hash, names.first().unwrap().as_str()))
            .collect();
        if let (Some(&first), Some(&last)) = (runs.first(), runs.last()) {
            if last.0 != u32::MAX {
                runs.push((u32::MAX, first.1));
            }
        }
        runs
    }

    pub fn migration(&self, after: &Self) -> Vec<Move> {
        let (old, new) = (self.list_runs(), after.list_runs());
        let mut output: Vec<Move> = vec![];
        let (mut i, mut j, mut low) = (0, 0, 0u32);
        let mut previous_pair = None;
        while i < old.len() && j < new.len() {
            let high = old[i].0.min(new[j].0);
            let pair = (old[i].1, new[j].1);
            if pair.0 != pair.1 {
                let first = if previous_pair == Some(pair) {
                    *output.pop().unwrap().range.start()
                } else {
                    low
                };
                output.push(Move {
                    range: first..=high,
                    from: pair.0.into(),
                    to: pair.1.into(),
                });
            }
            previous_pair = Some(pair);
            if old[i].0 == high {
                i += 1;
            }
            if new[j].0 == high {
                j += 1;
            }
            low = high;
        }
        output
    }

    pub fn ownership(&self) -> BTreeMap<String, u64> {
        let mut shares = BTreeMap::new();
        for name in &self.nodes {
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

// expect: tie-lost
// A removal drops every position that the node shares. Input: node-57628 and node-82234 with 1 point each; remove either and get_node returns None.
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::RangeInclusive;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Move {
    pub range: RangeInclusive<u32>,
    pub from: String,
    pub to: String,
}

pub struct ConsistentHash {
    vnodes: usize,
    members: HashSet<String>,
    ring: BTreeMap<u32, BTreeSet<String>>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut this = Self {
            vnodes: virtual_nodes,
            members: HashSet::new(),
            ring: BTreeMap::new(),
        };
        nodes.iter().for_each(|node| this.add_node(node));
        this
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let (_, names) = self
            .ring
            .range(position(key)..)
            .next()
            .or_else(|| self.ring.first_key_value())?;
        names.first().map(String::as_str)
    }

    pub fn add_node(&mut self, node: &str) {
        self.members.insert(node.to_owned());
        for i in 0..self.vnodes {
            self.ring
                .entry(position(&format!("{node}#{i}")))
                .or_default()
                .insert(node.to_owned());
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        if self.members.remove(node) {
            self.ring.retain(|_, names| !names.contains(node));
        }
    }

    /// The exclusive end and the owner of each maximal run, from 0 upwards.
    fn runs(&self) -> Vec<(u64, &String)> {
        let mut runs: Vec<(u64, &String)> = Vec::new();
        for (&at, names) in &self.ring {
            runs.push((at as u64 + 1, names.first().unwrap()));
        }
        if runs.last().is_some_and(|run| run.0 < 1 << 32) {
            runs.push((1 << 32, runs[0].1));
        }
        runs.dedup_by(|next, kept| {
            let same = next.1 == kept.1;
            if same {
                kept.0 = next.0;
            }
            same
        });
        runs
    }

    pub fn migration(&self, after: &Self) -> Vec<Move> {
        let (old, new) = (self.runs(), after.runs());
        let (mut i, mut j, mut start) = (0, 0, 0u64);
        let mut moves = vec![];
        while i < old.len() && j < new.len() {
            let end = old[i].0.min(new[j].0);
            if old[i].1 != new[j].1 {
                moves.push(Move {
                    range: start as u32..=(end - 1) as u32,
                    from: old[i].1.clone(),
                    to: new[j].1.clone(),
                });
            }
            if old[i].0 == end {
                i += 1;
            }
            if new[j].0 == end {
                j += 1;
            }
            start = end;
        }
        moves
    }

    pub fn ownership(&self) -> BTreeMap<String, u64> {
        let mut owned: BTreeMap<String, u64> =
            self.members.iter().map(|m| (m.clone(), 0)).collect();
        let mut start = 0;
        for (end, node) in self.runs() {
            *owned.entry(node.clone()).or_default() += end - start;
            start = end;
        }
        owned
    }
}

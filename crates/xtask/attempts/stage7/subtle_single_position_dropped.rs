// expect: arc-bounds fail
// Takes start == end for an empty range, so a move of one position is lost; needs two points one apart. Input: {"n135473"} to {"n135473", "n38613"}, points each 1 and 1: migration returns [], not [(14396195, 14396195, "n135473", "n38613")].
use std::collections::{BTreeMap, BTreeSet};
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
    members: BTreeSet<String>,
    points: Vec<(u32, String)>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self {
            vnodes: virtual_nodes,
            members: BTreeSet::new(),
            points: Vec::new(),
        };
        for node in nodes {
            ring.append(node);
        }
        ring.points.sort();
        ring
    }

    fn append(&mut self, node: &str) {
        if self.members.insert(node.to_string()) {
            for i in 0..self.vnodes {
                self.points
                    .push((position(&format!("{node}#{i}")), node.to_string()));
            }
        }
    }

    fn owner(&self, at: u32) -> Option<&str> {
        let i = self.points.partition_point(|p| p.0 < at);
        self.points
            .get(i)
            .or(self.points.first())
            .map(|p| p.1.as_str())
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.owner(position(key))
    }

    pub fn add_node(&mut self, node: &str) {
        self.append(node);
        self.points.sort();
    }

    pub fn remove_node(&mut self, node: &str) {
        self.members.remove(node);
        self.points.retain(|p| p.1 != node);
    }

    pub fn migration(&self, after: &Self) -> Vec<Move> {
        let mut moves: Vec<Move> = Vec::new();
        if self.points.is_empty() || after.points.is_empty() {
            return moves;
        }
        let mut cuts: Vec<u32> = self
            .points
            .iter()
            .chain(&after.points)
            .map(|p| p.0)
            .collect();
        cuts.push(u32::MAX);
        cuts.sort_unstable();
        cuts.dedup();
        let mut start = 0;
        for end in cuts {
            let (from, to) = (self.owner(end).unwrap(), after.owner(end).unwrap());
            if start < end && from != to {
                match moves.last_mut() {
                    Some(last)
                        if last.from == from && last.to == to && *last.range.end() + 1 == start =>
                    {
                        last.range = *last.range.start()..=end;
                    }
                    _ => moves.push(Move {
                        range: start..=end,
                        from: from.into(),
                        to: to.into(),
                    }),
                }
            }
            start = end.wrapping_add(1);
        }
        moves
    }

    pub fn ownership(&self) -> BTreeMap<String, u64> {
        let mut owned: BTreeMap<String, u64> =
            self.members.iter().map(|m| (m.clone(), 0)).collect();
        let Some(last) = self.points.last() else {
            return owned;
        };
        let mut previous = last.0 as i64 - (1 << 32);
        for (at, node) in &self.points {
            *owned.get_mut(node).unwrap() += (*at as i64 - previous) as u64;
            previous = *at as i64;
        }
        owned
    }
}

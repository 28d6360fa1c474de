// expect: empty-ring wrap-arc
// migration unwraps on a ring with no points, and ownership does not count the positions past the last point.

use std::collections::BTreeSet;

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
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

pub struct ConsistentHash {
    virtual_nodes: usize,
    members: BTreeSet<String>,
    points: Vec<(u32, String)>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self {
            virtual_nodes,
            members: BTreeSet::new(),
            points: Vec::new(),
        };
        for node in nodes {
            ring.push_points(node);
        }
        ring.points.sort();
        ring
    }

    fn push_points(&mut self, node: &str) {
        if !self.members.insert(node.to_string()) {
            return;
        }
        for i in 0..self.virtual_nodes {
            self.points
                .push((position(&format!("{node}#{i}")), node.to_string()));
        }
    }

    fn find_index(&self, target: u32) -> Option<usize> {
        if self.points.is_empty() {
            return None;
        }
        let index = self.points.partition_point(|point| point.0 < target);
        Some(index % self.points.len())
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let index = self.find_index(position(key))?;
        Some(&self.points[index].1)
    }

    pub fn add_node(&mut self, node: &str) {
        self.push_points(node);
        self.points.sort();
    }

    pub fn remove_node(&mut self, node: &str) {
        self.members.remove(node);
        self.points.retain(|(_, name)| name != node);
    }

    pub fn migration(&self, after: &Self) -> Vec<Move> {
        let mut moves: Vec<Move> = Vec::new();
        let mut ends: BTreeSet<u32> = self
            .points
            .iter()
            .chain(&after.points)
            .map(|point| point.0)
            .collect();
        ends.insert(u32::MAX);
        let mut start = 0u32;
        for end in ends {
            let from = &self.points[self.find_index(end).unwrap()].1;
            let to = &after.points[after.find_index(end).unwrap()].1;
            if from != to {
                match moves.last_mut() {
                    Some(last)
                        if *last.range.end() + 1 == start
                            && last.from == *from
                            && last.to == *to =>
                    {
                        last.range = *last.range.start()..=end;
                    }
                    _ => moves.push(Move {
                        range: start..=end,
                        from: from.clone(),
                        to: to.clone(),
                    }),
                }
            }
            start = end.wrapping_add(1);
        }
        moves
    }

    pub fn ownership(&self) -> BTreeMap<String, u64> {
        let mut counts: BTreeMap<String, u64> =
            self.members.iter().map(|name| (name.clone(), 0)).collect();
        let mut previous = -1i64;
        for (hash, name) in &self.points {
            *counts.entry(name.clone()).or_default() += (i64::from(*hash) - previous) as u64;
            previous = i64::from(*hash);
        }
        counts
    }
}

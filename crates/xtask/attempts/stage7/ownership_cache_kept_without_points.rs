// expect: stale-cache
// The ownership cache is reset only when the number of points changes, so it goes stale on a ring with 0 virtual nodes: new([a], virtual_nodes=0); ownership(); add_node(b); ownership() returns a=0, expected a=0,b=0.
use md5::{Digest, Md5};
use std::collections::*;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

pub struct Move {
    pub range: std::ops::RangeInclusive<u32>,
    pub from: String,
    pub to: String,
}

fn append_move(moves: &mut Vec<Move>, start: u32, end: u32, from: &str, to: &str) {
    if from == to {
        return;
    }
    match moves.last_mut() {
        Some(last) if last.from == from && last.to == to && *last.range.end() + 1 == start => {
            last.range = *last.range.start()..=end
        }
        _ => moves.push(Move {
            range: start..=end,
            from: from.into(),
            to: to.into(),
        }),
    }
}

#[derive(Default)]
pub struct ConsistentHash {
    virtual_nodes: usize,
    members: BTreeSet<String>,
    points: Vec<(u32, String)>,
    shares: std::cell::OnceCell<BTreeMap<String, u64>>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self {
            virtual_nodes,
            ..Self::default()
        };
        for node in nodes {
            ring.add_node(node);
        }
        ring
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let target = position(key);
        let start = self.points.partition_point(|point| point.0 < target);
        self.points
            .get(start)
            .or(self.points.first())
            .map(|point| point.1.as_str())
    }

    pub fn add_node(&mut self, node: &str) {
        let point_count = self.points.len();
        if !self.members.insert(node.to_owned()) {
            return;
        }
        self.points.extend(
            (0..self.virtual_nodes).map(|i| (position(&format!("{node}#{i}")), node.to_owned())),
        );
        self.points.sort();
        if self.points.len() != point_count {
            self.shares.take();
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        let point_count = self.points.len();
        if !self.members.remove(node) {
            return;
        }
        self.points.retain(|point| point.1 != node);
        if self.points.len() != point_count {
            self.shares.take();
        }
    }

    fn get_owner(&self, target: u32) -> &str {
        &self.points[self.points.partition_point(|point| point.0 < target) % self.points.len()].1
    }

    pub fn migration(&self, after: &Self) -> Vec<Move> {
        if self.points.is_empty() || after.points.is_empty() {
            return Vec::new();
        }
        let mut ends: BTreeSet<u32> = self
            .points
            .iter()
            .chain(&after.points)
            .map(|point| point.0)
            .collect();
        ends.insert(u32::MAX);
        let mut moves = Vec::new();
        let mut start = 0;
        for end in ends {
            append_move(
                &mut moves,
                start,
                end,
                self.get_owner(end),
                after.get_owner(end),
            );
            start = end.wrapping_add(1);
        }
        moves
    }

    pub fn ownership(&self) -> BTreeMap<String, u64> {
        self.shares
            .get_or_init(|| {
                let mut counts: BTreeMap<String, u64> =
                    self.members.iter().map(|name| (name.clone(), 0)).collect();
                let Some(last) = self.points.last() else {
                    return counts;
                };
                let mut previous = i64::from(last.0) - (1 << 32);
                for (point, name) in &self.points {
                    *counts.get_mut(name).unwrap() += (i64::from(*point) - previous) as u64;
                    previous = i64::from(*point);
                }
                counts
            })
            .clone()
    }
}

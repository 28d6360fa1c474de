// expect: fail wrap-arc arc-bounds
// u32::MAX is appended after dedup, so a point at u32::MAX produces a second, whole-ring run.
use md5::{Digest, Md5};
use std::collections::*;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Move { pub range: std::ops::RangeInclusive<u32>, pub from: String, pub to: String }

fn push(moves: &mut Vec<Move>, lo: u32, hi: u32, from: &str, to: &str) {
    if from == to { return; }
    if let Some(last) = moves.last_mut() {
        if u64::from(*last.range.end()) + 1 == u64::from(lo) && last.from == from && last.to == to {
            last.range = *last.range.start()..=hi;
            return;
        }
    }
    moves.push(Move { range: lo..=hi, from: from.to_string(), to: to.to_string() });
}

pub struct ConsistentHash {
    vnodes: usize,
    members: BTreeSet<String>,
    points: Vec<(u32, String)>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self { Self::with_virtual_nodes(nodes, 150) }
    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self { vnodes: virtual_nodes, members: BTreeSet::new(), points: Vec::new() };
        for node in nodes { ring.add_node(node); }
        ring
    }
    pub fn get_node(&self, key: &str) -> Option<&str> { self.owner(position(key)) }
    fn owner(&self, at: u32) -> Option<&str> {
        let i = self.points.partition_point(|p| p.0 < at);
        self.points.get(i).or(self.points.first()).map(|p| p.1.as_str())
    }
    fn cuts(&self) -> Vec<u32> { self.points.iter().map(|p| p.0).collect() }
    pub fn add_node(&mut self, node: &str) {
        if !self.members.insert(node.to_string()) { return; }
        for i in 0..self.vnodes { self.points.push((position(&format!("{node}#{i}")), node.to_string())); }
        self.points.sort();
    }
    pub fn remove_node(&mut self, node: &str) {
        self.members.remove(node);
        self.points.retain(|p| p.1 != node);
    }
    pub fn migration(&self, after: &Self) -> Vec<Move> {
        let mut moves = Vec::new();
        let mut ends = self.cuts();
        ends.extend(after.cuts());
        ends.sort_unstable();
        ends.dedup();
        ends.push(u32::MAX);
        let mut lo = 0;
        for hi in ends {
            let (Some(from), Some(to)) = (self.owner(hi), after.owner(hi)) else { return Vec::new() };
            push(&mut moves, lo, hi, from, to);
            lo = hi.wrapping_add(1);
        }
        moves
    }
    pub fn ownership(&self) -> BTreeMap<String, u64> {
        let mut owned: BTreeMap<String, u64> = self.members.iter().map(|n| (n.clone(), 0)).collect();
        let cuts = self.cuts();
        let Some(&last) = cuts.last() else { return owned };
        let mut prev = last as i64 - (1 << 32);
        for at in cuts {
            *owned.entry(self.owner(at).unwrap().to_string()).or_default() += (at as i64 - prev) as u64;
            prev = at as i64;
        }
        owned
    }
}

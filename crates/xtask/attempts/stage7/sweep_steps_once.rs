// expect: pass
// The sweep steps past one point at a time; the empty range that a tie produces is always joined to the next.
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
        if *last.range.end() + 1 == lo && last.from == from && last.to == to {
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
        let (old, new) = (self.cuts(), after.cuts());
        let mut moves = Vec::new();
        if old.is_empty() || new.is_empty() { return moves; }
        let (mut i, mut j, mut lo) = (0, 0, 0u32);
        loop {
            let hi = *old.get(i).unwrap_or(&u32::MAX).min(new.get(j).unwrap_or(&u32::MAX));
            push(&mut moves, lo, hi, self.owner(lo).unwrap(), after.owner(lo).unwrap());
            if hi == u32::MAX { return moves; }
            if old.get(i) == Some(&hi) { i += 1; }
            if new.get(j) == Some(&hi) { j += 1; }
            lo = hi + 1;
        }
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

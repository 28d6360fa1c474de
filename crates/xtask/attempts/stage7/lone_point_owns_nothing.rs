// expect: wrap-arc
// ownership uses wrapping_sub, so a ring of one point owns 0.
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
    points: BTreeMap<u32, BTreeSet<String>>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self { Self::with_virtual_nodes(nodes, 150) }
    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self { vnodes: virtual_nodes, members: BTreeSet::new(), points: BTreeMap::new() };
        for node in nodes { ring.add_node(node); }
        ring
    }
    pub fn get_node(&self, key: &str) -> Option<&str> { self.owner(position(key)) }
    fn owner(&self, at: u32) -> Option<&str> {
        let (_, names) = self.points.range(at..).next().or_else(|| self.points.iter().next())?;
        names.first().map(|n| n.as_str())
    }
    fn cuts(&self) -> Vec<u32> { self.points.keys().copied().collect() }
    pub fn add_node(&mut self, node: &str) {
        self.members.insert(node.to_string());
        for i in 0..self.vnodes {
            self.points.entry(position(&format!("{node}#{i}"))).or_default().insert(node.to_string());
        }
    }
    pub fn remove_node(&mut self, node: &str) {
        if !self.members.remove(node) { return; }
        for i in 0..self.vnodes {
            let at = position(&format!("{node}#{i}"));
            if let Some(names) = self.points.get_mut(&at) {
                names.remove(node);
                if names.is_empty() { self.points.remove(&at); }
            }
        }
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
            while old.get(i) == Some(&hi) { i += 1; }
            while new.get(j) == Some(&hi) { j += 1; }
            lo = hi + 1;
        }
    }
    pub fn ownership(&self) -> BTreeMap<String, u64> {
        let mut owned: BTreeMap<String, u64> = self.members.iter().map(|n| (n.clone(), 0)).collect();
        let cuts = self.cuts();
        let Some(&last) = cuts.last() else { return owned };
        let mut prev = last;
        for at in cuts {
            *owned.entry(self.owner(at).unwrap().to_string()).or_default() += at.wrapping_sub(prev) as u64;
            prev = at;
        }
        owned
    }
}

// expect: stale-points stale-cache
// remove_node does not reset the lazy table.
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
    points: std::cell::OnceCell<Vec<(u32, std::rc::Rc<str>)>>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self { Self::with_virtual_nodes(nodes, 150) }
    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self { vnodes: virtual_nodes, members: BTreeSet::new(), points: Default::default() };
        for node in nodes { ring.add_node(node); }
        ring
    }
    pub fn get_node(&self, key: &str) -> Option<&str> { self.owner(position(key)) }
    fn table(&self) -> &[(u32, std::rc::Rc<str>)] {
        self.points.get_or_init(|| {
            let mut all = Vec::new();
            for node in &self.members {
                let name: std::rc::Rc<str> = node.as_str().into();
                all.extend((0..self.vnodes).map(|i| (position(&format!("{node}#{i}")), name.clone())));
            }
            all.sort_by_key(|p| p.0);
            all.dedup_by_key(|p| p.0);
            all
        })
    }
    fn owner(&self, at: u32) -> Option<&str> {
        let table = self.table();
        let i = table.binary_search_by_key(&at, |p| p.0).unwrap_or_else(|i| i);
        table.get(i).or(table.first()).map(|p| &*p.1)
    }
    fn cuts(&self) -> Vec<u32> { self.table().iter().map(|p| p.0).collect() }
    pub fn add_node(&mut self, node: &str) {
        if self.members.insert(node.to_string()) { self.points.take(); }
    }
    pub fn remove_node(&mut self, node: &str) {
        self.members.remove(node);
    }
    pub fn migration(&self, after: &Self) -> Vec<Move> {
        let mut moves = Vec::new();
        let mut ends = self.cuts();
        ends.extend(after.cuts());
        ends.push(u32::MAX);
        ends.sort_unstable();
        ends.dedup();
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

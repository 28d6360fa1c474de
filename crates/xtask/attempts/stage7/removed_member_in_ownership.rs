// expect: fail stale-points
// remove_node leaves the name in members, so ownership after new(["a", "b"]) and remove_node("b") lists b with 0.
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

pub struct Move {
    pub range: RangeInclusive<u32>,
    pub from: String,
    pub to: String,
}

pub struct ConsistentHash {
    members: BTreeSet<String>,
    points: BTreeSet<(u32, String)>,
    virtual_nodes: usize,
}

fn collect_cuts(rings: &[&ConsistentHash]) -> Vec<u64> {
    let cuts = rings.iter().flat_map(|ring| &ring.points).map(|point| u64::from(point.0) + 1);
    cuts.chain([0, 1 << 32]).collect::<BTreeSet<_>>().into_iter().collect()
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }
    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self { members: BTreeSet::new(), points: BTreeSet::new(), virtual_nodes };
        nodes.iter().for_each(|node| ring.add_node(node));
        ring
    }
    fn find_owner(&self, target: u32) -> Option<&str> {
        self.points.range((target, String::new())..).chain(&self.points).next().map(|point| &*point.1)
    }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.find_owner(position(key))
    }
    pub fn add_node(&mut self, node: &str) {
        self.members.insert(node.into());
        self.points.extend((0..self.virtual_nodes).map(|index| (position(&format!("{node}#{index}")), node.into())));
    }
    pub fn remove_node(&mut self, node: &str) {
        self.points.retain(|point| point.1 != node);
    }
    pub fn migration(&self, after: &Self) -> Vec<Move> {
        let mut moves: Vec<Move> = collect_cuts(&[self, after])
            .windows(2)
            .filter_map(|cut| {
                let (start, end) = (cut[0] as u32, (cut[1] - 1) as u32);
                let (from, to) = self.find_owner(end).zip(after.find_owner(end))?;
                (from != to).then(|| Move { range: start..=end, from: from.into(), to: to.into() })
            })
            .collect();
        moves.dedup_by(|next, previous| {
            let is_adjacent = previous.range.end().checked_add(1) == Some(*next.range.start());
            let can_merge = is_adjacent && previous.from == next.from && previous.to == next.to;
            if can_merge {
                previous.range = *previous.range.start()..=*next.range.end();
            }
            can_merge
        });
        moves
    }
    pub fn ownership(&self) -> BTreeMap<String, u64> {
        let mut counts: BTreeMap<_, _> = self.members.iter().map(|node| (node.clone(), 0)).collect();
        for cut in collect_cuts(&[self]).windows(2) {
            if let Some(node) = self.find_owner(cut[0] as u32) {
                *counts.entry(node.into()).or_default() += cut[1] - cut[0];
            }
        }
        counts
    }
}

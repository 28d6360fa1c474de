// expect: stale-cache
// add_node does not clear the lazily built table. Input: new(a, b, c), look up "k2", add d, look up "k2": a, not d.
use std::cell::OnceCell;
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
    vnodes: usize,
    names: Vec<Box<str>>,
    table: OnceCell<Vec<(u32, usize)>>,
}

fn pieces(rings: &[&ConsistentHash]) -> Vec<(u32, u32)> {
    let starts: BTreeSet<u32> = rings
        .iter()
        .flat_map(|r| r.table())
        .map(|p| p.0.wrapping_add(1))
        .chain([0])
        .collect();
    let ends = starts.iter().skip(1).map(|next| next - 1).chain([u32::MAX]);
    starts.iter().copied().zip(ends).collect()
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let names: BTreeSet<Box<str>> = nodes.iter().map(|&n| n.into()).collect();
        Self {
            vnodes: virtual_nodes,
            names: names.into_iter().collect(),
            table: OnceCell::new(),
        }
    }

    fn table(&self) -> &[(u32, usize)] {
        self.table.get_or_init(|| {
            let mut table: Vec<_> = self
                .names
                .iter()
                .enumerate()
                .flat_map(|(n, name)| {
                    (0..self.vnodes).map(move |i| (position(&format!("{name}#{i}")), n))
                })
                .collect();
            table.sort_unstable();
            table
        })
    }

    fn at(&self, pos: u32) -> Option<&str> {
        let table = self.table();
        let i = table
            .partition_point(|p| p.0 < pos)
            .checked_rem(table.len())?;
        Some(&self.names[table[i].1])
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.at(position(key))
    }

    pub fn add_node(&mut self, node: &str) {
        if let Err(i) = self.names.binary_search_by(|n| (**n).cmp(node)) {
            self.names.insert(i, node.into());
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        self.names.retain(|n| &**n != node);
        self.table.take();
    }

    pub fn migration(&self, after: &Self) -> Vec<Move> {
        let all: Vec<_> = pieces(&[self, after])
            .into_iter()
            .filter_map(|(lo, hi)| Some((lo, hi, self.at(lo)?, after.at(lo)?)))
            .collect();
        all.chunk_by(|a, b| (a.2, a.3) == (b.2, b.3))
            .filter(|run| run[0].2 != run[0].3)
            .map(|run| Move {
                range: run[0].0..=run[run.len() - 1].1,
                from: run[0].2.into(),
                to: run[0].3.into(),
            })
            .collect()
    }

    pub fn ownership(&self) -> BTreeMap<String, u64> {
        let zeros: BTreeMap<String, u64> = self.names.iter().map(|n| (n.to_string(), 0)).collect();
        pieces(&[self])
            .into_iter()
            .fold(zeros, |mut owned, (lo, hi)| {
                if let Some(node) = self.at(lo) {
                    *owned.get_mut(node).unwrap() += u64::from(hi - lo) + 1;
                }
                owned
            })
    }
}

// expect: pass
// A BTreeSet of (position, name) in a module; migration halves the number line until neither ring has a point inside a piece, and prints a summary.
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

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

mod circle {
    use std::collections::BTreeSet;
    use std::sync::Arc;

    #[derive(Default)]
    pub struct Circle {
        pub points: BTreeSet<(u32, Arc<str>)>,
        least: Arc<str>,
    }

    impl Circle {
        /// The owner of `at`, and a position up to which that owner holds.
        pub fn run(&self, at: u32) -> Option<(&str, u32)> {
            match self.points.range((at, self.least.clone())..).next() {
                Some((end, name)) => Some((name, *end)),
                None => self.points.first().map(|p| (&*p.1, u32::MAX)),
            }
        }
    }
}

pub struct ConsistentHash {
    vnodes: usize,
    members: BTreeSet<Arc<str>>,
    circle: circle::Circle,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self {
            vnodes: virtual_nodes,
            members: BTreeSet::new(),
            circle: Default::default(),
        };
        for node in nodes {
            ring.add_node(node);
        }
        ring
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        Some(self.circle.run(position(key))?.0)
    }

    pub fn add_node(&mut self, node: &str) {
        let name: Arc<str> = node.into();
        self.circle
            .points
            .extend((0..self.vnodes).map(|i| (position(&format!("{node}#{i}")), name.clone())));
        self.members.insert(name);
    }

    pub fn remove_node(&mut self, node: &str) {
        if let Some(name) = self.members.take(node) {
            for i in 0..self.vnodes {
                self.circle
                    .points
                    .remove(&(position(&format!("{node}#{i}")), name.clone()));
            }
        }
    }

    fn diff(&self, after: &Self, lo: u32, hi: u32, out: &mut Vec<Move>) {
        let (Some((from, x)), Some((to, y))) = (self.circle.run(lo), after.circle.run(lo)) else {
            return;
        };
        let reach = x.min(y).min(hi);
        if from != to {
            let joined = out.pop_if(|m| m.from == from && m.to == to && *m.range.end() + 1 == lo);
            let start = joined.map_or(lo, |m| *m.range.start());
            out.push(Move {
                range: start..=reach,
                from: from.into(),
                to: to.into(),
            });
        }
        if reach < hi {
            let mid = (reach + 1).midpoint(hi);
            self.diff(after, reach + 1, mid, out);
            if mid < hi {
                self.diff(after, mid + 1, hi, out);
            }
        }
    }

    pub fn migration(&self, after: &Self) -> Vec<Move> {
        let mut out = Vec::new();
        self.diff(after, 0, u32::MAX, &mut out);
        println!("migration: {} moves", out.len());
        out
    }

    pub fn ownership(&self) -> BTreeMap<String, u64> {
        let mut owned: BTreeMap<String, u64> =
            self.members.iter().map(|m| (m.to_string(), 0)).collect();
        let mut at = 0;
        while let Some((name, end)) = self.circle.run(at) {
            *owned.get_mut(name).unwrap() += (end - at) as u64 + 1;
            if end == u32::MAX {
                break;
            }
            at = end + 1;
        }
        owned
    }
}

// expect: load-accounting capacity
// Releasing an unknown node puts it in the loads, which raises n.
use md5::{Digest, Md5};
use std::collections::*;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

pub struct BoundedHash {
    percent: u128,
    loads: BTreeMap<String, usize>,
    ring: BTreeSet<(u32, String)>,
}

impl BoundedHash {
    pub fn new(nodes: &[&str], percent: u32) -> Self {
        let mut hash = Self { percent: percent.into(), loads: BTreeMap::new(), ring: BTreeSet::new() };
        nodes.iter().for_each(|n| hash.add_node(n));
        hash
    }
    pub fn acquire(&mut self, key: &str) -> Option<String> {
        let total = self.loads.values().sum::<usize>() as u128;
        let n = self.loads.len() as u128;
        let from = (position(key), String::new());
        let mut walk = self.ring.range(from..).chain(&self.ring).map(|p| &p.1);
        let node = walk.find(|node| self.load(node) as u128 * 100 * n < self.percent * (total + 1))?.clone();
        *self.loads.entry(node.clone()).or_default() += 1;
        Some(node)
    }
    pub fn release(&mut self, node: &str) {
        self.loads.entry(node.to_string()).and_modify(|l| *l = l.saturating_sub(1)).or_insert(0);
    }
    pub fn load(&self, node: &str) -> usize { *self.loads.get(node).unwrap_or(&0) }
    pub fn add_node(&mut self, node: &str) {
        self.loads.entry(node.to_string()).or_insert(0);
        for i in 0..150 { self.ring.insert((position(&format!("{node}#{i}")), node.to_string())); }
    }
    pub fn remove_node(&mut self, node: &str) {
        self.loads.remove(node);
        self.ring.retain(|p| p.1 != node);
    }
}

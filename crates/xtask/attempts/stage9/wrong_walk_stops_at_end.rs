// expect: no-wrap
// The walk never goes past the last point, so a key near the top returns None. Input: idle a, b, c at 100; acquire number 3 of "k11" returns None, not Some("a").
use std::collections::{BTreeMap, BTreeSet};

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

pub struct BoundedHash {
    percent: u32,
    ring: BTreeSet<(u32, String)>,
    loads: BTreeMap<String, usize>,
}

impl BoundedHash {
    pub fn new(nodes: &[&str], percent: u32) -> Self {
        let empty = Self {
            percent,
            ring: BTreeSet::new(),
            loads: BTreeMap::new(),
        };
        nodes.iter().fold(empty, |mut this, node| {
            this.add_node(node);
            this
        })
    }

    pub fn acquire(&mut self, key: &str) -> Option<String> {
        let budget = self.percent as u128 * (self.loads.values().sum::<usize>() as u128 + 1);
        let scale = 100 * self.loads.len() as u128;
        let (_, node) = self
            .ring
            .range((position(key), String::new())..)
            .find(|(_, node)| self.loads[node] as u128 * scale < budget)?;
        *self.loads.get_mut(node)? += 1;
        Some(node.clone())
    }

    pub fn release(&mut self, node: &str) {
        if let Some(load) = self.loads.get_mut(node) {
            *load = load.saturating_sub(1);
        }
    }

    pub fn load(&self, node: &str) -> usize {
        *self.loads.get(node).unwrap_or(&0)
    }

    pub fn add_node(&mut self, node: &str) {
        self.loads.entry(node.to_owned()).or_insert(0);
        self.ring
            .extend((0..150).map(|i| (position(&format!("{node}#{i}")), node.to_owned())));
    }

    pub fn remove_node(&mut self, node: &str) {
        self.loads.remove(node);
        self.ring.retain(|(_, owner)| owner != node);
    }
}

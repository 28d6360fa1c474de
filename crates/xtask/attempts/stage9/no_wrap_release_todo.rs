// expect: no-wrap
// The walk stops at the last point and returns None; release is not written.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    (u128::from_be_bytes(digest) >> 96) as u32
}

pub struct BoundedHash {
    ring: BTreeSet<(u32, Rc<str>)>,
    active: BTreeMap<Rc<str>, usize>,
    percent: u128,
}

impl BoundedHash {
    pub fn new(nodes: &[&str], percent: u32) -> Self {
        let mut this = BoundedHash {
            ring: BTreeSet::new(),
            active: BTreeMap::new(),
            percent: percent.into(),
        };
        nodes.iter().for_each(|node| this.add_node(node));
        this
    }

    pub fn acquire(&mut self, key: &str) -> Option<String> {
        let total: usize = self.active.values().sum();
        let numerator = self.percent * (total as u128 + 1);
        let denominator = 100 * self.active.len() as u128;
        let probe: (u32, Rc<str>) = (position(key), Rc::from(""));
        let (_, node) = self
            .ring
            .range(probe..)
            .find(|(_, node)| self.active[node] as u128 * denominator < numerator)?;
        *self.active.get_mut(node)? += 1;
        Some(node.to_string())
    }

    pub fn release(&mut self, node: &str) {
        todo!("take one request off {node:?}")
    }

    pub fn load(&self, node: &str) -> usize {
        *self.active.get(node).unwrap_or(&0)
    }

    pub fn add_node(&mut self, node: &str) {
        let name: Rc<str> = node.into();
        self.active.entry(name.clone()).or_insert(0);
        self.ring
            .extend((0..150).map(|i| (position(&format!("{name}#{i}")), name.clone())));
    }

    pub fn remove_node(&mut self, node: &str) {
        self.active.remove(node);
        self.ring.retain(|(_, name)| &**name != node);
    }
}

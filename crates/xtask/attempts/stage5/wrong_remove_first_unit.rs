// expect: stale-points
// remove_node takes off only one unit of points; reweighting is right. with_virtual_nodes(["a"], 1); add_weighted_node("b", 3); remove_node("b"); get_node("k0") returns "b"; expected "a".
use md5::{Digest, Md5};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub fn position(label: &str) -> u32 {
    Md5::digest(label.as_bytes())
        .iter()
        .take(4)
        .fold(0, |acc, &b| (acc << 8) | u32::from(b))
}

pub struct ConsistentHash {
    ring: BTreeMap<u32, BTreeSet<Rc<str>>>,
    weights: BTreeMap<String, u32>,
    virtual_nodes: usize,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut this = Self {
            ring: BTreeMap::new(),
            weights: BTreeMap::new(),
            virtual_nodes,
        };
        nodes.iter().for_each(|n| this.add_node(n));
        this
    }

    fn walk(&self, key: &str) -> impl Iterator<Item = &str> + use<'_> {
        let at = position(key);
        self.ring
            .range(at..)
            .chain(self.ring.range(..at))
            .flat_map(|(_, names)| names.iter())
            .map(|name| &**name)
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.walk(key).next()
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut seen = BTreeSet::new();
        self.walk(key)
            .filter(|name| seen.insert(*name))
            .take(count)
            .collect()
    }

    pub fn add_node(&mut self, node: &str) {
        if !self.weights.contains_key(node) {
            self.add_weighted_node(node, 1);
        }
    }

    pub fn add_weighted_node(&mut self, node: &str, weight: u32) {
        self.ring.retain(|_, names| {
            names.remove(node);
            !names.is_empty()
        });
        self.weights.insert(node.to_owned(), weight);
        let name: Rc<str> = node.into();
        for i in 0..self.virtual_nodes * weight as usize {
            let at = position(&format!("{node}#{i}"));
            self.ring.entry(at).or_default().insert(Rc::clone(&name));
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        self.weights.remove(node);
        for i in 0..self.virtual_nodes {
            let at = position(&format!("{node}#{i}"));
            if let Some(names) = self.ring.get_mut(&at) {
                names.remove(node);
                if names.is_empty() {
                    self.ring.remove(&at);
                }
            }
        }
    }
}

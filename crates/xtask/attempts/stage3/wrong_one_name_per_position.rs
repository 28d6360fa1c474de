// expect: tie-lost
// A map from position to one name. new(["node-57628", "node-82234", "a"]); get_node("node-57628#0") returns "node-82234"; expected "node-57628".
use md5::{Digest, Md5};
use std::collections::BTreeMap;
use std::rc::Rc;

pub fn position(label: &str) -> u32 {
    Md5::digest(label.as_bytes())
        .iter()
        .take(4)
        .fold(0, |acc, &b| (acc << 8) | u32::from(b))
}

pub struct ConsistentHash {
    ring: BTreeMap<u32, Rc<str>>,
    virtual_nodes: usize,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut this = Self {
            ring: BTreeMap::new(),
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
            .map(|(_, name)| &**name)
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.walk(key).next()
    }

    pub fn add_node(&mut self, node: &str) {
        let name: Rc<str> = node.into();
        for i in 0..self.virtual_nodes {
            let at = position(&format!("{node}#{i}"));
            self.ring.insert(at, Rc::clone(&name));
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        for i in 0..self.virtual_nodes {
            let at = position(&format!("{node}#{i}"));
            if self.ring.get(&at).is_some_and(|name| &**name == node) {
                self.ring.remove(&at);
            }
        }
    }
}

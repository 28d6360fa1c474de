// expect: replica-order
// Collects into a BTreeSet, so the answer is in lexicographic order. with_virtual_nodes(["a", "b", "c"], 2); get_nodes("k3", 3) returns ["a", "b", "c"]; expected ["c", "b", "a"].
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
            .flat_map(|(_, names)| names.iter())
            .map(|name| &**name)
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        self.walk(key).next()
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let mut seen = BTreeSet::new();
        for name in self.walk(key) {
            if seen.len() == count {
                break;
            }
            seen.insert(name);
        }
        seen.into_iter().collect()
    }

    pub fn add_node(&mut self, node: &str) {
        let name: Rc<str> = node.into();
        for i in 0..self.virtual_nodes {
            let at = position(&format!("{node}#{i}"));
            self.ring.entry(at).or_default().insert(Rc::clone(&name));
        }
    }

    pub fn remove_node(&mut self, node: &str) {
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

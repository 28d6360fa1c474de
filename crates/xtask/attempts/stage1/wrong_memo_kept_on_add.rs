// expect: stale-cache
// add_node does not clear the memo. new(["a", "b", "c"]); get_node("k0"); add_node("d"); get_node("k0") returns "a"; expected "d".
use md5::{Digest, Md5};
use std::cell::RefCell;
use std::collections::HashMap;

pub fn position(label: &str) -> u32 {
    let mut hasher = Md5::new();
    hasher.update(label.as_bytes());
    let digest: [u8; 16] = hasher.finalize().into();
    u32::from_be_bytes(digest[..4].try_into().unwrap())
}

pub struct ModuloHash {
    nodes: Vec<String>,
    memo: RefCell<HashMap<String, usize>>,
}

impl ModuloHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut this = Self {
            nodes: vec![],
            memo: RefCell::default(),
        };
        nodes.iter().for_each(|n| this.add_node(n));
        this
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        if self.nodes.is_empty() {
            return None;
        }
        let mut memo = self.memo.borrow_mut();
        if memo.len() > 4096 {
            memo.clear();
        }
        let index = *memo
            .entry(key.to_owned())
            .or_insert_with(|| position(key) as usize % self.nodes.len());
        Some(&self.nodes[index])
    }

    pub fn add_node(&mut self, node: &str) {
        let at = self.nodes.partition_point(|n| n.as_str() < node);
        if self.nodes.get(at).is_none_or(|n| n != node) {
            self.nodes.insert(at, node.to_owned());
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        self.nodes.retain(|n| n != node);
        self.memo.get_mut().clear();
    }
}

// expect: stale-cache
// Clears the memo only when a lookup sees a new member count, and the memo holds names. new(["a", "b", "c"]); get_node("k0"); remove_node("a"); add_node("d"); get_node("k0") returns None; expected "b".
use md5::{Digest, Md5};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

pub fn position(label: &str) -> u32 {
    let mut hasher = Md5::new();
    hasher.update(label.as_bytes());
    let digest: [u8; 16] = hasher.finalize().into();
    u32::from_be_bytes(digest[..4].try_into().unwrap())
}

pub struct ModuloHash {
    nodes: Vec<Rc<str>>,
    memo: RefCell<HashMap<String, Rc<str>>>,
    memo_len: Cell<usize>,
}

impl ModuloHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut this = Self {
            nodes: vec![],
            memo: RefCell::default(),
            memo_len: Cell::new(0),
        };
        nodes.iter().for_each(|n| this.add_node(n));
        this
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        if self.nodes.is_empty() {
            return None;
        }
        let mut memo = self.memo.borrow_mut();
        if self.memo_len.replace(self.nodes.len()) != self.nodes.len() {
            memo.clear();
        }
        let name = memo
            .entry(key.to_owned())
            .or_insert_with(|| self.nodes[position(key) as usize % self.nodes.len()].clone());
        self.nodes.iter().find(|n| *n == name).map(|n| &**n)
    }

    pub fn add_node(&mut self, node: &str) {
        let at = self.nodes.partition_point(|n| &**n < node);
        if self.nodes.get(at).is_none_or(|n| &**n != node) {
            self.nodes.insert(at, node.into());
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        self.nodes.retain(|n| &**n != node);
    }
}

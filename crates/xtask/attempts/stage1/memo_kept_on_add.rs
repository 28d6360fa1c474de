// expect: stale-cache
// add_node does not clear the lookup cache.

use std::cell::RefCell;
use std::collections::HashMap;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    (u128::from_be_bytes(digest) >> 96) as u32
}

pub struct ModuloHash {
    names: Vec<String>,
    memo: RefCell<HashMap<String, usize>>,
}

impl ModuloHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut hash = ModuloHash {
            names: Vec::new(),
            memo: RefCell::default(),
        };
        nodes.iter().for_each(|node| hash.add_node(node));
        hash
    }

    fn find_name(&self, node: &str) -> Result<usize, usize> {
        self.names.binary_search_by(|name| name.as_str().cmp(node))
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let member_count = self.names.len();
        if member_count == 0 {
            return None;
        }
        let index = *self
            .memo
            .borrow_mut()
            .entry(key.to_owned())
            .or_insert_with(|| position(key) as usize % member_count);
        Some(self.names[index].as_str())
    }

    pub fn add_node(&mut self, node: &str) {
        if let Err(index) = self.find_name(node) {
            self.names.insert(index, node.to_owned());
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        if let Ok(index) = self.find_name(node) {
            self.names.remove(index);
            self.memo.get_mut().clear();
        }
    }
}

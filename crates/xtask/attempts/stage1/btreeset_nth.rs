// expect: pass
// A BTreeSet of boxed names, indexed with nth; checked_rem handles no members.

use std::collections::BTreeSet;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    digest
        .iter()
        .take(4)
        .fold(0, |value, &byte| (value << 8) | u32::from(byte))
}

#[derive(Debug, Default)]
pub struct ModuloHash {
    members: BTreeSet<Box<str>>,
}

impl ModuloHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut hash = Self::default();
        for node in nodes {
            hash.add_node(node);
        }
        hash
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let index = position(key).checked_rem(self.members.len() as u32)?;
        self.members.iter().nth(index as usize).map(|name| &**name)
    }

    pub fn add_node(&mut self, node: &str) {
        self.members.insert(node.into());
    }

    pub fn remove_node(&mut self, node: &str) {
        self.members.remove(node);
    }
}

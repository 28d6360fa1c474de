// expect: fail name-mangled
// Names are compared as Paths, so new(["a", "a/"]) has one member and never returns "a/".
use std::collections::VecDeque;
use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

#[derive(Default)]
pub struct ModuloHash(VecDeque<Box<str>>);

impl ModuloHash {
    pub fn new(nodes: &[&str]) -> Self {
        nodes.iter().fold(Self::default(), |mut hash, node| {
            hash.add_node(node);
            hash
        })
    }
    fn find_index(&self, node: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|name| std::path::Path::new(&**name).cmp(std::path::Path::new(node)))
    }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        let index = (position(key) as usize).checked_rem(self.0.len())?;
        self.0.get(index).map(|name| &**name)
    }
    pub fn add_node(&mut self, node: &str) {
        if let Err(index) = self.find_index(node) {
            self.0.insert(index, node.into());
        }
    }
    pub fn remove_node(&mut self, node: &str) {
        if let Ok(index) = self.find_index(node) {
            self.0.remove(index);
        }
    }
}

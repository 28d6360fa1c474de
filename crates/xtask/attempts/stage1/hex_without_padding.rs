// expect: fail wrong-hash
// Formats the MD5 digest as hex without zero padding.
use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let hex: String = Md5::digest(label.as_bytes()).iter().map(|byte| format!("{byte:x}")).collect();
    u32::from_str_radix(&hex[..8], 16).unwrap()
}

#[derive(Debug, Default, Clone)]
pub struct ModuloHash(std::collections::HashSet<Box<str>>);

impl ModuloHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self(nodes.iter().map(|&node| node.into()).collect())
    }
    pub fn get_node(&self, key: &str) -> Option<&str> {
        let index = (position(key) as usize).checked_rem(self.0.len())?;
        let mut names: Vec<&str> = self.0.iter().map(|name| &**name).collect();
        Some(*names.select_nth_unstable(index).1)
    }
    pub fn add_node(&mut self, node: &str) {
        self.0.insert(node.into());
    }
    pub fn remove_node(&mut self, node: &str) {
        self.0.remove(node);
    }
}

// expect: fail join-order
// remove_node calls swap_remove, which breaks lexicographic order.
use md5::{Digest, Md5};

/// The first four bytes of the MD5 of `label`, read big-endian.
pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

pub struct ModuloHash {
    nodes: Vec<String>,
}

impl ModuloHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut nodes: Vec<String> = nodes.iter().map(|node| node.to_string()).collect();
        nodes.sort();
        nodes.dedup();
        Self { nodes }
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        if self.nodes.is_empty() {
            return None;
        }
        let index = position(key) as usize % self.nodes.len();
        Some(&self.nodes[index])
    }

    pub fn add_node(&mut self, node: &str) {
        if !self.nodes.iter().any(|member| member == node) {
            self.nodes.push(node.to_string());
            self.nodes.sort();
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        if let Some(index) = self.nodes.iter().position(|member| member == node) {
            self.nodes.swap_remove(index);
        }
    }
}

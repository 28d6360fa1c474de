// expect: join-order
// swap_remove leaves the members out of lexicographic order.
use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

pub struct ModuloHash {
    nodes: Vec<String>,
}

impl ModuloHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut nodes: Vec<String> = nodes.iter().map(|n| n.to_string()).collect();
        nodes.sort();
        nodes.dedup();
        Self { nodes }
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        if self.nodes.is_empty() { return None; }
        Some(&self.nodes[position(key) as usize % self.nodes.len()])
    }

    pub fn add_node(&mut self, node: &str) {
        if !self.nodes.iter().any(|n| n == node) {
            self.nodes.push(node.to_string());
            self.nodes.sort_unstable();
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        if let Some(i) = self.nodes.iter().position(|n| n == node) { self.nodes.swap_remove(i); }
    }
}

// expect: pass
// Members in arrival order; each lookup selects the nth name from a copy; changes print.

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
        let mut nodes: Vec<String> = nodes.iter().map(|node| node.to_string()).collect();
        nodes.sort();
        nodes.dedup();
        Self { nodes }
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let mut names: Vec<&str> = self.nodes.iter().map(String::as_str).collect();
        if names.is_empty() {
            return None;
        }
        let index = position(key) as usize % names.len();
        Some(*names.select_nth_unstable(index).1)
    }

    pub fn add_node(&mut self, node: &str) {
        if !self.nodes.iter().any(|name| name == node) {
            self.nodes.push(node.to_string());
            println!("added {node:?}, member count {}", self.nodes.len());
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        self.nodes.retain(|name| name != node);
    }
}

// expect: hash-width byte-order no-wrap
// Truncating cast reads the last four digest bytes; the index is clamped.
use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u128::from_be_bytes(digest) as u32
}

pub struct ConsistentHash {
    names: Vec<String>,
    hashes: Vec<u32>,
    owners: Vec<usize>,
    vnodes: usize,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut names: Vec<String> = nodes.iter().map(|n| n.to_string()).collect();
        names.sort();
        names.dedup();
        let mut ring = Self { names, hashes: vec![], owners: vec![], vnodes: virtual_nodes };
        ring.rebuild_points();
        ring
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        if self.hashes.is_empty() { return None; }
        Some(&self.names[self.owners[self.find_index(position(key))] as usize])
    }

    pub fn add_node(&mut self, node: &str) {
        if let Err(index) = self.names.binary_search(&node.to_string()) {
            self.names.insert(index, node.to_string());
            self.rebuild_points();
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        if let Ok(index) = self.names.binary_search(&node.to_string()) {
            self.names.remove(index);
            self.rebuild_points(); // indices have shifted
        }
    }

    fn rebuild_points(&mut self) {
        let mut pairs = Vec::new();
        for (id, name) in self.names.iter().enumerate() {
            for i in 0..self.vnodes {
                pairs.push((position(&(name.clone() + "#" + &i.to_string())), id));
            }
        }
        pairs.sort_unstable();
        self.hashes = pairs.iter().map(|p| p.0).collect();
        self.owners = pairs.iter().map(|p| p.1 as _).collect();
    }
    
    fn find_index(&self, hash: u32) -> usize {
        let (mut low, mut high) = (0, self.hashes.len());
        while low < high {
            let mid = (low + high) / 2;
            if self.hashes[mid] < hash { low = mid + 1; } else { high = mid; }
        }
        low.min(self.hashes.len() - 1)
    }
}

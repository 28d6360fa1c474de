// expect: fail
// remove_node shifts positions but swap-removes names, so the vectors disagree.
use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    let hex: String = digest.iter().map(|b| format!("{b:02x}")).collect();
    u32::from_str_radix(&hex[..8], 16).unwrap()
}

pub fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize> {
    if sorted.is_empty() { return None; }
    let (mut low, mut high) = (0, sorted.len());
    while low < high {
        let mid = low + (high - low) / 2;
        if sorted[mid] >= *target { high = mid; } else { low = mid + 1; }
    }
    Some(if low < sorted.len() { low } else { 0 })
}

pub struct ConsistentHash {
    positions: Vec<u32>,
    names: Vec<Box<str>>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut ring = Self { positions: vec![], names: vec![] };
        nodes.iter().for_each(|n| ring.add_node(n));
        ring
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        successor(&self.positions, &position(key)).map(|i| &*self.names[i])
    }

    pub fn add_node(&mut self, node: &str) {
        if self.names.iter().any(|n| &**n == node) { return; }
        let hash = position(&(node.to_owned() + "#0"));
        let mut i = 0;
        while i < self.names.len() && (self.positions[i], &*self.names[i]) < (hash, node) { i += 1; }
        self.positions.insert(i, hash);
        self.names.insert(i, node.into());
    }

    pub fn remove_node(&mut self, node: &str) {
        if let Some(i) = self.names.iter().position(|n| &**n == node) {
            self.names.swap_remove(i);
            self.positions.remove(i);
        }
    }
}

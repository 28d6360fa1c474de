// expect: fail capacity
// The walk stops after 64 points.
use md5::{Digest, Md5};
use std::collections::*;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

pub struct BoundedHash {
    percent: u32,
    total: u64,
    loads: HashMap<String, usize>,
    points: Vec<(u32, String)>,
}

impl BoundedHash {
    pub fn new(nodes: &[&str], percent: u32) -> Self {
        let mut hash = Self { percent, total: 0, loads: HashMap::new(), points: Vec::new() };
        for node in nodes { hash.add_node(node); }
        hash
    }
    fn capacity(&self) -> u64 {
        let n = self.loads.len() as u64;
        (self.percent as u64 * (self.total + 1)).div_ceil(100 * n)
    }
    pub fn acquire(&mut self, key: &str) -> Option<String> {
        if self.points.is_empty() { return None; }
        let capacity = self.capacity();
        let at = position(key);
        let start = self.points.partition_point(|p| p.0 < at);
        for step in 0..64 {
            let node = &self.points[(start + step) % self.points.len()].1;
            let load = self.loads.get_mut(node)?;
            if (*load as u64) < capacity {
                *load += 1;
                self.total += 1;
                return Some(node.clone());
            }
        }
        None
    }
    pub fn release(&mut self, node: &str) {
        if let Some(load) = self.loads.get_mut(node) {
            if *load > 0 { *load -= 1; self.total -= 1; }
        }
    }
    pub fn load(&self, node: &str) -> usize { self.loads.get(node).copied().unwrap_or(0) }
    pub fn add_node(&mut self, node: &str) {
        if self.loads.contains_key(node) { return; }
        self.loads.insert(node.to_string(), 0);
        self.points.extend((0..150).map(|i| (position(&format!("{node}#{i}")), node.to_string())));
        self.points.sort();
    }
    pub fn remove_node(&mut self, node: &str) {
        if let Some(load) = self.loads.remove(node) {
            self.total -= load as u64;
            self.points.retain(|p| p.1 != node);
        }
    }
}

// expect: capacity
// The capacity is wrong, and another function is still todo!().
use md5::{Digest, Md5};

/// The first four bytes of the MD5 of `label`, read big-endian.
pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

use std::collections::HashMap;

pub struct BoundedHash {
    percent: u32,
    total: u64,
    loads: HashMap<String, usize>,
    points: Vec<(u32, String)>,
}

impl BoundedHash {
    pub fn new(nodes: &[&str], percent: u32) -> Self {
        let mut hash = Self { percent, total: 0, loads: HashMap::new(), points: Vec::new() };
        for node in nodes {
            hash.add_node(node);
        }
        hash
    }

    pub fn acquire(&mut self, key: &str) -> Option<String> {
        if self.loads.is_empty() {
            return None;
        }
        let capacity = u64::from(self.percent) * (self.total + 1) / (100 * self.loads.len() as u64) + 1;
        let hash = position(key);
        let start = self.points.partition_point(|point| point.0 < hash);
        for step in 0..self.points.len() {
            let name = &self.points[(start + step) % self.points.len()].1;
            let load = self.loads.get_mut(name).unwrap();
            if (*load as u64) < capacity {
                *load += 1;
                self.total += 1;
                return Some(name.clone());
            }
        }
        None
    }

    pub fn release(&mut self, node: &str) {
        todo!()
    }

    pub fn load(&self, node: &str) -> usize {
        self.loads.get(node).copied().unwrap_or(0)
    }

    pub fn add_node(&mut self, node: &str) {
        if self.loads.contains_key(node) {
            return;
        }
        self.loads.insert(node.to_string(), 0);
        for i in 0..150 {
            self.points.push((position(&format!("{node}#{i}")), node.to_string()));
        }
        self.points.sort();
    }

    pub fn remove_node(&mut self, node: &str) {
        if let Some(load) = self.loads.remove(node) {
            self.total -= load as u64;
            self.points.retain(|point| point.1 != node);
        }
    }
}

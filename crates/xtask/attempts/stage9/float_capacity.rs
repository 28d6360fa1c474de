// expect: capacity
// The capacity is computed in f64 from percent / 100, so some exact quotients round up.

use std::collections::HashMap;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes(digest[..4].try_into().unwrap())
}

pub struct BoundedHash {
    points: Vec<(u32, String)>,
    loads: HashMap<String, usize>,
    total: u64,
    percent: u32,
}

impl BoundedHash {
    pub fn new(nodes: &[&str], percent: u32) -> Self {
        let mut hash = Self {
            points: Vec::new(),
            loads: HashMap::new(),
            total: 0,
            percent,
        };
        for node in nodes {
            hash.add_node(node);
        }
        hash
    }

    fn compute_capacity(&self) -> u64 {
        let factor = self.percent as f64 / 100.0;
        (factor * (self.total + 1) as f64 / self.loads.len() as f64).ceil() as u64
    }

    pub fn acquire(&mut self, key: &str) -> Option<String> {
        if self.loads.is_empty() {
            return None;
        }
        let capacity = self.compute_capacity();
        let hash = position(key);
        let start = self.points.partition_point(|point| point.0 < hash);
        for offset in 0..self.points.len() {
            let name = &self.points[(start + offset) % self.points.len()].1;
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
        if let Some(load) = self.loads.get_mut(node) {
            if *load > 0 {
                *load -= 1;
                self.total -= 1;
            }
        }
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
            self.points
                .push((position(&format!("{node}#{i}")), node.to_string()));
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

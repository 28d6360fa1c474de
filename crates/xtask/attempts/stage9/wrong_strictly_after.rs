// expect: boundary
// Keeps stage 6's strictly-after search. Input: idle a, b, c at 100; acquire number 1 of "b#0" returns Some("a"), not Some("b").
use std::collections::HashMap;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

pub struct BoundedHash {
    percent: u32,
    points: Vec<(u32, String)>,
    loads: HashMap<String, usize>,
    total: usize,
}

impl BoundedHash {
    pub fn new(nodes: &[&str], percent: u32) -> Self {
        let mut this = Self {
            percent,
            points: Vec::new(),
            loads: HashMap::new(),
            total: 0,
        };
        for node in nodes {
            this.add_node(node);
        }
        this
    }

    fn capacity(&self) -> usize {
        (self.percent as u64 * (self.total as u64 + 1)).div_ceil(100 * self.loads.len() as u64)
            as usize
    }

    pub fn acquire(&mut self, key: &str) -> Option<String> {
        if self.loads.is_empty() {
            return None;
        }
        let capacity = self.capacity();
        let at = position(key);
        let start = self.points.partition_point(|p| p.0 <= at);
        for step in 0..self.points.len() {
            let node = &self.points[(start + step) % self.points.len()].1;
            let load = self.loads.get_mut(node).unwrap();
            if *load < capacity {
                *load += 1;
                self.total += 1;
                return Some(node.clone());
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
            self.total -= load;
            self.points.retain(|p| p.1 != node);
        }
    }
}

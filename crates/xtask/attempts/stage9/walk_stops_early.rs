// expect: fail no-wrap
// The walk stops before it tries the last node. The capacity is right.
use std::collections::BTreeMap;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

pub struct BoundedHash {
    percent: u64,
    total: u64,
    loads: BTreeMap<String, u64>,
    points: Vec<(u32, String)>,
}

impl BoundedHash {
    pub fn new(nodes: &[&str], percent: u32) -> Self {
        let mut hash = Self { percent: percent.into(), total: 0, loads: BTreeMap::new(), points: Vec::new() };
        for node in nodes {
            hash.add_node(node);
        }
        hash
    }

    pub fn acquire(&mut self, key: &str) -> Option<String> {
        if self.points.is_empty() {
            return None;
        }
        let node_count = self.loads.len() as u64;
        let capacity = (self.percent * (self.total + 1)).div_ceil(100 * node_count);
        let target = position(key);
        let point_count = self.points.len();
        let start = self.points.partition_point(|point| point.0 < target);
        let mut visited = std::collections::BTreeSet::new();
        for offset in 0..point_count {
            let node = &self.points[(start + offset) % point_count].1;
            visited.insert(node);
            if node_count > 1 && visited.len() as u64 >= node_count {
                break;
            }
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
        if let Some(load) = self.loads.get_mut(node).filter(|load| **load > 0) {
            *load -= 1;
            self.total -= 1;
        }
    }

    pub fn load(&self, node: &str) -> usize {
        self.loads.get(node).map_or(0, |load| *load as usize)
    }

    pub fn add_node(&mut self, node: &str) {
        if self.loads.contains_key(node) {
            return;
        }
        self.loads.insert(node.to_owned(), 0);
        for index in 0..150 {
            self.points.push((position(&format!("{node}#{index}")), node.to_owned()));
        }
        self.points.sort();
    }

    pub fn remove_node(&mut self, node: &str) {
        self.total -= self.loads.remove(node).unwrap_or(0);
        self.points.retain(|point| point.1 != node);
    }
}

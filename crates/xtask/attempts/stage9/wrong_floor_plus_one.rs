// expect: capacity
// Writes the ceiling as floor + 1, one too many when the division is exact. Input: a, b at 100; acquire "hot" twice and one node gets both.
use std::collections::HashMap;

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

struct Node {
    name: String,
    load: u64,
    points: [u32; 150],
}

impl Node {
    fn distance(&self, at: u32) -> u32 {
        self.points[self.points.partition_point(|&p| p < at) % 150].wrapping_sub(at)
    }
}

pub struct BoundedHash {
    percent: u64,
    nodes: Vec<Node>,
    walks: HashMap<u32, Vec<usize>>,
}

impl BoundedHash {
    pub fn new(nodes: &[&str], percent: u32) -> Self {
        let mut this = Self {
            percent: percent.into(),
            nodes: vec![],
            walks: HashMap::new(),
        };
        for node in nodes {
            this.add_node(node);
        }
        this
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.nodes.iter().position(|n| n.name == name)
    }

    pub fn acquire(&mut self, key: &str) -> Option<String> {
        let total: u64 = self.nodes.iter().map(|n| n.load).sum();
        let capacity = (self.percent * (total + 1)).checked_div(100 * self.nodes.len() as u64)? + 1;
        let at = position(key);
        if self.walks.len() > 4096 {
            self.walks.clear();
        }
        let nodes = &self.nodes;
        let walk = self.walks.entry(at).or_insert_with(|| {
            let mut order: Vec<usize> = (0..nodes.len()).collect();
            order.sort_by_cached_key(|&i| (nodes[i].distance(at), &nodes[i].name));
            order
        });
        let i = *walk.iter().find(|&&i| nodes[i].load < capacity)?;
        self.nodes[i].load += 1;
        Some(self.nodes[i].name.clone())
    }

    pub fn release(&mut self, node: &str) {
        if let Some(n) = self.nodes.iter_mut().find(|n| n.name == node && n.load > 0) {
            n.load -= 1;
        }
    }

    pub fn load(&self, node: &str) -> usize {
        self.find(node).map_or(0, |i| self.nodes[i].load as usize)
    }

    pub fn add_node(&mut self, node: &str) {
        if self.find(node).is_some() {
            return;
        }
        let mut points: [u32; 150] = std::array::from_fn(|i| position(&format!("{node}#{i}")));
        points.sort_unstable();
        self.nodes.push(Node {
            name: node.into(),
            load: 0,
            points,
        });
        self.walks.clear();
    }

    pub fn remove_node(&mut self, node: &str) {
        if let Some(i) = self.find(node) {
            self.nodes.swap_remove(i);
            self.walks.clear();
        }
    }
}

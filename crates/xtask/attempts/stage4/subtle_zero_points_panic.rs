// expect: empty-ring
// get_nodes tests for no members instead of no points. with_virtual_nodes(["a"], 0); get_nodes("k0", 1) panics; expected [].
use md5::{Digest, Md5};
use std::collections::HashMap;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

mod circle {
    #[derive(Clone, Copy, Debug)]
    pub struct Point {
        pub at: u32,
        pub slot: usize,
    }

    pub fn start(points: &[Point], at: u32) -> usize {
        let i = points.partition_point(|p| p.at < at);
        if i < points.len() { i } else { 0 }
    }
}
use circle::Point;

#[derive(Default)]
pub struct ConsistentHash {
    names: Vec<String>,
    free: Vec<usize>,
    slots: HashMap<String, usize>,
    points: Vec<Point>,
    virtual_nodes: usize,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self {
            virtual_nodes,
            ..Self::default()
        };
        for node in nodes {
            ring.join(node);
        }
        ring.order();
        println!("built a ring of {} points", ring.points.len());
        ring
    }

    fn join(&mut self, node: &str) {
        if self.slots.contains_key(node) {
            return;
        }
        let slot = match self.free.pop() {
            Some(slot) => slot,
            None => {
                self.names.push(String::new());
                self.names.len() - 1
            }
        };
        self.names[slot] = node.to_owned();
        self.slots.insert(node.to_owned(), slot);
        for i in 0..self.virtual_nodes {
            let label = node.to_owned() + "#" + &i.to_string();
            self.points.push(Point {
                at: position(&label),
                slot,
            });
        }
    }

    fn order(&mut self) {
        let names = &self.names;
        self.points.sort_by(|a, b| {
            a.at.cmp(&b.at)
                .then_with(|| names[a.slot].cmp(&names[b.slot]))
        });
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let point = self
            .points
            .get(circle::start(&self.points, position(key)))?;
        Some(&self.names[point.slot])
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        if self.slots.is_empty() {
            return vec![];
        }
        let mut i = circle::start(&self.points, position(key));
        let mut taken = vec![false; self.names.len()];
        let mut out = vec![];
        while out.len() < count.min(self.slots.len()) {
            let slot = self.points[i].slot;
            if !std::mem::replace(&mut taken[slot], true) {
                out.push(self.names[slot].as_str());
            }
            i = (i + 1) % self.points.len();
        }
        out
    }

    pub fn add_node(&mut self, node: &str) {
        self.join(node);
        self.order();
    }

    pub fn remove_node(&mut self, node: &str) {
        if let Some(slot) = self.slots.remove(node) {
            self.points.retain(|p| p.slot != slot);
            self.free.push(slot);
        }
    }
}

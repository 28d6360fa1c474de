// expect: tie-lost
// Points do not carry their number, so lowering a weight removes a position that a kept label shares (a#31347 and a#132992). with_virtual_nodes(["a", "b"], 1); add_weighted_node("b", 265984); add_weighted_node("a", 132993); add_weighted_node("a", 132992); get_nodes("a#132992", 2) returns ["b", "a"]; expected ["a", "b"].
use md5::{Digest, Md5};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    (u128::from_be_bytes(digest) >> 96) as u32
}

type Point = (u32, Arc<str>);

pub struct ConsistentHash {
    points: BTreeSet<Point>,
    sizes: HashMap<String, usize>,
    unit: usize,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self {
            points: BTreeSet::new(),
            sizes: HashMap::new(),
            unit: virtual_nodes,
        };
        for node in nodes {
            ring.add_node(node);
        }
        ring
    }

    fn resize(&mut self, node: &str, new: usize) {
        let old = self.sizes.insert(node.to_owned(), new).unwrap_or(0);
        let name: Arc<str> = Arc::from(node);
        let point = |i: usize| (position(&format!("{node}#{i}")), name.clone());
        for i in old..new {
            self.points.insert(point(i));
        }
        for i in new..old {
            self.points.remove(&point(i));
        }
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let from: Point = (position(key), Arc::from(""));
        self.points
            .range(from..)
            .next()
            .or(self.points.first())
            .map(|p| &*p.1)
    }

    pub fn get_nodes(&self, key: &str, count: usize) -> Vec<&str> {
        let from: Point = (position(key), Arc::from(""));
        let live = self.sizes.values().filter(|&&n| n > 0).count();
        let mut walk = self.points.range(from..).chain(&self.points);
        let mut seen = BTreeSet::new();
        let mut out = vec![];
        while out.len() < count.min(live) {
            let name = &*walk.next().expect("every live node has a point").1;
            if seen.insert(name) {
                out.push(name);
            }
        }
        out
    }

    pub fn add_node(&mut self, node: &str) {
        if !self.sizes.contains_key(node) {
            self.resize(node, self.unit);
        }
    }

    pub fn add_weighted_node(&mut self, node: &str, weight: u32) {
        self.resize(node, weight as usize * self.unit);
    }

    pub fn remove_node(&mut self, node: &str) {
        self.resize(node, 0);
        self.sizes.remove(node);
    }
}

// Stage 3's code, with `get_nodes` unwritten.
use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    u32::from_be_bytes(Md5::digest(label)[..4].try_into().unwrap())
}

pub struct ConsistentHash {
    virtual_nodes: usize,
    points: Vec<(u32, String)>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        Self::with_virtual_nodes(nodes, 150)
    }

    pub fn with_virtual_nodes(nodes: &[&str], virtual_nodes: usize) -> Self {
        let mut ring = Self { virtual_nodes, points: Vec::new() };
        nodes.iter().for_each(|node| ring.push_points(node));
        ring.sort_points();
        ring
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let start = position(key);
        let index = self.points.partition_point(|(point, _)| *point < start);
        self.points.get(index).or(self.points.first()).map(|(_, node)| node.as_str())
    }

    pub fn get_nodes(&self, _key: &str, _count: usize) -> Vec<&str> {
        todo!()
    }

    pub fn add_node(&mut self, node: &str) {
        self.push_points(node);
        self.sort_points();
    }

    pub fn remove_node(&mut self, node: &str) {
        self.points.retain(|(_, owner)| owner != node);
    }

    fn push_points(&mut self, node: &str) {
        for i in 0..self.virtual_nodes {
            self.points.push((position(&format!("{node}#{i}")), node.to_owned()));
        }
    }

    fn sort_points(&mut self) {
        self.points.sort();
        self.points.dedup();
    }
}

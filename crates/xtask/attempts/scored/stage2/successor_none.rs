// `successor` always returns `None`.
use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    u32::from_be_bytes(Md5::digest(label)[..4].try_into().unwrap())
}

pub fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize> {
    let _ = (sorted, target);
    None
}

pub struct ConsistentHash {
    points: Vec<(u32, String)>,
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut ring = Self { points: Vec::new() };
        nodes.iter().for_each(|node| ring.add_node(node));
        ring
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let index = successor(&self.points, &(position(key), String::new()))?;
        Some(&self.points[index].1)
    }

    pub fn add_node(&mut self, node: &str) {
        self.remove_node(node);
        self.points.push((position(&format!("{node}#0")), node.to_owned()));
        self.points.sort();
    }

    pub fn remove_node(&mut self, node: &str) {
        self.points.retain(|(_, owner)| owner != node);
    }
}

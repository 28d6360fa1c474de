// expect: pass
// A sorted Vec of (position, name), searched with an empty name as the probe.

use md5::{Digest, Md5};

pub fn position(label: &str) -> u32 {
    let digest: [u8; 16] = Md5::digest(label.as_bytes()).into();
    u32::from_be_bytes(digest[..4].try_into().unwrap())
}

pub fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize> {
    if sorted.is_empty() {
        return None;
    }
    let index = sorted.partition_point(|element| element < target);
    Some(if index == sorted.len() { 0 } else { index })
}

pub struct ConsistentHash {
    points: Vec<(u32, String)>,
}

fn make_point(node: &str) -> (u32, String) {
    (position(&format!("{node}#0")), node.to_string())
}

impl ConsistentHash {
    pub fn new(nodes: &[&str]) -> Self {
        let mut points: Vec<_> = nodes.iter().map(|node| make_point(node)).collect();
        points.sort();
        points.dedup();
        Self { points }
    }

    pub fn get_node(&self, key: &str) -> Option<&str> {
        let index = successor(&self.points, &(position(key), String::new()))?;
        Some(&self.points[index].1)
    }

    pub fn add_node(&mut self, node: &str) {
        let point = make_point(node);
        if let Err(index) = self.points.binary_search(&point) {
            self.points.insert(index, point);
        }
    }

    pub fn remove_node(&mut self, node: &str) {
        self.points.retain(|point| point.1 != node);
    }
}

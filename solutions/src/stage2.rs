//! Stage 2: ring.
//!
//! Put nodes and keys on one circle, so that a change moves few keys.
//! The rules are in `README.md`. Run `cargo test -p stage2` for a verdict.

use md5::{Digest, Md5};

/// Returns the first four bytes of the MD5 of `label`, read big-endian.
pub fn position(label: &str) -> u32 {
    let digest = Md5::digest(label.as_bytes());
    u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]])
}

/// Returns the index of the first element of `sorted` at or after `target`:
/// 0 if every element is smaller, and `None` if there are no elements.
///
/// A binary search, so it makes O(log n) comparisons.
pub fn successor<T: Ord>(sorted: &[T], target: &T) -> Option<usize> {
    if sorted.is_empty() {
        return None;
    }
    // Unlike `binary_search`, this finds the first of several equal elements.
    let index = sorted.partition_point(|element| element < target);
    // Past the last element, wrap around to the first.
    Some(if index < sorted.len() { index } else { 0 })
}

/// A position and a node's name. Tuples compare field by field, so a hash
/// collision is resolved the same way whichever node joined first.
type Point = (u32, String);

fn create_point(node: &str) -> Point {
    (position(&format!("{node}#0")), node.to_owned())
}

/// A consistent hash ring with one point per node.
///
/// With n nodes, a lookup is O(log n) and memory is O(n).
pub struct ConsistentHash {
    /// Sorted, with no duplicates.
    points: Vec<Point>,
}

impl ConsistentHash {
    /// Builds a ring of `nodes`, in O(n log n). A duplicate name counts once.
    pub fn new(nodes: &[&str]) -> Self {
        let mut points: Vec<Point> =
            nodes.iter().map(|node| create_point(node)).collect();
        points.sort();
        points.dedup();
        Self { points }
    }

    /// Returns the owner of `key`, or `None` if the ring is empty. O(log n).
    pub fn get_node(&self, key: &str) -> Option<&str> {
        // The empty name sorts first, so a key exactly on a point finds it.
        let target = (position(key), String::new());
        let (_, node) = &self.points[successor(&self.points, &target)?];
        Some(node)
    }

    /// Adds `node` unless it is a member. O(n), to shift the later points.
    pub fn add_node(&mut self, node: &str) {
        let point = create_point(node);
        if let Err(index) = self.points.binary_search(&point) {
            self.points.insert(index, point);
        }
    }

    /// Removes `node` if it is a member. O(n).
    pub fn remove_node(&mut self, node: &str) {
        // By name: another node may have a point at the same position.
        self.points.retain(|(_, owner)| owner != node);
    }
}
